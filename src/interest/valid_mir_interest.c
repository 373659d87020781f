// MIR that is valid before any pass. Every run of llc checks most of that; this asks what no other
// interest has asked.
#include "interest/interest.h"
#include "syntax/command_flags.h"
#include "syntax/tokens.h"

#include <string.h>

struct valid_mir_interest {
  struct interest base;
  bool is_verified; // by another interest's run of llc
};

// Only the live intervals show that a subregister is defined in a register without a value. They
// cannot be had with phis.
static bool needs_intervals(const char *text) {
  bool defines_part = false;
  FOR_LINES(line, text) {
    size_t length = strcspn(line, "\n");
    const char *equals = memmem(line, length, " = ", strlen(" = ")),
               *part =
                   equals ? memmem(line, (size_t)(equals - line), ".sub", strlen(".sub")) : NULL;
    defines_part |= part && !memmem(line, (size_t)(part - line), "undef ", strlen("undef "));
    if (equals && (starts_with(equals, " = PHI ") || starts_with(equals, " = G_")))
      return false;
  }
  return defines_part && strstr(text, "tracksRegLiveness: true");
}

static struct command verifying_command(const struct command *given, const char *pass) {
  static const char *const target[] = {"-mtriple=*", "-march=*", "-mcpu=*", "-mattr=*"};
  struct command command = command_copy(given);
  for (size_t i = command.flags.count; i--;)
    if (!MATCHES_ANY(target, command.flags.items[i]))
      list_remove(&command.flags, i);
  list_add(&command.flags, "-verify-machineinstrs");
  flags_set_value(&command.flags, "run-pass", pass);
  return command;
}

// Out of SSA form the verifier has more rules, which are not the question. The analysis itself may
// crash on a register without a value. NULL if there is no complaint.
static char *complaint_in(const struct compilation *run) {
  if (!run->has_failure || run->failure.kind != FAILURE_MACHINE_VERIFIER)
    return run->has_failure ? xstrdup(run->failure.message) : NULL;
  FOR_LINES(line, run->result.diagnostics.data) {
    char *complaint = xstrndup(line, strcspn(line, "\n"));
    if (starts_with(complaint, "*** Bad machine code") &&
        (strcasestr(complaint, "live") || strstr(complaint, "dominate")))
      return complaint;
    free(complaint);
  }
  return NULL;
}

static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  bool computes_intervals =
      !setup->options.shortcuts.trusts_mir_repair && needs_intervals(test->candidate.module->data);
  if (!computes_intervals && ((const struct valid_mir_interest *)interest)->is_verified)
    return VERDICT_KEEPS;
  FREED_BY(command_free)
  struct command command = verifying_command(test->candidate.testcase.command,
                                             computes_intervals ? "liveintervals" : "none");
  FREED_BY(candidate_free)
  struct candidate same = candidate_of_module(&command, test->candidate.module);
  FREED_BY(compilation_free)
  struct compilation run = compiler_run(
      &setup->compiler, &same, &(struct compile_options){.limits = setup->options.limits}, cancel);
  struct compilation *own = &test->compilation;
  FREED char *complaint = complaint_in(&run);
  // The bug in hand may be one of the live intervals.
  if (!run.problem.kind &&
      (!complaint || (own->has_failure && failure_alike(&own->failure, &run.failure))))
    return VERDICT_KEEPS;
  compilation_free(own);
  if (run.problem.kind)
    problem_set(&own->problem, run.problem.kind, xstrdup(run.problem.text));
  else
    FAIL_WITH(&own->problem, PROBLEM_INVALID_MIR, "%s\n%s", complaint,
              computes_intervals ? "It shows under -run-pass=liveintervals; the first definition "
                                   "of a subregister needs `undef`."
                                 : "It shows under -run-pass=none.");
  return VERDICT_INVALID;
}

struct interest *interest_in_valid_mir(unsigned traits_of_others) {
  struct valid_mir_interest *own = xcalloc(1, sizeof *own);
  *own = (struct valid_mir_interest){{.check = check}, traits_of_others & TRAIT_COMPILES};
  return &own->base;
}
