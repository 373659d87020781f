#include "reduce/baseline.h"

#include "domain/mir_domain.h"
#include "domain/plain_ir/layout.h"
#include "reduce/attempts.h"

struct testcase baseline_input(const struct baseline *baseline) {
  return (struct testcase){baseline->is_edited_as_text && baseline->stand_in.length
                               ? baseline->stand_in
                               : baseline->input->module,
                           .is_edited_as_text = baseline->is_edited_as_text,
                           .command = &baseline->command, .facts = baseline->input_facts};
}

struct command baseline_command(const struct baseline *baseline) {
  return command_standalone(&baseline->command, baseline->tester.setup.options.output);
}

struct domain *baseline_domain(struct baseline *baseline, const struct edit_policy *policy) {
  if (baseline->input->is_mir)
    return domain_of_mir(policy);
  if (baseline->is_edited_as_text && !baseline->editors.count)
    baseline->editors = attempts_editors(baseline->settings);
  return baseline->is_edited_as_text
             ? domain_with_handover(&baseline->session, &baseline->editors, policy)
             : domain_of_ir(&baseline->session, policy);
}

struct testcases baseline_split(struct baseline *baseline, enum split_goal goal, char **error) {
  FREED_BY(domain_free) struct domain *domain = baseline_domain(baseline, &no_edit_policy);
  struct testcase input = baseline_input(baseline);
  if (!domain->set_current(domain, &input, error))
    return (struct testcases){0};
  return split_functions(baseline->settings, &baseline->tester, domain, baseline->session.cancel,
                         goal);
}

bool baseline_print_input(struct baseline *baseline, struct testcase *printed) {
  *printed = baseline_input(baseline);
  printed->is_printed = true;
  printed->module = baseline->input->is_mir       ? text_copy(&printed->module)
                    : baseline->is_edited_as_text ? layout_module(printed->module.data)
                                                  : (struct text){0};
  return baseline->is_edited_as_text ||
         session_write(&baseline->session, FORMAT_TEXT, &printed->module);
}

void baseline_clear_attempt(struct baseline *baseline) {
  session_close(&baseline->session);
  standby_free(baseline->standby);
  baseline->standby = NULL;
  warm_tool_free(baseline->warm);
  baseline->warm = NULL;
  command_free(&baseline->command);
  list_free(&baseline->notes);
  if (baseline->input && baseline->input->is_mir)
    text_free(&baseline->stand_in);
  baseline->is_edited_as_text = false;
}

void baseline_free(struct baseline *baseline) {
  baseline_clear_attempt(baseline);
  testcase_free(&baseline->testcase);

  text_free(&baseline->stand_in);
  free(baseline->editors.items);
  free(baseline->mir_interests.all.items);
  free(baseline->valid_mir);
  free(baseline->gpu);
  free(baseline->message);
}
