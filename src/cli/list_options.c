// Prints the answers to --help, --version and the --list options.
#include "cli/commands.h"
#include "cli/options.h"
#include "format/formats.h"
#include "oracle/oracle_file.h"
#include "protocol/passes.h"
#include "reduce/settings.h"
#include "syntax/command.h"
#include "syntax/triple.h"
#include "toolchain/release.h"
#include "toolchain/toolchain.h"
#include "toolchain/toolchains.h"

#include <stdio.h>

static void print_oracles(const struct options *options) {
  FREED_BY(list_free) struct list names = {0}, descriptions = {0};
  oracle_list(options->oracle_folder, &names, &descriptions);
  for (size_t i = 0; i < names.count; i++)
    printf("%-20s %s\n", names.items[i], descriptions.items[i]);
}

// A pass that does not apply to IR is marked with the formats that it is for.
static void print_passes(void) {
  for (size_t pass = 0; pass < PASS_COUNT; pass++) {
    if (pass_infos[pass].properties & HIDDEN)
      continue;
    printf("%-16s ", pass_infos[pass].name);
    for (size_t i = 1; i < FORMAT_COUNT && !formats[0]->has_pass(pass); i++)
      if (formats[i]->has_pass(pass))
        printf("%s: ", formats[i]->form->name);
    puts(pass_infos[pass].description);
  }
}

static void print_release(const struct toolchain *release) {
  FREED char *absence = release_describe_absence(release);
  const char *remark = absence ? absence
                       : release_is_stale(release)
                           ? "this LLVM has changed since amdgpu-reduce was built; run make again"
                           : NULL;
  printf("%-10s %s", release->name, release->installation->prefix);
  if (remark)
    printf(" (%s)", remark);
  putchar('\n');
}

static void print_releases(const struct toolchains *toolchains) {
  FREED_ITEMS struct releases all = toolchains_oldest_first(toolchains);
  for (size_t i = all.count; i--;) {
    if (all.items[i]->program)
      printf("%-10s %s (no usable shared library, so each test runs this program)\n",
             all.items[i]->name, all.items[i]->program);
    else
      print_release(all.items[i]);
  }
}

// The old R600 GPUs have a triple of their own, so they are asked for separately.
static void add_gpus(struct toolchain *toolchain, enum tool tool, struct list *gpus) {
  toolchain_list_gpus(toolchain, tool, DEFAULT_TRIPLE, gpus);
  toolchain_list_gpus(toolchain, tool, "r600--", gpus);
}

// Prints the GPUs of the user's program, or else of the newest release that the user allows.
static void print_gpus(const struct compiler_choice *choice) {
  FREED_BY(list_free) struct list gpus = {0};
  const char *asked = choice_asked_llvm(choice);
  if (choice->program)
    add_gpus(choice->program, choice->command.tool, &gpus);
  FOR_ITEMS(release, *choice->toolchains)
    if (!choice->program && !gpus.count && (!asked || release_matches(*release, asked)))
      add_gpus(*release, TOOL_LLC, &gpus);
  FOR_ITEMS(gpu, gpus)
    puts(*gpu);
}

void command_list(const struct options *options) {
  if (options->listing == LIST_HELP)
    options_print_help();
  else if (options->listing == LIST_VERSION)
    puts("amdgpu-reduce " PACKAGE_VERSION);
  else if (options->listing == LIST_ORACLES)
    print_oracles(options);
  else if (options->listing == LIST_PASSES)
    print_passes();
  else if (options->listing == LIST_LLVM)
    print_releases(options->settings.compilers.toolchains);
  else if (options->listing == LIST_GPUS)
    print_gpus(&options->settings.compilers);
  else
    options_print_names();
}
