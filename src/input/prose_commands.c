#include "input/prose_commands.h"

#include "input/cc1_command.h"
#include "input/find_commands.h"
#include "input/lld_link.h"
#include "syntax/gpus.h"
#include "syntax/shell_words.h"

#include <ctype.h>
#include <string.h>

static const char breaks[] = "\n\f";
static const char dump_label[] = "Program arguments:";
static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

char *prose_line_after(const char *line) {
  line += strcspn(line, breaks);
  return (char *)line + (*line != '\0');
}

const char *prose_after_prompt(const char *line) {
  line += strspn(line, " \t");
  size_t length = *line == '[' ? strcspn(line, "]\n\f") : 0;
  length += strcspn(line + length, " \n\f");
  if (!length || line[length] != ' ' || !strchr("$%#", line[length - 1]))
    return NULL;
  // A lone "#" starts a heading or a comment, and a line that starts with "@" is a global of IR.
  bool is_bare = length == 1 && *line != '#';
  return is_bare || (*line != '@' && memchr(line, '@', length)) ? line + length + 1 : NULL;
}

// Appends a line to `line`, joined with the lines that backslashes continue it on. Returns where
// the next line starts.
static const char *read_continued_line(const char *next, struct text *line) {
  for (bool continues = true; continues; next = prose_line_after(next)) {
    size_t length = strcspn(next, breaks);
    while (length && isspace((unsigned char)next[length - 1]))
      length--;
    continues = length && next[length - 1] == '\\';
    text_append(line, next, length - continues);
  }
  return next;
}

// Whether the word has only letters and final punctuation, unlike a flag or a file's name.
static bool is_english(const char *word) {
  size_t length = strspn(word, letters);
  return length && !word[length + strspn(word + length, ".,:!?")];
}

// Adds the commands of a line that has no shell prompt. Text such as "llc crashes with -O0" or a
// lone "llc" only talks about the program, and is skipped.
static bool add_command_without_prompt(const char *line, struct input *input) {
  bool found = false;
  while (*line) {
    FREED_BY(list_free) struct list words = {0};
    line = shell_words_read(line, &words);
    size_t tool = 0;
    while (tool < words.count && !command_is_tool(words.items[tool]))
      tool++;
    // A line that starts with "-" is an item of a list. A plain word after the tool makes the line
    // a sentence, unless that word follows a flag and so may be its value.
    bool is_command = tool + 1 < words.count && strcmp(words.items[0], "-") != 0;
    for (size_t i = tool + 1; i < words.count; i++)
      is_command &= !is_english(words.items[i]) || *words.items[i - 1] == '-';
    found |= is_command && commands_add_words(&words, input);
  }
  return found;
}

// Adds the commands that follow a stack dump's label or a shell prompt, or else those of the bare
// line.
static bool add_typed_command(const char *line, struct input *input) {
  const char *logged = strstr(line, dump_label);
  const char *command = logged ? logged + strlen(dump_label) : prose_after_prompt(line);
  return command ? commands_add_line(command, input) : add_command_without_prompt(line, input);
}

// Adds a command that stands on a line of its own, or between backticks outside a heading.
static bool add_standalone_command(const char *line, struct input *input) {
  line += strspn(line, " \t");
  if (*line == ';')
    return false;
  if (*line == '#')
    return line[1] == ' ' && add_command_without_prompt(line + 2, input);
  FREED_BY(list_free) struct list pieces = list_split(line, "`");
  bool found = false;
  for (size_t i = 0; i < pieces.count && !found; i++)
    found = add_typed_command(pieces.items[i], input);
  return found;
}

// Whether the word is a redirection, or a path such as ./a.ll, /tmp/a.ll or %s.
static bool is_path_or_redirection(const char *word) {
  return *word != '-' &&
         (strpbrk(word, "<>") || (strchr("./~%$", *word) && strpbrk(word, letters)));
}

// Adds a command from a sentence such as "It fails with llc -mcpu=gfx900 -O0, but not ...", or from
// behind a prompt of an unknown shape. The command ends at punctuation, or at the first English
// word that is not a flag's value.
static bool add_command_in_sentence(const char *line, struct input *input) {
  FREED_BY(list_free) struct list all = {0}, words = {0};
  list_add_split(&all, line, " \t`*\"'");
  size_t i = 0;
  while (i < all.count && !command_is_tool(all.items[i]))
    i++;
  for (bool continues = true; continues && i < all.count; i++) {
    char *word = all.items[i];
    bool is_operand =
             words.count && *word != '-' && !command_flag_takes_value(words.items[words.count - 1]),
         is_skipped = is_operand && is_path_or_redirection(word);
    if (is_operand && !is_skipped && (is_english(word) || !isalnum((unsigned char)*word)))
      break;
    for (size_t length = strlen(word); length && strchr(".,:;!?)", word[length - 1]);) {
      word[--length] = '\0';
      continues = false;
    }
    if (!is_skipped)
      list_add(&words, word);
  }
  bool has_flag = false;
  for (size_t j = 1; j < words.count; j++)
    has_flag |= *words.items[j] == '-' && words.items[j][1];
  return has_flag && commands_add_words(&words, input);
}

// Returns the flag that the word passes on to LLVM, as in "-mllvm FLAG" or "-mllvm=FLAG", or NULL.
// `word` points into a list, after the name of the program.
static const char *llvm_flag_at(char *const *word) {
  if (strcmp(word[-1], "-Xarch_host") == 0)
    return NULL;
  if (strcmp(*word, "-mllvm") != 0)
    return after_prefix(*word, "-mllvm=");
  // In "-Xclang -mllvm -Xclang FLAG" and its like, the flag has a forwarding option of its own.
  return word[1] && starts_with(word[1], "-X") ? word[2] : word[1];
}

static void add_llc_for_each_gpu(const struct list *gpus, const char *level,
                                 const struct list *flags, struct input *input) {
  FOR_ITEMS(gpu, *gpus) {
    FREED_BY(list_free) struct list llc = {0};
    list_add(&llc, "llc");
    list_adopt(&llc, xformat("-mcpu=%s", *gpu));
    list_add(&llc, level);
    list_add_all(&llc, flags);
    commands_add_words(&llc, input);
  }
}

// Adds an llc command for each GPU of a command of clang or hipcc, with its level and -mllvm flags.
// A command of clang without a level may be one of hipcc, which optimizes, so llc's default stays.
static bool add_gpus_of_clang(const char *line, struct input *input) {
  static const char *const gpu_flags[] = {"--offload-arch",  "-mcpu",  "--amdgpu-target",
                                          "--cuda-gpu-arch", "-march", "gfx"};
  FREED_BY(list_free) struct list words = list_split(line, " \t`\"'"), gpus = {0}, flags = {0};
  char level[] = "-O2";
  bool is_clang = false;
  FOR_ITEMS(word, words) {
    const char *flag = is_clang ? llvm_flag_at(word) : NULL;
    // A command in a sentence may end with punctuation.
    if (flag && *flag)
      list_adopt(&flags, xstrndup(flag, strlen(flag) - !!strchr(".,;:)", flag[strlen(flag) - 1])));
    is_clang |= program_is_clang(*word) || strcmp(basename(*word), "hipcc") == 0;
    if (is_clang && STARTS_WITH_ANY(*word, gpu_flags))
      gpus_add_named_in(*word, &gpus);
    if (cc1_llc_level(*word))
      level[strlen("-O")] = cc1_llc_level(*word);
  }
  add_llc_for_each_gpu(&gpus, level, &flags, input);
  // A flag may exist only in ROCm's LLVM, so each GPU is then also tried without the flags.
  add_llc_for_each_gpu(&gpus, level, &(struct list){0}, input);
  return gpus.count;
}

bool commands_add_logged(const char *line, struct input *input) {
  FREED_BY(list_free) struct list words = {0};
  shell_words_read(line, &words);
  if (words.count && program_is_lld(words.items[0])) {
    FREED_BY(list_free) struct list llc = {0};
    return lld_add_llc(&words, &llc) && commands_add_words(&llc, input);
  }
  if (!cc1_is_for_gpu(&words))
    return commands_add_words(&words, input);
  // The front end is not run, so the user needs no notes about its dropped flags.
  FREED_BY(list_free) struct list llc = {0}, ignored = {0};
  struct cc1 cc1;
  cc1_read(&words, &cc1, &ignored);
  cc1_add_llc(&cc1, &llc);
  bool found = commands_add_words(&llc, input);
  cc1_free(&cc1);
  return found;
}

static bool add_command_of_dump(const char *line, struct input *input) {
  const char *logged = strstr(line, dump_label);
  return logged && commands_add_logged(logged + strlen(dump_label), input);
}

static void add_from_each_line(const char *text, bool add(const char *, struct input *),
                               struct input *input) {
  FREED_BY(text_free) struct text line = {0};
  while (*text) {
    text = read_continued_line(text, &line);
    if (strstr(line.data, "llc") || strstr(line.data, "opt") || strstr(line.data, "gfx"))
      add(line.data, input);
    text_truncate(&line, 0);
  }
}

void commands_add_standalone(const char *text, struct input *input) {
  add_from_each_line(text, add_standalone_command, input);
}

void commands_add_from_sentences(const char *text, struct input *input) {
  add_from_each_line(text, add_command_in_sentence, input);
}

void commands_add_from_clang(const char *text, struct input *input) {
  add_from_each_line(text, add_command_of_dump, input);
  add_from_each_line(text, add_gpus_of_clang, input);
}
