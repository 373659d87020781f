#include "input/reproducer.h"

#include "input/cc1.h"
#include "input/hazard.h"
#include "input/pattern.h"
#include "input/release.h"
#include "input/script.h"
#include "input/unpack.h"
#include "input/words.h"
#include "pool/program.h"
#include "support/error.h"
#include "support/file.h"
#include "support/flags.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 600, MEMORY_LIMIT_MB = 16384 };

// clang runs in a temporary folder, and sees no files but those in it.
struct job {
  const struct input_options *options;
  struct cc1 cc1;
  char *clang;
  char *folder;
};

bool reproducer_is(const char *text) {
  return starts_with(text, "# Crash reproducer for ");
}

static bool find_device_command(const char *script, struct list *words, char **error) {
  struct list lines = {0};
  list_add_split(&lines, script, "\n");
  for (size_t i = 0; i < lines.count && !words->count; i++) {
    words_read(lines.items[i], words);
    if (!cc1_is_for_gpu(words))
      list_free(words);
  }
  list_free(&lines);
  return words->count ||
         FAIL(error, "holds no `clang -cc1` command for an AMD GPU, so the crash was on the host's "
                     "side or in the linker; for the linker, build with -save-temps and reduce the "
                     "last .bc file");
}

static bool has_release(char *clang, const char *release, const atomic_bool *cancel) {
  struct ending ending;
  program_run(&(struct program){.arguments = (char *[]){clang, "-dumpversion", NULL},
                                .wants_output = true,
                                .timeout_seconds = TIMEOUT_SECONDS,
                                .cancel = cancel},
              &ending);
  const char *rest = after_prefix(ending.output.data, release);
  bool same = rest && *rest == '.';
  ending_free(&ending);
  return same;
}

static bool find_clang(struct job *job, const char *release, char **error) {
  const char *chosen = job->options->clang;
  if (chosen)
    return (job->clang = program_find(chosen)) ||
           FAIL(error, "cannot run %s, which --clang names", chosen);
  if (!release)
    return FAIL(error, "does not say which clang crashed; name it with --clang PATH");
  char *name = xformat("clang-%s", release);
  job->clang = program_find(name);
  free(name);
  if (!job->clang && has_release("clang", release, job->options->cancel))
    job->clang = program_find("clang");
  return job->clang ||
         FAIL(error,
              "needs clang-%s, which is not in PATH; install it, or name a clang with "
              "--clang PATH",
              release);
}

static bool write_file(const struct job *job, const char *name, const char *bytes, size_t length,
                       char **error) {
  char *path = xformat("%s/%s", job->folder, name);
  bool ok = file_replace(path, bytes, length, error);
  free(path);
  return ok;
}

// HIP's preprocessed source may be a bundle of one text for the host and one for each GPU.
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

// Only the base name counts, so a script cannot point elsewhere.
static bool copy_source(const struct job *job, const char *script_path, struct input *input,
                        char **error) {
  if (!job->cc1.source)
    return FAIL(error, "its clang command names no source file");
  size_t folder_length = (size_t)(basename(script_path) - script_path);
  char *path = xformat("%s%.*s%s", folder_length ? "" : "./", (int)folder_length, script_path,
                       basename(job->cc1.source));
  input->source_path = xstrdup(path);
  char *shown = words_quote(basename(path)), *reason = NULL;
  struct text source = {0};
  bool ok = (is_regular(path) || FAIL(error, "needs its source file %s beside it", shown)) &&
            (unpack_file(path, NULL, &source, &reason) || FAIL(error, "%s: %s", shown, reason));
  if (ok) {
    size_t length = source.length;
    const char *gpu = flags_get(&job->cc1.facts, "target-cpu");
    const char *part = find_device_part(source.data, gpu, &length);
    ok = write_file(job, "source", part, length, error);
  }
  text_free(&source);
  free(reason);
  free(shown);
  free(path);
  return ok;
}

// A stranger's #include or #embed must not bring this machine's files into the result.
static bool write_overlay(const struct job *job, char **error) {
  char *real = realpath(job->folder, NULL);
  if (!real)
    return FAIL(error, "%s: %m", job->folder);
  struct text folder = {0};
  for (const char *next = real; *next; next++)
    text_append(&folder, *next == '\'' ? "''" : next, *next == '\'' ? 2 : 1);
  char *overlay = xformat("{version: 0, fallthrough: false, use-external-names: false, roots: "
                          "[{type: directory-remap, name: '%s', external-contents: '%s'}]}\n",
                          folder.data, folder.data);
  bool ok = write_file(job, "overlay.yaml", overlay, strlen(overlay), error);
  free(overlay);
  text_free(&folder);
  free(real);
  return ok;
}

// The real path of an installed device library, or NULL for any other file.
static char *find_library(const char *path) {
  static const char *const libraries[] = {"*/amdgcn/bitcode/*.bc", "*/libomptarget-*.bc"};
  char *real = realpath(path, NULL);
  if (real && MATCHES_ANY(libraries, real) && is_regular(real))
    return real;
  free(real);
  return NULL;
}

// Device libraries are not part of the reproducer. They are used if they are installed.
static void link_libraries(struct job *job, struct list *notes) {
  const struct list *libraries = &job->cc1.libraries;
  for (size_t i = 0; i < libraries->count; i += 2) {
    const char *path = libraries->items[i + 1];
    char *real = find_library(path), *link = xformat("%s/library%zu.bc", job->folder, i / 2);
    if (real && symlink(real, link) == 0) {
      list_add(&job->cc1.device_flags, libraries->items[i]);
      list_add(&job->cc1.device_flags, basename(link));
    } else {
      hazard_note(path, "it is not a device library that is installed here", notes);
    }
    free(link);
    free(real);
  }
}

static bool succeeded(const struct ending *ending) {
  return ending->kind == ENDING_EXITED && ending->code == 0;
}

static void run_clang(const struct job *job, const struct list *more, const char *output,
                      struct ending *ending) {
  struct list words = {0};
  list_add(&words, job->clang);
  list_add_split(&words, "-cc1 -emit-llvm-bc -emit-llvm-uselists -w -ivfsoverlay overlay.yaml -o",
                 " ");
  list_add(&words, output);
  list_add_all(&words, &job->cc1.flags);
  list_add_all(&words, more);
  list_add(&words, "source");
  program_run(&(struct program){.arguments = words.items,
                                .folder = job->folder,
                                .timeout_seconds = TIMEOUT_SECONDS,
                                .memory_limit_mb = MEMORY_LIMIT_MB,
                                .cancel = job->options->cancel},
              ending);
  list_free(&words);
}

// The line that says most about why clang failed, in printable characters.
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

static bool explain_failure(const struct job *job, const struct ending *ending, char **error) {
  char *complaint = first_complaint(ending->diagnostics.data);
  if (ending->kind == ENDING_NOT_RUN)
    *error = xformat("%s", *complaint ? complaint : "clang was interrupted");
  else if (ending->kind == ENDING_EXITED && ending->code == 1)
    *error =
        xformat("%s rejects the source (%.300s); name the clang that crashed with --clang PATH",
                job->clang, complaint);
  else
    *error = xformat("the crash is in clang's front end, before there is any IR (%.300s); reduce "
                     "the source with C-Vise or C-Reduce",
                     complaint);
  free(complaint);
  return false;
}

// OpenMP emits only the target regions that the host's IR lists, and that file is long gone.
static bool prepare_openmp(struct job *job, char **error) {
  const struct list *facts = &job->cc1.facts;
  const char *host = flags_get(facts, "aux-triple");
  if (!host ||
      !(flags_get(facts, "fopenmp-is-target-device") || flags_get(facts, "fopenmp-is-device")))
    return true;
  struct list flags = {0};
  list_add(&flags, "-disable-llvm-passes");
  list_adopt(&flags, xformat("-triple=%s", host));
  list_adopt(&flags, xformat("-fopenmp-targets=%s", flags_get(facts, "triple")));
  struct ending ending;
  run_clang(job, &flags, "host.bc", &ending);
  bool ok = succeeded(&ending) || explain_failure(job, &ending, error);
  list_add_split(&job->cc1.device_flags, "-fopenmp-host-ir-file-path host.bc", " ");
  ending_free(&ending);
  list_free(&flags);
  return ok;
}

// Stops clang before its back end and, if it still fails, before its optimizer.
static bool compile(struct job *job, struct input *input, char **error) {
  struct list *flags = &job->cc1.device_flags, words = {0};
  for (size_t i = 0; i < job->cc1.llvm_flags.count; i++) {
    list_add(flags, "-mllvm");
    list_add(flags, job->cc1.llvm_flags.items[i]);
  }
  struct ending ending;
  run_clang(job, flags, "module.bc", &ending);
  bool fails_in_optimizer = !succeeded(&ending) && ending.kind != ENDING_NOT_RUN;
  if (fails_in_optimizer) {
    ending_free(&ending);
    list_add(flags, "-disable-llvm-passes");
    run_clang(job, flags, "module.bc", &ending);
  }
  char *path = xformat("%s/module.bc", job->folder);
  bool ok = (succeeded(&ending) || explain_failure(job, &ending, error)) &&
            unpack_file(path, NULL, &input->module, error);
  if (ok && fails_in_optimizer) {
    char *release = release_from_bitcode(&input->module);
    cc1_add_opt(&job->cc1, release ? (int)strtol(release, NULL, 10) : 0, &words);
    list_add(&input->notes, "clang fails in its optimizer, before the back end; the module is the "
                            "unoptimized IR, and the command is opt");
    free(release);
  } else if (ok) {
    cc1_add_llc(&job->cc1, &words);
    if (flags_get(&job->cc1.facts, "emit-llvm-bc") || flags_get(&job->cc1.facts, "emit-llvm"))
      list_add(&input->notes, "this clang command stops before the back end, and does not fail "
                              "here; llc is tried on its output");
  }
  ok = ok && script_add_words(&words, input);
  free(path);
  ending_free(&ending);
  list_free(&words);
  return ok;
}

bool reproducer_read(const char *path, const char *script, const struct input_options *options,
                     struct input *input, char **error) {
  struct list words = {0};
  if (!find_device_command(script, &words, error))
    return false;
  struct job job = {.options = options};
  cc1_read(&words, &job.cc1, &input->notes);
  char *banner = xstrndup(script, strcspn(script, "\n")), *release = release_from_log(banner);
  bool ok = find_clang(&job, release, error) && (job.folder = folder_create_temporary(error)) &&
            copy_source(&job, path, input, error) && write_overlay(&job, error) &&
            prepare_openmp(&job, error);
  if (ok) {
    link_libraries(&job, &input->notes);
    ok = compile(&job, input, error);
  }
  if (job.folder)
    folder_remove(job.folder);
  free(job.folder);
  free(job.clang);
  cc1_free(&job.cc1);
  free(release);
  free(banner);
  list_free(&words);
  return ok;
}
