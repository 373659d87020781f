#include "triage/triage.h"

#include "support/error.h"
#include "support/file.h"
#include "toolchain/release.h"
#include "triage/evidence.h"
#include "triage/examination.h"
#include "triage/reduce_entry.h"
#include "triage/reduce_groups.h"
#include "triage/summary.h"

#include <stdlib.h>
#include <string.h>

// Whether the path is the output folder, one of its reports, a file of a report, or the
// module ID.unfinished.ll that a stopped reduction has left.
static bool may_be_rewritten(const char *path, const char *folder) {
  FREED char *inner = realpath(path, NULL), *outer = realpath(folder, NULL);
  const char *rest = inner && outer ? after_prefix(inner, outer) : NULL;
  FREED char *name = rest && *rest == '/' ? xstrndup(rest + 1, strcspn(rest + 1, "/")) : NULL;
  char *ending = name ? strstr(name, ".unfinished") : NULL;
  if (ending)
    *ending = '\0';
  return (rest && !*rest) || id_is_valid(name);
}

static bool check_folder(const struct triage_options *options, char **error) {
  if (strcmp(options->folder, "-") == 0)
    return FAIL(error, "triage needs a folder for -o");
  for (size_t i = 0; i < options->paths->count; i++)
    if (may_be_rewritten(options->paths->items[i], options->folder))
      return FAIL(error, "the input %s is also output; choose another folder for -o",
                  options->paths->items[i]);
  return true;
}

static bool write_summaries(const struct batch *batch, char **error) {
  static const struct {
    const char *name;
    void (*write)(const struct batch *batch, struct text *text);
  } summaries[] = {{"summary.md", summary_markdown},
                   {"junit.xml", summary_junit},
                   {"summary.json", summary_json}};
  bool ok = true;
  for (size_t i = 0; ok && i < COUNT_OF(summaries); i++) {
    FREED_BY(text_free) struct text text = {0};
    FREED char *path = xformat("%s/%s", batch->options->folder, summaries[i].name);
    summaries[i].write(batch, &text);
    ok = file_replace(path, text.data, text.length, error);
  }
  return ok;
}

bool triage_run(const struct triage_options *options, struct batch *batch) {
  *batch = (struct batch){
      .options = options,
      .lock = PTHREAD_MUTEX_INITIALIZER,
      .alarm = {.on_fire = toolchains_continue, .context = options->settings->compilers.toolchains},
      .reductions = json_object()};
  // The batch's alarm has no time limit. When it fires, it also wakes any engine that a signal has
  // suspended, as a thread that is writing to that engine would never see the cancel.
  alarm_start(&batch->alarm, options->stop, 0);
  if (!check_folder(options, &batch->error) ||
      (options->known && !known_load(options->known, &batch->known, &batch->error)) ||
      !corpus_scan(options->paths, options->folder, options->stop, &batch->corpus, &batch->error) ||
      !journal_open(&batch->journal, options->folder, &batch->error))
    return false;
  if (cancel_is_fired(options->stop))
    return true; // The list of inputs may be incomplete, so the summaries stay as they are.
  // Each engine is told to fork its jobs from a server that has compiled before, so that LLVM's
  // first-time setup is not repeated for every input.
  FOR_ITEMS(release, *options->settings->compilers.toolchains)
    release_expect_many_modules(*release);
  examination_run(batch);
  reduce_groups(batch, &(struct entry_worker){entry_reduce, evidence_find});
  return !batch->error && write_summaries(batch, &batch->error);
}

void triage_free(struct batch *batch) {
  alarm_finish(&batch->alarm);
  journal_close(&batch->journal);
  for (size_t i = 0; i < batch->bugs.count; i++)
    bug_free(batch->bugs.items[i]);
  free(batch->bugs.items);
  for (size_t i = 0; i < batch->symptoms.count; i++) {
    json_decref(batch->symptoms.items[i]->json);
    list_free(&batch->symptoms.items[i]->places);
    free(batch->symptoms.items[i]->bug_id);
    free(batch->symptoms.items[i]);
  }
  free(batch->symptoms.items);
  map_free(&batch->symptom_numbers);
  json_decref(batch->reductions);
  known_free(&batch->known);
  corpus_free(&batch->corpus);
  free(batch->error);
}
