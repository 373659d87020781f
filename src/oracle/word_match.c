#include "oracle/word_match.h"

#include "support/memory.h"
#include "support/text.h"

#include <string.h>

// Moves `*text` to the start of the next word, and returns the word's length. Returns 0 at the end
// of the text.
static size_t find_word(const char **text) {
  *text += strcspn(*text, WORD_CHARACTERS);
  return strspn(*text, WORD_CHARACTERS);
}

void word_match_split(struct list *words, const char *text) {
  for (size_t length; (length = find_word(&text)); text += length)
    list_adopt(words, xstrndup(text, length));
}

// A phrase is a word and the numbers after it. If the phrase at `*index` starts at `*line`, moves
// both past the phrase and returns true.
static bool take_phrase(const struct list *words, size_t *index, const char **line) {
  const char *next = *line;
  size_t i = *index;
  do {
    size_t length = find_word(&next);
    // The whole word must match, and not only its start.
    if (strncmp(words->items[i], next, length) != 0 || words->items[i][length])
      return false;
    next += length;
  } while (++i < words->count && !words->items[i][strspn(words->items[i], DIGITS)]);
  *index = i;
  *line = next;
  return true;
}

// The earliest place for each phrase leaves most room for the rest, so nothing is tried twice.
bool word_match_found(const struct list *words, const char *line) {
  size_t index = 0;
  for (size_t length; index < words->count && (length = find_word(&line));)
    if (!take_phrase(words, &index, &line))
      line += length;
  return index == words->count;
}
