#include "cli/options.h"

#include "cli/option_values.h"
#include "input/command_parser.h"
#include "input/gunzip.h"
#include "oracle/oracle_file.h"
#include "process/processors.h"
#include "process/system_limits.h"
#include "reduce/attempts.h"
#include "support/error.h"
#include "syntax/command_flags.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  REDUCE = 1 << SUBCOMMAND_REDUCE,
  CHECK = 1 << SUBCOMMAND_CHECK,
  TRIAGE = 1 << SUBCOMMAND_TRIAGE,
  COLLECT = 1 << SUBCOMMAND_COLLECT
};
enum { ANY = REDUCE | CHECK | TRIAGE, MAX_JOBS = 1024 };

struct parse {
  struct options *options;
  const char *misplaced[SUBCOMMAND_COUNT]; // the first option that each subcommand lacks
  bool reads_past_first_error;
};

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
  {"llvm", "RELEASE|PREFIX", ANY, "use this LLVM, not the first on which the input fails", STRING(settings.llvm),
   .heading = "The compiler"},
  {"also", "PATH", ANY, "one more llc for the matrix; may be repeated", LIST(also)},
  {"log", "FILE", REDUCE | CHECK, "take the command from a crash log", STRING(log)},
  {"clang", "PATH", ANY, "the clang for a crash reproducer (.sh)", STRING(clang), .may_be_empty = true},
  {"output", "FILE", REDUCE | TRIAGE | COLLECT, "the result (STEM.reduced.ll), or a folder for many",
   STRING(output), .letter = 'o', .heading = "Output"},
  {"all", NULL, REDUCE, "one result for each distinct failure in the module", SWITCH(all)},
  {"anonymize", NULL, REDUCE | TRIAGE, "leave no name or string that the failure does not need",
   SWITCH(settings.anonymizes)},
  {"json", "FILE", REDUCE | CHECK, "write the facts of the run; - is standard output",
   STRING(json)},
  {"report", "DIR", REDUCE, "write a bug report, a lit test and their files", STRING(report)},
  {"matrix", NULL, CHECK, "check: on which GPUs, selectors and LLVMs it fails", SWITCH(matrix)},
  {"quiet", NULL, ANY | COLLECT, "print only errors", SETS(verbosity, -1), .letter = 'q'},
  {"verbose", NULL, ANY, "show each pass, and where the time went",
   SETS(verbosity, 1), .letter = 'v'},
  {"jobs", "N", ANY, "tests at once; at most one for each CPU",
   COUNT(settings.jobs, MAX_JOBS), .letter = 'j', .heading = "Limits and passes"},
  {"timeout", "SECONDS", ANY, "for one test; a longer one counts as a hang",
   SECONDS(settings.timeout_seconds)},
  {"time-limit", "SECONDS", ANY, "for one reduction; then the best so far is the result",
   SECONDS(settings.time_limit_seconds)},
  {"memory-limit", "MB", ANY, "for one test (4096, and more for large inputs)",
   COUNT(settings.memory_limit_mb, UINT32_MAX)},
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

// llc's flags that need no "--". Those with a value may have it as the next word.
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
       "output, 3 the tool failed, 4 a new failure in triage, 5 an unjudged input there,\n"
       "130 or 143 interrupted. collect ends as its command does.");
}

void options_print_names(void) {
  for (const struct option_row *row = rows; row < rows + OPTION_COUNT; row++)
    printf("--%s\n", row->name);
}

static bool take_oracle(struct parse *parse, const char *value, char **error) {
  struct options *options = parse->options;
  options->settings.asks_for_failure = true;
  // The named oracles are about the first error alone.
  parse->reads_past_first_error |= strpbrk(value, "/. ") || access(value, F_OK) == 0;
  list_add(&options->oracle_arguments, value);
  return oracle_add(options->settings.oracle, value, options->oracle_folder, error);
}

static bool take_option(struct parse *parse, const struct option_row *row, const char *value,
                        char **error) {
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
    options->settings.asks_for_failure = parse->reads_past_first_error = true;
    return row->add_condition(options->settings.oracle, value, error);
  }
}

// Takes the word at `optind`, and perhaps the next, if it is one of llc's flags.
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

static bool take_command(int argc, char **argv, struct options *options, char **error) {
  struct settings *settings = &options->settings;
  FREED_BY(list_free) struct list words = {0};
  for (int i = optind + 1; i < argc; i++)
    list_add(&words, argv[i]);
  settings->has_command = words.count > 0;
  options->has_empty_program = words.count && !*words.items[0];
  return command_from_user(&words, &settings->command, error);
}

static bool check_combination(const struct parse *parse, char **error) {
  const struct options *options = parse->options;
  const struct settings *settings = &options->settings;
  if (parse->misplaced[options->subcommand])
    return FAIL(error, "--%s is not an option of %s", parse->misplaced[options->subcommand],
                subcommand_names[options->subcommand]);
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
  if (options->worse && settings->command.tool == TOOL_OPT && !starts_with(options->worse, "time"))
    return FAIL(error, "opt makes no machine code; of --worse, only `time` is for opt");
  bool needs_signature = options->all || (options->report && !options->worse) || options->matrix;
  if (needs_signature && (options->output_patterns.count || options->scripts.count))
    return FAIL(error,
                "--all, --report and --matrix are about failures, not --output-regex or --test");
  return true;
}

static bool is_script(const char *path) {
  FREED_BY(text_free) struct text start = {0};
  gunzip_start(path, &start);
  return starts_with(start.data, "#!");
}

// A worker holds several descriptors, and so does each child that is kept for it. More compiles
// than processors only take time from the one that counts; but a script may wait for something.
static size_t jobs_that_fit(const struct options *options) {
  enum { RESERVED = 40, PER_JOB = 16 };
  const struct settings *settings = &options->settings;
  bool may_wait =
      options->scripts.count || (settings->command.binary && is_script(settings->command.binary));
  size_t processors = processors_available(), files = system_limit_free_descriptors();
  size_t jobs =
      settings->jobs && (may_wait || settings->jobs < processors) ? settings->jobs : processors;
  size_t most = files > RESERVED + PER_JOB ? (files - RESERVED) / PER_JOB : 1;
  return jobs < most ? jobs : most;
}

// The compiler is asked before a script, which costs more.
static bool add_interests(const struct parse *parse, char **error) {
  struct options *options = parse->options;
  struct settings *settings = &options->settings;
  settings->good = options->good_name ? &options->good : NULL;
  if (options->worse && settings->good) {
    struct worse_wish wish = {.keeps_names = options->keeps_abi || !settings->anonymizes,
                              .jobs = settings->jobs};
    if (!value_worse(options->worse, &wish, error))
      return false;
    interests_add(&settings->interests, interest_in_worse(settings->good, wish));
  } else if (options->output_patterns.count) {
    struct interest *output = interest_in_output(&options->output_patterns, error);
    if (!output)
      return false;
    interests_add(&settings->interests, output);
  } else if (settings->asks_for_failure || !options->scripts.count) {
    struct failure_wish wish = {
        settings->oracle, .holds_signature = !settings->is_loose && !options->scripts.count,
        .counts_hangs = settings->timeout_seconds > 0 || oracle_asks_for_hang(settings->oracle),
        .reads_past_first_error = parse->reads_past_first_error};
    interests_add(&settings->interests, interest_in_failure(wish));
  }
  if (options->scripts.count)
    interests_add(&settings->interests,
                  interest_in_scripts(&options->scripts, &options->script_arguments));
  if (settings->good && !options->worse)
    interests_add(&settings->interests, interest_in_good(settings->good));
  if (options->keeps_abi)
    interests_add(&settings->interests, interest_in_abi());
  return true;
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
      ok = take_compile_flag(argc, argv, &settings->extra_flags) ||
           take_next_option(&parse, argc, argv, error);
      continue;
    }
    optind++;
    bool is_first = !options->inputs.count && !has_subcommand;
    enum subcommand named = SUBCOMMAND_COLLECT;
    while (named != SUBCOMMAND_REDUCE && strcmp(word, subcommand_names[named]) != 0)
      named--;
    // A file may be called collect.
    if (is_first && named != SUBCOMMAND_REDUCE &&
        (named != SUBCOMMAND_COLLECT || !is_regular_file(word))) {
      options->subcommand = named;
      has_subcommand = true;
    } else {
      list_add(&options->inputs, word);
    }
  }
  const bool *chosen = options->chosen_passes.has;
  for (size_t i = 0; memchr(chosen, true, PASS_COUNT) && i < PASS_COUNT; i++)
    settings->skipped_passes.has[i] |= !chosen[i] && !(pass_infos[i].properties & HIDDEN);
  if (!options->inputs.count && options->subcommand != SUBCOMMAND_TRIAGE && !options->listing &&
      optind + 1 < argc && *argv[optind + 1] != '-')
    options->build = argv + optind + 1;
  ok = ok && (options->build || take_command(argc, argv, options, error));
  settings->jobs = jobs_that_fit(options);
  return ok && (options->listing || check_combination(&parse, error)) &&
         add_interests(&parse, error);
}

void options_free(struct options *options) {
  struct settings *settings = &options->settings;
  interests_free(&settings->interests);
  good_compiler_free(&options->good);
  list_free(&options->output_patterns);
  list_free(&options->scripts);
  list_free(&options->script_arguments);
  list_free(&settings->extra_flags);
  command_free(&settings->command);
  free(settings->program_version);
  list_free(&options->also);
  list_free(&settings->also.binaries);
  list_free(&settings->also.versions);
  oracle_free(settings->oracle);
  list_free(&options->inputs);
  list_free(&options->oracle_arguments);
}
