// shortcut_verdicts ENGINES RELEASE FILE FLAG...
//
// Tests the first sites of every pass twice: with the search's shortcuts in reused children, and
// without them in fresh ones. Fails if one way keeps a candidate that the other rejects.
#include "compiler/shortcuts.h"
#include "input/load.h"
#include "reduce/baseline.h"
#include "reduce/baseline_finder.h"
#include "toolchain/engine_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SITES_PER_PASS = 3 };

static bool keeps(struct baseline *baseline, const struct tester *tester, unsigned pass,
                  uint32_t site) {
  enum child_use use = tester->setup.options.shortcuts.reuses_children ? CHILD_REUSED : CHILD_FRESH;
  struct test test = test_of(candidate_of_edit(&baseline->command, &baseline->session, use, pass,
                                               &(struct site_range){site, site + 1}, 1));
  tester_run(tester, &test, NULL, NULL);
  test_free(&test);
  return test.verdict == VERDICT_KEEPS;
}

static bool compare_verdicts(struct baseline *baseline) {
  const struct testcase *start = &baseline->testcase;
  struct tester plain = baseline->tester;
  plain.setup.expected = &start->failure;
  plain.setup.options.limits.timeout_seconds = 10;
  struct tester quick = plain;
  quick.setup.options.shortcuts =
      shortcuts_for_search(settings_shortcuts(baseline->settings), start);
  struct session_module module = {
      .load = {.is_printed = true, .is_measured = true, .facts = start->facts},
      .policy.guards = start->failure.guards};
  memset(module.policy.passes.has, true, sizeof module.policy.passes.has);
  if (!session_write(&baseline->session, FORMAT_TEXT, &module.bytes) ||
      !session_load(&baseline->session, &module, &(struct problem){0}))
    abort();
  size_t kept = 0, rejected = 0, different = 0;
  for (unsigned pass = 0; pass < PASS_COUNT; pass++) {
    struct site_listing listing = {0};
    session_list(&baseline->session, pass, &listing);
    for (uint32_t site = 0; site < listing.count && site < SITES_PER_PASS; site++) {
      bool is_kept = keeps(baseline, &plain, pass, site);
      ++*(is_kept ? &kept : &rejected);
      if (keeps(baseline, &quick, pass, site) != is_kept && ++different)
        printf("%s, site %u: kept only %s shortcuts\n", pass_infos[pass].name, site,
               is_kept ? "without" : "with");
    }
    text_free(&listing.reply);
  }
  printf("%zu kept, %zu rejected, %zu different\n", kept, rejected, different);
  text_free(&module.bytes);
  return rejected && !different;
}

int main(int argc, char **argv) {
  struct engines engines;
  struct input input;
  char *error = NULL;
  if (argc < 4 || !engines_load(argv[1], &engines, &error) ||
      !input_load(argv[3], &(struct input_options){0}, &input, &error))
    abort();
  engines_test_new(&engines, NULL);
  struct settings settings = {&engines,
                              argv[2],
                              .has_command = true,
                              .command.flags = {argv + 4, (size_t)argc - 4},
                              .oracle = oracle_create(),
                              .jobs = 1};
  interests_add(&settings.interests,
                interest_in_failure((struct failure_wish){.holds_signature = true}));
  struct baseline baseline;
  bool agree =
      baseline_find(&settings, argv[3], &input, GOAL_EXAMINE, NULL, &baseline) == BASELINE_FAILS &&
      compare_verdicts(&baseline);
  baseline_free(&baseline);
  interests_free(&settings.interests);
  oracle_free(settings.oracle);
  input_free(&input);
  engines_free(&engines);
  return !agree;
}
