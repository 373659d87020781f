#include "toolchain/installation.h"

#include "process/program.h"
#include "support/memory.h"
#include "syntax/tokens.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

// ROCm keeps its LLVM in one of the last two.
static const char *const subfolders[] = {"", "/llvm", "/lib/llvm"};
static const char *const library_names[] = {"libLLVM.so*", "libLLVM-*.so*",
                                            "libLLVMAMDGPUCodeGen.so*"};

static void describe(struct installation *found, const char *prefix, const char *library,
                     const char *host) {
  *found = (struct installation){xstrdup(prefix), xformat("%s/bin", prefix), xstrdup(library),
                                 host ? xstrdup(host) : NULL};
}

// The program's own loader lists them without running it: "\tNAME => PATH (0x7f...)". For a script
// they are the shell's.
static char *library_loaded_by(const char *tool, const struct cancel *cancel) {
  enum { TIMEOUT_SECONDS = 20 };
  FREED_BY(process_result_free)
  struct process_result result =
      program_run(&(struct program){.arguments = (char *[]){(char *)tool, "--version", NULL},
                                    .variables = {(char *[]){"LD_TRACE_LOADED_OBJECTS=1"}, 1},
                                    .wants_output = true,
                                    .timeout_seconds = TIMEOUT_SECONDS,
                                    .cancel = cancel});
  FOR_LINES(line, result.output.data) {
    FREED char *entry = xstrndup(line, strcspn(line, "\n"));
    char *path = strstr(entry, " => /"), *address = strrchr(entry, '(');
    if (!path || !address || address < path)
      continue;
    *path = address[-1] = '\0';
    if (MATCHES_ANY(library_names, entry + 1))
      return realpath(path + strlen(" => "), NULL);
  }
  return NULL;
}

bool installation_of_tool(const char *tool, const struct cancel *cancel,
                          struct installation *found) {
  FREED char *real = realpath(tool, NULL), *library = real ? library_loaded_by(real, cancel) : NULL;
  if (!library)
    return false;
  FREED char *folder = xstrndup(real, (size_t)(strrchr(real, '/') - real)),
             *prefix = xstrdup(folder);
  describe(found, dirname(prefix), library, real);
  replace_string(&found->tool_folder, xstrdup(folder));
  return true;
}

char *installation_tool_in(const char *prefix, const char *name) {
  for (size_t i = 0; i < COUNT_OF(subfolders); i++) {
    FREED char *path = xformat("%s%s/bin/%s", prefix, subfolders[i], name);
    char *tool = program_find(path);
    if (tool)
      return tool;
  }
  return NULL;
}

// One that is whole: the many libraries of BUILD_SHARED_LIBS need a program that loads them all.
static char *library_in(const char *folder) {
  struct dirent **entries;
  char *library = NULL;
  int count = scandir(folder, &entries, NULL, versionsort);
  for (int i = count; i-- > 0; free(entries[i])) {
    if (library || !matches_one_of(library_names, 2, entries[i]->d_name))
      continue;
    FREED char *path = xformat("%s/%s", folder, entries[i]->d_name);
    library = realpath(path, NULL);
  }
  if (count >= 0)
    free(entries);
  return library;
}

bool installation_in(const char *prefix, const struct cancel *cancel, struct installation *found) {
  static const char *const library_folders[] = {"lib", "lib64"};
  FREED char *tool = installation_tool_in(prefix, "llc");
  if (tool && installation_of_tool(tool, cancel, found))
    return true;
  for (size_t i = 0; i < COUNT_OF(subfolders); i++) {
    FREED char *below = xformat("%s%s", prefix, subfolders[i]), *real = realpath(below, NULL);
    for (size_t l = 0; real && l < COUNT_OF(library_folders); l++) {
      FREED char *folder = xformat("%s/%s", real, library_folders[l]),
                 *library = library_in(folder);
      if (library) {
        describe(found, real, library, NULL);
        return true;
      }
    }
  }
  return false;
}

void installation_free(struct installation *installation) {
  free(installation->prefix);
  free(installation->tool_folder);
  free(installation->library);
  free(installation->host);
  *installation = (struct installation){0};
}
