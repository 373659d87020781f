#include "analysis/machine_passes.h"

#include "diagnostics/lines.h"
#include "format/mir/mir_format.h"
#include "syntax/command_flags.h"
#include "syntax/ir_dump.h"

#include <string.h>

static void free_pass(struct machine_pass *pass) {
  free(pass->name);
}

void machine_passes_free(struct machine_passes *passes) {
  ARRAY_FREE(*passes, free_pass);
}

struct dump {
  char *pass, *function; // Both strings are NULL for a pass over IR.
};

static void free_dump(struct dump *dump) {
  free(dump->pass);
  free(dump->function);
}

// Reads the passes from the banners of -print-before-all. A banner such as "# *** IR Dump Before SI
// Peephole SDWA (si-peephole-sdwa) ***:" is the one place where llc gives both names of a pass. The
// last banner before the failure is that of the failing pass.
static struct machine_passes read_dumps(const struct text *printed, const struct failure *failure) {
  FREED char *complaint = xstrndup(failure->message, strcspn(failure->message, "\n"));
  ARRAY(struct dump) dumps = {0};
  FREED_BY(lines_close) struct lines lines = lines_open(printed->data, printed->length);
  for (char *line; (line = lines_next(&lines)) && !strstr(line, complaint);) {
    const char *banner = ir_dump_banner(line);
    bool is_before = banner && starts_with(banner, "Before "), is_of_mir = *line == '#';
    const char *name = is_before && is_of_mir ? strrchr(line, '(') : NULL,
               *function = after_prefix(line, "# Machine code for function ");
    struct dump *last = dumps.count ? &dumps.items[dumps.count - 1] : NULL;
    if ((is_before && !is_of_mir) || (name && !starts_with(name, "(machineverifier")))
      ARRAY_PUSH(dumps,
                 (struct dump){name ? xstrndup(name + 1, strcspn(name + 1, ")")) : NULL, NULL});
    else if (function && last && last->pass && !last->function)
      last->function = xstrndup(function, strcspn(function, ":"));
  }
  // llc runs the passes on one function after another, so only those of the last function are
  // listed.
  struct machine_passes passes = {0};
  const char *failing = dumps.count ? dumps.items[dumps.count - 1].function : NULL;
  FOR_ITEMS(dump, dumps) {
    if (!failing || !dump->function || strcmp(dump->function, failing) != 0)
      continue;
    struct machine_pass pass = {xstrdup(dump->pass), 0};
    FOR_ITEMS(earlier, passes)
      pass.instance += strcmp(earlier->name, pass.name) == 0;
    ARRAY_PUSH(passes, pass);
  }
  ARRAY_FREE(dumps, free_dump);
  return passes;
}

struct machine_passes machine_passes_list(const struct shortest_command *shortest) {
  FREED_BY(command_free) struct command command = command_copy(&shortest->command);
  list_add(&command.flags, "-print-before-all");
  FREED_BY(test_free) struct test test = {0};
  probe_run_for_output(&shortest->probe, &command, shortest->module, &test);
  return read_dumps(&test.compilation.result.diagnostics, shortest->probe.failure);
}

bool machine_pass_only_analyses(const char *name) {
  static const char *const analyses[] = {"livevars",
                                         "liveintervals",
                                         "livestacks",
                                         "liveregmatrix",
                                         "livedebugvars",
                                         "slotindexes",
                                         "virtregmap",
                                         "edge-bundles",
                                         "machine*domtree",
                                         "machine-domfrontier",
                                         "machine-loops",
                                         "machine-cycles",
                                         "*-block-freq",
                                         "machine-trace-metrics",
                                         "machine-uniformity",
                                         "spill-code-placement",
                                         "*-analysis",
                                         "*-remark-emitter",
                                         "*verif*",
                                         "amdgpu-resource-usage",
                                         "RegUsageInfoCollector",
                                         "reaching-def*"};
  return MATCHES_ANY(analyses, name);
}

char *machine_pass_take_mir(const struct shortest_command *shortest, const char *stop,
                            const struct machine_pass *pass) {
  FREED_BY(command_free) struct command command = command_copy(&shortest->command);
  flags_remove(&command.flags, "filetype");
  flags_remove(&command.flags, "stop-before");
  flags_remove(&command.flags, "stop-after");
  list_add(&command.flags, "-simplify-mir");
  list_adopt(&command.flags, xformat("-%s=%s,%u", stop, pass->name, pass->instance));
  FREED_BY(test_free) struct test test = {0};
  bool gets_there =
      probe_run_for_output(&shortest->probe, &command, shortest->module, &test) == OUTCOME_COMPILES;
  struct text *output = &test.compilation.result.output;
  return gets_there && output->length ? text_take(output) : NULL;
}

struct command mir_command(const struct shortest_command *shortest, const char *first,
                           const char *second) {
  static const char *const replaced[] = {"filetype", "start-before", "start-after", "stop-before",
                                         "stop-after"};
  struct command command = command_copy(&shortest->command);
  command.form = mir_format.form;
  for (size_t i = 0; i < COUNT_OF(replaced); i++)
    flags_remove(&command.flags, replaced[i]);
  list_add(&command.flags, first);
  if (second)
    list_add(&command.flags, second);
  return command;
}

enum outcome mir_probe(const struct shortest_command *shortest, const struct command *command,
                       char **text) {
  for (int mends = 0;; mends++) {
    FREED_BY(test_free) struct test test = {0};
    enum outcome outcome = probe_run(&shortest->probe, command, *text, &test);
    const struct problem *problem = &test.compilation.problem;
    char *mended = problem->kind == PROBLEM_SYNTAX && mends < MAX_MENDS
                       ? mir_format.mend(*text, problem->text, &(const char *){NULL})
                       : NULL;
    if (!mended)
      return outcome;
    replace_string(text, mended);
  }
}
