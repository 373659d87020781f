// engine_output ENGINES RELEASE FILE FLAG...
//
// Prints what the engine compiles the file to, for comparison with llc.
#include "support/clock.h"
#include "support/file.h"
#include "syntax/command.h"
#include "toolchain/run.h"
#include "toolchain/toolchain.h"
#include "toolchain/toolchains.h"

#include <stdlib.h>

int main(int argc, char **argv) {
  struct toolchains toolchains;
  struct command command = {0};
  struct text module = {0};
  char *error = NULL;
  if (argc < 4 || !toolchains_load(argv[1], &toolchains, &error) ||
      !file_read(argv[3], SIZE_MAX, &module, &error))
    abort();
  toolchains_test_new(&toolchains, NULL);
  for (int i = 4; i < argc; i++)
    list_add(&command.flags, argv[i]);
  struct run_request request = {
      RUN_WHOLE, TO_THE_END, {NO_LIMIT, NO_LIMIT, 0}, .output = OUTPUT_READ};
  struct compilation compilation = toolchain_run_module(toolchains_find(&toolchains, argv[2]),
                                                        &command, &module, &request, NULL);
  const struct text *output = &compilation.result.output;
  bool compiled = process_succeeded(&compilation.result) &&
                  file_deliver("-", output->data, output->length, &error);
  compilation_free(&compilation);

  text_free(&module);
  list_free(&command.flags);
  toolchains_free(&toolchains);
  return !compiled;
}
