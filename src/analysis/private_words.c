#include "analysis/private_words.h"

#include "analysis/vocabulary.h"
#include "toolchain/release.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

// Whether the word is a number, or is made of numbers with at most three letters before each, such
// as i32, v4bf16, p1i8, gfx90a and bb2. --anonymize does not disguise numbers.
static bool is_type_or_number(const char *word) {
  enum { MAX_LETTERS = 3 };
  if (isdigit((unsigned char)*word))
    return strspn(word, "0123456789abcdefABCDEFxXHRLKM") == strlen(word);
  if (starts_with(word, "f0x") || starts_with(word, "gfx"))
    return strspn(word + 3, "0123456789abcdefABCDEF") == strlen(word + 3);
  while (*word) {
    size_t letters = strspn(word, "abcdefghijklmnopqrstuvwxyz"),
           digits = strspn(word + letters, "0123456789");
    if (letters > MAX_LETTERS || !digits)
      return false;
    word += letters + digits;
  }
  return true;
}

// Calls `take` for each word of the text.
static void for_each_word(const struct text *text,
                          void (*take)(void *context, const char *word, size_t length),
                          void *context) {
  for (size_t at = 0, end = 0; at < text->length; at = end = end + 1) {
    while (end < text->length && is_word_byte(text->data[end]))
      end++;
    if (end > at)
      take(context, text->data + at, end - at);
  }
}

struct word_set {
  struct map has_hash;
  struct list words;
};

static void word_set_free(struct word_set *set) {
  map_free(&set->has_hash);
  list_free(&set->words);
}

// Adds the word's hash to a set. Every hash in this file has its lowest bit set, so that no key of
// a map is zero.
static void add_hash(void *hashes, const char *word, size_t length) {
  map_put_word(hashes, hash_bytes(word, length) | 1, true);
}

static void add_word(void *context, const char *word, size_t length) {
  struct word_set *set = context;
  if (!map_get_word(&set->has_hash, hash_bytes(word, length) | 1))
    list_adopt(&set->words, xstrndup(word, length));
  add_hash(&set->has_hash, word, length);
}

// Returns all text that comes from the user: the input, its flags, and the paths and names around
// it.
static struct text users_text(const struct baseline *baseline) {
  const struct input *input = baseline->input;
  struct text text = {0};
  const struct editor *editor = baseline->editor;
  // Words cannot be read from bitcode, so it is disassembled unless the editor has that text as its
  // `stand_in`.
  if (input->is_bitcode && !editor->stand_in.length)
    editor_convert(editor, &input->module, ENCODING_TEXT, NULL, &text);
  text_append(&text, editor->stand_in.data, editor->stand_in.length);
  text_append(&text, input->module.data, input->module.length);
  FREED char *folder = getcwd(NULL, 0), *flags = list_join(&baseline->command->flags, " ");
  const char *others[] = {baseline->path,
                          folder,
                          flags,
                          getenv("HOME"),
                          getenv("USER"),
                          baseline->command->binary,
                          input->source_path,
                          input->build.source,
                          input->build.compiler};
  for (size_t i = 0; i < COUNT_OF(others); i++)
    text_format(&text, "\n%s", others[i] ? others[i] : "");
  return text;
}

// Removes the words that the user's text does not have. A word that the text has only within a
// longer one stays, as it may have come out of a mangled name, unless it is so short that it is
// found there by chance.
static void keep_users_words(const struct baseline *baseline, struct list *words) {
  enum { LEAST_PART_BYTES = 5 };
  FREED_BY(text_free) struct text text = users_text(baseline);
  FREED_BY(map_free) struct map whole_words = {0};
  for_each_word(&text, add_hash, &whole_words);
  for (size_t i = words->count; i--;) {
    const char *word = words->items[i];
    if (!map_get_word(&whole_words, hash_string(word) | 1) &&
        (strlen(word) < LEAST_PART_BYTES || !memmem(text.data, text.length, word, strlen(word))))
      list_remove(words, i);
  }
}

static void remove_words_of_release(const struct toolchain *release, struct list *words) {
  if (release)
    vocabulary_remove_words_of(release_code_file(release), words);
}

// Removes the words that the LLVM in use or the engine has. The compiler may be a script, and then
// some other installed LLVM has most of its words.
static void remove_words_of_llvm(const struct baseline *baseline, struct list *words) {
  const struct toolchains *all = baseline->compilers->toolchains;
  const struct toolchain *compiling = baseline->toolchain->library,
                         *editing = baseline->editor->library;
  remove_words_of_release(compiling, words);
  if (editing != compiling)
    remove_words_of_release(editing, words);
  vocabulary_remove_words_of(baseline->command->binary, words);
  if (!compiling && !editing && all->count)
    remove_words_of_release(all->items[0], words);
  FREED char *engine_program = xformat("%s/engine.so", all->folder);
  vocabulary_remove_words_of(engine_program, words);
}

// Whether the word is a name that the reduction gives, such as %arg2 or @func1. Such a name is a
// known stem with a number after it.
static bool is_regular_name(const char *word) {
  size_t stem = strcspn(word, "0123456789");
  if (!word[stem] || word[stem + strspn(word + stem, "0123456789")])
    return false;
  FREED char *name = xstrndup(word, stem);
  static const char *const stems[] = {"func",    "kernel", "shader", "callee",  "alias",   "struct",
                                      "comdat",  "loop",   "exit",   "cond",    "cast",    "result",
                                      "alloca",  "load",   "call",   "select",  "extract", "insert",
                                      "shuffle", "freeze", "trunc",  "[sz]ext", "cmpxchg"};
  return MATCHES_ANY(stems, name);
}

static bool is_listed(const struct list *found, const char *word) {
  FOR_ITEMS(entry, *found)
    if (strstr(*entry, word))
      return true;
  return false;
}

// Whether each part of the word between underscores is a type, a number or a cleared word. A
// report's test names its functions after their operations, as in @ashr_i8, and the input may have
// a function of that very name.
static bool is_made_of_cleared_words(const struct map *cleared_words, const char *word) {
  FREED_BY(list_free) struct list parts = list_split(word, "_");
  FOR_ITEMS(part, parts)
    if (!is_type_or_number(*part) && !map_get_word(cleared_words, hash_string(*part) | 1))
      return false;
  return true;
}

void private_words_find(const struct baseline *baseline, const struct text *text,
                        const struct text *cleared, struct list *found) {
  FREED_BY(map_free) struct map cleared_words = {0};
  for_each_word(cleared, add_hash, &cleared_words);
  FREED_BY(word_set_free) struct word_set set = {0};
  for_each_word(text, add_word, &set);
  for (size_t i = set.words.count; i--;) {
    const char *word = set.words.items[i];
    if (is_type_or_number(word) || is_made_of_cleared_words(&cleared_words, word) ||
        is_regular_name(word) || is_listed(found, word))
      list_remove(&set.words, i);
  }
  // A word that this program's own file holds, such as one of a report's wording, is not private.
  vocabulary_remove_words_of("/proc/self/exe", &set.words);
  keep_users_words(baseline, &set.words);
  remove_words_of_llvm(baseline, &set.words);
  list_add_all(found, &set.words);
}
