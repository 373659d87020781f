#include "analysis/machine_reproducer.h"

#include "analysis/follow_up.h"

// Returns the flag for a place in the pipeline. A pass that has run before needs its number.
static char *place_flag(const char *name, const struct machine_pass *pass) {
  return pass->instance ? xformat("-%s=%s,%u", name, pass->name, pass->instance)
                        : xformat("-%s=%s", name, pass->name);
}

struct command mir_range_command(const struct shortest_command *shortest, const char *start,
                                 const struct machine_pass *first,
                                 const struct machine_pass *last) {
  FREED char *from = place_flag(start, first), *to = last ? place_flag("stop-after", last) : NULL;
  return mir_command(shortest, from, to);
}

// Empties the reproducer unless it shows the failure.
static bool keep_if_failing(const struct shortest_command *shortest, struct reproducer *found) {
  if (!found->text || mir_probe(shortest, &found->command, &found->text) != OUTCOME_SAME)
    reproducer_free(found);
  return found->text;
}

// If -run-pass does not fail, -start-before and -stop-after are tried, because some passes work
// differently in the pipeline: a register allocator there handles one class of registers at a time.
struct reproducer reproducer_of_pass(const struct shortest_command *shortest, char *text,
                                     const struct machine_pass *pass, const char *analysis) {
  FREED char *run =
      xformat("-run-pass=%s%s%s", pass->name, analysis ? "," : "", analysis ? analysis : "");
  struct reproducer found = {text ? xstrdup(text) : NULL, mir_command(shortest, run, NULL)};
  if (keep_if_failing(shortest, &found) || analysis) {
    free(text);
    return found;
  }
  found = (struct reproducer){text, mir_range_command(shortest, "start-before", pass, pass)};
  keep_if_failing(shortest, &found);
  return found;
}

struct reproducer reproducer_of_range(const struct shortest_command *shortest,
                                      const struct machine_pass *first,
                                      const struct machine_pass *last) {
  struct reproducer found = {machine_pass_take_mir(shortest, "stop-before", first),
                             mir_range_command(shortest, "start-before", first, last)};
  keep_if_failing(shortest, &found);
  return found;
}

// A hang is not reduced, because each kept candidate would take the whole time limit.
struct reproducer reproducer_reduce(const struct shortest_command *shortest,
                                    const struct reproducer *reproducer) {
  const struct probe *probe = &shortest->probe;
  struct reproducer reduced = {0};
  if (reproducer->text && probe->failure->kind != FAILURE_HANG)
    reduced.text = follow_up_reduce(probe->baseline, &reproducer->command, reproducer->text,
                                    probe->failure, probe->cancel);
  if (reduced.text) {
    reduced.command = command_copy(&reproducer->command);
    command_minimize(probe, &reduced.command, reduced.text);
  }
  return reduced;
}

void reproducer_free(struct reproducer *reproducer) {
  free(reproducer->text);
  command_free(&reproducer->command);
  *reproducer = (struct reproducer){0};
}
