#include "reduce/baseline.h"

const char *baseline_detail(const struct baseline *baseline, enum module_detail detail) {
  return baseline->editor ? module_detail(&baseline->editor->details, detail) : "";
}

struct command baseline_command(const struct baseline *baseline) {
  return command_standalone(baseline->command, baseline->tester.setup.run.output);
}

struct budget baseline_budget(const struct baseline *baseline, enum purpose purpose,
                              double usual_seconds, const struct failure *failure) {
  const struct settings *settings = baseline->settings;
  bool seeks_hang =
      failure ? failure->kind == FAILURE_HANG : oracle_asks_for_hang(settings->oracle);
  return budget_for(purpose, &settings->limits,
                    (struct workload){baseline->input->module.length, usual_seconds, seeks_hang});
}

struct tester baseline_tester_for(const struct baseline *baseline, const struct failure *failure) {
  struct tester tester = baseline->tester;
  tester.setup.run.fidelity = baseline->fidelity;
  tester.setup.run.expected = failure;
  tester.setup.run.is_original_command = true;
  // The editor repairs each edit, so a search for a known failure may skip the costly checks of
  // validity. The confirmation still runs them.
  tester.setup.trusts_repair = failure && !baseline->settings->forbids_shortcuts;
  return tester;
}

bool baseline_print_input(const struct baseline *baseline, const struct cancel *cancel,
                          struct testcase *printed) {
  struct editor *editor = baseline->editor;
  *printed = editor->input;
  printed->is_printed = true;
  printed->module = (struct text){0};
  return editor->kind->print_input(editor, cancel, &printed->module);
}
