// The constructor of the capture library, which runs at the start of every process of a watched
// command; see protocol/capture.h. A clang that compiles for a GPU tells the driver which GPU that
// is, and may be asked to keep source lines in the bitcode that it writes.
#include "preload/capture/back_end_hooks.h"
#include "preload/capture/driver_socket.h"
#include "preload/capture/failure_hooks.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

// Returns the place of the first argument that matches the shell pattern, or NULL.
static char **find_argument(char **argv, const char *pattern) {
  for (char **word = argv + 1; *word; word++)
    if (fnmatch(pattern, *word, 0) == 0)
      return word;
  return NULL;
}

// Whether the arguments are those of a `clang -cc1` that compiles for an AMD GPU.
static bool is_device_job(char **argv) {
  char **triple = strcmp(argv[1], "-cc1") == 0 ? find_argument(argv, "-triple") : NULL;
  return triple && triple[1] && capture_is_gpu_triple(triple[1]);
}

static void announce_gpu(char **argv) {
  char **gpu = find_argument(argv, "-target-cpu");
  if (!gpu || !gpu[1])
    return;
  struct driver_event event = driver_begin_event(CAPTURE_DEVICE_JOB, 0);
  driver_send(&event, gpu[1], strlen(gpu[1]));
  driver_end_event(&event);
}

// clang's driver runs a single job within its own process, so no `-cc1` shows that job.
static bool is_driver_writing_device_bitcode(const char *program, char **argv) {
  // The driver is left alone if it would print or record the added flag, take it for a file name
  // after "--", or have no use for it in assembly code.
  return fnmatch("clang*", basename(program), 0) == 0 && find_argument(argv, "-c") &&
         find_argument(argv, "-mcpu=gfx*") &&
         (find_argument(argv, "-flto*") || find_argument(argv, "-emit-llvm")) &&
         !find_argument(argv, "-###") && !find_argument(argv, "-v") &&
         !find_argument(argv, "-?record-*") && !find_argument(argv, "-M[JD]*") &&
         !find_argument(argv, "--") && !find_argument(argv, "*.[sS]");
}

// Executes the program again with one more flag, under the same process id. If that fails, the
// process goes on unchanged.
static void restart_keeping_lines(const char *program, int argc, char **argv) {
  char **longer = calloc((size_t)argc + 2, sizeof *longer);
  if (!longer)
    return;
  memcpy(longer, argv, (size_t)argc * sizeof *longer);
  longer[argc] = CAPTURE_KEEP_LINES_FLAG;
  execv(program, longer);
  free(longer);
}

// The back end may run in a later link, which has only the source lines that the bitcode has. Any
// request for remarks keeps them already, and ours would override the user's.
static void keep_lines_in_bitcode(int argc, char **argv) {
  char program[PATH_MAX] = "";
  if (!getenv(CAPTURE_LINES_VARIABLE) || find_argument(argv, "-Rpass*") ||
      readlink("/proc/self/exe", program, sizeof program - 1) <= 0)
    return;
  if (is_device_job(argv) ? find_argument(argv, "-emit-llvm-bc") != NULL
                          : is_driver_writing_device_bitcode(program, argv))
    restart_keeping_lines(program, argc, argv);
}

__attribute__((constructor)) static void start(int argc, char **argv) {
  driver_find();
  back_end_hooks_start();
  failure_hooks_start();
  if (!driver_is_known() || argc < 2)
    return;
  keep_lines_in_bitcode(argc, argv);
  if (is_device_job(argv))
    announce_gpu(argv);
}
