#include "toolchain/clang_arguments.h"

#include "support/memory.h"
#include "syntax/command_flags.h"
#include "syntax/triple.h"

#include <string.h>

static void add_pair(struct list *arguments, const char *flag, const char *value) {
  if (value) {
    list_add(arguments, flag);
    list_add(arguments, value);
  }
}

// clang can run only the default pipeline of an optimization level, so the level is all that is
// kept of opt's -passes.
void clang_arguments_add(const struct command *command, enum command_output output,
                         struct list *arguments) {
  // These flags are not passed on as they are: clang has its own spelling for them, or they are
  // dropped.
  static const char *const translated[] = {
      "mtriple",           "march",        "mcpu", "mattr",          "O",
      "filetype",          "passes",       "S",    "disable-output", "fp-contract",
      "function-sections", "data-sections"};
  FREED_BY(list_free) struct list rest = {0}, features = {0};
  const struct list *flags = &command->flags;
  const char *triple = flags_get(flags, "mtriple"), *type = flags_get(flags, "filetype"),
             *passes = flags_get(flags, "passes");
  const char *level =
      passes && strstr(passes, "<O") ? strstr(passes, "<O") + strlen("<O") : flags_get(flags, "O");
  // llc does not run the optimizer, so clang must skip it when it stands in for llc.
  list_add_split(arguments, "-cc1 -x ir -w -", " ");
  list_add_split(arguments,
                 command->tool == TOOL_OPT          ? "-emit-llvm"
                 : type && strcmp(type, "obj") == 0 ? "-disable-llvm-passes -emit-obj"
                                                    : "-disable-llvm-passes -S",
                 " ");
  list_adopt(arguments, xformat("-O%c", level && *level ? *level : '2'));
  add_pair(arguments, "-triple",
           triple            ? triple
           : command->triple ? command->triple
                             : DEFAULT_TRIPLE);
  add_pair(arguments, "-target-cpu", flags_get(flags, "mcpu"));
  add_pair(arguments, "-o", output == OUTPUT_READ ? "-" : "/dev/null");
  flags_list_features(flags, &features);
  FOR_ITEMS(feature, features)
    add_pair(arguments, "-target-feature", *feature);
  if (flags_get(flags, "fp-contract"))
    list_adopt(arguments, xformat("-ffp-contract=%s", flags_get(flags, "fp-contract")));
  // All other flags go to LLVM's own option parser, which clang reaches through -mllvm.
  list_add_all(&rest, flags);
  for (size_t i = 0; i < COUNT_OF(translated); i++)
    flags_remove(&rest, translated[i]);
  FOR_ITEMS(flag, rest)
    add_pair(arguments, "-mllvm", *flag);
}
