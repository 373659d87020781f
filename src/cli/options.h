// The command line, checked as far as that is possible without reading the input.
#pragma once

#include "reduce/settings.h"

enum subcommand {
  SUBCOMMAND_REDUCE,
  SUBCOMMAND_CHECK,
  SUBCOMMAND_TRIAGE,
  SUBCOMMAND_COLLECT,
  SUBCOMMAND_COUNT
};
enum listing {
  LIST_NOTHING,
  LIST_HELP,
  LIST_VERSION,
  LIST_ORACLES,
  LIST_PASSES,
  LIST_LLVM,
  LIST_GPUS,
  LIST_OPTIONS
};

struct options {
  enum subcommand subcommand;
  enum listing listing;
  struct settings settings;
  const char *oracle_folder;
  struct list inputs, oracle_arguments, output_patterns, scripts, script_arguments, also;
  char **build; // the command in place of an input, or NULL
  const char *output, *json, *report, *log, *clang, *good_name, *worse;
  struct good_compiler good;
  struct pass_set chosen_passes; // empty without --passes
  bool all, matrix, keeps_abi;
  bool has_empty_program; // -- "$LLC" without that variable, or -- "$FLAGS" with none
  int verbosity;          // -1 for -q, 1 for -v
  // Triage.
  size_t shard, shard_count;
  const char *known;
  bool github, fails_on_unjudged;
};

// `options` starts as zeros but for the oracle folder and the engines.
bool options_parse(int argc, char **argv, struct options *options, char **error);
void options_print_help(void);
// One a line, for shell completion and for checking the manual.
void options_print_names(void);
void options_free(struct options *options);
