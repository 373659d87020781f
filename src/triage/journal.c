#include "triage/journal.h"

#include "support/error.h"
#include "support/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FORMAT_NAME "amdgpu-reduce triage "
static const char format_line[] = FORMAT_NAME "1\n";

// Returns the text of a small file in the journal's folder, or "" if there is no such file.
static char *read_note(const char *folder, const char *name) {
  enum { MAX_NOTE_BYTES = 256 };
  FREED char *path = xformat("%s/journal/%s", folder, name), *error = NULL;
  struct text text = {0};
  if (!file_is_special(path))
    file_read(path, MAX_NOTE_BYTES, &text, &error);
  return text_take(&text);
}

static bool write_note(const char *folder, const char *name, const char *note, char **error) {
  FREED char *path = xformat("%s/journal/%s", folder, name);
  return file_replace(path, note, strlen(note), error);
}

bool journal_is_in(const char *folder) {
  FREED char *format = read_note(folder, "format");
  return starts_with(format, FORMAT_NAME);
}

// Marks a new journal with its format, or checks that an existing journal has this format.
static bool write_or_check_format(const char *folder, char **error) {
  FREED char *format = read_note(folder, "format");
  return !*format ? write_note(folder, "format", format_line, error)
                  : strcmp(format, format_line) == 0 ||
                        FAIL(error,
                             "%s is from a later release of amdgpu-reduce; use that release, "
                             "or another folder",
                             folder);
}

// Returns a path for this run's file. The names sort by age. They end in a random number, because
// runs on different machines that share a folder can have the same process id.
static char *fresh_name(const char *journal_folder) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  unsigned noise = (unsigned)getpid();
  (void)!getentropy(&noise, sizeof noise);
  return xformat("%s/%011lld%09ld-%08x.jsonl", journal_folder, (long long)now.tv_sec, now.tv_nsec,
                 noise);
}

bool journal_open(struct journal *journal, const char *folder, char **error) {
  FREED char *journal_folder = xformat("%s/journal", folder);
  *journal = (struct journal){.folder = folder,
                              .path = fresh_name(journal_folder),
                              .descriptor = -1,
                              .lock = PTHREAD_MUTEX_INITIALIZER};
  if (!folder_create(journal_folder, error) || !write_or_check_format(folder, error))
    return false;
  journal->descriptor = open(journal->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return journal->descriptor >= 0 || FAIL_ERRNO(error, "cannot write %s", journal->path);
}

void journal_close(struct journal *journal) {
  if (journal->path && journal->descriptor >= 0) {
    bool is_empty = lseek(journal->descriptor, 0, SEEK_CUR) == 0;
    close(journal->descriptor);
    if (is_empty)
      unlink(journal->path);
  }
  free(journal->path);
}

bool journal_append(struct journal *journal, uint64_t key, json_t *record, char **error) {
  json_object_set_new(record, "key", json_sprintf("%016" PRIx64, key));
  FREED char *dump = memory_require(json_dumps(record, JSON_COMPACT)),
             *line = xformat("%s\n", dump);
  pthread_mutex_lock(&journal->lock);
  bool ok = file_write_all(journal->descriptor, line, strlen(line)) ||
            FAIL_ERRNO(error, "cannot write %s", journal->path);
  pthread_mutex_unlock(&journal->lock);
  return ok;
}

// Calls `take` with each record of one run's file. A line that a killed run has cut off does not
// parse, so it has no key and is skipped.
static void replay_file(const char *path, void (*take)(void *, uint64_t, json_t *), void *context) {
  FILE *file = fopen(path, "re");
  if (!file)
    return;
  FREED char *line = NULL;
  size_t capacity = 0;
  for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;) {
    json_t *record = json_loadb(line, (size_t)length, 0, NULL);
    const char *key = json_string_value(json_object_get(record, "key"));
    if (key)
      take(context, strtoull(key, NULL, 16), record);
    json_decref(record);
  }
  fclose(file);
}

void journal_replay(const struct journal *journal,
                    void (*take)(void *context, uint64_t key, json_t *record), void *context) {
  FREED char *journal_folder = xformat("%s/journal", journal->folder);
  struct dirent **names = NULL;
  int count = scandir(journal_folder, &names, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    FREED char *path = xformat("%s/%s", journal_folder, names[i]->d_name);
    if (ends_with(path, ".jsonl"))
      replay_file(path, take, context);
    free(names[i]);
  }
  free(names);
}

bool journal_mark_report(const struct journal *journal, const char *id, uint64_t key,
                         char **error) {
  FREED char *note = xformat("%016" PRIx64 "\n", key);
  return write_note(journal->folder, id, note, error);
}

bool journal_has_report(const struct journal *journal, const char *id, uint64_t key) {
  FREED char *note = read_note(journal->folder, id),
             *result = xformat("%s/%s/result.json", journal->folder, id);
  return strtoull(note, NULL, 16) == key && access(result, F_OK) == 0;
}
