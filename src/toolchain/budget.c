#include "toolchain/budget.h"

#include "support/clock.h"

static const double default_hang_seconds = 3;

static uint64_t usual_memory_mb(size_t input_bytes) {
  enum { BASE_MB = 4096, MEMORY_PER_INPUT_BYTE = 100 };
  return BASE_MB + (input_bytes * MEMORY_PER_INPUT_BYTE >> 20);
}

// Returns the time limit that applies without --timeout. A test that the user watches has none,
// because the user can interrupt it.
static double usual_seconds(enum purpose purpose, struct workload workload) {
  // A compile that takes ten times as long as usual has slipped into a hang of its own.
  const double factor = 10, least_for_candidate = 10, least_for_probe = 3;
  const double least_for_input = 20, seconds_per_byte = 20e-6;
  switch (purpose) {
  case PURPOSE_UNATTENDED_TEST:
    return least_for_input + floor((double)workload.input_bytes * seconds_per_byte);
  case PURPOSE_CANDIDATE:
    return least_for_candidate + factor * workload.usual_seconds;
  case PURPOSE_PROBE:
    return least_for_probe + factor * workload.usual_seconds;
  default:
    return NO_LIMIT;
  }
}

// Damaged bitcode can make LLVM's reader loop, or ask for any amount of memory. The user's limits
// are meant for compiles, so they do not make reading fail sooner.
static struct budget reading_budget(const struct asked_limits *asked, size_t input_bytes) {
  const double least_seconds = 20, seconds_per_byte = 5e-6;
  uint64_t usual_mb = usual_memory_mb(input_bytes);
  return (struct budget){.seconds = NO_LIMIT,
                         .processor_seconds =
                             least_seconds + (double)input_bytes * seconds_per_byte,
                         .memory_mb = asked->memory_mb > usual_mb ? asked->memory_mb : usual_mb};
}

struct budget budget_for(enum purpose purpose, const struct asked_limits *asked,
                         struct workload workload) {
  if (purpose == PURPOSE_READING)
    return reading_budget(asked, workload.input_bytes);
  // A search for a hang needs a short limit, because every test that hangs uses all of it.
  double seconds = workload.seeks_hang ? default_hang_seconds : usual_seconds(purpose, workload);
  // A report runs hundreds of probes, so a generous --timeout does not lengthen them.
  bool only_shortens = purpose == PURPOSE_PROBE && !workload.seeks_hang;
  if (asked->timeout_seconds > 0)
    seconds = only_shortens ? fmin(seconds, asked->timeout_seconds) : asked->timeout_seconds;
  return (struct budget){.seconds = seconds,
                         .processor_seconds = NO_LIMIT,
                         .memory_mb = asked->memory_mb ? asked->memory_mb
                                                       : usual_memory_mb(workload.input_bytes)};
}

struct limits budget_limits(const struct budget *budget) {
  return (struct limits){isfinite(budget->seconds) ? budget->seconds : 0,
                         isfinite(budget->processor_seconds) ? budget->processor_seconds : 0,
                         budget->memory_mb};
}
