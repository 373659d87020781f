#include "input/unsafe_flags.h"

#include "support/text.h"
#include "syntax/command_flags.h"
#include "syntax/shell_words.h"

#include <ctype.h>
#include <string.h>

enum { NOTE_LIMIT = 50, NESTING_LIMIT = 64 };

static const char unsafe_reason[] = "it may load code, run a program, or read or write files";

// These patterns match a flag's name, or a pass with its parameters, written with a dash before,
// after and between its words. The patterns follow LLVM's naming habits, to catch future flags too.
static const char *const unsafe_names[] = {
    // These flags load code or run programs.
    "-load-", "*-plugin-*", "*-plugins-*", "-exec-*", "*-exe-", "*-program-", "*-command-",
    "*-cmd-", "*-script-", "*-tool-", "*-assembler-", "*-linker-", "-print-changed-*",
    "-test-changed-*",
    // These flags name files or folders.
    "*-file-*", "*-files-*", "*-filename-*", "*-filepath-*", "*-path-", "*-path-prefix-", "*-dir-*",
    "*-directory-*", "*-folder-*", "*-output-", "*-log-", "*-csv-*", "*-json-*", "*-yaml-*",
    "*-channel-*", "*-replay-", "*-export-", "*-export-to-*", "*-import-summary-*",
    "*-read-summary-*", "*-write-summary-*", "*-write-mapping-*", "*-abilist-*", "*-ignorelist-*",
    "*-allowlist-*", "*-blocklist-*", "-chr-*-list-", "*-workload-def-*", "-use-*-profile-",
    "*-partition-summaries-*", "-basic-block-sections-",
    // These flags write files that LLVM names itself, or start viewers.
    "*-dot-*", "*-dotcfg-*", "*-view-*", "*-viewbfi-*", "*-dep-graph-*", "-time-trace-*",
    "-save-stats-*", "*-save-temps-*", "*-gcov-*", "*-jscop-*", "-polly-dump-*", "-polly-show-*",
    "*polly*-import-*", "*polly*-export-*"};

// These names match a pattern above, but touch no file. The pass branch-folder folds branches.
static const char *const harmless[] = {"-disable-output-", "-dwarf-directory-", "*-native-path-",
                                       "*-critical-path-", "*-slow-path-",      "-branch-folder-*"};

static bool is_unsafe(const char *name, size_t length) {
  FREED char *dashed = xformat("-%.*s-", (int)length, name);
  for (char *next = dashed; *next; next++)
    *next = (char)(isalnum((unsigned char)*next) ? tolower((unsigned char)*next) : '-');
  return MATCHES_ANY(unsafe_names, dashed) && !MATCHES_ANY(harmless, dashed);
}

// Whether the name may hide a one-letter option that takes a path. LLVM lets one-letter options
// share a dash, so -So=x means -S -o=x, and -I takes its folder without "=".
static bool hides_short_option(const char *name) {
  size_t switches = strspn(name, "Sfhq");
  return name[switches] == 'I' || (switches && strlen(name + switches) == 1) ||
         (switches && isupper((unsigned char)name[switches]));
}

void unsafe_flags_note(const char *word, const char *reason, struct list *notes) {
  FREED char *quoted = shell_quote(word), *note = xformat("dropped %.200s: %s", quoted, reason);
  if (notes->count < NOTE_LIMIT && !list_contains(notes, note))
    list_add(notes, note);
}

// Copies the safe passes of `pass,adaptor(pass,...),...` to `kept`, up to an unmatched parenthesis,
// and returns the rest. An adaptor that loses all its passes is dropped too. Like LLVM, this
// function splits at commas and parentheses even inside a pass's <parameters>.
static const char *copy_safe_passes(const char *next, int depth, struct text *kept,
                                    struct list *notes) {
  for (size_t first = kept->length; *next && *next != ')'; next += *next == ',') {
    size_t before = kept->length, length = strcspn(next, ",()");
    bool is_safe = !is_unsafe(next, length) && !memchr(next, '/', length);
    if (!is_safe) {
      FREED char *pass = xstrndup(next, length);
      unsafe_flags_note(pass, unsafe_reason, notes);
    }
    text_format(kept, "%s%.*s", before > first ? "," : "", (int)length, next);
    next += length;
    if (*next == '(') {
      text_add(kept, "(");
      size_t inside = kept->length;
      next = depth < NESTING_LIMIT ? copy_safe_passes(next + 1, depth + 1, kept, notes) : "";
      is_safe &= kept->length > inside;
      text_add(kept, ")");
      next += *next == ')';
    }
    if (!is_safe || !length)
      text_truncate(kept, before);
  }
  return next;
}

char *unsafe_flags_strip(const char *flag, struct list *notes) {
  static const char *const take_passes[] = {"passes", "passes-*", "*-passes", "*-pipeline",
                                            "run-pass"};
  FREED char *name = flag_name(flag);

  const char *value = strchr(flag, '=');
  bool is_pipeline = value && value[1] && MATCHES_ANY(take_passes, name);
  // A slash may be part of a path, so it drops even a flag with a harmless name. A pipeline loses
  // only its unsafe passes, as the others may be needed for the failure.
  if (!isalpha((unsigned char)*name) || is_unsafe(name, strlen(name)) || hides_short_option(name) ||
      (!is_pipeline && strchr(flag, '/'))) {
    unsafe_flags_note(flag, unsafe_reason, notes);
    return NULL;
  }
  if (!is_pipeline)
    return xstrdup(flag);
  FREED_BY(text_free) struct text kept = {0};
  copy_safe_passes(value + 1, 0, &kept, notes);
  return kept.length ? xformat("-%s=%s", name, kept.data) : NULL;
}
