// Each option is one row of the table `rows`, which drives both the parsing and --help.
#include "cli/options.h"

#include "cli/option_values.h"
#include "input/command_parser.h"
#include "input/gunzip.h"
#include "oracle/oracle_file.h"
#include "process/processors.h"
#include "process/system_limits.h"
#include "support/error.h"
#include "syntax/command_flags.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  // These bits say which subcommands accept an option.
  REDUCE = 1 << SUBCOMMAND_REDUCE,
  CHECK = 1 << SUBCOMMAND_CHECK,
  TRIAGE = 1 << SUBCOMMAND_TRIAGE,
  COLLECT = 1 << SUBCOMMAND_COLLECT
};
enum { ANY = REDUCE | CHECK | TRIAGE, MAX_JOBS = 1024 };

struct parse {
  struct options *options;
  // For each subcommand, this is the first given option that it does not accept.
  const char *misplaced[SUBCOMMAND_COUNT];
};

// How the value of an option is parsed and stored.
enum storage {
  AS_TRUE,
  AS_STRING,
  IN_LIST,
  AS_NUMBER,
  AS_SECONDS,
  AS_COUNT,
  AS_PASSES,
  AS_SCRIPT,
  AS_SHARD,
  AS_ORACLE,
  AS_LINE_CONDITION,
};

// These macros fill in a row's storage, and the member of struct options that gets the value.
#define FIELD(name) offsetof(struct options, name)
#define SWITCH(name) .storage = AS_TRUE, .offset = FIELD(name)
#define STRING(name) .storage = AS_STRING, .offset = FIELD(name)
#define LIST(name) .storage = IN_LIST, .offset = FIELD(name)
#define SETS(name, value) .storage = AS_NUMBER, .offset = FIELD(name), .number = (value)
#define COUNT(name, limit) .storage = AS_COUNT, .offset = FIELD(name), .most = (limit)
#define PASSES(name) .storage = AS_PASSES, .offset = FIELD(name)
#define CONDITION(add) .storage = AS_LINE_CONDITION, .add_condition = (add)
#define SECONDS(name) .storage = AS_SECONDS, .offset = FIELD(name)

// clang-format off
static const struct option_row {
  const char *name, *argument;
  unsigned subcommands;
  const char *help, *heading;
  char letter;
  bool may_be_empty;
  signed char number;
  enum storage storage;
  size_t offset, most;
  bool (*add_condition)(struct oracle *oracle, const char *value, char **error);
} rows[] = {
  {"oracle", "NAME|FILE", ANY, "the failure must satisfy this oracle",
   .storage = AS_ORACLE, .heading = "What must stay (by default, the input's own failure)"},
  {"match", "WORDS", ANY, "a line of the diagnostics holds these words in order",
   CONDITION(oracle_add_match)},
  {"regex", "RE", ANY, "a line of the diagnostics matches (POSIX extended)",
   CONDITION(oracle_add_regex), .may_be_empty = true},
  {"reject", "RE", ANY, "no line of the diagnostics matches",
   CONDITION(oracle_add_reject), .may_be_empty = true},
  {"loose", NULL, ANY, "any failure that meets the conditions will do", SWITCH(settings.is_loose)},
  {"output-regex", "RE", REDUCE | CHECK, "it compiles; the output matches and the IR does not",
   LIST(output_patterns), .may_be_empty = true},
  {"test", "SCRIPT", REDUCE | CHECK, "the script exits 0, as for llvm-reduce",
   .storage = AS_SCRIPT},
  {"test-arg", "ARG", REDUCE | CHECK, "an argument for the script",
   LIST(script_arguments), .may_be_empty = true},
  {"keep-abi", NULL, REDUCE, "kernels keep their names and parameters, to be run", SWITCH(keeps_abi)},
  {"good", "RELEASE|PATH", REDUCE | CHECK, "this compiler must compile it", STRING(good_name)},
  {"worse", "WHAT[=MARGIN]", REDUCE | CHECK, "than --good, in vgprs, spills, time, ...", STRING(worse)},
  {"wrong-code", NULL, ANY, "a kernel's machine code does other than its IR", SWITCH(wrong_code)},
  {"launch", "FILE", REDUCE | CHECK, "the kernel, grid and arguments to run, as JSON", STRING(launch_path)},
  {"llvm", "RELEASE|PREFIX", ANY, "use this LLVM, not the first on which the input fails", STRING(settings.compilers.llvm),
   .heading = "The compiler"},
  {"also", "PATH", ANY, "one more llc for the matrix; may be repeated", LIST(also)},
  {"log", "FILE", REDUCE | CHECK, "take the command from a crash log", STRING(log)},
  {"clang", "PATH", ANY, "the clang for a crash reproducer (.sh)", STRING(clang), .may_be_empty = true},
  {"output", "FILE", REDUCE | TRIAGE | COLLECT, "the result (STEM.reduced.ll), or the folder of triage",
   STRING(output), .letter = 'o', .heading = "Output"},
  {"all", NULL, REDUCE, "one result for each distinct failure in the module", SWITCH(all)},
  {"anonymize", NULL, REDUCE | TRIAGE, "leave no name or string that the failure does not need",
   SWITCH(settings.anonymizes)},
  {"json", "FILE", REDUCE | CHECK, "write the facts of the run; - is standard output",
   STRING(json)},
  {"explain", NULL, REDUCE, "say what cures the failure, and which pass made it", SWITCH(explain)},
  {"report", "DIR", REDUCE, "write a bug report, a lit test and their files", STRING(report)},
  {"matrix", NULL, CHECK, "check: on which GPUs, selectors and LLVMs it fails", SWITCH(matrix)},
  {"quiet", NULL, ANY | COLLECT, "print only errors", SETS(verbosity, -1), .letter = 'q'},
  {"verbose", NULL, ANY, "show each pass, and where the time went",
   SETS(verbosity, 1), .letter = 'v'},
  {"jobs", "N", ANY, "tests at once; at most one for each CPU",
   COUNT(settings.jobs, MAX_JOBS), .letter = 'j', .heading = "Limits and passes"},
  {"timeout", "SECONDS", ANY, "for one test; a longer one counts as a hang",
   SECONDS(settings.limits.timeout_seconds)},
  {"time-limit", "SECONDS", ANY, "for one reduction; then the best so far is the result",
   SECONDS(settings.time_limit_seconds)},
  {"memory-limit", "MB", ANY, "for one test (4096, and more for large inputs)",
   COUNT(settings.limits.memory_mb, UINT32_MAX)},
  {"passes", "A,B", REDUCE | TRIAGE, "run only these reduction passes", PASSES(chosen_passes)},
  {"skip-passes", "A,B", REDUCE | TRIAGE, "run all but these", PASSES(settings.skipped_passes)},
  {"strict", NULL, REDUCE, "stop at an edit that crashes or gives invalid IR",
   SWITCH(settings.is_strict)},
  {"no-shortcuts", NULL, ANY, "compile each test to its end, in a fresh process",
   SWITCH(settings.forbids_shortcuts)},
  {"shard", "K/N", TRIAGE, "do only part K of N; shards may share the folder",
   .storage = AS_SHARD, .heading = "Triage"},
  {"known", "SUMMARY.json", TRIAGE, "failures listed there are not new; a new one exits 4",
   STRING(known)},
  {"github", NULL, TRIAGE, "print annotations and append to the job summary", SWITCH(github)},
  {"no-reports", NULL, TRIAGE, "write only the reduced module of each bug", SWITCH(skips_reports)},
  {"fail-on-unjudged", NULL, TRIAGE, "exit 5 if some input could not be judged", SWITCH(fails_on_unjudged)},
  {"list-oracles", NULL, ANY, "the named oracles",
   SETS(listing, LIST_ORACLES), .heading = "Lists"},
  {"list-passes", NULL, ANY, "the reduction passes", SETS(listing, LIST_PASSES)},
  {"list-llvm", NULL, ANY, "the LLVMs that were found", SETS(listing, LIST_LLVM)},
  {"list-gpus", NULL, ANY, "the GPUs that the newest or the chosen LLVM knows",
   SETS(listing, LIST_GPUS)},
  {"list-options", NULL, ANY, "the names of these options", SETS(listing, LIST_OPTIONS)},
  {"help", NULL, ANY, "this text", SETS(listing, LIST_HELP), .letter = 'h'},
  {"version", NULL, ANY, "the version", SETS(listing, LIST_VERSION)},
};
// clang-format on
enum { OPTION_COUNT = COUNT_OF(rows) };

static const char *const subcommand_names[] = {"reduce", "check", "triage", "collect"};

// These flags of llc are accepted before "--" too. A flag's value may be the next word.
static const struct {
  const char *name;
  bool has_value;
} compile_flags[] = {{"mcpu", true},  {"mtriple", true}, {"march", true},
                     {"mattr", true}, {"O", false},      {"global-isel", false}};

void options_print_help(void) {
  puts("Usage: amdgpu-reduce        [OPTION...] INPUT   [-- [PROGRAM] FLAG...]\n"
       "       amdgpu-reduce check  [OPTION...] INPUT   [-- [PROGRAM] FLAG...]\n"
       "       amdgpu-reduce triage [OPTION...] PATH... [-- [PROGRAM] FLAG...]\n"
       "       amdgpu-reduce [check] [OPTION...] -- COMMAND...\n"
       "       amdgpu-reduce collect -o DIR -- COMMAND...\n"
       "Shrink a module on which LLVM's AMDGPU back end fails; or check how it fails;\n"
       "or sort many inputs into one report for each bug.\n\n"
       "COMMAND is what fails: hipcc, clang, lld, make, or a program that uses hiprtc.\n"
       "INPUT is IR or bitcode, a saved report or log, or clang's or lld's reproducer.\n"
       "llc's flags come from after --, or else from the input's RUN line.\n"
       "-mcpu= -mtriple= -march= -mattr= -O0 to -O3 and -global-isel need no --.\n"
       "PROGRAM is llc, opt, llc-19, or the path of your own binary.");
  for (const struct option_row *row = rows; row < rows + OPTION_COUNT; row++) {
    if (row->heading)
      printf("\n%s:\n", row->heading);
    FREED char *names =
        xformat("%c%c%c --%s %s", row->letter ? '-' : ' ', row->letter ? row->letter : ' ',
                row->letter ? ',' : ' ', row->name, row->argument ? row->argument : "");
    printf(" %-24s %s\n", names, row->help);
  }
  puts("\nExit status: 0 done, 1 the input does not fail as asked, 2 bad usage, input or\n"
       "output, 3 the tool failed, 4 a new failure in triage, 5 an unjudged input,\n"
       "130 or 143 interrupted. collect ends as its command does.");
}

void options_print_names(void) {
  for (const struct option_row *row = rows; row < rows + OPTION_COUNT; row++)
    printf("--%s\n", row->name);
}

static bool take_oracle(struct parse *parse, const char *value, char **error) {
  struct options *options = parse->options;
  options->settings.asks_for_failure = true;
  // A named oracle is about the first error alone, but the user's own may be about any line.
  options->reads_past_first_error |= strpbrk(value, "/. ") || access(value, F_OK) == 0;
  list_add(&options->oracle_arguments, value);
  return oracle_add(options->settings.oracle, value, options->oracle_folder, error);
}

// Stores the value of one option, as its row says.
static bool take_option(struct parse *parse, const struct option_row *row, const char *value,
                        char **error) {
  // The subcommand may come later on the line, so the option is noted for each subcommand that
  // would refuse it.
  for (size_t i = 0; i < COUNT_OF(parse->misplaced); i++)
    if (!parse->misplaced[i] && !(row->subcommands & 1U << i))
      parse->misplaced[i] = row->name;
  if (row->argument && !*value && !row->may_be_empty)
    return FAIL(error, "the value of --%s is empty; is a shell variable not set?", row->name);
  struct options *options = parse->options;
  void *field = (char *)options + row->offset;
  switch (row->storage) {
  case AS_TRUE:
    *(bool *)field = true;
    return true;
  case AS_STRING:
    *(const char **)field = value;
    return true;
  case IN_LIST:
    list_add(field, value);
    return true;
  case AS_NUMBER:
    *(int *)field = (int)row->number;
    return true;
  case AS_SECONDS:
    return value_seconds(row->name, value, field, error);
  case AS_COUNT:
    return value_count(row->name, value, row->most, field, error);
  case AS_PASSES:
    return value_passes(value, field, error);
  case AS_SCRIPT:
    return value_script(value, &options->scripts, error);
  case AS_SHARD:
    return value_shard(value, &options->shard, &options->shard_count, error);
  case AS_ORACLE:
    return take_oracle(parse, value, error);
  default:
    options->settings.asks_for_failure = options->reads_past_first_error = true;
    return row->add_condition(options->settings.oracle, value, error);
  }
}

// Consumes the word at `optind`, and perhaps its value in the next word, if it is one of llc's
// flags.
static bool take_compile_flag(int argc, char **argv, struct list *flags) {
  const char *word = argv[optind] + starts_with(argv[optind], "--");
  for (size_t i = 0; i < COUNT_OF(compile_flags); i++) {
    if (!flag_value(word, compile_flags[i].name))
      continue;
    bool takes_next = compile_flags[i].has_value && !strchr(word, '=') && optind + 1 < argc;
    list_adopt(flags, takes_next ? xformat("%s=%s", word, argv[++optind]) : xstrdup(word));
    optind++;
    return true;
  }
  return false;
}

// Consumes the option at `optind` with its value. getopt_long() returns the letter of a short
// option, and LONG_OPTION plus the row's index for a long one.
static bool take_next_option(struct parse *parse, int argc, char **argv, char **error) {
  enum { LONG_OPTION = 256 };
  struct option long_options[OPTION_COUNT + 1] = {{0}};
  for (int i = 0; i < OPTION_COUNT; i++)
    long_options[i] =
        (struct option){rows[i].name, rows[i].argument != NULL, NULL, LONG_OPTION + i};
  const char *word = argv[optind];
  // "-verify-machineinstrs" is llc's, not -v with more letters; and "-opt..." is no output file.
  bool is_foreign = word[1] != '-' && word[1] != 'j' &&
                    strspn(word + 1, "qvh") != strlen(word + 1) && strcmp(word, "-o") != 0 &&
                    !(word[1] == 'o' && !strchr(word, '=') && strpbrk(word, "./"));
  int code = is_foreign ? '?' : getopt_long(argc, argv, "+:o:j:qvh", long_options, NULL);
  if (code == ':')
    return FAIL(error, "%s needs a value", word);
  if (code == '?')
    return FAIL(error, "unknown option %s; llc's own flags go after --, and --help lists ours",
                word);
  int id = code - LONG_OPTION;
  for (int i = 0; i < OPTION_COUNT; i++)
    id = rows[i].letter == code ? i : id;
  return take_option(parse, &rows[id], optarg, error);
}

// Reads the words after "--" as the compile command.
static bool take_command(int argc, char **argv, struct options *options, char **error) {
  struct settings *settings = &options->settings;
  FREED_BY(list_free) struct list words = {0};
  for (int i = optind + 1; i < argc; i++)
    list_add(&words, argv[i]);
  settings->compilers.has_command = words.count > 0;
  return command_from_user(&words, &settings->compilers.command, error);
}

// A flag before "--" replaces each flag of its name in the compile command, but llc adds up its
// -mattr flags. So if one stands there, all -mattr flags of the user's line are joined into it.
static void join_features(struct compiler_choice *choice) {
  FREED_BY(list_free) struct list features = {0};
  flags_list_features(&choice->extra_flags, &features);
  if (!features.count)
    return;
  flags_list_features(&choice->command.flags, &features);
  flags_set_features(&choice->extra_flags, &features);
}

bool options_check(const struct options *options, char **error) {
  const struct settings *settings = &options->settings;
  if (options->subcommand == SUBCOMMAND_COLLECT && (!options->build || !options->output))
    return FAIL(error, "collect needs a folder and a command: collect -o DIR -- COMMAND...");
  if (!options->inputs.count && !options->build)
    return FAIL(error, "no input given; see --help");
  if (options->build && options->log)
    return FAIL(error, "--log is for an input; a command shows its own failure");
  if (options->inputs.count > 1 && options->subcommand != SUBCOMMAND_TRIAGE)
    return FAIL(error, "more than one input: %s and %s; triage takes many",
                options->inputs.items[0], options->inputs.items[1]);
  if (options->script_arguments.count && !options->scripts.count)
    return FAIL(error, "--test-arg needs --test");
  if (options->output_patterns.count && settings->asks_for_failure)
    return FAIL(error, "--output-regex is for a module that compiles; it cannot also fail");
  if (options->worse && !options->good_name)
    return FAIL(error, "--worse needs --good, the compiler to compare with");
  if (options->worse && (settings->asks_for_failure || options->output_patterns.count ||
                         options->all || options->matrix))
    return FAIL(error, "--worse is for an input that compiles; it goes with no condition on a "
                       "failure, --output-regex, --all or --matrix");
  if (options->worse && options->build)
    return FAIL(
        error,
        "--worse needs a module as its input, not a command; clang writes one with -S -emit-llvm");
  if (options->worse && settings->compilers.command.tool == TOOL_OPT &&
      !starts_with(options->worse, "time"))
    return FAIL(error, "opt makes no machine code; of --worse, only `time` is for opt");
  if (options->wrong_code && (settings->asks_for_failure || options->output_patterns.count ||
                              options->worse || options->all || options->matrix))
    return FAIL(error, "--wrong-code is for an input that compiles; it goes with no condition on a "
                       "failure, --output-regex, --worse, --all or --matrix");
  if (options->wrong_code && settings->compilers.command.tool == TOOL_OPT)
    return FAIL(error, "opt makes no machine code; --wrong-code needs llc");
  if (options->launch_path && !options->wrong_code &&
      !(options->keeps_abi && options->scripts.count))
    return FAIL(error, "--launch needs --wrong-code, or --keep-abi with --test");
  bool needs_signature =
      options->all || options->explain || (options->report && !options->worse) || options->matrix;
  if (needs_signature && !options->wrong_code &&
      (options->output_patterns.count || options->scripts.count))
    return FAIL(
        error,
        "--all, --explain, --report and --matrix are about failures, not --output-regex or --test");
  if (options->explain && options->worse)
    return FAIL(error, "--explain is about failures; for --worse, --report compares the outputs");
  return true;
}

static bool is_script(const char *path) {
  FREED_BY(text_free) struct text start = {0};
  gunzip_start(path, &start);
  return starts_with(start.data, "#!");
}

// Returns the number of workers to use. It is limited by the free descriptors, of which each worker
// and each of its children holds several. It is also limited by the processors, as further compiles
// would only slow down the one whose verdict is needed next, unless the test is a script, which may
// spend its time waiting.
static size_t jobs_that_fit(const struct options *options) {
  enum { RESERVED = 40, PER_JOB = 16 };
  const struct settings *settings = &options->settings;
  bool may_wait = options->scripts.count || (settings->compilers.command.binary &&
                                             is_script(settings->compilers.command.binary));
  size_t processors = processors_available(), files = system_limit_free_descriptors();
  size_t jobs =
      settings->jobs && (may_wait || settings->jobs < processors) ? settings->jobs : processors;
  size_t most = files > RESERVED + PER_JOB ? (files - RESERVED) / PER_JOB : 1;
  return jobs < most ? jobs : most;
}

static bool is_regular_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool options_parse(int argc, char **argv, struct options *options, char **error) {
  struct parse parse = {.options = options};
  struct settings *settings = &options->settings;
  settings->oracle = oracle_create();
  bool ok = true, has_subcommand = false;
  while (ok && optind < argc && strcmp(argv[optind], "--") != 0) {
    const char *word = argv[optind];
    if (*word == '-' && word[1]) {
      ok = take_compile_flag(argc, argv, &settings->compilers.extra_flags) ||
           take_next_option(&parse, argc, argv, error);
      continue;
    }
    optind++;
    bool is_first = !options->inputs.count && !has_subcommand;
    enum subcommand named = SUBCOMMAND_COLLECT;
    while (named != SUBCOMMAND_REDUCE && strcmp(word, subcommand_names[named]) != 0)
      named--;
    // The word "collect" is an input if a file has that name.
    if (is_first && named != SUBCOMMAND_REDUCE &&
        (named != SUBCOMMAND_COLLECT || !is_regular_file(word))) {
      options->subcommand = named;
      has_subcommand = true;
    } else {
      list_add(&options->inputs, word);
    }
  }
  // The named passes are remembered for a note about any that the input's format lacks. --passes
  // then becomes the skipping of all others, except the hidden ones, which users cannot choose.
  const bool *chosen = options->chosen_passes.has;
  for (size_t i = 0; i < PASS_COUNT; i++)
    settings->named_passes.has[i] = chosen[i] || settings->skipped_passes.has[i];
  for (size_t i = 0; memchr(chosen, true, PASS_COUNT) && i < PASS_COUNT; i++)
    settings->skipped_passes.has[i] |= !chosen[i] && !(pass_infos[i].properties & HIDDEN);
  // Without an input, the words after "--" are a command to run, such as hipcc or make.
  if (!options->inputs.count && options->subcommand != SUBCOMMAND_TRIAGE && !options->listing &&
      optind + 1 < argc && *argv[optind + 1] != '-')
    options->build = argv + optind + 1;
  ok = ok && (options->build || take_command(argc, argv, options, error));
  join_features(&settings->compilers);
  settings->jobs = jobs_that_fit(options);
  const char *misplaced = options->listing ? NULL : parse.misplaced[options->subcommand];
  return ok && (!misplaced || FAIL(error, "--%s is not an option of %s", misplaced,
                                   subcommand_names[options->subcommand]));
}

void options_free(struct options *options) {
  struct settings *settings = &options->settings;
  interests_free(&settings->interests);
  list_free(&options->output_patterns);
  list_free(&options->scripts);
  list_free(&options->script_arguments);
  list_free(&settings->compilers.extra_flags);
  command_free(&settings->compilers.command);
  list_free(&options->also);
  free(settings->compilers.also.items);
  oracle_free(settings->oracle);
  launch_free(&options->launch);
  list_free(&options->inputs);
  list_free(&options->resumed_values);
  list_free(&options->oracle_arguments);
}
