#include "cli/next_steps.h"

#include "diagnostics/cxx_name.h"
#include "report/explanation_text.h"
#include "report/result_wording.h"
#include "toolchain/discovery.h"

static bool is_explained_in_full(const struct input_run *run) {
  const struct options *options = run->invocation->options;
  return options->explain || options->report || run->pipeline.input.build.toolchain;
}

static bool has_source_lines(const struct input_run *run) {
  return *baseline_detail(run->pipeline.baseline, DETAIL_HAS_LINES);
}

void next_steps_find(struct input_run *run, const struct testcase *start,
                     const struct reduction *reduction, struct next_steps *steps) {
  const struct options *options = run->invocation->options;
  const struct cancel *stop = run->invocation->stop;
  const struct baseline *baseline = run->pipeline.baseline;
  const struct testcase *result = &reduction->result;
  bool is_shown = options->verbosity >= 0 && (is_explained_in_full(run) || has_source_lines(run));
  if (wording_of(result)->evidence)
    steps->evidence = wording_of(result)->evidence(result, options->explain);
  if (!result->has_failure || (!is_shown && !options->json && !options->report))
    return;
  console_progress(run->invocation->console, "trying other releases, flags and GPUs");
  discover_all(baseline->compilers->toolchains, stop);
  if (insight_find(&run->facts, start, is_explained_in_full(run) ? EXPLAIN_ALL : EXPLAIN_CAUSE,
                   &run->alarm.cancel, stop, &steps->insight))
    steps->function = start->failure.function;
}

static void print_source(const struct input_run *run, const struct next_steps *steps) {
  enum { MAX_PLACES = 12 };
  struct console *console = run->invocation->console;
  for (size_t i = 0; i < steps->insight.source.count; i++) {
    const struct source_place *place = &steps->insight.source.items[i];
    if (i < MAX_PLACES || i + 1 == steps->insight.source.count) // The last place is the kernel.
      console_say(console, "%s %s:%lu%s, in %s",
                  place->is_caller ? "  called from" : "In the source:", place->file, place->line,
                  place->is_inexact ? " or near it" : "", place->function);
  }
  if (steps->insight.source.count || !run->pipeline.input.build.toolchain || !*steps->function)
    return;
  FREED char *function = symbol_demangle(steps->function);
  console_say(console, "In the source: the function %s; %s", function,
              has_source_lines(run)
                  ? "the line is not known"
                  : "the line is not known, as the code was compiled without source lines");
}

void next_steps_print(const struct input_run *run, const struct next_steps *steps) {
  struct console *console = run->invocation->console;
  // A user who has given plain IR, and has not asked, is told only of an error in the program.
  bool is_wanted = steps->function && (is_explained_in_full(run) || has_source_lines(run) ||
                                       steps->insight.explanation.blame.cause == CAUSE_PROGRAM);
  if (is_wanted)
    print_source(run, steps);
  FREED_BY(list_free)
  struct list lines = is_wanted && run->facts.explanation
                          ? explanation_lines(run->facts.explanation)
                          : (struct list){0};
  list_add_all(&lines, &steps->evidence);
  FOR_ITEMS(line, lines)
    console_say(console, "%s", *line);
}

void next_steps_free(struct next_steps *steps) {
  list_free(&steps->evidence);
  insight_free(&steps->insight);
}
