#include "format/mir/validity.h"

#include "syntax/command_flags.h"
#include "syntax/tokens.h"

#include <string.h>

// Whether the MIR needs the live intervals to be checked. Only they show that a subregister is
// defined in a register that has no value. They are not computed for MIR with phis or generic
// instructions.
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

// Returns a command for the same target that runs only `pass`, with the machine verifier.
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

// Returns the run's complaint about the MIR, or NULL. Of the verifier's errors, only those about
// liveness and dominance count, as the verifier has unrelated rules for code that has left SSA
// form. A crash counts too, as the analysis itself may crash on a register without a value.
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

bool mir_check_valid(const struct validity_request *request, struct problem *problem) {
  const struct compilation *compiled = request->compilation;
  bool computes_intervals = !request->trusts_repair && needs_intervals(request->module->data);
  // llc has verified the MIR when it read it for that compile.
  if (!computes_intervals && compiled)
    return true;
  FREED_BY(command_free)
  struct command command =
      verifying_command(request->command, computes_intervals ? "liveintervals" : "none");
  FREED_BY(compilation_free)
  struct compilation run = toolchain_run_module(
      request->toolchain, &command, request->module,
      &(struct run_request){.fidelity = RUN_REAL, .extent = TO_THE_END, .budget = request->budget},
      request->cancel);
  if (run.problem.kind)
    return problem_set(problem, run.problem.kind, xstrdup(run.problem.text));
  FREED char *complaint = complaint_in(&run);
  // The bug that is being reduced may be in the live intervals themselves.
  if (!complaint ||
      (compiled && compiled->has_failure && failure_alike(&compiled->failure, &run.failure)))
    return true;
  return FAIL_WITH(problem, PROBLEM_INVALID_MIR, "%s\n%s", complaint,
                   computes_intervals
                       ? "It shows under -run-pass=liveintervals; the first definition "
                         "of a subregister needs `undef`."
                       : "It shows under -run-pass=none.");
}
