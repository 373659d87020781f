#include "diagnostics/shown_failure.h"

#include "diagnostics/classify.h"
#include "support/memory.h"
#include "syntax/tokens.h"

#include <signal.h>
#include <string.h>

static char *without_colours(const char *line) {
  struct text plain = {0};
  for (size_t code; *line && *line != '\n'; line += code ? code : 1)
    text_append(&plain, line, !(code = colour_code_length(line)));
  return text_take(&plain);
}

// clang's fatal errors, and errors after a place in the source or the linker's name. The driver's
// own remarks on a job say nothing of it.
struct text diagnostics_as_llc_prints(const char *shown) {
  static const char fatal[] = "error in backend: ", error[] = "error: ";
  static const char *const of_driver[] = {"command failed", "unable to execute command",
                                          "failed to execute"};
  struct text text = {0};
  text_add(&text, "");
  FOR_LINES(raw, shown) {
    FREED char *line = without_colours(raw);
    const char *reason = strstr(line, fatal),
               *diagnostic = starts_with(line, "<inline asm>") ? NULL : strstr(line, error);
    if (reason)
      text_format(&text, "LLVM ERROR: %s\n", reason + strlen(fatal));
    else if (!CONTAINS_ANY(line, of_driver))
      text_format(&text, "%s\n",
                  diagnostic && (diagnostic == line || diagnostic[-1] == ' ') ? diagnostic : line);
  }
  return text;
}

static bool read_shown(const char *shown, struct failure *failure) {
  FREED_BY(process_result_free)
  struct process_result result = {PROCESS_EXITED, 1,
                                  .diagnostics = diagnostics_as_llc_prints(shown)};
  if (strstr(shown, "Stack dump")) {
    result.kind = PROCESS_SIGNALLED;
    result.code = SIGSEGV;
  }
  return failure_read(&result, failure);
}

static bool has_no_message(enum failure_kind kind) {
  return kind == FAILURE_SEGFAULT || kind == FAILURE_SIGNAL || kind == FAILURE_STACK_OVERFLOW;
}

// clang drops the lead of an assembler's error, and adds to some others. Of a crash without a
// message, only the pass is the same in every program.
bool failure_was_shown(const struct failure *failure, const char *shown) {
  FREED_BY(failure_free) struct failure theirs = {0};
  if (!read_shown(shown, &theirs))
    return true;
  if (has_no_message(theirs.kind))
    return has_no_message(failure->kind) &&
           (!*theirs.pass || !*failure->pass || strcmp(theirs.pass, failure->pass) == 0);
  return failure_alike(failure, &theirs) || strstr(failure->signature, theirs.signature) ||
         strstr(theirs.signature, failure->signature);
}

char *shown_summary(const char *shown) {
  FREED_BY(failure_free) struct failure theirs = {0};
  read_shown(shown, &theirs);
  return xstrdup(theirs.signature ? theirs.signature : "");
}

// Warnings or a printed function may come first, and a long stack dump last. The windows overlap,
// so that none has to cut a failure in two.
char *shown_excerpt(const char *shown) {
  enum { LINES = 40 };
  FREED_BY(failure_free) struct failure whole = {0};
  bool has_failure = read_shown(shown, &whole);
  for (const char *start = shown, *next = shown; *start; start = next) {
    const char *end = start;
    for (int i = 0; i < LINES; i++, end = line_after(end))
      next = i == LINES / 2 ? end : next;
    FREED char *window = xstrndup(start, (size_t)(end - start));
    FREED_BY(failure_free) struct failure seen = {0};
    if (!has_failure || (read_shown(window, &seen) && strcmp(seen.pass, whole.pass) == 0 &&
                         failure_was_shown(&whole, window)))
      return xstrdup(window);
  }
  return xstrdup(shown);
}
