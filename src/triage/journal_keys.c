#include "triage/journal_keys.h"

#include "support/error.h"
#include "toolchain/release.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

// Returns the hash of the text, and frees the text. The key is never 0, which stands for no key.
static uint64_t finish_key(struct text *key_text) {
  uint64_t key = hash_bytes(key_text->data, key_text->length);
  text_free(key_text);
  return key ? key : 1;
}

// Adds a labelled word, unless it is NULL. The length keeps two different lists of words from
// giving the same text.
static void add_word(struct text *key_text, const char *label, const char *word) {
  if (word)
    text_format(key_text, "%s %zu %s\n", label, strlen(word), word);
}

static void add_words(struct text *key_text, const char *label, const struct list *words) {
  for (size_t i = 0; i < words->count; i++)
    add_word(key_text, label, words->items[i]);
}

// A file is known by its content and not its date, because a checkout or a download gives every
// file a new date.
bool key_add_content(struct text *key_text, const char *path, const struct cancel *cancel) {
  FILE *file = fopen(path, "re");
  if (!file)
    return false;
  unsigned char block[1 << 16];
  uLong crc = 0, adler = 1;
  size_t total = 0;
  for (size_t length; !cancel_is_fired(cancel) && (length = fread(block, 1, sizeof block, file));) {
    crc = crc32_z(crc, block, length);
    adler = adler32_z(adler, block, length);
    total += length;
  }
  text_format(key_text, "content %zu %lx %lx\n", total, crc, adler);
  bool ok = !ferror(file);
  fclose(file);
  return ok;
}

// A library's size tells most rebuilds of one version apart, and is the same on every node.
static void add_releases(struct text *key_text, const struct settings *settings) {
  const char *asked = choice_asked_llvm(&settings->compilers);
  for (size_t i = 0; i < settings->compilers.toolchains->count; i++) {
    const struct toolchain *release = settings->compilers.toolchains->items[i];
    struct stat library;
    if (!asked || release_matches(release, asked))
      text_format(key_text, "engine %s %lld\n", release->name,
                  stat(release->installation->library, &library) == 0 ? (long long)library.st_size
                                                                      : 0);
  }
}

uint64_t key_of_test_settings(const struct settings *settings, const char *clang) {
  struct text key_text = {0};
  text_format(&key_text, "timeout %g\nmemory %zu\nloose %d\n", settings->limits.timeout_seconds,
              settings->limits.memory_mb, settings->is_loose);
  add_word(&key_text, "tool",
           settings->compilers.has_command ? command_tool(&settings->compilers.command) : NULL);
  add_words(&key_text, "flag", &settings->compilers.command.flags);
  add_words(&key_text, "extra", &settings->compilers.extra_flags);
  FREED_BY(list_free) struct list conditions = {0};
  oracle_describe(settings->oracle, &conditions);
  add_words(&key_text, "condition", &conditions);
  add_word(&key_text, "clang", clang);
  add_word(&key_text, "miss", interests_main(&settings->interests)->miss);
  // If the user's own program judges, its content counts, and --llvm only chooses the LLVM that
  // edits.
  if (settings->compilers.command.binary) {
    add_word(&key_text, "editor", settings->compilers.llvm);
    key_add_content(&key_text, settings->compilers.command.binary, NULL);
  } else {
    add_releases(&key_text, settings);
  }
  return finish_key(&key_text);
}

uint64_t key_of_examination(uint64_t judging, const char *path, const struct cancel *cancel,
                            char **error) {
  struct text key_text = {0};
  text_format(&key_text, "examine %" PRIx64 "\n", judging);
  add_word(&key_text, "path", path);
  bool ok = key_add_content(&key_text, path, cancel) || FAIL_ERRNO(error, "%s", path);
  uint64_t key = finish_key(&key_text);
  return ok ? key : 0;
}

uint64_t key_of_reduction(uint64_t examination, const struct settings *settings,
                          const char *bug_id) {
  struct text key_text = {0};
  text_format(&key_text, "reduce %" PRIx64 "\nlimit %g\nanonymize %d\n", examination,
              settings->time_limit_seconds, settings->anonymizes);
  add_word(&key_text, "id", bug_id);
  // The compilers of --also are among the cures, and have a column in the report.
  FOR_ITEMS(other, settings->compilers.also) {
    add_word(&key_text, "also", (*other)->program);
    add_word(&key_text, "also version", (*other)->version);
  }
  // The key names the skipped passes and not the enabled ones, so that adding a pass to
  // amdgpu-reduce does not change the keys of an ordinary run.
  for (size_t pass = 0; pass < PASS_COUNT; pass++)
    if (settings->skipped_passes.has[pass])
      add_word(&key_text, "without", pass_infos[pass].name);
  return finish_key(&key_text);
}

uint64_t key_of_control(uint64_t examination, const struct list *shapes) {
  struct text key_text = {0};
  text_format(&key_text, "control %" PRIx64 "\n", examination);
  add_words(&key_text, "without", shapes);
  return finish_key(&key_text);
}
