// The `triage` command sorts many inputs into one report for each bug. The work is done in triage/;
// this file prints the outcome and chooses the exit status.
#include "triage/triage.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "reduce/settings.h"
#include "support/error.h"
#include "support/file.h"
#include "triage/batch.h"
#include "triage/corpus.h"
#include "triage/summary.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char default_folder[] = "triage";

static void show_progress(void *console, const char *line) {
  console_progress(console, "%s", line);
}

static void show_reduction(void *context, const char *line, const struct list *notes) {
  struct console *console = context;
  if (console->verbosity > 0) {
    console_say(console, "%s", line);
    console_notes(console, notes);
  }
}

// Warns of each file that was passed over or could not be judged. Returns whether some input could
// not be judged, or all files were passed over.
static bool warn_of_unjudged(struct console *console, const struct corpus *corpus) {
  bool has_any = !corpus->count && corpus->passed_over.count;
  FOR_ITEMS(path, corpus->passed_over)
    console_say(console, "warning: skipped %s, which is a device library or holds no module",
                *path);
  FOR_ITEMS(entry, *corpus) {
    const char *message = entry->message ? entry->message : "";
    if (entry_is_unjudged(entry))
      console_say(console, "warning: could not judge %s (%s)\n%.*s", entry->path,
                  entry_status_name(entry->status), (int)strcspn(message, "\n"), message);
    has_any |= entry_is_unjudged(entry);
  }
  if (!corpus->count && !has_any)
    console_note(console, "there is no input, so there is nothing to triage");
  return has_any;
}

// Prints a line for each bug, with its id and its number of inputs, and then the totals.
static void print_outcome(struct console *console, const struct batch *batch) {
  for (size_t i = 0; i < batch->bugs.count; i++) {
    const struct bug *bug = batch->bugs.items[i];
    FREED char *title = bug_title(bug);
    console_say(console, "%s %-5s %5zu  %s%s%s", bug->id, bug->is_new ? "new" : "known",
                bug->entries.count, title, bug->message ? "\nnot reduced: " : "",
                bug->message ? bug->message : "");
  }
  FREED char *totals = summary_totals(batch);
  console_say(console, "%s", totals);
  console_say(console, "This run examined %zu and reduced %zu of the inputs; see %s/summary.md",
              (size_t)batch->examined, (size_t)batch->reduced, batch->options->folder);
}

// Implements --github. GitHub Actions reads annotations from standard output, and shows the
// Markdown that is appended to the file which GITHUB_STEP_SUMMARY names.
static bool write_github_output(const struct batch *batch, char **error) {
  FREED_BY(text_free) struct text annotations = {0}, page = {0};
  summary_annotations(batch, &annotations);
  bool ok = file_deliver("-", annotations.data, annotations.length, error);
  const char *path = getenv("GITHUB_STEP_SUMMARY");
  if (ok && path && *path) {
    summary_for_job(batch, &page);
    text_add(&page, "\n");
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    ok = (descriptor >= 0 && file_write_all(descriptor, page.data, page.length)) ||
         FAIL_ERRNO(error, "cannot write the job summary %s", path);
    if (descriptor >= 0)
      close(descriptor);
  }
  return ok;
}

// Chooses the exit status. One bad input is no error, but a run in which a mistyped flag or a
// broken engine has spoiled every input must not look like a success.
static enum exit_status choose_exit_status(const struct invocation *invocation,
                                           const struct batch *batch) {
  const struct settings *settings = &invocation->options->settings;
  const struct corpus *corpus = &batch->corpus;
  bool has_unjudged = warn_of_unjudged(invocation->console, corpus);
  bool is_broken = corpus_count(corpus, ENTRY_ERROR) == corpus->count;
  bool is_refused = corpus_count(corpus, ENTRY_INVALID) == corpus->count &&
                    (settings->compilers.has_command || settings->compilers.extra_flags.count);
  if (corpus->count && (is_broken || is_refused)) {
    console_error(invocation->console,
                  "no input could be compiled; the first one was refused like this:\n%s",
                  corpus->items[0].message ? corpus->items[0].message : corpus->items[0].path);
    return is_broken ? EXIT_BROKEN : EXIT_USAGE;
  }
  if (batch->options->known && summary_count_new(batch))
    return EXIT_NEW_FAILURE;
  return has_unjudged && invocation->options->fails_on_unjudged ? EXIT_UNJUDGED : EXIT_DONE;
}

enum exit_status command_triage(const struct invocation *invocation) {
  const struct options *options = invocation->options;
  struct triage_options triage = {.settings = &options->settings,
                                  .paths = &options->inputs,
                                  .folder = options->output ? options->output : default_folder,
                                  .clang = options->clang,
                                  .known = options->known,
                                  .skips_reports = options->skips_reports,
                                  .shard = options->shard_count ? options->shard : 1,
                                  .shard_count = options->shard_count ? options->shard_count : 1,
                                  .stop = invocation->stop,
                                  .context = invocation->console,
                                  .show_progress = show_progress,
                                  .show_reduction = show_reduction};
  struct batch batch;
  enum exit_status status = EXIT_USAGE;
  if (triage_run(&triage, &batch) &&
      (!options->github || write_github_output(&batch, &batch.error))) {
    print_outcome(invocation->console, &batch);
    status = choose_exit_status(invocation, &batch);
  } else {
    console_error(invocation->console, "%s", batch.error);
  }
  triage_free(&batch);
  return status;
}
