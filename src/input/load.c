#include "input/load.h"

#include "diagnostics/shown_failure.h"
#include "format/formats.h"
#include "input/clang_reproducer.h"
#include "input/file_type.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "input/html.h"
#include "input/lld_archive.h"
#include "input/module_comments.h"
#include "input/pasted_modules.h"
#include "input/prose_commands.h"
#include "input/release_hint.h"
#include "input/saved_report.h"
#include "support/error.h"
#include "syntax/ir_dump.h"
#include "syntax/lookalikes.h"
#include "syntax/module_header.h"
#include "syntax/tokens.h"

#include <string.h>

// The endings of inputs, beside those of the formats themselves.
static const char *const endings[] = {".bc", ".md", ".sh", ".html", ".tar", UNCAPTURED_ENDING};

// Sets the error to "PATH: REASON", frees `reason`, and returns false.
static bool fail_with_path(const char *path, char *reason, char **error) {
  *error = xformat("%s: %s", strcmp(path, "-") == 0 ? "standard input" : path, reason);
  free(reason);
  return false;
}

// Refuses binary content, and replaces the lookalikes in text.
static bool clean_as_text(struct text *content, char **error) {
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

// Reads a text file, which may be MIR, IR, a clang reproducer, a saved report or a log.
static bool read_text(const char *path, struct text *content, const struct input_options *options,
                      struct input *input, char **error) {
  const char *text = content->data;
  // `collect` leaves a file of only comments for a crash whose module it could not capture.
  if (is_uncaptured_record(text, &input->build))
    return FAIL(error, "this crash of a build has no module, because %s",
                input->build.why_no_module);
  // formats[0] is IR, the answer for any text that no other format recognizes. A text of another
  // format, such as MIR, is thus surely a module, and is taken as it is.
  const struct format *format = format_of_text(text);
  if (format != formats[0]) {
    take_as_module(content, input);
    commands_add_run_lines(input->module.data, input);
    module_comments_read(input->module.data, *format->form->comment, input);
    input->release = release_from_header(input->module.data);
    return true;
  }
  if (text_is_clang_reproducer(text)) {
    input->commands_origin = "the clang reproducer";
    return reproducer_read(path, text, options, input, error);
  }
  if (!file_type_starts_as_ir(text) && text_is_saved_report(text)) {
    input->commands_origin = "the report";
    return saved_report_read(text, input, error);
  }
  // In a file that starts as IR, any other line is a mistake that LLVM should point at, unless the
  // banners of dumps show that the file is a log.
  bool may_be_log = !file_type_starts_as_ir(text) || strstr(text, "\n" IR_DUMP_MARK) ||
                    strstr(text, "\n; " IR_DUMP_MARK);
  if (may_be_log)
    pasted_modules_add(text, &input->pasted_modules);
  if (input->pasted_modules.count) {
    input->commands_origin = "the log";
    pasted_text_read_facts(text, input);
    module_comments_read(*input->pasted_modules.items, ';', input);
    return true;
  }
  const char *refusal = file_type_refuse_text(text);
  if (refusal)
    return FAIL(error, "%s", refusal);
  take_as_module(content, input);
  text = input->module.data;
  commands_add_run_lines(text, input);
  module_comments_read(text, ';', input);
  input->release = release_from_header(text);
  return true;
}

void input_choose_module(struct input *input, size_t index) {
  text_free(&input->module);
  text_add(&input->module, input->pasted_modules.items[index]);
  input_recognize_module(input);
}

void input_recognize_module(struct input *input) {
  input->is_bitcode = module_is_bitcode(input->module.data);
  input->format = format_of_text(input->module.data);
  if (input->format->tidy_paste)
    input->format->tidy_paste(&input->module);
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
  else if (ok && is_lld_archive(&content))
    ok = lld_archive_read(&content, options, input, &reason);
  else if (ok)
    ok = clean_as_text(&content, &reason) && read_text(path, &content, options, input, &reason);
  if (!ok)
    return fail_with_path(path, reason, error);
  if (input->pasted_modules.count)
    input_choose_module(input, 0);
  else
    input_recognize_module(input);
  return true;
}

// Adds the first usable command among the log's "Program arguments:" lines. A crash can print
// several, such as one for clang's driver and one for its job.
static bool add_logged_command(const char *log, struct input *input, char **error) {
  static const char label[] = "Program arguments:";
  bool found = false;
  for (const char *at = log; !found && (at = strstr(at, label));) {
    at += strlen(label);
    FREED char *line = xstrndup(at, strcspn(at, "\n\f"));
    found = commands_add_logged(line, input);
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
  bool ok = gunzip_file(log_path, NULL, &log, &reason) && clean_as_text(&log, &reason);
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
    // A result of amdgpu-reduce keeps the release in its header. For another module, the name of
    // the logged program, such as llc-19, counts before other hints in the log.
    const char *typed = input->commands.items[0].release;
    char *release = input->module.data ? release_from_header(input->module.data) : NULL;
    if (!release)
      release = typed ? xstrdup(typed) : release_from_log(log.data);
    if (release)
      replace_string(&input->release, release);
    if (shown_is_of_llvm(log.data))
      replace_string(&input->quoted, shown_excerpt(log.data));
  }
  return ok || fail_with_path(log_path, reason, error);
}

static bool cut_ending(char *name, const char *ending) {
  bool found = ends_with(name, ending) && strlen(name) > strlen(ending);
  if (found)
    name[strlen(name) - strlen(ending)] = '\0';
  return found;
}

static bool cut_input_ending(char *name) {
  cut_ending(name, ".gz");
  for (size_t i = 0; i < FORMAT_COUNT; i++)
    if (cut_ending(name, formats[i]->form->ending))
      return true;
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (cut_ending(name, endings[i]))
      return true;
  return false;
}

bool has_input_ending(const char *path) {
  FREED char *name = xstrdup(basename(path));
  return cut_input_ending(name);
}

bool input_holds_module(const char *path) {
  FREED_BY(text_free) struct text start = {0};
  gunzip_start(path, &start);
  bool holds = module_is_bitcode(start.data);
  if (!holds && !file_type_refuse_binary(&start)) {
    lookalikes_replace(&start);
    // formats[0] is IR, the answer for any unrecognized text, so IR needs evidence of its own.
    holds = format_of_text(start.data) != formats[0] ||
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
  free(input->quoted);
  list_free(&input->pasted_modules);
  command_free(&input->pipe_from);
  command_free(&input->pipe_to);
  free(input->build.compiler);
  free(input->build.toolchain);
  free(input->build.front_end);
  free(input->build.library);
  free(input->build.gpus);
  free(input->build.shown);
  free(input->build.source);
  free(input->build.why_no_module);
  list_free(&input->notes);
  *input = (struct input){0};
}
