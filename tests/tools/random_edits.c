// random_edits ENGINES RELEASE SEED FILE...
//
// Applies every pass, with random sets of its sites, to each module and to some of the modules that
// come of it. Fails if an edit crashes, or if 2% or more of the candidates are invalid.
#include "../unit/random.h"
#include "pool/workspace.h"
#include "support/file.h"
#include "support/guards.h"
#include "support/tokens.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GENERATIONS = 3, SETS_PER_PASS = 3, MAX_RANGES = 3 };

struct tally {
  unsigned long candidates, invalid, crashed;
};

struct trial_run {
  struct workspace workspace;
  uint64_t random;
  const char *path;
  struct tally tallies[PASS_COUNT];
  struct text next; // a random valid candidate
  size_t valid;
};

static size_t choose_ranges(struct trial_run *run, enum pass_id pass, size_t count, unsigned set,
                            struct site_range ranges[MAX_RANGES]) {
  if (set == 0 || pass_infos[pass].mode != MODE_SETS) {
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

static void try_edit(struct trial_run *run, enum pass_id pass, size_t count, unsigned set) {
  struct site_range ranges[MAX_RANGES];
  struct request request = {
      .is = {.action = ACTION_EDIT, .edits = true, .pass = pass, .may_grow = true},
      .sites = ranges,
      .site_ranges = choose_ranges(run, pass, count, set, ranges)};
  struct job job;
  struct reply_header reply = {.kind = REPLY_ENDED};
  struct text text = {0};
  workspace_start_job(&run->workspace, &request, &job);
  job_next(&job, 0, NULL, &reply, &text);
  struct tally *tally = &run->tallies[pass];
  tally->candidates++;
  if (reply.kind != REPLY_EDITED) {
    tally->invalid++;
    tally->crashed += reply.kind != REPLY_INVALID;
    if (reply.kind != REPLY_INVALID)
      job_read_diagnostics(&job, &text);
    printf("%s: %s: %s: %.2000s\n", run->path, pass_infos[pass].name,
           reply.kind == REPLY_INVALID ? "invalid" : "CRASH", text.data);
  } else if (reply.facts.instructions * 2 > run->workspace.facts.instructions &&
             random_below(&run->random, ++run->valid) == 0) {
    text_free(&run->next);
    text_append(&run->next, text.data, text.length);
  }
  job_close(&job);
  text_free(&text);
}

static void try_passes(struct trial_run *run, const struct text *module, bool is_printed) {
  static const unsigned guards[] = {0, 0, GUARD_UNIFORMITY | GUARD_FEATURES};
  struct request load = {.is = {.is_printed = is_printed,
                                .policy = {guards[random_below(&run->random, COUNT_OF(guards))],
                                           PUBLIC_PASSES, true, false}},
                         .module = *module,
                         .operation = "G_PHI load"};
  // As diagnostics would, name a function: the last.
  char *function = xstrdup(""), *message = NULL;
  FOR_LINES(line, module->data) {
    const char *name = starts_with(line, "define ") ? strchr(line, '@') : NULL;
    if (name) {
      free(function);
      function = xstrndup(name + 1, strcspn(name + 1, "("));
    }
  }
  load.function = function;
  bool loaded = workspace_load(&run->workspace, &load, &message) == LOAD_DONE;
  free(message);
  for (enum pass_id pass = 0; loaded && pass < PASS_COUNT; pass++) {
    struct site_listing listing = {0};
    if (!workspace_list(&run->workspace, pass, &listing)) {
      printf("%s: %s: CRASH in listing\n", run->path, pass_infos[pass].name);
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
  struct engines engines;
  char *error = NULL;
  if (argc < 5 || !engines_load(argv[1], &engines, &error))
    return 2;
  struct trial_run run = {
      .workspace = {.engine = engines.items, .configuration.is.only_edits = true},
      .random = strtoull(argv[3], NULL, 10)};
  while (!engine_matches(run.workspace.engine, argv[2]))
    run.workspace.engine++;
  list_add(&run.workspace.configuration.flags, "-mtriple=amdgcn-amd-amdhsa");
  for (int i = 4; i < argc; i++) {
    run.path = argv[i];
    try_file(&run);
  }
  struct tally total = {0};
  for (size_t pass = 0; pass < PASS_COUNT; pass++) {
    const struct tally *tally = &run.tallies[pass];
    if (!tally->candidates)
      printf("unused: %s\n", pass_infos[pass].name);
    total = (struct tally){total.candidates + tally->candidates, total.invalid + tally->invalid,
                           total.crashed + tally->crashed};
  }
  printf("%lu candidates, %lu invalid, %lu crashed\n", total.candidates, total.invalid,
         total.crashed);
  workspace_close(&run.workspace);
  list_free(&run.workspace.configuration.flags);
  engines_free(&engines);
  return total.crashed || total.invalid * 50 >= total.candidates;
}
