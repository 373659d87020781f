#include "input/lld_link.h"

#include "input/find_commands.h"
#include "input/gunzip.h"
#include "process/program.h"
#include "support/error.h"
#include "support/file.h"
#include "syntax/shell_words.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

struct list lld_arguments(char *const *arguments) {
  struct list words = {0};
  if (*arguments && strcmp(*arguments, "-flavor") == 0 && arguments[1])
    arguments += 2;
  for (; *arguments; arguments++) {
    FREED_BY(text_free) struct text response = {0};
    FREED char *error = NULL;
    if (**arguments != '@' || !file_read(*arguments + 1, 1 << 26, &response, &error))
      list_add(&words, *arguments);
    FOR_LINES(line, response.data && !error ? response.data : "") {
      FREED char *one = xstrndup(line, strcspn(line, "\n"));
      shell_words_read(one, &words);
    }
  }
  return words;
}

// What the link tells LLVM.
struct code_generation {
  struct list flags;
  char level, optimizer_level;
  bool names_gpu;
};

// lld takes an option's value after `=` or as the next word, and one dash or two.
static const char *value_of(const struct list *arguments, size_t *index, const char *name) {
  const char *word = arguments->items[*index], *next = arguments->items[*index + 1],
             *rest = *word == '-' ? after_prefix(word + strspn(word, "-"), name) : NULL;
  if (rest && !*rest && next) {
    ++*index;
    return next;
  }
  return rest && *rest == '=' ? rest + 1 : NULL;
}

static struct code_generation read_code_generation(const struct list *arguments) {
  struct code_generation asked = {.optimizer_level = '2'};
  for (size_t i = 0; i < arguments->count && arguments->items[i]; i++) {
    const char *name = arguments->items[i] + strspn(arguments->items[i], "-"), *value;
    if (starts_with(name, "lto-CGO")) {
      asked.level = name[strlen("lto-CGO")];
    } else if (starts_with(name, "lto-O")) {
      asked.optimizer_level = name[strlen("lto-O")];
    } else if ((value = value_of(arguments, &i, "mllvm")) ||
               (value = value_of(arguments, &i, "plugin-opt"))) {
      asked.names_gpu |= starts_with(value, "mcpu=gfx") || starts_with(value, "-mcpu=gfx");
      if (*value == 'O' && isdigit((unsigned char)value[1]))
        asked.optimizer_level = value[1];
      else if (*value == '-' || starts_with(value, "mcpu="))
        list_adopt(&asked.flags, xformat("-%s", value + strspn(value, "-")));
    }
  }
  asked.level = (char)(asked.level ? asked.level : asked.optimizer_level);
  return asked;
}

bool lld_add_llc(const struct list *arguments, struct list *words) {
  struct code_generation asked = read_code_generation(arguments);
  list_add(words, "llc");
  list_add_all(words, &asked.flags);
  list_adopt(words, xformat("-O%c", asked.level));
  list_add(words, "-filetype=obj");
  list_free(&asked.flags);
  return asked.names_gpu;
}

static void add_opt(const struct list *arguments, struct list *words) {
  struct code_generation asked = read_code_generation(arguments);
  list_add(words, "opt");
  list_add_all(words, &asked.flags);
  list_adopt(words, xformat("-passes=lto<O%c>", asked.optimizer_level));
  list_free(&asked.flags);
}

static bool read_saved(const char *folder, const char *stage, struct input *input) {
  FREED char *path = xformat("%s/linked.0.%s.bc", folder, stage), *error = NULL;
  return access(path, F_OK) == 0 && gunzip_file(path, NULL, &input->module, &error);
}

// The whole module is saved after the optimizer, before it is split into partitions.
bool lld_extract(const char *lld, const struct list *arguments, const char *directory,
                 const struct cancel *cancel, struct input *input, char **error) {
  FREED char *folder = folder_create_temporary(error);
  if (!folder)
    return false;
  FREED_BY(list_free) struct list link = {0}, words = {0};
  list_add(&link, lld);
  list_add_split(&link, "-flavor gnu", " ");
  for (size_t i = 0; i < arguments->count; i++)
    if (!value_of(arguments, &i, "reproduce") && !value_of(arguments, &i, "Map") &&
        !value_of(arguments, &i, "thinlto-cache-dir"))
      list_add(&link, arguments->items[i]);
  list_add_split(&link, "--save-temps -o", " ");
  list_adopt(&link, xformat("%s/linked", folder));
  FREED_BY(process_result_free)
  struct process_result result = program_run(
      &(struct program){.arguments = link.items, .folder = directory, .cancel = cancel});
  if (read_saved(folder, "4.opt", input)) {
    lld_add_llc(arguments, &words);
  } else if (read_saved(folder, "2.internalize", input)) {
    add_opt(arguments, &words);
    list_add(&input->notes, "lld fails in its optimizer, before the back end; the module is the "
                            "linked IR, and the command is opt");
  }
  folder_remove(folder);
  const char *said = result.diagnostics.data;
  return commands_add_words(&words, input) ||
         FAIL(error, "%s links no bitcode as one module%s%.*s", lld, *said ? ": " : "",
              (int)strcspn(said, "\n"), said);
}
