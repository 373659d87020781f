// Parses the command line, and checks it as far as that is possible without reading the input.
#pragma once

#include "execute/launch.h"
#include "reduce/settings.h"

enum subcommand {
  SUBCOMMAND_REDUCE,
  SUBCOMMAND_CHECK,
  SUBCOMMAND_TRIAGE,
  SUBCOMMAND_COLLECT,
  SUBCOMMAND_COUNT
};
// What an option such as --help or --list-passes prints in place of running a command.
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
  struct list resumed_values; // This owns the values that the input's header gives to options.
  char **build;               // The user's command that stands in place of an input, or NULL.
  const char *output, *json, *report, *log, *clang, *good_name, *worse, *launch_path;
  struct launch launch; // The content of --launch.

  struct pass_set chosen_passes; // The passes of --passes. The set is empty without that option.
  bool all, matrix, explain, keeps_abi, wrong_code;
  bool reads_past_first_error; // A condition may be about any line of the diagnostics.
  int verbosity;               // This is -1 for -q, 1 for -v, and otherwise 0.
  // The remaining options are those of `triage`.
  size_t shard, shard_count;
  const char *known;
  bool github, fails_on_unjudged, skips_reports;
};

// `options` must start as zeros, except for the oracle folder and the toolchains.
bool options_parse(int argc, char **argv, struct options *options, char **error);
// Refuses options that contradict each other, or that lack another one.
bool options_check(const struct options *options, char **error);
void options_print_help(void);
// Prints the name of each option on a line, for shell completion and for checking the manual.
void options_print_names(void);
void options_free(struct options *options);
