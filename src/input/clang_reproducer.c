#include "input/clang_reproducer.h"

#include "input/cc1_command.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "input/release_hint.h"
#include "input/unsafe_flags.h"
#include "process/program.h"
#include "support/error.h"
#include "support/file.h"
#include "syntax/command_flags.h"
#include "syntax/shell_words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 600, MEMORY_LIMIT_MB = 16384 };

// clang runs in a temporary folder, and sees no files but those in it.
struct clang_run {
  const struct input_options *options;
  struct cc1 cc1;
  char *clang;
  char *folder;
};

bool text_is_clang_reproducer(const char *text) {
  return starts_with(text, "# Crash reproducer for ");
}

static bool find_device_command(const char *script, struct list *words, char **error) {
  FREED_BY(list_free) struct list lines = list_split(script, "\n");
  for (size_t i = 0; i < lines.count && !words->count; i++) {
    shell_words_read(lines.items[i], words);
    if (!cc1_is_for_gpu(words))
      list_free(words);
  }
  return words->count ||
         FAIL(error, "holds no `clang -cc1` command for an AMD GPU, so the crash was on the host's "
                     "side or in the linker; for the linker, give the command that fails: "
                     "amdgpu-reduce -- hipcc ...");
}

static bool has_release(char *clang, const char *release, const struct cancel *cancel) {
  FREED_BY(process_result_free)
  struct process_result result =
      program_run(&(struct program){.arguments = (char *[]){clang, "-dumpversion", NULL},
                                    .wants_output = true,
                                    .timeout_seconds = TIMEOUT_SECONDS,
                                    .cancel = cancel});
  const char *rest = after_prefix(result.output.data, release);
  return rest && *rest == '.';
}

// Finds the clang that --clang names, or else one of the release that crashed. The path in the
// script is never run, because the script is untrusted.
static bool find_clang(struct clang_run *run, const char *release, char **error) {
  const char *chosen = run->options->clang;
  if (chosen)
    return (run->clang = program_find(chosen)) ||
           FAIL(error, "cannot run %s, which --clang names", chosen);
  if (!release)
    return FAIL(error, "does not say which clang crashed; name it with --clang PATH");
  FREED char *name = xformat("clang-%s", release);
  run->clang = program_find(name);
  if (!run->clang && run->options->find_tool)
    run->clang = run->options->find_tool(run->options->context, release, "clang");
  if (!run->clang && has_release("clang", release, run->options->cancel))
    run->clang = program_find("clang");
  return run->clang ||
         FAIL(error,
              "needs clang-%s, which is not in PATH; install it, or name a clang with "
              "--clang PATH",
              release);
}

static bool write_file(const struct clang_run *run, const char *name, const char *bytes,
                       size_t length, char **error) {
  FREED char *path = xformat("%s/%s", run->folder, name);
  return file_replace(path, bytes, length, error);
}

// Returns the part of the source that is for this GPU, and sets `length` if that is not the whole
// source. HIP's preprocessed source may be a bundle of one text for the host and one for each GPU.
static const char *find_device_part(const char *source, const char *gpu, size_t *length) {
  static const char opening[] = "__CLANG_OFFLOAD_BUNDLE____START__";
  const char *part = NULL;
  for (const char *at = source; (at = strstr(at, opening)); at++) {
    size_t line = strcspn(at, "\n");
    bool is_ours = gpu && memmem(at, line, gpu, strlen(gpu));
    if (is_ours || (!part && memmem(at, line, "-amdg", strlen("-amdg"))))
      part = at + line;
  }
  const char *end = part ? strstr(part, "// __CLANG_OFFLOAD_BUNDLE____END__") : NULL;
  if (end)
    *length = (size_t)(end - part);
  return end ? part : source;
}

static bool is_regular(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

// Copies the source file beside the script into the temporary folder. Only the base name in the
// command counts, so that a script cannot point at a file elsewhere.
static bool copy_source(const struct clang_run *run, const char *script_path, struct input *input,
                        char **error) {
  if (!run->cc1.source)
    return FAIL(error, "its clang command names no source file");
  size_t folder_length = (size_t)(basename(script_path) - script_path);
  FREED char *path = xformat("%s%.*s%s", folder_length ? "" : "./", (int)folder_length, script_path,
                             basename(run->cc1.source));
  input->source_path = xstrdup(path);
  FREED char *shown = shell_quote(basename(path)), *reason = NULL;
  FREED_BY(text_free) struct text source = {0};
  bool ok = (is_regular(path) || FAIL(error, "needs its source file %s beside it", shown)) &&
            (gunzip_file(path, NULL, &source, &reason) || FAIL(error, "%s: %s", shown, reason));
  if (ok) {
    size_t length = source.length;
    const char *gpu = flags_get(&run->cc1.facts, "target-cpu");
    const char *part = find_device_part(source.data, gpu, &length);
    ok = write_file(run, "source", part, length, error);
  }
  return ok;
}

// Writes a file system overlay that shows clang only the temporary folder. An #include or #embed in
// untrusted source must not bring the user's files into the result.
static bool write_overlay(const struct clang_run *run, char **error) {
  FREED char *real = realpath(run->folder, NULL);
  if (!real)
    return FAIL_ERRNO(error, "%s", run->folder);
  FREED_BY(text_free) struct text folder = {0};
  for (const char *next = real; *next; next++)
    text_append(&folder, *next == '\'' ? "''" : next, *next == '\'' ? 2 : 1);
  FREED char *overlay =
      xformat("{version: 0, fallthrough: false, use-external-names: false, roots: "
              "[{type: directory-remap, name: '%s', external-contents: '%s'}]}\n",
              folder.data, folder.data);
  return write_file(run, "overlay.yaml", overlay, strlen(overlay), error);
}

// Returns the real path of an installed device library, or NULL for any other file.
static char *find_library(const char *path) {
  static const char *const libraries[] = {"*/amdgcn/bitcode/*.bc", "*/libomptarget-*.bc"};
  FREED char *real = realpath(path, NULL);
  return real && MATCHES_ANY(libraries, real) && is_regular(real) ? xstrdup(real) : NULL;
}

// Device libraries are not part of the reproducer. They are used if they are installed.
static void link_libraries(struct clang_run *run, struct list *notes) {
  const struct list *libraries = &run->cc1.libraries;
  for (size_t i = 0; i < libraries->count; i += 2) {
    const char *path = libraries->items[i + 1];
    FREED char *real = find_library(path), *link = xformat("%s/library%zu.bc", run->folder, i / 2);
    if (real && symlink(real, link) == 0) {
      list_add(&run->cc1.device_flags, libraries->items[i]);
      list_add(&run->cc1.device_flags, basename(link));
    } else {
      unsafe_flags_note(path, "it is not a device library that is installed here", notes);
    }
  }
}

// Compiles the source to the bitcode file `output`, with the command's safe flags and `more`. The
// bitcode keeps the order of use lists, on which a failure of the back end may depend.
static void run_clang(const struct clang_run *run, const struct list *more, const char *output,
                      struct process_result *result) {
  FREED_BY(list_free) struct list words = {0};
  list_add(&words, run->clang);
  list_add_split(&words, "-cc1 -emit-llvm-bc -emit-llvm-uselists -w -ivfsoverlay overlay.yaml -o",
                 " ");
  list_add(&words, output);
  list_add_all(&words, &run->cc1.flags);
  list_add_all(&words, more);
  list_add(&words, "source");
  *result = program_run(&(struct program){.arguments = words.items,
                                          .folder = run->folder,
                                          .timeout_seconds = TIMEOUT_SECONDS,
                                          .memory_limit_mb = MEMORY_LIMIT_MB,
                                          .cancel = run->options->cancel});
}

// Returns the line that best says why clang failed, without control characters.
static char *first_complaint(const char *diagnostics) {
  const char *start = strstr(diagnostics, "error: ");
  if (!start)
    start = strstr(diagnostics, "\n1.\t");
  start = start ? start + (*start == '\n' ? strlen("\n1.\t") : 0) : diagnostics;
  char *line = xstrndup(start, strcspn(start, "\n"));
  for (char *next = line; *next; next++)
    if ((unsigned char)*next < ' ')
      *next = ' ';
  return line;
}

// Sets the error for a run of clang that gave no IR, and returns false. clang exits with status 1
// for an error in the source, so any other end is taken for a crash.
static bool explain_failure(const struct clang_run *run, const struct process_result *result,
                            char **error) {
  FREED char *complaint = first_complaint(result->diagnostics.data);
  if (result->kind == PROCESS_NOT_RUN)
    return FAIL(error, "%s", *complaint ? complaint : "clang was interrupted");
  if (result->kind == PROCESS_EXITED && result->code == 1)
    return FAIL(error,
                "%s rejects the source (%.300s); name the clang that crashed with --clang PATH",
                run->clang, complaint);
  return FAIL(error,
              "the crash is in clang's front end, before there is any IR (%.300s); reduce "
              "the source with C-Vise or C-Reduce",
              complaint);
}

// Compiles the host's IR again if the command is for an OpenMP device. clang emits only the target
// regions that the host's IR lists, and the reproducer does not include that file.
static bool prepare_openmp(struct clang_run *run, char **error) {
  const struct list *facts = &run->cc1.facts;
  const char *host = flags_get(facts, "aux-triple");
  if (!host ||
      !(flags_get(facts, "fopenmp-is-target-device") || flags_get(facts, "fopenmp-is-device")))
    return true;
  FREED_BY(list_free) struct list flags = {0};
  list_add(&flags, "-disable-llvm-passes");
  list_adopt(&flags, xformat("-triple=%s", host));
  list_adopt(&flags, xformat("-fopenmp-targets=%s", flags_get(facts, "triple")));
  struct process_result result;
  run_clang(run, &flags, "host.bc", &result);
  bool ok = process_succeeded(&result) || explain_failure(run, &result, error);
  list_add_split(&run->cc1.device_flags, "-fopenmp-host-ir-file-path host.bc", " ");
  process_result_free(&result);
  return ok;
}

// Makes the input's module and command. clang is stopped before its back end and, if it still
// fails, before its optimizer.
static bool compile(struct clang_run *run, struct input *input, char **error) {
  struct list *flags = &run->cc1.device_flags, words = {0};
  for (size_t i = 0; i < run->cc1.llvm_flags.count; i++) {
    list_add(flags, "-mllvm");
    list_add(flags, run->cc1.llvm_flags.items[i]);
  }
  struct process_result result;
  run_clang(run, flags, "module.bc", &result);
  bool fails_in_optimizer = !process_succeeded(&result) && result.kind != PROCESS_NOT_RUN;
  if (fails_in_optimizer) {
    process_result_free(&result);
    list_add(flags, "-disable-llvm-passes");
    run_clang(run, flags, "module.bc", &result);
  }
  FREED char *path = xformat("%s/module.bc", run->folder);
  bool ok = (process_succeeded(&result) || explain_failure(run, &result, error)) &&
            gunzip_file(path, NULL, &input->module, error);
  // The command repeats the stage that is suspected: opt for the optimizer, and llc otherwise.
  if (ok && fails_in_optimizer) {
    // The bitcode names the release of the clang that ran, which decides the pipeline's name.
    FREED char *release = release_from_bitcode(&input->module);
    cc1_add_opt(&run->cc1, release ? (int)strtol(release, NULL, 10) : 0, &words);
    list_add(&input->notes, "clang fails in its optimizer, before the back end; the module is the "
                            "unoptimized IR, and the command is opt");
  } else if (ok) {
    cc1_add_llc(&run->cc1, &words);
    if (flags_get(&run->cc1.facts, "emit-llvm-bc") || flags_get(&run->cc1.facts, "emit-llvm"))
      list_add(&input->notes, "this clang command stops before the back end, and does not fail "
                              "here; llc is tried on its output");
  }
  ok = ok && commands_add_words(&words, input);
  process_result_free(&result);
  list_free(&words);
  return ok;
}

bool reproducer_read(const char *path, const char *script, const struct input_options *options,
                     struct input *input, char **error) {
  struct list words = {0};
  if (!find_device_command(script, &words, error))
    return false;
  struct clang_run run = {.options = options};
  cc1_read(&words, &run.cc1, &input->notes);
  // The script's first line holds the version of the clang that crashed.
  FREED char *banner = xstrndup(script, strcspn(script, "\n")), *release = release_from_log(banner);
  bool ok = find_clang(&run, release, error) && (run.folder = folder_create_temporary(error)) &&
            copy_source(&run, path, input, error) && write_overlay(&run, error) &&
            prepare_openmp(&run, error);
  if (ok) {
    link_libraries(&run, &input->notes);
    ok = compile(&run, input, error);
  }
  if (run.folder)
    folder_remove(run.folder);
  free(run.folder);
  free(run.clang);
  cc1_free(&run.cc1);
  list_free(&words);
  return ok;
}
