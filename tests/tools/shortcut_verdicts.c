// shortcut_verdicts ENGINES RELEASE FILE FLAG...
//
// Tests the first sites of every pass twice: with the search's shortcuts in reused children, and
// without them in fresh ones. Fails if one way keeps a candidate that the other rejects.
#include "diagnostics/failure.h"
#include "format/editor.h"
#include "input/input.h"
#include "input/load.h"
#include "interest/interest.h"
#include "interest/tester.h"
#include "oracle/oracle.h"
#include "protocol/messages.h"
#include "protocol/passes.h"
#include "reduce/baseline.h"
#include "reduce/baseline_finder.h"
#include "reduce/baseline_request.h"
#include "reduce/settings.h"
#include "search/search_host.h"
#include "toolchain/run.h"
#include "toolchain/testcase.h"
#include "toolchain/toolchains.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SITES_PER_PASS = 2 };

static bool keeps(struct editor *editor, const struct tester *tester, unsigned pass,
                  uint32_t site) {
  struct trial trial = {pass, &(struct site_range){site, site + 1}, .range_count = 1};
  struct test test = test_of(editor->kind->make(editor, &trial, &tester->setup.run));
  tester_run(tester, &test, NULL, NULL);
  test_free(&test);
  return test.verdict == VERDICT_INTERESTING;
}

static bool compare_verdicts(const struct baseline *baseline) {
  const struct failure *failure = &baseline->testcase.failure;
  struct editor *editor = baseline->editor;
  struct tester quick = baseline_tester_for(baseline, failure);
  quick.setup.run.budget.seconds = 10;
  quick.setup.run.repeats = true;
  struct tester plain = quick;
  plain.setup.run.fidelity = RUN_WHOLE;
  plain.setup.run.extent = TO_THE_END;
  struct edit_policy policy = {.guards = failure->guards};
  memset(policy.passes.has, true, sizeof policy.passes.has);
  struct testcase printed;
  if (!baseline_print_input(baseline, NULL, &printed) ||
      !editor_set_current(editor, &printed, &policy, NULL, &(char *){NULL}))
    abort();
  size_t kept = 0, rejected = 0, different = 0;
  for (unsigned pass = 0; pass < PASS_COUNT; pass++) {
    size_t count = editor_count_sites(editor, pass, NULL);
    for (uint32_t site = 0; site < count && site < SITES_PER_PASS; site++) {
      bool is_kept = keeps(editor, &plain, pass, site);
      ++*(is_kept ? &kept : &rejected);
      if (keeps(editor, &quick, pass, site) != is_kept && ++different)
        printf("%s, site %u: kept only %s shortcuts\n", pass_infos[pass].name, site,
               is_kept ? "without" : "with");
    }
  }
  printf("%zu kept, %zu rejected, %zu different\n", kept, rejected, different);
  testcase_free(&printed);
  return rejected && !different;
}

int main(int argc, char **argv) {
  struct toolchains toolchains;
  struct input input;
  char *error = NULL;
  if (argc < 4 || !toolchains_load(argv[1], &toolchains, &error) ||
      !input_load(argv[3], &(struct input_options){0}, &input, &error))
    abort();
  toolchains_test_new(&toolchains, NULL);
  struct settings settings = {
      {&toolchains, argv[2], .has_command = true, .command.flags = {argv + 4, (size_t)argc - 4}},
      .oracle = oracle_create(),
      .jobs = 1};
  interests_add(&settings.interests,
                interest_in_failure((struct failure_options){.holds_signature = true}));
  struct baseline_request request = {
      &settings, &settings.compilers, &settings.interests, &input, argv[3], GOAL_EXAMINE,
      .jobs = 1};
  const struct baseline *baseline = baseline_find(&request, NULL);
  bool agree = baseline->status == BASELINE_FAILS && compare_verdicts(baseline);
  baseline_free(baseline);
  interests_free(&settings.interests);
  oracle_free(settings.oracle);
  input_free(&input);
  toolchains_free(&toolchains);
  return !agree;
}
