// random_edits ENGINES RELEASE SEED FILE...
//
// Applies every pass, with random sets of its sites, to each module and to some of the modules that
// come of it. Fails if an edit crashes, or if more than 2% of any pass's candidates are invalid.
#include "../unit/random.h"
#include "protocol/guards.h"
#include "protocol/passes.h"
#include "protocol/problem.h"
#include "search/search_host.h"
#include "support/clock.h"
#include "support/file.h"
#include "syntax/tokens.h"
#include "toolchain/budget.h"
#include "toolchain/candidate.h"
#include "toolchain/job.h"
#include "toolchain/session.h"
#include "toolchain/toolchains.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GENERATIONS = 3, SETS_PER_PASS = 3, MAX_RANGES = 3 };

struct tally {
  unsigned long candidates, invalid, crashed;
};

struct trial_run {
  struct session session;
  uint64_t random;
  const char *path;
  struct tally tallies[EDIT_COUNT];
  struct text next; // a random valid candidate
  size_t valid;
};

static const char *name_of(size_t pass) {
  return pass < PASS_COUNT                   ? pass_infos[pass].name
         : pass == DERIVE_VARIANT            ? "variant"
         : pass == DERIVE_WITHOUT_OPERATIONS ? "without-operations"
                                             : "function-alone";
}

static size_t choose_ranges(struct trial_run *run, unsigned pass, size_t count, unsigned set,
                            struct site_range ranges[MAX_RANGES]) {
  if (set == 0 || pass >= PASS_COUNT || pass_infos[pass].mode != MODE_SETS) {
    uint32_t site = (uint32_t)random_below(&run->random, count);
    ranges[0] = (struct site_range){site, site + 1};
    return 1;
  }
  ranges[0] = (struct site_range){0, (uint32_t)count};
  size_t used = 0;
  for (size_t begin = 0; set > 1 && used < MAX_RANGES && begin < count; used++) {
    begin += random_below(&run->random, (count - begin + 1) / 2);
    size_t end = begin + 1 + random_below(&run->random, (count - begin + 1) / 2);
    ranges[used] = (struct site_range){(uint32_t)begin, (uint32_t)end};
    begin = end + 1;
  }
  return used ? used : 1;
}

static void try_edit(struct trial_run *run, unsigned pass, size_t count, unsigned set) {
  struct site_range ranges[MAX_RANGES];
  size_t range_count = choose_ranges(run, pass, count, set, ranges);
  struct candidate candidate = candidate_of_edit(
      NULL, &run->session, &(struct trial){pass, ranges, .range_count = range_count}, NULL);
  struct problem problem = {0};
  struct tally *tally = &run->tallies[pass];
  tally->candidates++;
  if (!candidate_await(&candidate, &(struct budget){NO_LIMIT, NO_LIMIT, 0}, NULL, &problem)) {
    bool crashed = problem.kind == PROBLEM_CRASH || problem.kind == PROBLEM_NOT_RUN;
    struct text printed = {0};
    job_read_diagnostics(&candidate.job, &printed);
    tally->invalid++;
    tally->crashed += crashed;
    printf("%s: %s: %s: %.2000s\n", run->path, name_of(pass), crashed ? "CRASH" : "invalid",
           crashed ? printed.data : problem.text);
    text_free(&printed);
  } else if (candidate.testcase.facts.instructions * 2 > run->session.facts.instructions &&
             random_below(&run->random, ++run->valid) == 0) {
    text_free(&run->next);
    text_append(&run->next, candidate.module->data, candidate.module->length);
  }
  problem_free(&problem);
  candidate_free(&candidate);
}

static void try_passes(struct trial_run *run, const struct text *module, bool is_printed) {
  static const unsigned guards[] = {0, GUARD_MEANING, GUARD_UNIFORMITY | GUARD_FEATURES};
  struct session_module load = {
      *module,
      {.is_printed = is_printed},
      {guards[random_below(&run->random, COUNT_OF(guards))], .anonymizes = true},
      {NULL, "G_PHI load", ""}};
  memset(load.policy.passes.has, true, sizeof load.policy.passes.has);
  // As diagnostics would, name a function: the last.
  char *function = xstrdup("");
  FOR_LINES(line, module->data) {
    const char *name = starts_with(line, "define ") ? strchr(line, '@') : NULL;
    if (name) {
      free(function);
      function = xstrndup(name + 1, strcspn(name + 1, "("));
    }
  }
  load.clues[0] = function;
  struct problem problem = {0};
  bool loaded = session_load(&run->session, &load, &problem);
  problem_free(&problem);
  for (unsigned pass = 0; loaded && pass < EDIT_COUNT; pass++) {
    struct site_listing listing = {0};
    if (!session_list(&run->session, pass, &listing)) {
      printf("%s: %s: CRASH in listing\n", run->path, name_of(pass));
      run->tallies[pass].crashed++;
    }
    for (unsigned set = 0; set < SETS_PER_PASS && set < listing.count; set++)
      if (is_printed || pass == PASS_reprint)
        try_edit(run, pass, listing.count, set);
    text_free(&listing.reply);
  }
  free(function);
}

static void try_file(struct trial_run *run) {
  struct text module = {0};
  char *error = NULL;
  if (!file_read(run->path, SIZE_MAX, &module, &error))
    run->tallies[PASS_reprint].crashed++;
  free(error);
  // An older release cannot read every file; the caller checks that each pass got its share.
  for (unsigned generation = 0; generation <= GENERATIONS && module.data; generation++) {
    run->valid = 0;
    try_passes(run, &module, generation > 0);
    text_free(&module);
    module = run->next;
    run->next = (struct text){0};
  }
  text_free(&module);
}

int main(int argc, char **argv) {
  struct toolchains toolchains;
  char *error = NULL;
  if (argc < 5 || !toolchains_load(argv[1], &toolchains, &error))
    return 2;
  toolchains_test_new(&toolchains, NULL);
  struct list flags = {(char *[]){"-mtriple=amdgcn-amd-amdhsa"}, 1};
  struct trial_run run = {.session.setup = {toolchains_find(&toolchains, argv[2])->engine,
                                            {.only_edits = true},
                                            &flags},
                          .random = strtoull(argv[3], NULL, 10)};
  for (int i = 4; i < argc; i++) {
    run.path = argv[i];
    try_file(&run);
  }
  struct tally total = {0};
  bool is_any_too_invalid = false;
  for (size_t pass = 0; pass < EDIT_COUNT; pass++) {
    const struct tally *tally = &run.tallies[pass];
    if (!tally->candidates && engine_has_pass(pass))
      printf("unused: %s\n", name_of(pass));
    if (tally->invalid * 50 > tally->candidates) {
      printf("too many invalid: %s, %lu of %lu\n", name_of(pass), tally->invalid,
             tally->candidates);
      is_any_too_invalid = true;
    }
    total = (struct tally){total.candidates + tally->candidates, total.invalid + tally->invalid,
                           total.crashed + tally->crashed};
  }
  printf("%lu candidates, %lu invalid, %lu crashed\n", total.candidates, total.invalid,
         total.crashed);
  session_close(&run.session);
  toolchains_free(&toolchains);
  return total.crashed || is_any_too_invalid || !total.candidates;
}
