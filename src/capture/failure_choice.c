#include "capture/failure_choice.h"

#include "diagnostics/lines.h"
#include "diagnostics/shown_failure.h"
#include "input/load.h"

#include <string.h>

// Whether the first line that reports the failure has reached the command's output. Later lines,
// such as the driver's "command failed", are the same for every failure. A build tool may put a
// prefix of its own before the line.
static bool was_printed(const char *shown, const struct list *error_lines) {
  FREED_BY(lines_close) struct lines lines = lines_open(shown, strlen(shown));
  char *line = lines_next(&lines);
  while (line && !line_reports_error(line))
    line = lines_next(&lines);
  FOR_ITEMS(printed, *error_lines)
    if (line && strstr(*printed, line_trim(line)))
      return true;
  return false;
}

// A failure that the user has seen ranks highest, and one whose messages were thrown away lowest.
// In between, a crash outranks an error, which may come from a probe: a trial compile of a
// configure script.
enum rank { RANK_SILENCED, RANK_ERROR, RANK_CRASH, RANK_PRINTED, RANK_COUNT };

static int rank_of(const struct input *failure, const struct list *error_lines) {
  const char *shown = failure->build.shown;
  enum rank rank = shown && was_printed(shown, error_lines) ? RANK_PRINTED
                   : failure->build.was_silenced            ? RANK_SILENCED
                   : !shown || shown_has_crash(shown)       ? RANK_CRASH
                                                            : RANK_ERROR;
  // Of two failures with one rank, only that with a module can be reduced.
  return 2 * (int)rank + (failure->module.length != 0);
}

// A failure without a message of its own may be any bug, and so equals no other.
static bool is_repetition(const struct input *failure, struct list *summaries) {
  char *summary = shown_summary(failure->build.shown ? failure->build.shown : "");
  bool tells_bugs_apart = *summary && !starts_with(summary, "segfault") && failure->module.length;
  if (!tells_bugs_apart)
    free(summary);
  return tells_bugs_apart && !list_adopt_once(summaries, summary);
}

void failures_rank(struct inputs *failures, const struct list *error_lines) {
  FREED int *ranks = xcalloc(failures->count + 1, sizeof *ranks);
  for (size_t i = 0; i < failures->count; i++)
    ranks[i] = rank_of(&failures->items[i], error_lines);
  struct inputs sorted = {0};
  FREED_BY(list_free) struct list summaries = {0};
  for (int rank = 2 * RANK_COUNT; rank--;) {
    for (size_t i = 0; i < failures->count; i++) {
      // Probes come before the build proper, so of the errors that nobody has seen the last counts.
      size_t index = rank / 2 == RANK_ERROR ? failures->count - 1 - i : i;
      struct input *failure = &failures->items[index];
      if (ranks[index] != rank)
        continue;
      if (is_repetition(failure, &summaries))
        input_free(failure);
      else
        ARRAY_PUSH(sorted, *failure);
    }
  }
  free(failures->items);
  *failures = sorted;
}

void inputs_free(struct inputs *inputs) {
  ARRAY_FREE(*inputs, input_free);
}
