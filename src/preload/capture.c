// Preloaded into every process of the command that the user gives in place of an input. One that
// could run the AMDGPU back end hands itself to the driver, which runs it and sees how it ends
// while its temporary inputs still exist. So no build system needs to be understood.
#include "protocol/capture.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// NAME, or NAME-19.
static bool is_named(const char *name, const char *tool) {
  size_t length = strlen(tool);
  return strncmp(name, tool, length) == 0 && !name[length + strspn(name + length, "-0123456789")];
}

static bool is_job(int argc, char **argv, const char *program) {
  static const char *const tools[] = {"ld.lld", "lld", "llc", "opt"};
  for (size_t i = 0; i < sizeof tools / sizeof *tools; i++)
    if (is_named(basename(program), tools[i]))
      return true;
  for (int i = 2; i + 1 < argc && strcmp(argv[1], "-cc1") == 0; i++)
    if (strcmp(argv[i], "-triple") == 0)
      return strncmp(argv[i + 1], "amdg", strlen("amdg")) == 0 ||
             strncmp(argv[i + 1], "r600", strlen("r600")) == 0;
  return false;
}

// If the driver cannot be run, the process goes on as if nobody watched.
__attribute__((constructor)) static void hand_over(int argc, char **argv) {
  const char *folder = getenv(CAPTURE_VARIABLE);
  char program[PATH_MAX] = "", driver[PATH_MAX];
  if (!folder || readlink("/proc/self/exe", program, sizeof program - 1) <= 0 ||
      !is_job(argc, argv, program))
    return;
  char **words = calloc((size_t)argc + 4, sizeof *words);
  if (words && snprintf(driver, sizeof driver, "%s/" CAPTURE_DRIVER, folder) < (int)sizeof driver) {
    words[0] = driver;
    words[1] = CAPTURE_JOB_FLAG;
    words[2] = program;
    memcpy(words + 3, argv, (size_t)argc * sizeof *words);
    execv(driver, words);
  }
  free(words);
}

// comgr compiles inside the user's program, and leaves its files in a folder of its own.
__attribute__((visibility("default"))) int make_folder(const char *path,
                                                       mode_t mode) __asm__("mkdir");

int make_folder(const char *path, mode_t mode) {
  int result = mkdirat(AT_FDCWD, path, mode);
  const char *folder = getenv(CAPTURE_VARIABLE);
  if (result != 0 || !folder || *path != '/' ||
      strncmp(basename(path), "comgr-", strlen("comgr-")) != 0)
    return result;
  // Another program's folder of such a name is none of ours to remove.
  Dl_info caller;
  if (!dladdr(__builtin_return_address(0), &caller) ||
      !(strstr(caller.dli_fname, "comgr") || strstr(caller.dli_fname, "LLVM")))
    return 0;
  char list[PATH_MAX];
  snprintf(list, sizeof list, "%s/" CAPTURE_COMGR_FOLDERS, folder);
  int descriptor = open(list, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  dprintf(descriptor, "%s\n", path);
  close(descriptor);
  return 0;
}
