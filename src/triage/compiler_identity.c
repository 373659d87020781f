#include "triage/compiler_identity.h"

#include "input/gunzip.h"
#include "process/program.h"
#include "syntax/tokens.h"
#include "toolchain/release.h"
#include "triage/journal_keys.h"

#include <string.h>
#include <sys/stat.h>

// Adds a file's content to the identity. For a large file that has a build id, the start of the
// file is enough, because the build id is there and is a hash of the whole.
static void add_file(struct text *identity, const char *path, const struct cancel *cancel) {
  enum { LARGE_BYTES = 16 << 20 };
  static const char build_id_note[] = "\3\0\0\0GNU";
  struct stat status;
  FREED_BY(text_free) struct text start = {0};
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return;
  gunzip_start(path, &start);
  if (status.st_size >= LARGE_BYTES &&
      memmem(start.data, start.length, build_id_note, sizeof build_id_note))
    text_format(identity, "%lld %llx\n", (long long)status.st_size,
                (unsigned long long)hash_bytes(start.data, start.length));
  else
    key_add_content(identity, path, cancel);
}

// Adds a program's version and files to the identity. Under LD_DEBUG, the dynamic loader names
// every program and library that takes part, even behind a wrapper script. The shell and the C
// library differ between machines, so they do not count.
static void add_binary(struct text *identity, const char *binary, const struct cancel *cancel) {
  enum { TIMEOUT_SECONDS = 20 };
  static const char *const labels[] = {"calling init: ", "initialize program: "};
  static const char *const llvm_names[] = {"LLVM", "llvm", "llc", "opt"};
  char *arguments[] = {"env", "LD_DEBUG=libs", "sh", "-c", "\"$0\" --version", (char *)binary,
                       NULL};
  FREED_BY(process_result_free)
  struct process_result result = program_run(&(struct program){.arguments = arguments,
                                                               .wants_output = true,
                                                               .timeout_seconds = TIMEOUT_SECONDS,
                                                               .cancel = cancel});
  // The output of --version names the machine's processor, which is no part of the build.
  FOR_LINES(line, result.output.data)
    if (!starts_with(line + strspn(line, " "), "Host CPU"))
      text_append(identity, line, strcspn(line, "\n"));
  FREED_BY(list_free) struct list files = {0};
  for (size_t i = 0; i < COUNT_OF(labels); i++) {
    for (const char *at = result.diagnostics.data; (at = strstr(at, labels[i]));) {
      at += strlen(labels[i]);
      FREED char *name = xstrndup(at, strcspn(at, "\n"));
      char *path = strchr(name, '/') ? xstrdup(name) : program_find(name);
      bool is_system_file = starts_with(name, "/lib") || starts_with(name, "/usr/lib") ||
                            !strchr(name, '/') || strstr(name, "bin/");
      if (path && (!is_system_file || CONTAINS_ANY(name, llvm_names)))
        list_adopt_once(&files, path);
      else
        free(path);
    }
  }
  list_sort(&files);
  for (size_t i = 0; i < files.count; i++)
    add_file(identity, files.items[i], cancel);
}

uint64_t compiler_identity(const struct settings *settings, const struct cancel *cancel) {
  FREED_BY(text_free) struct text identity = {0};
  const struct compiler_choice *choice = &settings->compilers;
  const char *asked = choice_asked_llvm(choice);
  if (choice->program)
    add_binary(&identity, choice->program->program, cancel);
  // Without a program of the user's, any release that --llvm allows may judge an input, so all
  // their libraries count.
  FOR_ITEMS(release, *choice->toolchains)
    if (!choice->program && (!asked || release_matches(*release, asked)))
      add_file(&identity, (*release)->installation->library, cancel);
  return hash_bytes(identity.data, identity.length);
}
