// --worse: both compilers compile the module, and a kernel is worse than with the good one.
#include "interest/interest.h"
#include "process/thread_pool.h"
#include "protocol/guards.h"

#include <math.h>
#include <string.h>

struct worse_interest {
  struct interest base;
  struct good_compiler *good;
  struct worse_wish wish;
};

double gap_width(const struct gap *gap) {
  return metric_infos[gap->metric].is_better_if_higher ? gap->good - gap->bad
                                                       : gap->bad - gap->good;
}

// `start` is the input's gap, or NULL for the input itself. Less time than this is noise.
static double margin_for(const struct worse_wish *wish, const struct gap *gap,
                         const struct gap *start) {
  const double least_seconds = 0.05, least_share = 0.2;
  double least = wish->metric == METRIC_TIME
                     ? fmax(least_seconds, wish->margin > 0 ? 0 : least_share * gap->good)
                     : 1;
  double asked = wish->is_percentage ? gap->good * wish->margin / 100
                 : wish->margin > 0  ? wish->margin
                 : start             ? gap_width(start) / 2
                                     : 0;
  return fmax(asked, least);
}

// A result ends up at the margin, and time must not fall short of that when it is measured again.
static double margin_with_reserve(const struct worse_wish *wish, const struct gap *gap,
                                  const struct test_setup *setup) {
  const double reserve = 1.25;
  double margin = margin_for(wish, gap, setup->start_gap);
  if (wish->metric != METRIC_TIME || !setup->start_gap || !setup->options.shortcuts.stops_at_error)
    return margin;
  return fmax(margin, fmin(reserve * margin, (margin + gap_width(setup->start_gap)) / 2));
}

// That of the kernel which the input has shown to be the worst. Once its name is gone, the widest.
static struct gap widest_gap(enum metric metric, const char *bad_output, const char *good_output,
                             const char *followed) {
  FREED_BY(kernel_usages_free)
  struct kernel_usages bad = kernel_usages_read(bad_output), good = kernel_usages_read(good_output);
  struct gap widest = {metric, .kernel = NULL};
  FOR_ITEMS(usage, bad) {
    const struct kernel_usage *other = kernel_usages_find(&good, usage->name);
    struct gap gap = {metric, usage->values[metric], other ? other->values[metric] : -1,
                      usage->name};
    if (gap.bad >= 0 && gap.good >= 0 && (!followed || strcmp(followed, usage->name) == 0) &&
        (!widest.kernel || gap_width(&gap) > gap_width(&widest)))
      widest = gap;
  }
  widest.kernel = widest.kernel ? xstrdup(widest.kernel) : NULL;
  return widest;
}

// Then the good compiler need not be asked: it cannot do with less than nothing.
static bool is_too_low(const struct worse_wish *wish, const struct test_setup *setup,
                       const struct compilation *bad) {
  const char *output = bad->result.output.data;
  if (!setup->start_gap || wish->is_percentage || metric_infos[wish->metric].is_better_if_higher)
    return false;
  struct gap own =
      wish->metric == METRIC_TIME ? (struct gap){.bad = bad->processor_seconds} : (struct gap){0};
  FREED_BY(kernel_usages_free)
  struct kernel_usages usages = kernel_usages_read(output ? output : "");
  FOR_ITEMS(usage, usages)
    if (!wish->keeps_names || strcmp(usage->name, setup->start_gap->kernel) == 0)
      own.bad = fmax(own.bad, usage->values[wish->metric]);
  return own.bad < margin_for(wish, &own, setup->start_gap);
}

enum side { SIDE_BAD, SIDE_GOOD, SIDES };

struct comparison {
  struct good_compiler *good;
  const struct compiler *compiler;
  const struct compile_options *options;
  struct candidate *candidate;
  const struct cancel *cancel;
  struct compilation *results[SIDES];
};

static void compile_side(void *context, size_t side) {
  const struct comparison *both = context;
  *both->results[side] =
      side == SIDE_BAD
          ? compiler_run(both->compiler, both->candidate, both->options, both->cancel)
          : good_compiler_run(both->good, both->candidate, both->options, both->cancel);
}

static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  const struct worse_interest *own = (const struct worse_interest *)interest;
  enum metric metric = own->wish.metric;
  struct compile_options options = setup->options;
  // A child that is used again is faster than a fresh one.
  options.shortcuts.reuses_children = options.shortcuts.skips_stack_dump =
      options.shortcuts.stops_at_error && setup->start_gap && metric != METRIC_TIME;
  const struct compilation *bad = &test->compilation;
  FREED_BY(compilation_free) struct compilation good = {0};
  struct comparison both = {own->good,        &setup->compiler, &options,
                            &test->candidate, cancel,           {&test->compilation, &good}};
  // The input is the longest compile, and no other test runs beside it.
  bool are_side_by_side = !setup->start_gap && metric != METRIC_TIME && own->wish.jobs > 1;
  pool_for_each(SIDES, are_side_by_side ? SIDES : 1, compile_side, &both);
  if (bad->problem.kind || bad->has_failure)
    return bad->failure.kind == FAILURE_HANG ? VERDICT_TIMED_OUT : VERDICT_OTHER_FAILURE;
  if (is_too_low(&own->wish, setup, bad))
    return VERDICT_COMPILES;
  if (!are_side_by_side)
    compile_side(&both, SIDE_GOOD);
  enum verdict verdict = interest_judge_good(own->good, test, &good);
  if (verdict != VERDICT_KEEPS)
    return verdict;
  struct gap *gap = &test->candidate.testcase.gap;
  free(gap->kernel);
  *gap =
      metric == METRIC_TIME
          ? (struct gap){metric, bad->processor_seconds, good.processor_seconds, xstrdup("")}
          : widest_gap(metric, bad->result.output.data ? bad->result.output.data : "",
                       good.result.output.data ? good.result.output.data : "",
                       setup->start_gap && own->wish.keeps_names ? setup->start_gap->kernel : NULL);
  return gap->kernel && gap_width(gap) >= margin_with_reserve(&own->wish, gap, setup)
             ? VERDICT_KEEPS
             : VERDICT_COMPILES;
}

char *gap_describe(const struct gap *gap, const struct good_compiler *good) {
  FREED char *bad = metric_describe(gap->metric, gap->bad),
             *other = metric_number(gap->metric, gap->good);
  return xformat("%s, against %s with LLVM %s", bad, other, good->version);
}

static char *explain(const struct interest *interest, const struct test *test) {
  const struct worse_interest *own = (const struct worse_interest *)interest;
  const struct gap *gap = &test->candidate.testcase.gap;
  if (test->compilation.has_failure)
    return xformat("fails, so there is nothing to measure\n%s", test->compilation.failure.message);
  if (test->objection)
    return xformat("compiles, but %s", test->objection);
  if (!gap->kernel)
    return xformat("compiles, but reports the %s of no kernel",
                   metric_infos[own->wish.metric].name);
  FREED char *numbers = gap_describe(gap, own->good);
  return xformat("is not worse%s; at worst %s%s%s", gap_width(gap) > 0 ? " by the margin" : "",
                 numbers, *gap->kernel ? ", in " : "", gap->kernel);
}

static unsigned guards(const struct interest *interest, const struct testcase *start) {
  (void)start;
  const struct worse_wish *wish = &((const struct worse_interest *)interest)->wish;
  return GUARD_LAUNCH | GUARD_OCCUPANCY | GUARD_FEATURES | GUARD_MEANING |
         (wish->keeps_names ? GUARD_KERNEL_NAMES : 0);
}

struct interest *interest_in_worse(struct good_compiler *good, struct worse_wish wish) {
  struct worse_interest *own = xcalloc(1, sizeof *own);
  unsigned traits = TRAIT_COMPILES | TRAIT_MEASURES | TRAIT_NEEDS_IR |
                    (wish.metric == METRIC_TIME ? 0 : TRAIT_READS_OUTPUT);
  *own = (struct worse_interest){{traits, check, explain, .guards = guards}, good, wish};
  return &own->base;
}
