// Implements the filter of --keep-abi --test: a candidate's kernels must run without undefined
// behaviour and without a race wherever the input's do. A script that runs a kernel cannot tell
// such a fault from the miscompilation that it looks for. The reference, which is the interpreter
// of IR, runs each kernel on a few launches: grids with their arguments.
#include "execute/generator.h"
#include "interest/wrong_code.h"

#include <string.h>

enum { LAUNCHES_PER_KERNEL = 2, TRIED_LAUNCHES = 8 };

struct clean_launch {
  struct launch launch;
  uint64_t most_steps;
};

// The launches are found in the first test, which runs alone. Later tests only read them.
struct defined_interest {
  struct interest base;
  const struct launch *given;
  bool has_seen_input;
  ARRAY(struct clean_launch) launches;
  char *note;
};

// Keeps the launch if the reference runs it cleanly. Otherwise returns the reason.
static char *keep_if_clean(struct defined_interest *own, struct module *module,
                           const struct launch *launch, uint64_t most_steps) {
  FREED_BY(expectation_free)
  struct expectation expectation = expectation_of(module, launch, most_steps, NO_WORK_ITEM);
  if (expectation.execution.ending != ENDED)
    return xstrdup(expectation.execution.why);
  struct clean_launch clean = {launch_copy(launch), expectation_step_limit(&expectation)};
  replace_string(&clean.launch.kernel, name_of_token(expectation.kernel->name));
  ARRAY_PUSH(own->launches, clean);
  return NULL;
}

// Returns the reason why the kernel has got no launch, or NULL.
static char *generate_launches(struct defined_interest *own, struct module *module,
                               const struct function *kernel) {
  size_t before = own->launches.count;
  char *reason = NULL;
  uint64_t steps = 0;
  for (unsigned number = 0;
       number < TRIED_LAUNCHES && own->launches.count < before + LAUNCHES_PER_KERNEL; number++) {
    FREED_BY(launch_free) struct launch launch = launch_generate(module, kernel, number, &steps);
    replace_string(&reason, keep_if_clean(own, module, &launch, STEPS_IF_GENERATED));
  }
  if (own->launches.count > before)
    replace_string(&reason, NULL);
  return reason;
}

static void find_launches(struct defined_interest *own, struct module *module,
                          const struct cancel *cancel) {
  FREED char *first_reason =
      own->given ? keep_if_clean(own, module, own->given, STEPS_IF_GIVEN) : NULL;
  size_t missed = 0;
  FOR_ITEMS(function, module->functions) {
    if (own->given || !(*function)->is_kernel || cancel_is_fired(cancel))
      continue;
    struct token name = (*function)->name;
    FREED char *reason = generate_launches(own, module, module_function(module, name));
    if (reason && !missed++)
      first_reason = xformat("in %.*s, %s", (int)token_length(name), name.begin, reason);
  }
  FREED char *which =
      own->launches.count ? xformat("%zu of the kernels", missed) : xstrdup("the input");
  if (first_reason || !own->launches.count)
    own->note = xformat("the IR of %s cannot be run here, so a candidate may gain a race or "
                        "undefined behaviour: %s",
                        which, first_reason ? first_reason : "the module has no kernel");
  own->has_seen_input = true;
}

static bool has_kernel(struct module *module, const char *name) {
  FOR_ITEMS(function, module->functions) {
    FREED char *own = name_of_token((*function)->name);
    if (strcmp(own, name) == 0)
      return true;
  }
  return false;
}

static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  (void)setup;
  struct defined_interest *own = (struct defined_interest *)interest;
  FREED_BY(module_free)
  struct module *module =
      module_read_under(test->candidate.module->data, test->candidate.testcase.command);
  if (!own->has_seen_input)
    find_launches(own, module, cancel);
  test->note = own->note;
  FOR_ITEMS(clean, own->launches) {
    if (!has_kernel(module, clean->launch.kernel))
      continue;
    FREED_BY(expectation_free)
    struct expectation expectation =
        expectation_of(module, &clean->launch, clean->most_steps, NO_WORK_ITEM);
    if (expectation.execution.ending != ENDED) {
      replace_string(&test->objection, xstrdup(expectation.execution.why));
      return VERDICT_OTHER_FAILURE;
    }
  }
  return VERDICT_INTERESTING;
}

static char *explain(const struct interest *interest, const struct test *test) {
  (void)interest;
  return xstrdup(test->objection);
}

static void free_launches(struct interest *interest) {
  struct defined_interest *own = (struct defined_interest *)interest;
  FOR_ITEMS(clean, own->launches)
    launch_free(&clean->launch);
  free(own->launches.items);
  free(own->note);
  free(own);
}

struct interest *interest_in_defined_behaviour(const struct launch *given) {
  struct defined_interest *own = xcalloc(1, sizeof *own);
  *own = (struct defined_interest){{TRAIT_READS_MODULE, check, explain, .free = free_launches},
                                   .given = given};
  return &own->base;
}
