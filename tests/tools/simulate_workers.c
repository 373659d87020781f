// Prints, as a Markdown table, how the search scales on a simulated clock.
#include "../unit/fake_search.h"
#include "support/memory.h"

#include <stdio.h>

enum { SEEDS = 5 };

static const struct {
  const char *name;
  struct fake_bug bug;
} kinds[] = {
    {"3 of 2,000 sites needed", {.elements = 2000, .needed = 3}},
    {"100 of 2,000 needed", {.elements = 2000, .needed = 100, .quirks = 100}},
    {"any 300 of 667 needed, among 2,000", {.elements = 2000, .quorum = 300}},
    {"60 needed, and any 150 of 667",
     {.elements = 2000, .needed = 60, .quorum = 150, .quirks = 100}},
};

int main(void) {
  static const size_t workers[] = {1, 2, 4, 16, 64};
  puts("| Fake failure | Tests, 1 worker | 2 workers | 4 | 16 | 64 |\n|---|--:|--:|--:|--:|--:|");
  for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
    double alone = 0;
    printf("| %s |", kinds[kind].name);
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
      double seconds = 0;
      size_t tests = 0;
      for (struct fake_bug bug = kinds[kind].bug; bug.seed < SEEDS; bug.seed++) {
        struct fake_outcome outcome = fake_reduce(&bug, workers[i], 0);
        seconds += outcome.seconds;
        tests += outcome.tests;
      }
      alone = i ? alone : seconds;
      if (i)
        printf(" %.1fx |", alone / seconds);
      else
        printf(" %zu |", tests / SEEDS);
    }
    puts("");
  }
  return 0;
}
