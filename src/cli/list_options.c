// --help, --version and the --list options.
#include "cli/commands.h"
#include "oracle/oracle_file.h"
#include "syntax/triple.h"

#include <stdio.h>

static void print_oracles(const struct options *options) {
  FREED_BY(list_free) struct list names = {0}, descriptions = {0};
  oracle_list(options->oracle_folder, &names, &descriptions);
  for (size_t i = 0; i < names.count; i++)
    printf("%-20s %s\n", names.items[i], descriptions.items[i]);
}

static void print_passes(void) {
  for (size_t i = 0; i < PASS_COUNT; i++)
    if (!(pass_infos[i].properties & HIDDEN))
      printf("%-16s %s%s\n", pass_infos[i].name,
             pass_infos[i].properties & ONLY_FOR_MIR ? "MIR: " : "", pass_infos[i].description);
}

static void print_engines(const struct engines *engines) {
  for (const struct engine *engine = engines->items; engine < engines->items + engines->count;
       engine++) {
    FREED char *absence = engine_absence(engine);
    const char *remark = absence ? absence
                         : engine_is_stale(engine)
                             ? "the engine is older than this LLVM's libraries"
                             : NULL;
    printf("%-10s %s", engine->name, engine->installation.prefix);
    if (remark)
      printf(" (%s)", remark);
    putchar('\n');
  }
}

static void print_gpus(const struct settings *settings) {
  struct engine *engine = settings->engines->items;
  FREED_BY(list_free) struct list gpus = {0};
  for (; !gpus.count && engine < settings->engines->items + settings->engines->count; engine++) {
    if (!settings->llvm || engine_matches(engine, settings->llvm)) {
      struct compiler compiler = compiler_in_engine(engine);
      compiler_list_gpus(&compiler, TOOL_LLC, DEFAULT_TRIPLE, &gpus);
      compiler_list_gpus(&compiler, TOOL_LLC, "r600--", &gpus);
    }
  }
  for (size_t i = 0; i < gpus.count; i++)
    puts(gpus.items[i]);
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
    print_engines(options->settings.engines);
  else if (options->listing == LIST_GPUS)
    print_gpus(&options->settings);
  else
    options_print_names();
}
