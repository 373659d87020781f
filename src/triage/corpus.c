#include "triage/corpus.h"

#include "input/load.h"
#include "support/error.h"
#include "support/file.h"
#include "triage/journal.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *entry_status_name(enum entry_status status) {
  static const char *const names[ENTRY_STATUSES] = {[ENTRY_PENDING] = "pending",
                                                    [ENTRY_FAILS] = "fails",
                                                    [ENTRY_NO_FAILURE] = "no-failure",
                                                    [ENTRY_UNREADABLE] = "unreadable",
                                                    [ENTRY_INVALID] = "invalid",
                                                    [ENTRY_TIMED_OUT] = "timed-out",
                                                    [ENTRY_OUT_OF_MEMORY] = "out-of-memory",
                                                    [ENTRY_NOT_CAPTURED] = "not-captured",
                                                    [ENTRY_CANNOT_JUDGE] = "cannot-judge",
                                                    [ENTRY_ERROR] = "error"};
  return names[status];
}

bool entry_is_unjudged(const struct entry *entry) {
  return entry->status > ENTRY_NO_FAILURE;
}

// Returns the reason why the file cannot be an input, or NULL if it may be opened. Only regular
// files may, as opening a FIFO would wait for ever.
static char *why_unreadable(const FTSENT *node) {
  switch (node->fts_info) {
  case FTS_F:
    return NULL;
  case FTS_DC:
    return xstrdup("is a link to a folder that holds it");
  case FTS_SLNONE:
    return xstrdup("is a link that leads nowhere");
  case FTS_DEFAULT:
    return xstrdup("is not a regular file");
  default:
    return error_describe(node->fts_errno);
  }
}

// Adds one node of the walk to the corpus, as an entry or as a file that is passed over. A file
// that the user has named is always an entry.
static void visit(FTS *walk, FTSENT *node, const char *output, struct corpus *corpus) {
  bool is_named = node->fts_level == FTS_ROOTLEVEL;
  if (node->fts_info == FTS_D && !is_named &&
      (file_same(node->fts_path, output) || journal_is_in(node->fts_path)))
    fts_set(walk, node, FTS_SKIP); // This folder holds the reports of this triage or of another.
  if (node->fts_info == FTS_D || node->fts_info == FTS_DP)
    return;
  // A folder that cannot be entered becomes an unreadable entry, so that its inputs are not missed
  // in silence.
  bool may_hide_inputs =
      node->fts_info == FTS_DC || node->fts_info == FTS_DNR || node->fts_info == FTS_ERR;
  // The compiler's own device libraries are no inputs. Some of their code is not meant to compile
  // before it is linked.
  static const char *const device_libraries[] = {
      "*/amdgcn/bitcode/*.bc", "*/ocml.bc",    "*/ockl.bc",
      "*/oclc_*.bc",           "*/asanrtl.bc", "*/libomptarget-*.bc"};
  if (!is_named && !may_hide_inputs &&
      (MATCHES_ANY(device_libraries, node->fts_path) ||
       (!has_input_ending(node->fts_path) &&
        !(node->fts_info == FTS_F && input_holds_module(node->fts_path))))) {
    list_add(&corpus->passed_over, node->fts_path);
    return;
  }
  FREED char *reason = why_unreadable(node);
  ARRAY_PUSH(*corpus,
             (struct entry){.path = xstrdup(node->fts_path),
                            .status = reason ? ENTRY_UNREADABLE : ENTRY_PENDING,
                            .message = reason ? xformat("%s: %s", node->fts_path, reason) : NULL});
}

static void entry_free(struct entry *entry) {
  free(entry->path);
  free(entry->message);
  free(entry->source_file);
  free(entry->operations.items);
}

static int compare_paths(const void *left, const void *right) {
  return strcmp(((const struct entry *)left)->path, ((const struct entry *)right)->path);
}

static void sort_without_repeats(struct corpus *corpus) {
  if (!corpus->count)
    return;
  qsort(corpus->items, corpus->count, sizeof *corpus->items, compare_paths);
  size_t kept = 1;
  for (size_t i = 1; i < corpus->count; i++) {
    if (compare_paths(&corpus->items[kept - 1], &corpus->items[i]) == 0)
      entry_free(&corpus->items[i]);
    else
      corpus->items[kept++] = corpus->items[i];
  }
  corpus->count = kept;
}

bool corpus_scan(const struct list *paths, const char *output, const struct cancel *cancel,
                 struct corpus *corpus, char **error) {
  *corpus = (struct corpus){0};
  for (size_t i = 0; i < paths->count; i++) {
    struct stat status;
    if (strcmp(paths->items[i], "-") == 0)
      return FAIL(error, "triage does not read standard input; name files or folders");
    if (lstat(paths->items[i], &status) != 0 && errno != EACCES)
      return FAIL_ERRNO(error, "%s", paths->items[i]);
  }
  FTS *walk = fts_open(paths->items, FTS_LOGICAL | FTS_NOCHDIR, NULL);
  if (!walk)
    return FAIL_ERRNO(error, "cannot list the inputs");
  for (FTSENT *node; !cancel_is_fired(cancel) && (node = fts_read(walk));)
    visit(walk, node, output, corpus);
  fts_close(walk);
  sort_without_repeats(corpus);
  list_sort(&corpus->passed_over);
  return true;
}

size_t corpus_count(const struct corpus *corpus, enum entry_status status) {
  size_t count = 0;
  for (size_t i = 0; i < corpus->count; i++)
    count += corpus->items[i].status == status;
  return count;
}

void corpus_free(struct corpus *corpus) {
  ARRAY_FREE(*corpus, entry_free);
  list_free(&corpus->passed_over);
}
