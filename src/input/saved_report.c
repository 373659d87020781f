#include "input/saved_report.h"

#include "input/file_type.h"
#include "input/find_commands.h"
#include "input/html.h"
#include "input/release_hint.h"
#include "support/error.h"
#include "syntax/lookalikes.h"
#include "syntax/mir_text.h"
#include "syntax/shell_words.h"

#include <ctype.h>
#include <string.h>

// Form feeds are the line breaks that HTML's tags made; they do not count as lines of the file.
static const char breaks[] = "\n\f";
static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

bool saved_report_is(const char *text) {
  return strstr(text, "```") || strstr(text, "\n~~~") || starts_with(text, "~~~") ||
         html_is_page(text);
}

static char *line_after(const char *line) {
  line += strcspn(line, breaks);
  return (char *)line + (*line != '\0');
}

// Marks of quotation become spaces, and so does the prompt of a continued command.
static void blank_quote_marks(char *text) {
  for (; *text; text = line_after(text))
    for (; *text == '>' || *text == ' '; text++)
      *text = ' ';
}

// What follows a prompt such as "$ " or "me@box:~/llvm$ ", or NULL if the line has none.
static const char *after_prompt(const char *line) {
  line += strspn(line, " \t");
  size_t length = *line == '[' ? strcspn(line, "]\n\f") : 0;
  length += strcspn(line + length, " \n\f");
  if (!length || line[length] != ' ' || !strchr("$%#", line[length - 1]))
    return NULL;
  bool is_bare = length == 1 && *line != '#';
  return is_bare || (*line != '@' && memchr(line, '@', length)) ? line + length + 1 : NULL;
}

// Finds the end of the stretch that starts at `start`, and returns where the next one starts.
// Fences are not paired: reports nest them in <pre>, forget them, and put them beside code.
static const char *find_stretch(const char *start, const char **end) {
  for (const char *line = start; *line; line = line_after(line)) {
    size_t length = strcspn(line, breaks);
    const char *first = line + strspn(line, " \t");
    const char *fence = starts_with(first, "~~~") ? first : memmem(line, length, "```", 3);
    if (fence) {
      *end = fence == first ? line : fence;
      const char *rest = fence + strspn(fence, "`~");
      FREED char *info = xstrndup(rest, strcspn(rest, breaks));
      bool is_code = file_type_starts_as_ir(info) || *info == ';';
      return is_code ? rest : line_after(rest);
    }
    if (after_prompt(line)) {
      *end = line;
      return line_after(line);
    }
  }
  return *end = start + strlen(start);
}

enum { BEST_RANK = 3 };

// A whole module beats a function that a log has dumped, which beats a quoted declaration.
static int rank_as_module(const char *block) {
  return mir_text_is(block) ? BEST_RANK
                            : 2 * file_type_defines_function(block) + file_type_starts_as_ir(block);
}

static bool take_module(const char *text, struct text *module) {

  int best = 0;
  const char *best_start = text;
  FREED char *best_block = NULL;
  for (const char *start = text, *next, *end; *start && best < BEST_RANK; start = next) {
    next = find_stretch(start, &end);
    char *block = xstrndup(start, (size_t)(end - start));
    for (char *feed = block; (feed = strchr(feed, '\f'));)
      *feed = '\n';
    int rank = rank_as_module(block);
    free(rank > best ? best_block : block);
    if (rank > best) {
      best = rank;
      best_start = start;
      best_block = block;
    }
  }
  if (!best_block)
    return false;
  for (const char *before = text; before < best_start; before++)
    text_append(module, "\n", *before == '\n');
  text_add(module, best_block);
  return true;
}

// Returns where the next line starts.
static const char *read_continued_line(const char *next, struct text *line) {
  for (bool goes_on = true; goes_on; next = line_after(next)) {
    size_t length = strcspn(next, breaks);
    while (length && isspace((unsigned char)next[length - 1]))
      length--;
    goes_on = length && next[length - 1] == '\\';
    text_append(line, next, length - goes_on);
  }
  return next;
}

static bool is_english(const char *word) {
  size_t length = strspn(word, letters);
  return length && !word[length + strspn(word + length, ".,:!?")];
}

// Without a prompt, "llc crashes with -O0" and a lone "llc" are talk about the program.
static bool add_unprompted(const char *line, struct input *input) {
  bool found = false;
  while (*line) {
    FREED_BY(list_free) struct list words = {0};
    line = shell_words_read(line, &words);
    size_t tool = 0;
    while (tool < words.count && !command_is_tool(words.items[tool]))
      tool++;
    bool is_command = tool + 1 < words.count && strcmp(words.items[0], "-") != 0;
    for (size_t i = tool + 1; i < words.count; i++)
      is_command &= !is_english(words.items[i]) || *words.items[i - 1] == '-';
    found |= is_command && commands_add_words(&words, input);
  }
  return found;
}

static bool add_typed(const char *line, struct input *input) {
  static const char label[] = "Program arguments:";
  const char *logged = strstr(line, label);
  const char *command = logged ? logged + strlen(label) : after_prompt(line);
  return command ? commands_add_line(command, input) : add_unprompted(line, input);
}

// A command on a line of its own, or between backticks outside a heading.
static bool add_set_off(const char *line, struct input *input) {
  line += strspn(line, " \t");
  if (*line == ';')
    return false;
  if (*line == '#')
    return line[1] == ' ' && add_unprompted(line + 2, input);
  FREED_BY(list_free) struct list pieces = list_split(line, "`");
  bool found = false;
  for (size_t i = 0; i < pieces.count && !found; i++)
    found = add_typed(pieces.items[i], input);
  return found;
}

// "It fails with llc -mcpu=gfx900 -O0, but not ...": the flags, up to the first other word.
static bool add_mentioned(const char *line, struct input *input) {
  FREED_BY(list_free) struct list all = {0}, words = {0};
  list_add_split(&all, line, " \t`*\"'");
  size_t i = 0;
  while (i < all.count && !command_is_tool(all.items[i]))
    i++;
  for (bool goes_on = true; goes_on && i < all.count; i++) {
    char *word = all.items[i];
    if (words.count && *word != '-' && (is_english(word) || !isalnum((unsigned char)*word)))
      break;
    for (size_t length = strlen(word); length && strchr(".,:;!?)", word[length - 1]);) {
      word[--length] = '\0';
      goes_on = false;
    }
    list_add(&words, word);
  }
  bool has_flag = false;
  for (size_t j = 1; j < words.count; j++)
    has_flag |= *words.items[j] == '-' && words.items[j][1];
  return has_flag && commands_add_words(&words, input);
}

static void add_all(const char *text, bool add(const char *, struct input *), struct input *input) {
  FREED_BY(text_free) struct text line = {0};
  while (*text) {
    text = read_continued_line(text, &line);
    if (strstr(line.data, "llc") || strstr(line.data, "opt"))
      add(line.data, input);
    text_truncate(&line, 0);
  }
}

static void find_commands(const char *text, struct input *input) {
  add_all(text, add_set_off, input);
  if (!input->commands.count)
    commands_add_run_lines(input->module.data, input);
  if (!input->commands.count)
    commands_add_run_lines(text, input);
  if (!input->commands.count)
    add_all(text, add_mentioned, input);
}

bool saved_report_read(const char *text, struct input *input, char **error) {
  FREED_BY(text_free) struct text plain = {0};
  if (html_is_page(text)) {
    html_to_text(text, &plain);
    lookalikes_replace(&plain);
  } else {
    text_add(&plain, text);
  }
  blank_quote_marks(plain.data);
  const char *refusal =
      take_module(plain.data, &input->module)
          ? file_type_refuse_text(input->module.data)
          : "is a report in which no block holds LLVM IR or MIR; if the IR is attached "
            "or linked, save that and give this file to --log";
  if (!refusal) {
    find_commands(plain.data, input);
    input->release = release_from_header(input->module.data);
    if (!input->release)
      input->release = release_from_log(plain.data);
  }
  return !refusal || FAIL(error, "%s", refusal);
}
