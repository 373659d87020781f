// `check`: does the input fail, and how?
#include "cli/opening.h"
#include "report/result.h"
#include "support/printable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_field(const char *name, const char *value) {
  char *safe = printable(value);
  for (char *line = strtok(safe, "\n"); line; line = strtok(NULL, "\n"), name = "")
    printf("%-11s%s\n", name, line);
  free(safe);
}

static void print_failure(const struct finding *finding) {
  const struct failure *failure = &finding->specimen.failure;
  char *summary = result_summary(finding, &finding->specimen);
  print_field("failure:", summary);
  free(summary);
  if (!finding->specimen.has_failure)
    return;
  print_field("kind:", failure_kind_name(failure->kind));
  print_field("id:", failure->id);
  print_field("weak:", failure->weak ? "yes: the signature names no operation" : "");
  print_field("pass:", failure->pass);
  print_field("function:", failure->function);
  print_field("message:", failure->message);
}

enum exit_status command_check(const struct invocation *invocation) {
  const struct options *options = invocation->options;
  struct opening opening;
  opening_begin(&opening, invocation);
  opening_find(&opening, GOAL_CHECK);
  enum exit_status status = opening_announce(&opening);
  bool json_has_stdout = options->json && strcmp(options->json, "-") == 0;
  if (status == EXIT_DONE && json_has_stdout)
    opening_describe_failure(&opening, &opening.finding.specimen);
  else if (status == EXIT_DONE && options->verbosity >= 0)
    print_failure(&opening.finding);
  return opening_end(&opening, opening_json(&opening), status);
}
