#include "report/late_failure.h"

#include "reduce/follow_up.h"
#include "report/lit.h"
#include "report/machine_passes.h"
#include "report/prose.h"
#include "syntax/command_flags.h"

#include <string.h>

// MIR that fails under a command.
struct reproducer {
  char *text;
  struct command command;
};

static void reproducer_free(struct reproducer *reproducer) {
  free(reproducer->text);
  command_free(&reproducer->command);
  reproducer->text = NULL;
}

// Takes the text. Some passes work otherwise in the pipeline than alone: an allocator there has one
// class of registers at a time. `analysis` follows the pass, unless it is NULL.
static struct reproducer reproduce(const struct shortest_command *shortest, char *text,
                                   const struct machine_pass *pass, const char *analysis) {
  FREED char *run = xformat("-run-pass=%s%s%s", pass->name, analysis ? "," : "",
                            analysis ? analysis : ""),
             *place = pass->instance ? xformat("%s,%u", pass->name, pass->instance)
                                     : xstrdup(pass->name);
  FREED char *start = xformat("-start-before=%s", place), *stop = xformat("-stop-after=%s", place);
  struct reproducer found = {text, mir_command(shortest, run, NULL)};
  if (text && mir_probe(shortest, &found.command, &found.text) == OUTCOME_SAME)
    return found;
  command_free(&found.command);
  found.command = mir_command(shortest, start, stop);
  if (!text || analysis || mir_probe(shortest, &found.command, &found.text) != OUTCOME_SAME)
    reproducer_free(&found);
  return found;
}

// llc prints strings anew, perhaps as lit directives; lit reads no further than END.
static char *file_of(const struct reproducer *reproducer) {
  FREED char *run = reproducer->text ? lit_public_run_line(&reproducer->command) : NULL;
  return run ? xformat("%s\n%s\n%s", run, lit_sees_directive(reproducer->text) ? "# END.\n" : "",
                       reproducer->text)
             : NULL;
}

static void reduce_for_test(const struct shortest_command *shortest,
                            const struct baseline *baseline, const struct reproducer *reproducer,
                            struct late_failure *late) {
  const struct probe *probe = &shortest->probe;
  if (!reproducer->text || probe->failure->kind == FAILURE_HANG)
    return;
  late->reduced = follow_up_reduce(baseline, &reproducer->command, reproducer->text, probe->failure,
                                   probe->cancel);
  late->command = command_copy(&reproducer->command);
  if (late->reduced)
    command_minimize(probe, &late->command, late->reduced);
}

// Without the verifier, the pass that trips may have been given code that is invalid already.
static char *ask_verifier(const struct shortest_command *shortest, const char *tripping) {
  FREED_BY(command_free) struct command command = command_copy(&shortest->command);
  flags_set(&command.flags, "-verify-machineinstrs");
  FREED_BY(test_free) struct test test = {0};
  const struct failure *failure = &test.compilation.failure;
  if (probe_run(&shortest->probe, &command, shortest->module, &test) != OUTCOME_OTHER ||
      failure->kind != FAILURE_MACHINE_VERIFIER)
    return NULL;
  FREED char *signature = prose_code(failure->signature);
  return xformat("It shows in %s, but with `-verify-machineinstrs` llc stops at %s, so an earlier "
                 "pass may be at fault.",
                 tripping, signature);
}

static void examine_transform(const struct shortest_command *shortest,
                              const struct baseline *baseline, const struct machine_pass *pass,
                              struct late_failure *late) {
  FREED_BY(reproducer_free)
  struct reproducer found =
      reproduce(shortest, machine_pass_take_mir(shortest, "stop-before", pass), pass, NULL);
  FREED char *name = prose_code(pass->name);
  if (!found.text) {
    late->finding = ask_verifier(shortest, name);
    return;
  }
  bool is_alone = flags_get(&found.command.flags, "run-pass");
  FREED char *flag =
      prose_code(found.command.flags.items[found.command.flags.count - 2 + is_alone]);
  late->before_pass = file_of(&found);
  late->finding = xformat(
      "%s %sreproduces it, on `before-pass.mir`. The machine verifier accepts that file, which "
      "does not rule out a fault of an earlier pass.",
      flag, is_alone ? "alone " : "");
  reduce_for_test(shortest, baseline, &found, late);
}

// What the analysis makes of the code before a pass.
static enum outcome analyse_before(const struct shortest_command *shortest,
                                   const struct machine_pass *pass, const char *analysis) {
  FREED char *text = machine_pass_take_mir(shortest, "stop-before", pass),
             *run = xformat("-run-pass=%s", analysis);
  FREED_BY(command_free) struct command command = mir_command(shortest, run, NULL);
  return text ? mir_probe(shortest, &command, &text) : OUTCOME_UNTRIED;
}

// The analysis trips on the code after the last of `transforms`. Bisects for the first after which
// it does.
static void blame_transform(const struct shortest_command *shortest,
                            const struct baseline *baseline,
                            const struct machine_passes *transforms, const char *analysis,
                            struct late_failure *late) {
  size_t sound_below = 0, trips_from = transforms->count;
  bool is_known = true;
  while (is_known && sound_below < trips_from) {
    size_t middle = (sound_below + trips_from) / 2;
    enum outcome outcome = analyse_before(shortest, &transforms->items[middle], analysis);
    is_known = outcome == OUTCOME_SAME || outcome == OUTCOME_COMPILES;
    sound_below = outcome == OUTCOME_COMPILES ? middle + 1 : sound_below;
    trips_from = outcome == OUTCOME_SAME ? middle : trips_from;
  }
  const struct machine_pass *guilty =
      is_known && trips_from ? &transforms->items[trips_from - 1] : NULL;
  FREED char *name = prose_code(analysis), *guilty_name = guilty ? prose_code(guilty->name) : NULL;
  FREED char *known =
      guilty     ? xformat("It accepts the code before %s, and not after it.", guilty_name)
      : is_known ? xstrdup("It trips on the code as instruction selection leaves it.")
                 : xstrdup("Which pass has made the code so is not known.");
  late->finding = xformat("It shows in %s, which only analyses the code. %s", name, known);
  if (!guilty)
    return;
  FREED_BY(reproducer_free)
  struct reproducer found =
      reproduce(shortest, machine_pass_take_mir(shortest, "stop-before", guilty), guilty, analysis);
  reduce_for_test(shortest, baseline, &found, late);
}

// Most analyses run only because a pass needs them, and llc cannot stop at those.
static void examine_analysis(const struct shortest_command *shortest,
                             const struct baseline *baseline, const struct machine_passes *passes,
                             struct late_failure *late) {
  const struct machine_pass *analysis = &passes->items[passes->count - 1];
  FREED_ITEMS struct machine_passes transforms = {0};
  FOR_ITEMS(pass, *passes)
    if (!machine_pass_only_analyses(pass->name))
      ARRAY_PUSH(transforms, *pass);
  char *text = machine_pass_take_mir(shortest, "stop-before", analysis);
  if (!text && transforms.count)
    text = machine_pass_take_mir(shortest, "stop-after", &transforms.items[transforms.count - 1]);
  FREED_BY(reproducer_free) struct reproducer found = reproduce(shortest, text, analysis, NULL);
  FREED char *name = prose_code(analysis->name);
  late->before_pass = file_of(&found);
  if (found.text)
    blame_transform(shortest, baseline, &transforms, analysis->name, late);
  else
    late->finding = ask_verifier(shortest, name);
}

struct late_failure late_failure_find(const struct shortest_command *shortest,
                                      const struct baseline *baseline) {
  static const char *const selectors[] = {"DAG->DAG", "IRTranslator"};
  const struct failure *failure = shortest->probe.failure;
  struct compiler real =
      compiler_prefer_binary(&shortest->probe.tester.setup.compiler, &shortest->command);
  struct late_failure late = {0};
  if (shortest->command.tool != TOOL_LLC || real.kind->is_engine ||
      failure->kind == FAILURE_IR_VERIFIER || CONTAINS_ANY(failure->pass, selectors))
    return late;
  FREED_BY(machine_passes_free) struct machine_passes passes = machine_passes_list(shortest);
  if (passes.count && machine_pass_only_analyses(passes.items[passes.count - 1].name))
    examine_analysis(shortest, baseline, &passes, &late);
  else if (passes.count)
    examine_transform(shortest, baseline, &passes.items[passes.count - 1], &late);
  return late;
}

void late_failure_free(struct late_failure *late) {
  free(late->before_pass);
  free(late->finding);
  free(late->reduced);
  command_free(&late->command);
}
