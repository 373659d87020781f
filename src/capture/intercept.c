#include "capture/intercept.h"

#include "capture/clang_job.h"
#include "capture/record.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "input/lld_link.h"
#include "protocol/capture.h"
#include "support/file.h"
#include "toolchain/tool_info.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_SHOWN_BYTES = 16 << 20, NOT_STARTED = 127 };

// Its standard error goes through us; all else is as the build set it up.
static int run_and_listen(const char *program, char *const *arguments, struct text *shown) {
  int ends[2], status = 0;
  pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (child <= 0) { // without a child, nobody watches
    if (!child) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      dup2(ends[1], STDERR_FILENO);
    }
    execv(program, arguments);
    _exit(NOT_STARTED);
  }
  close(ends[1]);
  char block[1 << 16];
  for (ssize_t length; (length = TEMP_FAILURE_RETRY(read(ends[0], block, sizeof block))) > 0;) {
    file_write_all(STDERR_FILENO, block, (size_t)length);
    text_append_bounded(shown, block, (size_t)length, MAX_SHOWN_BYTES);
  }
  (void)TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return status;
}

static void note_gpu(const char *folder, const struct list *arguments) {
  FREED char *path = xformat("%s/" INTERCEPT_GPUS, folder);
  for (size_t i = 0; i + 1 < arguments->count; i++) {
    int descriptor = strcmp(arguments->items[i], "-target-cpu") == 0
                         ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600)
                         : -1;
    if (descriptor >= 0) {
      dprintf(descriptor, "%s\n", arguments->items[i + 1]);
      close(descriptor);
    }
  }
}

// An undefined symbol, or any failure of a link for the host, is not worth another link.
static bool extract_link(const char *lld, char *const *arguments, struct input *input) {
  static const char *const of_llvm[] = {"LLVM ERROR",   "Stack dump",   "ld-temp.o",
                                        "<unknown>:0",  "<inline asm>", " in function ",
                                        "exceeds limit"};
  FREED_BY(list_free) struct list words = lld_arguments(arguments), llc = {0};
  FREED char *error = NULL;
  const char *shown = input->build.shown;
  bool is_for_gpu = lld_add_llc(&words, &llc) || list_contains(&words, "elf64_amdgpu") ||
                    strcasestr(shown, "amdg");
  return is_for_gpu && (CONTAINS_ANY(shown, of_llvm) || !strstr(shown, " symbol")) &&
         lld_extract(lld, &words, NULL, NULL, input, &error);
}

// A pipe cannot be read again, so such an input stays without a module.
static bool extract_tool_run(const struct list *words, struct input *input) {
  FREED_BY(list_free) struct list files = command_input_files(words);
  bool is_named = files.count && strcmp(files.items[0], "-") != 0;
  FREED char *path = realpath(is_named ? files.items[0] : "/dev/stdin", NULL), *error = NULL,
             *version = tool_info_version(words->items[0], NULL);
  if (!commands_add_words(words, input))
    return false;
  input->release = xstrndup(version, strcspn(version, "."));
  if (!path || file_is_special(path))
    return !is_named || access(files.items[0], F_OK) == 0;
  input->source_path = xstrdup(path);
  return gunzip_file(path, NULL, &input->module, &error) && input->module.length;
}

static void record_failure(const char *folder, const char *program, struct list *words,
                           char *shown) {
  struct input input = {.build = {xstrdup(program), .shown = shown}};
  bool is_clang = words->count > 1 && strcmp(words->items[1], "-cc1") == 0;
  replace_string(&words->items[0], xstrdup(program));
  bool is_llvms = is_clang                  ? clang_job_extract(program, words->items + 1, &input)
                  : program_is_lld(program) ? extract_link(program, words->items + 1, &input)
                                            : extract_tool_run(words, &input);
  FREED char *error = NULL;
  input.build.toolchain = is_llvms ? tool_info_banner(program, NULL) : NULL;
  if (is_llvms && !record_write(folder, &input, &error))
    fprintf(stderr, "amdgpu-reduce: %s\n", error);
}

int intercept_run(char **words) {
  const char *variable = getenv(CAPTURE_VARIABLE);
  char *folder = xstrdup(variable ? variable : "/nonexistent"),
       *mark = xformat("%s/" INTERCEPT_WANTS_FIRST, folder);
  unsetenv(CAPTURE_VARIABLE);
  bool wants_first = access(mark, F_OK) == 0;
  struct list arguments = {0};
  list_add(&arguments, words[1]);
  for (char **word = words + 2; *word; word++)
    list_add(&arguments, *word);
  // The back end may run in a later link, which only has the lines that this job keeps.
  if (wants_first && list_contains(&arguments, "-cc1") &&
      list_contains(&arguments, "-emit-llvm-bc"))
    list_add(&arguments, keep_lines_flag);
  note_gpu(folder, &arguments);
  struct text shown = {0};
  int status = run_and_listen(words[0], arguments.items, &shown);
  bool was_stopped =
      WIFSIGNALED(status) &&
      (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGKILL);
  unsetenv("LLD_REPRODUCE");
  if (status && !was_stopped && !(wants_first && records_list(folder).count))
    record_failure(folder, words[0], &arguments, text_take(&shown));
  if (WIFSIGNALED(status)) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); // the job has had its dump
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
  }
  return WEXITSTATUS(status);
}
