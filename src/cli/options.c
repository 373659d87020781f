#include "cli/options.h"

#include "cli/values.h"
#include "pool/processors.h"
#include "reduce/choice.h"
#include "support/error.h"
#include "support/flags.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  REDUCE = 1 << SUBCOMMAND_REDUCE,
  CHECK = 1 << SUBCOMMAND_CHECK,
  TRIAGE = 1 << SUBCOMMAND_TRIAGE
};
enum { ANY = REDUCE | CHECK | TRIAGE, MAX_JOBS = 1024 };

enum option_id {
  ORACLE,
  MATCH,
  REGEX,
  REJECT,
  LOOSE,
  OUTPUT_REGEX,
  TEST,
  TEST_ARG,
  LLVM,
  LOG,
  CLANG,
  OUTPUT,
  ALL,
  ANONYMIZE,
  JSON,
  REPORT,
  MATRIX,
  QUIET,
  VERBOSE,
  JOBS,
  TIMEOUT,
  TIME_LIMIT,
  MEMORY_LIMIT,
  PASSES,
  SKIP_PASSES,
  STRICT,
  SHARD,
  KNOWN,
  GITHUB,
  ORACLES,
  PASS_LIST,
  LLVM_LIST,
  GPU_LIST,
  OPTION_LIST,
  HELP,
  VERSION,
  OPTION_COUNT
};

static const struct option_row {
  const char *name;
  char letter;
  unsigned subcommands;
  const char *argument, *help, *heading;
} rows[OPTION_COUNT] = {
    [ORACLE] = {"oracle", 0, ANY, "NAME|FILE", "the failure must satisfy this oracle",
                "What must stay (by default, the input's own failure)"},
    [MATCH] = {"match", 0, ANY, "WORDS", "a line of the diagnostics holds these words in order",
               NULL},
    [REGEX] = {"regex", 0, ANY, "RE", "a line of the diagnostics matches (POSIX extended)", NULL},
    [REJECT] = {"reject", 0, ANY, "RE", "no line of the diagnostics matches", NULL},
    [LOOSE] = {"loose", 0, ANY, NULL, "any failure that meets the conditions will do", NULL},
    [OUTPUT_REGEX] = {"output-regex", 0, REDUCE | CHECK, "RE",
                      "it compiles; the output matches and the IR does not", NULL},
    [TEST] = {"test", 0, REDUCE | CHECK, "SCRIPT", "the script exits 0, as for llvm-reduce", NULL},
    [TEST_ARG] = {"test-arg", 0, REDUCE | CHECK, "ARG", "an argument for the script", NULL},
    [LLVM] = {"llvm", 0, ANY, "RELEASE", "use this LLVM, not the first on which the input fails",
              "The compiler"},
    [LOG] = {"log", 0, REDUCE | CHECK, "FILE", "take the command from a crash log", NULL},
    [CLANG] = {"clang", 0, ANY, "PATH", "the clang for a crash reproducer (.sh)", NULL},
    [OUTPUT] = {"output", 'o', REDUCE | TRIAGE, "FILE",
                "the result (STEM.reduced.ll); for triage, a folder", "Output"},
    [ALL] = {"all", 0, REDUCE, NULL, "one result for each distinct failure in the module", NULL},
    [ANONYMIZE] = {"anonymize", 0, REDUCE | TRIAGE, NULL,
                   "leave no name or string that the failure does not need", NULL},
    [JSON] = {"json", 0, REDUCE | CHECK, "FILE", "write the facts of the run; - is standard output",
              NULL},
    [REPORT] = {"report", 0, REDUCE, "DIR", "write a bug report, a lit test and their files", NULL},
    [MATRIX] = {"matrix", 0, CHECK, NULL, "check: on which GPUs, selectors and LLVMs it fails",
                NULL},
    [QUIET] = {"quiet", 'q', ANY, NULL, "print only errors", NULL},
    [VERBOSE] = {"verbose", 'v', ANY, NULL, "show each pass, and where the time went", NULL},
    [JOBS] = {"jobs", 'j', ANY, "N", "tests at once (the CPUs that this process may use)",
              "Limits and passes"},
    [TIMEOUT] = {"timeout", 0, ANY, "SECONDS", "for one test; a longer one counts as a hang", NULL},
    [TIME_LIMIT] = {"time-limit", 0, ANY, "SECONDS",
                    "for one reduction; then the best so far is the result", NULL},
    [MEMORY_LIMIT] = {"memory-limit", 0, ANY, "MB",
                      "for one test (4096, and more for large inputs)", NULL},
    [PASSES] = {"passes", 0, REDUCE | TRIAGE, "A,B", "run only these reduction passes", NULL},
    [SKIP_PASSES] = {"skip-passes", 0, REDUCE | TRIAGE, "A,B", "run all but these", NULL},
    [STRICT] = {"strict", 0, REDUCE, NULL, "stop at an edit that crashes or gives invalid IR",
                NULL},
    [SHARD] = {"shard", 0, TRIAGE, "K/N", "do only part K of N; shards may share the folder",
               "Triage"},
    [KNOWN] = {"known", 0, TRIAGE, "SUMMARY.json",
               "failures listed there are not new; a new one exits 4", NULL},
    [GITHUB] = {"github", 0, TRIAGE, NULL, "print annotations and append to the job summary", NULL},
    [ORACLES] = {"list-oracles", 0, ANY, NULL, "the named oracles", "Lists"},
    [PASS_LIST] = {"list-passes", 0, ANY, NULL, "the reduction passes", NULL},
    [LLVM_LIST] = {"list-llvm", 0, ANY, NULL, "the LLVMs that this build has engines for", NULL},
    [GPU_LIST] = {"list-gpus", 0, ANY, NULL, "the GPUs that the newest or the chosen LLVM knows",
                  NULL},
    [OPTION_LIST] = {"list-options", 0, ANY, NULL, "the names of these options", NULL},
    [HELP] = {"help", 'h', ANY, NULL, "this text", NULL},
    [VERSION] = {"version", 0, ANY, NULL, "the version", NULL},
};

static const char *const subcommand_names[] = {"reduce", "check", "triage"};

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
       "Shrink a module on which LLVM's AMDGPU back end fails; or check how it fails;\n"
       "or sort many inputs into one report for each bug.\n\n"
       "INPUT is IR or bitcode, a saved bug report, or clang's crash reproducer.\n"
       "llc's flags come from after --, or else from the input's RUN line.\n"
       "-mcpu= -mtriple= -march= -mattr= -O0 to -O3 and -global-isel need no --.\n"
       "PROGRAM is llc, opt, llc-19, or the path of your own binary.");
  for (const struct option_row *row = rows; row < rows + OPTION_COUNT; row++) {
    if (row->heading)
      printf("\n%s:\n", row->heading);
    char *names =
        xformat("%c%c%c --%s %s", row->letter ? '-' : ' ', row->letter ? row->letter : ' ',
                row->letter ? ',' : ' ', row->name, row->argument ? row->argument : "");
    printf(" %-24s %s\n", names, row->help);
    free(names);
  }
  puts("\nExit status: 0 done, 1 the input does not fail as asked, 2 bad usage, input or\n"
       "output, 3 the tool failed, 4 a new failure in triage, 130 or 143 interrupted.");
}

void options_print_names(void) {
  for (const struct option_row *row = rows; row < rows + OPTION_COUNT; row++)
    printf("--%s\n", row->name);
}

static bool add_condition(struct options *options, enum option_id id, const char *value,
                          char **error) {
  struct settings *settings = &options->settings;
  settings->asks_for_failure = true;
  settings->reads_diagnostics |= id != ORACLE || strpbrk(value, "/. ") || access(value, F_OK) == 0;
  if (id == ORACLE)
    list_add(&options->oracle_arguments, value);
  if (id == ORACLE)
    return oracle_add(settings->oracle, value, options->oracle_folder, error);
  return (id == MATCH   ? oracle_add_match
          : id == REGEX ? oracle_add_regex
                        : oracle_add_reject)(settings->oracle, value, error);
}

struct parse {
  struct options *options;
  uint64_t chosen_passes, skipped_passes;
  bool given[OPTION_COUNT];
};

static bool take_option(struct parse *parse, enum option_id id, const char *value, char **error) {
  struct options *options = parse->options;
  struct settings *settings = &options->settings;
  const char *name = rows[id].name;
  parse->given[id] = true;
  switch (id) {
  case ORACLE:
  case MATCH:
  case REGEX:
  case REJECT:
    return add_condition(options, id, value, error);
  case OUTPUT_REGEX:
    return value_output_regex(value, settings, error);
  case TEST:
    return value_script(value, &settings->scripts, error);
  case TEST_ARG:
    list_add(&settings->script_arguments, value);
    break;
  case LOOSE:
    settings->is_loose = true;
    break;
  case LLVM:
    settings->llvm = value;
    break;
  case LOG:
    options->log = value;
    break;
  case CLANG:
    options->clang = value;
    break;
  case OUTPUT:
    options->output = value;
    break;
  case ALL:
    options->all = true;
    break;
  case ANONYMIZE:
    settings->anonymizes = true;
    break;
  case JSON:
    options->json = value;
    break;
  case REPORT:
    options->report = value;
    break;
  case MATRIX:
    options->matrix = true;
    break;
  case QUIET:
    options->verbosity = -1;
    break;
  case VERBOSE:
    options->verbosity = 1;
    break;
  case JOBS:
    return value_count(name, value, MAX_JOBS, &settings->jobs, error);
  case TIMEOUT:
    return value_seconds(name, value, &settings->timeout_seconds, error);
  case TIME_LIMIT:
    return value_seconds(name, value, &settings->time_limit_seconds, error);
  case MEMORY_LIMIT:
    return value_count(name, value, UINT32_MAX, &settings->memory_limit_mb, error);
  case PASSES:
    return value_passes(value, &parse->chosen_passes, error);
  case SKIP_PASSES:
    return value_passes(value, &parse->skipped_passes, error);
  case STRICT:
    settings->is_strict = true;
    break;
  case SHARD:
    return value_shard(value, &options->shard, &options->shard_count, error);
  case KNOWN:
    options->known = value;
    break;
  case GITHUB:
    options->github = true;
    break;
  default:
    options->listing =
        (const enum listing[]){LIST_ORACLES, LIST_PASSES, LIST_LLVM,   LIST_GPUS,
                               LIST_OPTIONS, LIST_HELP,   LIST_VERSION}[id - ORACLES];
  }
  return true;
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
  return take_option(parse, (enum option_id)id, optarg, error);
}

static bool take_command(int argc, char **argv, struct settings *settings, char **error) {
  struct list words = {0};
  for (int i = optind + 1; i < argc; i++)
    list_add(&words, argv[i]);
  settings->has_command = words.count > 0;
  bool ok = command_from_user(&words, &settings->command, error);
  if (ok && settings->command.binary)
    settings->program_version = choice_version_of(settings->command.binary);
  list_free(&words);
  return ok;
}

static bool check_combination(const struct parse *parse, char **error) {
  const struct options *options = parse->options;
  const struct settings *settings = &options->settings;
  for (size_t i = 0; i < OPTION_COUNT; i++)
    if (parse->given[i] && !(rows[i].subcommands & 1U << options->subcommand))
      return FAIL(error, "--%s is not an option of %s", rows[i].name,
                  subcommand_names[options->subcommand]);
  if (!options->inputs.count)
    return FAIL(error, "no input given; see --help");
  if (options->inputs.count > 1 && options->subcommand != SUBCOMMAND_TRIAGE)
    return FAIL(error, "more than one input: %s and %s; triage takes many",
                options->inputs.items[0], options->inputs.items[1]);
  if (parse->given[TEST_ARG] && !parse->given[TEST])
    return FAIL(error, "--test-arg needs --test");
  if (parse->given[OUTPUT_REGEX] && settings->asks_for_failure)
    return FAIL(error, "--output-regex is for a module that compiles; it cannot also fail");
  bool needs_signature = options->all || options->report || options->matrix;
  if (needs_signature && (parse->given[OUTPUT_REGEX] || parse->given[TEST]))
    return FAIL(error,
                "--all, --report and --matrix are about failures, not --output-regex or --test");
  return true;
}

static bool check_releases(const struct settings *settings, char **error) {
  const char *named[] = {settings->llvm, settings->command.release};
  for (size_t i = 0; i < COUNT_OF(named); i++)
    if (named[i] && !choice_check_llvm(settings->engines, named[i], error))
      return false;
  if (!named[0] || !named[1])
    return true;
  for (size_t i = 0; i < settings->engines->count; i++)
    if (engine_matches(&settings->engines->items[i], named[0]) &&
        engine_matches(&settings->engines->items[i], named[1]))
      return true;
  return FAIL(error, "--llvm %s and %s-%s name different releases", named[0],
              command_tool(&settings->command), named[1]);
}

// A worker holds several descriptors, and so does each child that is kept for it.
static size_t jobs_that_fit(size_t jobs) {
  enum { RESERVED = 48, PER_JOB = 16 };
  long files = sysconf(_SC_OPEN_MAX);
  size_t most = files > RESERVED + PER_JOB ? (size_t)(files - RESERVED) / PER_JOB : 1;
  return jobs < most ? jobs : most;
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
    if (is_first && (strcmp(word, "check") == 0 || strcmp(word, "triage") == 0)) {
      options->subcommand = *word == 'c' ? SUBCOMMAND_CHECK : SUBCOMMAND_TRIAGE;
      has_subcommand = true;
    } else {
      list_add(&options->inputs, word);
    }
  }
  settings->passes =
      (parse.given[PASSES] ? parse.chosen_passes : PUBLIC_PASSES) & ~parse.skipped_passes;
  settings->jobs = jobs_that_fit(settings->jobs ? settings->jobs : processors_available());
  return ok && take_command(argc, argv, settings, error) && check_releases(settings, error) &&
         (options->listing || check_combination(&parse, error));
}

void options_free(struct options *options) {
  struct settings *settings = &options->settings;
  for (size_t i = 0; i < settings->output_regexes.count; i++)
    regfree(&settings->output_regexes.items[i]);
  free(settings->output_regexes.items);
  list_free(&settings->output_patterns);
  list_free(&settings->scripts);
  list_free(&settings->script_arguments);
  list_free(&settings->extra_flags);
  command_free(&settings->command);
  free(settings->program_version);
  if (settings->oracle)
    oracle_free(settings->oracle);
  list_free(&options->inputs);
  list_free(&options->oracle_arguments);
}
