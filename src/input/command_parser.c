#include "input/command_parser.h"

#include "input/unsafe_flags.h"
#include "support/error.h"
#include "support/text.h"
#include "syntax/command_flags.h"
#include "syntax/lookalikes.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// These flags take the next word as their value, whatever that word looks like.
static const char *const take_value[] = {
    "[Oopx]",   "mcpu",     "mtriple",    "march",       "mattr",     "passes",
    "filetype", "run-pass", "load",       "data-layout", "*-plugin",  "*-file",
    "*-path",   "*-dir",    "debug-only", "st*-before",  "st*-after", "pass-remarks-output"};
// These flags never take the next word as their value. For a flag in neither table, is_value_of()
// guesses from the look of the word.
static const char *const take_no_value[] = {"O?",        "[Sf]",     "global-isel",
                                            "fast-isel", "verify-*", "enable-*",
                                            "disable-*", "debug",    "stats"};

static const char *base_name(const char *path) {
  const char *base = path;
  for (; *path; path++)
    if (*path == '/' || *path == '\\')
      base = path + 1;
  return base;
}

// Reads a base name such as "llc", "opt-19" or "llc.exe". `release` may be NULL.
static bool read_tool(const char *name, enum tool *tool, char **release) {
  if (!starts_with(name, "llc") && !starts_with(name, "opt"))
    return false;
  const char *rest = name + 3;
  size_t digits = *rest == '-' ? strspn(rest + 1, "0123456789") : 0;
  if (digits)
    rest += 1 + strspn(rest + 1, "0123456789.");
  if (*rest && strcmp(rest, digits ? "exe" : ".exe") != 0)
    return false;
  *tool = *name == 'o' ? TOOL_OPT : TOOL_LLC;
  if (digits && release)
    *release = xstrndup(name + 4, digits);
  return true;
}

bool command_is_tool(const char *word) {
  enum tool tool;
  return *word != '-' && read_tool(base_name(word), &tool, NULL);
}

static bool looks_like_file(const char *word) {
  bool is_number = !word[strspn(word, "0123456789.")];
  return !is_number && strpbrk(word, "./\\%$");
}

static bool has_opt_as_word(const char *name) {
  for (const char *at = name; (at = strstr(at, "opt")); at++)
    if ((at == name || !isalpha((unsigned char)at[-1])) && !isalpha((unsigned char)at[3]))
      return true;
  return false;
}

// Returns the flag in normal form. `value` is NULL for a flag without a value.
static char *normal_flag(const char *name, const char *value) {
  if (!value)
    return xformat("-%s", name);
  if (strcmp(name, "O") == 0 && strlen(value) == 1)
    return xformat("-O%s", value);
  return xformat("-%s=%s", strcmp(name, "p") == 0 ? "passes" : name, value);
}

bool command_flag_takes_value(const char *word) {
  return *word == '-' && !strchr(word, '=') && MATCHES_ANY(take_value, word + strspn(word, "-"));
}

// Whether `word` is the value of the flag before it. Only LLVM knows which flags take a value, so
// for an unknown flag any word counts that looks like neither a file nor another flag.
static bool is_value_of(const char *name, const char *word) {
  if (MATCHES_ANY(take_value, name))
    return true;
  bool is_negative = *word == '-' && isdigit((unsigned char)word[1]);
  return !MATCHES_ANY(take_no_value, name) && !looks_like_file(word) && *word &&
         (is_negative || !strchr("-@", *word));
}

// Adds the flags in normal form, and response files as they are. Other words name files, which
// go to `files` unless that is NULL.
static void normalize(const struct list *words, size_t first, struct list *flags,
                      struct list *files) {
  for (size_t i = first; i < words->count; i++) {
    const char *word = words->items[i], *start = word + strspn(word, "-");
    if (*word == '@')
      list_add(flags, word);
    else if (files && (start == word || !*start))
      list_add(files, word);
    if (start == word || !*start || *start == '=')
      continue;
    const char *value = strchr(start, '=');
    FREED char *name = xstrndup(start, strcspn(start, "="));
    if (value)
      value++;
    else if (i + 1 < words->count && is_value_of(name, words->items[i + 1]))
      value = words->items[++i];
    // The flag -o is dropped, because each run chooses its own output.
    if (strcmp(name, "o") != 0)
      list_adopt(flags, normal_flag(name, value));
  }
}

// Adds a word with its Unicode lookalikes undone. The shell takes pasted curly quotes and no-break
// spaces for letters, so the quotes are dropped and the word is split at the spaces.
static void add_without_lookalikes(const char *word, struct list *words) {
  struct text plain = {0};
  while (*word) {
    const struct lookalike *found = lookalike_at(word);
    if (!found)
      text_append(&plain, word, 1);
    else if (*found->plain == '-')
      text_add(&plain, "-");
    else if (*found->plain == ' ' && plain.length)
      list_adopt(words, text_take(&plain));
    word += found ? strlen(found->bytes) : 1;
  }
  list_adopt(words, text_take(&plain));
}

// A name without a slash only chooses the tool and perhaps the release. A path names the very
// program to run, which may have any name, and is taken for llc unless its name has the word "opt".
static bool read_user_program(const char *word, struct command *command, char **error) {
  if (!strchr(word, '/'))
    return read_tool(word, &command->tool, &command->release) ||
           FAIL(error,
                "'%s' is not llc or opt: after --, give llc, opt, llc-19, a path such as ./%s, or "
                "only flags",
                word, word);
  struct stat status;
  if (stat(word, &status) != 0 || access(word, X_OK) != 0)
    return FAIL(error, "cannot run %s: %m; write plain llc or opt to use an installed LLVM", word);
  if (!S_ISREG(status.st_mode))
    return FAIL(error, "cannot run %s: it is not an executable file", word);
  command->binary = xstrdup(word);
  command->tool = has_opt_as_word(base_name(word)) ? TOOL_OPT : TOOL_LLC;
  return true;
}

bool command_from_user(const struct list *words, struct command *command, char **error) {
  static const char *const modules[] = {"*.ll", "*.bc", "*.mir", "*.gz"};
  *command = (struct command){0};
  FREED_BY(list_free) struct list typed = {0};
  for (size_t i = 0; i < words->count; i++)
    // The path of an existing program is taken as it is, even if it holds a Unicode lookalike.
    if (i == 0 && access(words->items[0], X_OK) == 0)
      list_add(&typed, words->items[0]);
    else
      add_without_lookalikes(words->items[i], &typed);
  // The program may be left out, in which case the first word is a flag or a module's name.
  bool has_program =
      typed.count && !strchr("-@", *typed.items[0]) && !MATCHES_ANY(modules, typed.items[0]);
  bool ok = !has_program || read_user_program(typed.items[0], command, error);
  if (ok)
    normalize(&typed, has_program, &command->flags, NULL);
  command->is_bare = has_program && !command->binary && !command->release;
  // Flags alone are meant for llc, unless they name a pipeline of passes.
  if (ok && !has_program)
    command->tool = flags_get(&command->flags, "passes") ? TOOL_OPT : TOOL_LLC;
  return ok;
}

bool command_from_file(const struct list *words, struct command *command, struct list *notes) {
  *command = (struct command){0};
  if (!words->count || !read_tool(base_name(words->items[0]), &command->tool, &command->release))
    return false;
  FREED_BY(list_free) struct list flags = {0};
  normalize(words, 1, &flags, NULL);
  for (size_t i = 0; i < flags.count; i++) {
    char *safe = *flags.items[i] == '@' ? NULL : unsafe_flags_strip(flags.items[i], notes);
    if (safe)
      list_adopt(&command->flags, safe);
    if (*flags.items[i] == '@')
      unsafe_flags_note(flags.items[i], "it reads a response file", notes);
  }
  return true;
}

struct list command_input_files(const struct list *words) {
  FREED_BY(list_free) struct list flags = {0};
  struct list files = {0};
  normalize(words, 1, &flags, &files);
  return files;
}
