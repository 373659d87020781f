#include "capture/clang_job.h"

#include "input/cc1_command.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "input/release_hint.h"
#include "process/program.h"
#include "support/file.h"

#include <string.h>

// Remarks need the lines, and this pattern matches no pass.
const char keep_lines_flag[] = "-Rpass=^$";

// The first two say what the job makes; the others write files of the build.
static const char *const actions[] = {"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"};
static const char *const outputs[] = {"-o",
                                      "-dependency-file",
                                      "-MT",
                                      "-split-dwarf-output",
                                      "-opt-record-file",
                                      "-serialize-diagnostic-file",
                                      "-stack-usage-file"};

static struct process_result emit_bitcode(const char *clang, char *const *arguments,
                                          const char *path, const char *more) {
  FREED_BY(list_free) struct list words = {0};
  list_add(&words, clang);
  for (; *arguments; arguments++) {
    if (MATCHES_ANY(outputs, *arguments) && arguments[1])
      arguments++;
    else if (!MATCHES_ANY(actions, *arguments))
      list_add(&words, *arguments);
  }
  list_add_split(&words, "-emit-llvm-bc -emit-llvm-uselists -w", " ");
  list_add(&words, keep_lines_flag);
  list_add_split(&words, more, " ");
  list_add(&words, "-o");
  list_add(&words, path);
  return program_run(&(struct program){.arguments = words.items});
}

static bool has_crashed(const struct process_result *result) {
  return result->kind == PROCESS_SIGNALLED || strstr(result->diagnostics.data, "Stack dump");
}

bool clang_job_extract(const char *clang, char *const *arguments, struct input *input) {
  FREED_BY(list_free) struct list all = {0}, ignored = {0}, words = {0};
  list_add(&all, clang);
  for (char *const *word = arguments; *word; word++)
    list_add(&all, *word);
  FREED char *error = NULL, *folder = folder_create_temporary(&error),
             *path = xformat("%s/module.bc", folder ? folder : "");
  if (!folder)
    return false;
  FREED_BY(process_result_free) struct process_result result = {0};
  bool has_back_end = list_contains(&all, actions[0]) ||
                      (list_contains(&all, actions[1]) && !list_contains(&all, actions[2]));
  if (has_back_end)
    result = emit_bitcode(clang, arguments, path, "");
  bool fails_earlier = !process_succeeded(&result);
  if (fails_earlier) {
    process_result_free(&result);
    result = emit_bitcode(clang, arguments, path, "-disable-llvm-passes");
  }
  bool has_module = process_succeeded(&result) && gunzip_file(path, NULL, &input->module, &error);
  folder_remove(folder);
  if (!has_module)
    return has_crashed(&result);
  FREED_BY(cc1_free) struct cc1 cc1;
  cc1_read(&all, &cc1, &ignored);
  if (fails_earlier) {
    FREED char *release = release_from_bitcode(&input->module);
    cc1_add_opt(&cc1, release ? (int)strtol(release, NULL, 10) : 0, &words);
    list_add(&input->notes, "clang fails in its optimizer, before the back end; the module is the "
                            "unoptimized IR, and the command is opt");
  } else {
    cc1_add_llc(&cc1, &words);
  }
  return commands_add_words(&words, input);
}
