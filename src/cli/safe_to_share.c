#include "cli/safe_to_share.h"

#include "analysis/private_words.h"
#include "input/gunzip.h"
#include "report/report.h"
#include "support/file.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

static void add_content(const char *path, struct text *contents) {
  FREED char *error = NULL;
  if (!file_is_special(path))
    gunzip_file(path, NULL, contents, &error);
  text_add(contents, "\n");
}

static bool is_among(const char *path, const struct list *paths) {
  FOR_ITEMS(other, *paths)
    if (file_same_destination(path, *other))
      return true;
  return false;
}

// Returns the first entry of the folder that is none of `own_files`, or NULL. If the folder cannot
// be listed, its own path is returned.
static char *find_other_entry(const char *folder, const struct list *own_files) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, alphasort);
  char *other = count < 0 ? xstrdup(folder) : NULL;
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    FREED char *path = xformat("%s/%s", folder, name);
    if (!other && strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !is_among(path, own_files))
      other = xstrdup(path);
    free(entries[i]);
  }
  free(entries);
  return other;
}

// Returns the paths of the report's files that exist. None of them is left from an earlier run,
// because writing a report removes the files that it does not write.
static struct list files_of_report(const char *report) {
  struct list paths = {0};
  if (report)
    report_list_paths(report, &paths);
  for (size_t i = paths.count; i--;)
    if (access(paths.items[i], F_OK) != 0)
      list_remove(&paths, i);
  return paths;
}

// Returns the user's words that the files and the JSON hold, one on each line, except for the words
// that the run has listed already.
static char *audit(const struct input_run *run, const struct list *files, const json_t *json) {
  FREED_BY(text_free) struct text contents = {0};
  FOR_ITEMS(path, *files)
    // The text form of a bitcode result has been audited already.
    if (!ends_with(*path, ".bc") && !ends_with(*path, ".bc.gz"))
      add_content(*path, &contents);
  FREED char *dump = json ? json_dumps(json, 0) : NULL;
  text_add(&contents, dump ? dump : "");
  const struct list *listed = run->facts.kept_words;
  FREED_BY(list_free) struct list words = {0};
  list_add_all(&words, listed);
  // A word is added only if the list lacks it, so the new words are those after the listed ones.
  private_words_find(run->pipeline.baseline, &contents, &run->facts.reduction->result.module,
                     &words);
  return list_join(&(struct list){words.items + listed->count, words.count - listed->count}, "\n");
}

void safe_to_share_print(const struct input_run *run, const char *result, const char *report,
                         const json_t *json) {
  const struct options *options = run->invocation->options;
  struct console *console = run->invocation->console;
  // The file of --json holds the result's path. If the input was a file, that path is made from the
  // input's name, so only the JSON of a run on a build command can be shared.
  bool can_share_json = options->json && options->build && strcmp(options->json, "-") != 0;
  FREED_BY(list_free) struct list report_files = files_of_report(report), own = {0}, named = {0};
  list_add(&own, result);
  list_add_all(&own, &report_files);
  FREED char *more_words = audit(run, &own, can_share_json ? json : NULL);
  if (can_share_json)
    list_add(&own, options->json);
  FREED char *other = report ? find_other_entry(report, &own) : NULL;
  bool may_hold_private_json = !other && report && options->json && !can_share_json &&
                               !is_among(options->json, &report_files);
  if (may_hold_private_json) { // The JSON is written later, so the listing has not seen it.
    FREED char *beside = xformat("%s/%s", report, basename(options->json));
    other = file_same_destination(beside, options->json) ? xstrdup(options->json) : NULL;
  }
  // The report's folder is called safe as a whole only if it holds nothing but checked files.
  // Otherwise its files are named one by one.
  list_add(&named, result);
  if (other)
    list_add_all(&named, &report_files);
  else if (report)
    list_adopt(&named, xformat("%s%s", report, ends_with(report, "/") ? "" : "/"));
  if (can_share_json)
    list_add(&named, options->json);
  if (*more_words)
    console_say(console, "The files also hold these words of yours:\n%s", more_words);
  FREED char *joined = list_join(&named, ", ");
  console_say(console, "Safe to share%s: %s. This terminal output still holds your names.",
              run->facts.kept_words->count || *more_words ? ", but for the words above" : "",
              joined);
  if (run->pipeline.input.build.shown &&
      strstr(run->pipeline.input.build.shown, "PLEASE submit a bug report"))
    console_say(
        console,
        "Do not attach any file that the compiler itself asks for, as it would hold your source.");
  if (other)
    console_say(
        console,
        "Do not share the whole folder: %s is no part of this report, and has not been checked.",
        other);
  if (!options->build && !options->output && strcmp(run->path, "-") != 0)
    console_note(console,
                 "the name of %s is made from your input's; rename it, or choose one with -o",
                 result);
}
