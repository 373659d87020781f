// Implements the interest of --worse: both compilers compile the module, and a metric of a kernel,
// or the compile time, is worse than with the compiler of --good. The difference between the two
// values is called the gap.
#include "diagnostics/failure.h"
#include "diagnostics/kernel_usage.h"
#include "interest/good_run.h"
#include "interest/interest.h"
#include "process/cancel.h"
#include "process/thread_pool.h"
#include "protocol/guards.h"
#include "search/search_host.h"
#include "toolchain/candidate.h"
#include "toolchain/run.h"
#include "toolchain/testcase.h"
#include "toolchain/toolchain.h"

#include <math.h>
#include <string.h>

struct worse_interest {
  struct interest base;
  struct toolchain *good;
  struct worse_options asked;
};

// Returns the measurement of the input, or NULL while the input itself is tested.
static const struct measurement *input_measurement(const struct test_setup *setup) {
  return setup->start && setup->start->measurement.by ? &setup->start->measurement : NULL;
}

static double gap_width(const struct measurement *gap) {
  return metric_infos[gap->metric].is_better_if_higher ? gap->reference - gap->value
                                                       : gap->value - gap->reference;
}

// Returns the least gap that counts as worse. `start` is the input's gap, or NULL while the input
// itself is tested. A gap in time has a floor, below which it is noise.
static double margin_for(const struct worse_options *asked, const struct measurement *gap,
                         const struct measurement *start) {
  const double least_seconds = 0.05, least_share = 0.2;
  double least = asked->metric == METRIC_TIME
                     ? fmax(least_seconds, asked->margin > 0 ? 0 : least_share * gap->reference)
                     : 1;
  double wanted = asked->is_percentage ? gap->reference * asked->margin / 100
                  : asked->margin > 0  ? asked->margin
                  : start              ? gap_width(start) / 2
                                       : 0;
  return fmax(wanted, least);
}

// Returns the margin, with a reserve if the search measures time. A result ends up right at the
// margin, and must not fall short of it when its time is measured again.
static double margin_with_reserve(const struct worse_options *asked, const struct measurement *gap,
                                  const struct test_setup *setup) {
  const double reserve = 1.25;
  double margin = margin_for(asked, gap, input_measurement(setup));
  if (asked->metric != METRIC_TIME || !input_measurement(setup) || setup->is_confirming)
    return margin;
  return fmax(margin, fmin(reserve * margin, (margin + gap_width(input_measurement(setup))) / 2));
}

// Returns the gap of the kernel `followed`, which was the worst one in the input. If `followed` is
// NULL, returns the widest gap of any kernel.
static struct measurement widest_gap(enum metric metric, const char *bad_output,
                                     const char *good_output, const char *followed) {
  FREED_BY(kernel_usages_free)
  struct kernel_usages bad = kernel_usages_read(bad_output), good = kernel_usages_read(good_output);
  struct measurement widest = {.metric = metric};
  FOR_ITEMS(usage, bad) {
    const struct kernel_usage *other = kernel_usages_find(&good, usage->name);
    struct measurement gap = {.metric = metric,
                              .value = usage->values[metric],
                              .reference = other ? other->values[metric] : -1,
                              .function = usage->name};
    if (gap.value >= 0 && gap.reference >= 0 && (!followed || strcmp(followed, usage->name) == 0) &&
        (!widest.function || gap_width(&gap) > gap_width(&widest)))
      widest = gap;
  }
  widest.function = widest.function ? xstrdup(widest.function) : NULL;
  return widest;
}

// Whether the value under the compiler being tested is itself below the margin. The good compiler
// need not run then, because its value cannot be less than zero.
static bool is_below_margin(const struct worse_options *asked, const struct test_setup *setup,
                            const struct compilation *bad) {
  const char *output = bad->result.output.data;
  if (!input_measurement(setup) || asked->is_percentage ||
      metric_infos[asked->metric].is_better_if_higher)
    return false;
  struct measurement own = asked->metric == METRIC_TIME
                               ? (struct measurement){.value = bad->processor_seconds}
                               : (struct measurement){0};
  FREED_BY(kernel_usages_free)
  struct kernel_usages usages = kernel_usages_read(output ? output : "");
  FOR_ITEMS(usage, usages)
    if (!asked->keeps_names || strcmp(usage->name, input_measurement(setup)->function) == 0)
      own.value = fmax(own.value, usage->values[asked->metric]);
  return own.value < margin_for(asked, &own, input_measurement(setup));
}

enum { OWN_SIDE, GOOD_SIDE, BOTH };

struct comparison {
  struct toolchain *good;
  const struct test_setup *setup;
  struct candidate *candidate;
  const struct cancel *cancel;
  struct compilation *results[BOTH];
};

static void compile_side(void *context, size_t side) {
  const struct comparison *both = context;
  *both->results[side] =
      side == OWN_SIDE
          ? toolchain_run(both->setup->toolchain, both->candidate, &both->setup->run, both->cancel)
          : good_run(both->good, both->candidate, both->setup, both->cancel);
}

static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  const struct worse_interest *own = (const struct worse_interest *)interest;
  enum metric metric = own->asked.metric;
  struct test_setup measuring = *setup;
  // A child that is used again is faster than a fresh one, which would falsify a time.
  measuring.run.expects_success = input_measurement(setup) && metric != METRIC_TIME;
  const struct compilation *bad = &test->compilation;
  FREED_BY(compilation_free) struct compilation good = {0};
  struct comparison both = {
      own->good, &measuring, &test->candidate, cancel, {&test->compilation, &good}};
  // The input is the longest compile, and no other test runs beside it, so its two compiles may run
  // at once.
  bool are_side_by_side = !input_measurement(setup) && metric != METRIC_TIME && own->asked.jobs > 1;
  pool_for_each(BOTH, are_side_by_side ? BOTH : 1, compile_side, &both);
  if (bad->problem.kind || bad->has_failure)
    return bad->failure.kind == FAILURE_HANG ? VERDICT_TIMED_OUT : VERDICT_OTHER_FAILURE;
  if (is_below_margin(&own->asked, setup, bad))
    return VERDICT_COMPILES;
  if (!are_side_by_side)
    compile_side(&both, GOOD_SIDE);
  enum verdict verdict = good_judge(own->good, &good, test);
  if (verdict != VERDICT_INTERESTING)
    return verdict;
  // The gap is stored in the test case, for the report. If kernels keep their names, the search
  // follows the kernel that was worst in the input.
  struct measurement *gap = &test->candidate.testcase.measurement;
  free(gap->function);
  *gap = metric == METRIC_TIME
             ? (struct measurement){.metric = metric,
                                    .value = bad->processor_seconds,
                                    .reference = good.processor_seconds,
                                    .function = xstrdup("")}
             : widest_gap(metric, bad->result.output.data ? bad->result.output.data : "",
                          good.result.output.data ? good.result.output.data : "",
                          input_measurement(setup) && own->asked.keeps_names
                              ? input_measurement(setup)->function
                              : NULL);
  // A gap without a function means that no kernel has the metric under both compilers. A NULL in
  // `by` then tells the rest of the program that nothing was measured.
  gap->by = gap->function ? interest : NULL;
  return gap->by && gap_width(gap) >= margin_with_reserve(&own->asked, gap, setup)
             ? VERDICT_INTERESTING
             : VERDICT_COMPILES;
}

static char *describe(const struct interest *interest, const struct measurement *gap) {
  const struct toolchain *good = ((const struct worse_interest *)interest)->good;
  FREED char *bad = metric_describe(gap->metric, gap->value),
             *other = metric_number(gap->metric, gap->reference);
  return xformat("%s, against %s with LLVM %s", bad, other, good->version);
}

// Says why check() has rejected the test.
static char *explain(const struct interest *interest, const struct test *test) {
  const struct worse_interest *own = (const struct worse_interest *)interest;
  const struct measurement *gap = &test->candidate.testcase.measurement;
  if (test->compilation.has_failure)
    return xformat("fails, so there is nothing to measure\n%s", test->compilation.failure.message);
  if (test->objection)
    return xformat("compiles, but %s", test->objection);
  if (!gap->function)
    return xformat("compiles, but reports the %s of no kernel",
                   metric_infos[own->asked.metric].name);
  FREED char *numbers = describe(interest, gap);
  return xformat("is not worse%s; at worst %s%s%s", gap_width(gap) > 0 ? " by the margin" : "",
                 numbers, *gap->function ? ", in " : "", gap->function);
}

// A kernel's numbers depend on its launch, its register budget and its features, and mean little
// for invalid code. Edits must leave all that alone, or they could open a gap of their own.
static unsigned guards(const struct interest *interest, const struct testcase *start) {
  (void)start;
  const struct worse_options *asked = &((const struct worse_interest *)interest)->asked;
  return GUARD_LAUNCH | GUARD_OCCUPANCY | GUARD_FEATURES | GUARD_MEANING |
         (asked->keeps_names ? GUARD_KERNEL_NAMES : 0);
}

// The margin is spelled out, as half of the result's gap would be less than half of the input's.
static void add_options(const struct interest *interest, const struct testcase *start,
                        bool is_anonymous, struct list *words) {
  (void)is_anonymous;
  const struct worse_interest *own = (const struct worse_interest *)interest;
  const struct worse_options *asked = &own->asked;
  list_add(words, "--worse");
  list_adopt(words, xformat("%s=%g%s", metric_infos[asked->metric].name,
                            asked->is_percentage
                                ? asked->margin
                                : margin_for(asked, &start->measurement, &start->measurement),
                            asked->is_percentage ? "%" : ""));
  list_add(words, "--good");
  list_adopt(words,
             own->good->program ? xformat("%d", own->good->release) : xstrdup(own->good->name));
}

struct interest *interest_in_worse(struct toolchain *good, struct worse_options asked) {
  struct worse_interest *own = xcalloc(1, sizeof *own);
  unsigned traits = TRAIT_COMPILES | TRAIT_MEASURES | TRAIT_GUARDS_KERNELS |
                    (asked.metric == METRIC_TIME ? 0 : TRAIT_READS_OUTPUT | TRAIT_READS_ASSEMBLY);
  *own = (struct worse_interest){{traits, check, explain, guards, describe, .miss = "is not worse",
                                  .add_options = add_options},
                                 good,
                                 asked};
  return &own->base;
}
