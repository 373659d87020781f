#include "capture/clang_job.h"

#include "diagnostics/shown_failure.h"
#include "input/cc1_command.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "input/release_hint.h"
#include "input/response_files.h"
#include "protocol/capture.h"
#include "syntax/shell_words.h"
#include "syntax/tokens.h"

#include <endian.h>
#include <string.h>

// Returns the words of the job that clang's driver has run within its own process. Under -###, the
// driver prints each job on a line, and puts the line "(in-process)" before such a job.
static struct list find_job_within_driver(const struct watched_process *process,
                                          const struct rerun_context *context) {
  static const char in_process[] = " (in-process)\n";
  FREED_BY(list_free) struct list arguments = {0};
  FOR_ITEMS(word, process->arguments) {
    list_add(&arguments, *word);
    if (word == process->arguments.items)
      list_add(&arguments, "-###");
  }
  FREED_BY(process_result_free)
  struct process_result result =
      watched_process_rerun(process, context, &(struct rerun){.arguments = arguments.items});
  const char *mark = strstr(result.diagnostics.data, in_process),
             *start = mark ? mark + strlen(in_process) : "";
  FREED char *line = xstrndup(start, strcspn(start, "\n"));
  struct list job = {0};
  shell_words_read(line, &job);
  return job;
}

// Programs named clang-l* and clang-o* are clang's linker and offload tools, and not its driver.
struct list clang_job_find(const struct watched_process *process,
                           const struct rerun_context *context) {
  const char *tool = watched_process_tool(process);
  struct list job = response_files_expand(process->arguments.items, process->folder);
  // Within LLVM's one program, the driver puts the tool's name before -cc1.
  if (job.count > 2 && strcmp(job.items[2], "-cc1") == 0)
    list_remove(&job, 0);
  if (!list_contains(&job, "-cc1") && program_is_clang(tool) && !strstr(tool, "clang-l") &&
      !strstr(tool, "clang-o")) {
    list_free(&job);
    job = find_job_within_driver(process, context);
  }
  if (!cc1_is_for_gpu(&job))
    list_free(&job);
  return job;
}

static const char *const actions[] = {"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"};

static bool runs_back_end(const struct list *job) {
  return list_contains(job, "-emit-obj") ||
         (list_contains(job, "-S") && !list_contains(job, "-emit-llvm"));
}

// Runs the job again so that it writes bitcode. The bitcode comes on standard output, so that a
// full disk does not matter. The list of dependencies is left out, as it may go there too.
static struct process_result emit_bitcode(const struct watched_process *process,
                                          const struct list *job,
                                          const struct rerun_context *context,
                                          const struct text *source, const char *more_flags) {
  FREED_BY(list_free) struct list words = {0};
  for (size_t i = 0; i < job->count; i++) {
    if (strcmp(job->items[i], "-o") == 0 || strcmp(job->items[i], "-dependency-file") == 0)
      i++;
    else if (!MATCHES_ANY(actions, job->items[i]))
      list_add(&words, job->items[i]);
  }
  list_add_split(&words, "-emit-llvm-bc -emit-llvm-uselists -o - " CAPTURE_KEEP_LINES_FLAG, " ");
  list_add_split(&words, more_flags, " ");
  return watched_process_rerun(
      process, context,
      &(struct rerun){.arguments = words.items, .input = source->data ? source : NULL});
}

static bool read_standard_input(const struct watched_process *process, struct text *source) {
  FREED char *path = watched_process_path(process, "/dev/stdin"), *error = NULL;
  return watched_process_reads_file(process) && gunzip_file(path, NULL, source, &error);
}

// Returns the reason why the second run gave no module, or NULL for an ordinary error in the
// source. `shown` is what the first run has printed.
static char *explain_missing_module(const struct process_result *rerun, const char *shown) {
  const char *said = rerun->diagnostics.data;
  if (rerun->kind == PROCESS_SIGNALLED || shown_has_crash(said))
    return xstrdup("the crash is in clang's front end, before there is any IR; reduce the source "
                   "with C-Vise");
  if (rerun->kind != PROCESS_EXITED)
    return xformat("clang did not finish when it was run again to write the module%s%.*s",
                   *said ? ": " : "", (int)strcspn(said, "\n"), said);
  return shown && shown_has_crash(shown)
             ? xformat("clang refused the source when it was run again to write "
                       "the module: %.*s",
                       (int)strcspn(said, "\n"), said)
             : NULL;
}

// Returns the bitcode in a job's standard output, where a plugin or a flag such as
// -fdump-record-layouts may have printed text before or after it. Bitcode is a magic number and a
// row of blocks. A block starts with two words: a 1 in the lowest two bits, and its size in words.
static struct text bitcode_within(const struct text *output) {
  enum { WORD = 4, HEADER = 2 * WORD };
  const char *start = memmem(output->data, output->length, "BC\xC0\xDE", WORD);
  if (!start)
    return text_copy(output);
  size_t length = WORD, available = output->length - (size_t)(start - output->data);
  while (available - length >= HEADER && (start[length] & 3) == 1) {
    uint32_t words;
    memcpy(&words, start + length + WORD, WORD);
    if (le32toh(words) > (available - length - HEADER) / WORD)
      break;
    length += HEADER + (size_t)le32toh(words) * WORD;
  }
  struct text bitcode = {0};
  text_append(&bitcode, start, length);
  return bitcode;
}

// Gives the input the opt or llc command that does what the failing part of the job did.
static void add_command(const struct cc1 *cc1, bool fails_in_optimizer, struct input *input) {
  FREED_BY(list_free) struct list words = {0};
  if (fails_in_optimizer) {
    FREED char *release = release_from_bitcode(&input->module);
    cc1_add_opt(cc1, release ? (int)strtol(release, NULL, 10) : 0, &words);
    list_add(&input->notes, "clang fails in its optimizer, before the back end; the module is the "
                            "unoptimized IR, and the command is opt");
  } else {
    cc1_add_llc(cc1, &words);
  }
  commands_add_words(&words, input);
}

// Returns the job's source file, or "-" for standard input. A compile job of clang's driver ends
// with "-x LANGUAGE SOURCE", except for flags that amdgpu-reduce has added.
static const char *source_of(const struct list *job, const struct cc1 *cc1) {
  for (size_t i = job->count; i > 2; i--)
    if (strcmp(job->items[i - 3], "-x") == 0 && strcmp(job->items[i - 1], "-") == 0)
      return "-";
  return cc1->source ? cc1->source : "-";
}

void clang_job_extract(const struct watched_process *process, const struct list *job,
                       const struct rerun_context *context, struct input *input) {
  FREED_BY(list_free) struct list ignored_notes = {0};
  FREED_BY(cc1_free) struct cc1 cc1;
  cc1_read(job, &cc1, &ignored_notes);
  // Source on standard input can be given to the second run only if it comes from a regular file.
  FREED_BY(text_free) struct text piped_source = {0};
  if (strcmp(source_of(job, &cc1), "-") != 0) {
    input->build.source = watched_process_path(process, cc1.source);
  } else if (!read_standard_input(process, &piped_source)) {
    if (!input->build.shown || shown_has_crash(input->build.shown))
      input->build.why_no_module =
          xstrdup("clang has failed on source from a pipe, which cannot be read again; have the "
                  "command write the source to a file");
    // The entrance of the back end may still have the module for this command.
    add_command(&cc1, /*fails_in_optimizer=*/false, input);
    return;
  }
  FREED_BY(process_result_free) struct process_result result = {0};
  // If the job gets through when it stops before the back end, the failure is in the back end, and
  // the optimized module is the input. Otherwise the optimizer is skipped too, and if even that
  // fails, there is no module.
  bool has_only_error = input->build.shown && !shown_has_crash(input->build.shown);
  if (runs_back_end(job) || has_only_error)
    result = emit_bitcode(process, job, context, &piped_source, /*more_flags=*/"");
  // A job without a back end that now gets through had an error outside LLVM, such as a full disk.
  if (process_succeeded(&result) && !runs_back_end(job))
    return;
  bool fails_in_optimizer = !process_succeeded(&result);
  if (fails_in_optimizer) {
    process_result_free(&result);
    result = emit_bitcode(process, job, context, &piped_source, "-disable-llvm-passes");
  }
  if (!process_succeeded(&result)) {
    input->build.why_no_module = explain_missing_module(&result, input->build.shown);
    return;
  }
  input->module = bitcode_within(&result.output);
  add_command(&cc1, fails_in_optimizer, input);
}
