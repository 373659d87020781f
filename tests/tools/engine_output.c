// engine_output ENGINES RELEASE FILE FLAG...
//
// Prints what the engine compiles the file to, for comparison with llc.
#include "compiler/compiler.h"
#include "support/file.h"
#include "toolchain/engine_list.h"

#include <stdlib.h>

int main(int argc, char **argv) {
  struct engines engines;
  struct command command = {0};
  struct text module = {0};
  char *error = NULL;
  if (argc < 4 || !engines_load(argv[1], &engines, &error) ||
      !file_read(argv[3], SIZE_MAX, &module, &error))
    abort();
  engines_test_new(&engines, NULL);
  for (int i = 4; i < argc; i++)
    list_add(&command.flags, argv[i]);
  struct engine *engine = engines.items;
  while (!engine_matches(engine, argv[2]))
    engine++;
  struct compiler compiler = compiler_in_engine(engine);
  struct candidate candidate = candidate_of_module(&command, &module);
  struct compilation compilation =
      compiler_run(&compiler, &candidate, &(struct compile_options){.output = OUTPUT_READ}, NULL);
  const struct text *output = &compilation.result.output;
  bool compiled = process_succeeded(&compilation.result) &&
                  file_deliver("-", output->data, output->length, &error);
  compilation_free(&compilation);
  candidate_free(&candidate);
  text_free(&module);
  list_free(&command.flags);
  engines_free(&engines);
  return !compiled;
}
