#include "toolchain/installation.h"

#include "process/program.h"
#include "support/memory.h"
#include "syntax/tokens.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The folders of a prefix that may hold an LLVM. ROCm uses one of the last two.
static const char *const subfolders[] = {"", "/llvm", "/lib/llvm"};
static const char *const library_names[] = {"libLLVM.so*", "libLLVM-*.so*",
                                            "libLLVMAMDGPUCodeGen.so*"};

static void installation_init(struct installation *found, const char *prefix, const char *library,
                              const char *host) {
  *found = (struct installation){xstrdup(prefix), xformat("%s/bin", prefix), xstrdup(library),
                                 host ? xstrdup(host) : NULL};
}

// Returns the LLVM library that the tool loads, or NULL. The dynamic loader lists a program's
// libraries without running the program, in lines like "\tNAME => PATH (0x7f...)". For a script the
// loader lists the libraries of the shell.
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
    // Cut the line in two, so that the name, which follows a tab, and the path each end in a NUL.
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
  installation_init(found, dirname(prefix), library, real);
  // The tool's folder need not be called bin.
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

// Returns the newest libLLVM in the folder, or NULL. Only the first two library names count here,
// because the many libraries of a BUILD_SHARED_LIBS build need a program that loads them all.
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

// An llc is asked first, because it tells which library belongs to it and can host the engine.
// Without such an llc, the library folders are searched.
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
        installation_init(found, real, library, /*host=*/NULL);
        return true;
      }
    }
  }
  return false;
}

char *installation_tool(const struct installation *installation, const char *name) {
  FREED char *path = xformat("%s/%s", installation->tool_folder, name);
  return access(path, X_OK) == 0 ? xstrdup(path) : NULL;
}

void installation_free(struct installation *installation) {
  free(installation->prefix);
  free(installation->tool_folder);
  free(installation->library);
  free(installation->host);
  *installation = (struct installation){0};
}
