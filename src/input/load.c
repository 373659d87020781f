#include "input/load.h"

#include "input/cc1_command.h"
#include "input/clang_reproducer.h"
#include "input/file_type.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "input/html.h"
#include "input/ir_in_log.h"
#include "input/lld_archive.h"
#include "input/lld_link.h"
#include "input/module_comments.h"
#include "input/release_hint.h"
#include "input/saved_report.h"
#include "support/error.h"
#include "syntax/lookalikes.h"
#include "syntax/mir_text.h"
#include "syntax/module_header.h"
#include "syntax/shell_words.h"
#include "syntax/tokens.h"

#include <string.h>

static const char *const endings[] = {".ll", ".bc", ".mir", ".md", ".sh", ".html", ".tar"};

static bool name_the_file(const char *path, char *reason, char **error) {
  *error = xformat("%s: %s", strcmp(path, "-") == 0 ? "standard input" : path, reason);
  free(reason);
  return false;
}

static bool make_text(struct text *content, char **error) {
  const char *refusal = file_type_refuse_binary(content);
  if (refusal)
    return FAIL(error, "%s", refusal);
  lookalikes_replace(content);
  return true;
}

static void take_as_module(struct text *content, struct input *input) {
  input->module = *content;
  *content = (struct text){0};
}

// A paste may be indented as a whole, or lack its last newline; YAML allows neither.
static void take_as_mir(struct input *input) {
  FREED char *text = text_take(&input->module);
  size_t indent = SIZE_MAX;
  FOR_LINES(line, text) {
    size_t blanks = strspn(line, " ");
    indent = indent == SIZE_MAX && !strchr("#\n", line[blanks]) ? blanks : indent;
  }
  FOR_LINES(line, text) {
    size_t blanks = strspn(line, " ");
    const char *start = line + (blanks < indent ? blanks : indent);
    text_format(&input->module, "%.*s\n", (int)strcspn(start, "\n"), start);
  }
  input->is_mir = true;
}

static bool read_text(const char *path, struct text *content, const struct input_options *options,
                      struct input *input, char **error) {
  const char *text = content->data;
  if (mir_text_is(text)) {
    take_as_module(content, input);
    commands_add_run_lines(input->module.data, input);
    module_comments_read(input->module.data, '#', input);
    input->release = release_from_header(input->module.data);
    return true;
  }
  if (reproducer_is(text)) {
    input->commands_origin = "the clang reproducer";
    return reproducer_read(path, text, options, input, error);
  }
  if (!file_type_starts_as_ir(text) && saved_report_is(text)) {
    input->commands_origin = "the report";
    return saved_report_read(text, input, error);
  }
  const char *refusal = file_type_refuse_text(text);
  if (refusal)
    return FAIL(error, "%s", refusal);
  FREED char *logged_release = file_type_starts_as_ir(text) ? NULL : release_from_log(text);
  if (ir_in_log_isolate(content))
    list_add(&input->notes, "the file is a log; the module is the last one in it");
  take_as_module(content, input);
  text = input->module.data;
  commands_add_run_lines(text, input);
  module_comments_read(text, ';', input);
  input->release = release_from_header(text);
  if (!input->release && logged_release)
    input->release = xstrdup(logged_release);
  return true;
}

void input_recognize_module(struct input *input) {
  input->is_bitcode = module_is_bitcode(input->module.data);
  if (mir_text_is(input->module.data))
    take_as_mir(input);
  if (!input->release)
    input->release = input->is_bitcode ? release_from_bitcode(&input->module)
                                       : release_from_ident(input->module.data);
}

bool input_load(const char *path, const struct input_options *options, struct input *input,
                char **error) {
  *input = (struct input){.commands_origin = "the RUN line"};
  FREED_BY(text_free) struct text content = {0};
  char *reason = NULL;
  static const struct input_options no_options;
  options = options ? options : &no_options;
  bool ok = gunzip_file(path, options->cancel, &content, &reason);
  if (ok && module_is_bitcode(content.data))
    take_as_module(&content, input);
  else if (ok && lld_archive_is(&content))
    ok = lld_archive_read(&content, options, input, &reason);
  else if (ok)
    ok = make_text(&content, &reason) && read_text(path, &content, options, input, &reason);
  if (!ok)
    return name_the_file(path, reason, error);
  input_recognize_module(input);
  return true;
}

static bool add_logged_words(const struct list *words, struct input *input) {
  if (words->count && program_is_lld(words->items[0])) {
    FREED_BY(list_free) struct list llc = {0};
    return lld_add_llc(words, &llc) && commands_add_words(&llc, input);
  }
  if (!cc1_is_for_gpu(words))
    return commands_add_words(words, input);
  // Its front-end flags are not run, so their loss is no news.
  FREED_BY(list_free) struct list llc = {0}, ignored = {0};
  struct cc1 cc1;
  cc1_read(words, &cc1, &ignored);
  cc1_add_llc(&cc1, &llc);
  bool found = commands_add_words(&llc, input);
  cc1_free(&cc1);
  return found;
}

static bool add_logged_command(const char *log, struct input *input, char **error) {
  static const char label[] = "Program arguments:";
  bool found = false;
  for (const char *at = log; !found && (at = strstr(at, label));) {
    at += strlen(label);
    FREED char *line = xstrndup(at, strcspn(at, "\n\f"));
    FREED_BY(list_free) struct list words = {0};
    shell_words_read(line, &words);
    found = add_logged_words(&words, input);
    at += strlen(line);
  }
  if (!found && strstr(log, label))
    return FAIL(error,
                "its `Program arguments:` are not those of llc, opt, lld or `clang -cc1`; give "
                "the .sh file that clang left as the input, or llc's flags after --");
  return found || FAIL(error, "has no `Program arguments:` line; give the flags after --, or in "
                              "place of an input the command that fails: amdgpu-reduce -- COMMAND");
}

bool input_apply_log(const char *log_path, struct input *input, char **error) {
  FREED_BY(text_free) struct text log = {0};
  char *reason = NULL;
  bool ok = gunzip_file(log_path, NULL, &log, &reason) && make_text(&log, &reason);
  if (ok && html_is_page(log.data)) {
    FREED char *page = text_take(&log);
    html_to_text(page, &log);
  }
  if (ok) {
    ARRAY_FREE(input->commands, command_free);
    input->commands_origin = "the log";
    ok = add_logged_command(log.data, input, &reason);
  }
  if (ok) {
    const char *typed = input->commands.items[0].release;
    char *release = input->module.data ? release_from_header(input->module.data) : NULL;
    if (!release)
      release = typed ? xstrdup(typed) : release_from_log(log.data);
    if (release)
      replace_string(&input->release, release);
  }
  return ok || name_the_file(log_path, reason, error);
}

static bool cut_ending(char *name, const char *ending) {
  bool found = ends_with(name, ending) && strlen(name) > strlen(ending);
  if (found)
    name[strlen(name) - strlen(ending)] = '\0';
  return found;
}

static bool cut_input_ending(char *name) {
  cut_ending(name, ".gz");
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (cut_ending(name, endings[i]))
      return true;
  return false;
}

bool input_is_likely(const char *path) {
  FREED char *name = xstrdup(basename(path));
  return cut_input_ending(name);
}

bool input_holds_module(const char *path) {
  FREED_BY(text_free) struct text start = {0};
  gunzip_start(path, &start);
  bool holds = module_is_bitcode(start.data);
  if (!holds && !file_type_refuse_binary(&start)) {
    lookalikes_replace(&start);
    holds = mir_text_is(start.data) ||
            (file_type_starts_as_ir(start.data) &&
             (file_type_defines_function(start.data) || strstr(start.data, "target triple")));
  }
  return holds;
}

char *input_stem(const char *path) {
  char *name = xstrdup(strcmp(path, "-") == 0 ? "stdin" : basename(path));
  // GitHub takes crash.ll as an attachment only when it is called crash.ll.txt.
  cut_ending(name, ".txt");
  cut_input_ending(name);
  return name;
}

void input_free(struct input *input) {
  text_free(&input->module);
  ARRAY_FREE(input->commands, command_free);
  free(input->release);
  free(input->source_path);
  command_free(&input->pipe_from);
  command_free(&input->pipe_to);
  free(input->build.compiler);
  free(input->build.toolchain);
  free(input->build.gpus);
  free(input->build.shown);
  list_free(&input->notes);
  *input = (struct input){0};
}
