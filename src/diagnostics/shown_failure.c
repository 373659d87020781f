#include "diagnostics/shown_failure.h"

#include "diagnostics/classify.h"
#include "diagnostics/lines.h"
#include "diagnostics/program_errors.h"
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

// clang's "error in backend: " becomes "LLVM ERROR: ", and other errors lose the source location or
// linker name before them. The clang driver's remarks that a job failed say nothing about the
// failure, and are dropped.
struct text diagnostics_as_llc_prints(const char *shown) {
  static const char fatal[] = "error in backend: ", error[] = "error: ";
  static const char *const driver_remarks[] = {"command failed", "unable to execute command",
                                               "failed to execute"};
  struct text text = {0};
  text_add(&text, "");
  FOR_LINES(raw, shown) {
    FREED char *line = without_colours(raw);
    // An assembler's error keeps its "<inline asm>" location, because llc prints that too.
    const char *reason = strstr(line, fatal),
               *diagnostic = starts_with(line, "<inline asm>") ? NULL : strstr(line, error);
    // A front end or a log may put words of its own before a fatal error.
    const char *prefixed = line_reports_crash(line) ? strstr(line, "LLVM ERROR: ") : NULL;
    // A line of source code that a warning quotes may hold any words.
    bool is_quoted = diagnostic && memmem(line, (size_t)(diagnostic - line), " | ", strlen(" | "));
    if (prefixed)
      text_format(&text, "%s\n", prefixed);
    else if (reason && !is_quoted)
      text_format(&text, "LLVM ERROR: %s\n", reason + strlen(fatal));
    else if (is_quoted)
      text_add(&text, "\n");
    else if (!CONTAINS_ANY(line, driver_remarks))
      text_format(&text, "%s\n",
                  diagnostic && (diagnostic == line || diagnostic[-1] == ' ') ? diagnostic : line);
  }
  return text;
}

// Reads the failure in a build's output as if llc had printed it. The output does not say how the
// program ended, so a stack dump is taken for a segfault. An error message in the output takes
// precedence over that guess.
static bool read_shown(const char *shown, struct failure *failure) {
  FREED_BY(process_result_free)
  struct process_result result = {
      .kind = PROCESS_EXITED, .code = 1, .diagnostics = diagnostics_as_llc_prints(shown)};
  if (strstr(shown, "Stack dump")) {
    result.kind = PROCESS_SIGNALLED;
    result.code = SIGSEGV;
  }
  return failure_read(&result, failure);
}

static bool has_no_message(enum failure_kind kind) {
  return failure_is_by_signal(kind) || kind == FAILURE_STACK_OVERFLOW;
}

// One signature may be only a part of the other, because clang drops the prefix of an assembler's
// error and adds words to some other errors. For a crash without a message, only the pass is the
// same in every program. The reason that the C or C++ library prints for an abort may be missing
// from `shown`, so after an abort `failure` may have a message that `shown` lacks.
bool failure_was_shown(const struct failure *failure, const char *shown) {
  FREED_BY(failure_free) struct failure shown_failure = {0};
  if (!read_shown(shown, &shown_failure))
    return true;
  if (has_no_message(shown_failure.kind))
    return (has_no_message(failure->kind) || strstr(shown, " abort")) &&
           (!*shown_failure.pass || !*failure->pass ||
            strcmp(shown_failure.pass, failure->pass) == 0);
  return failure_alike(failure, &shown_failure) ||
         strstr(failure->signature, shown_failure.signature) ||
         strstr(shown_failure.signature, failure->signature);
}

char *shown_summary(const char *shown) {
  FREED_BY(failure_free) struct failure shown_failure = {0};
  read_shown(shown, &shown_failure);
  return xstrdup(shown_failure.signature ? shown_failure.signature : "");
}

char *shown_function(const char *shown) {
  FREED_BY(failure_free) struct failure shown_failure = {0};
  read_shown(shown, &shown_failure);
  return xstrdup(shown_failure.function ? shown_failure.function : "");
}

// A match after " | " or a double quote does not count: it is in a line of source code that a
// compiler quotes, or in a string.
bool line_reports_crash(const char *line) {
  static const char *const leads[] = {"LLVM ERROR: ", "error: error in backend: ",
                                      "UNREACHABLE executed", "0.\tProgram arguments: "};
  const char *found = strstr(line, "llvm") ? strstr(line, ": Assertion `") : NULL;
  for (size_t i = 0; !found && i < COUNT_OF(leads); i++)
    found = strstr(line, leads[i]);
  return found && !memmem(line, (size_t)(found - line), " | ", strlen(" | ")) &&
         (*found == ':' || !memchr(line, '"', (size_t)(found - line)));
}

bool line_reports_error(const char *line) {
  return line_reports_crash(line) || strstr(line, "error: ");
}

bool shown_is_of_llvm(const char *shown) {
  static const char *const marks[] = {"ld-temp.o",           "<unknown>:0",   "<inline asm>",
                                      " in function ",       "exceeds limit", "for constraint",
                                      "*** Bad machine code"};
  if (shown_has_crash(shown))
    return true;
  FREED_BY(failure_free) struct failure failure = {0};
  return read_shown(shown, &failure) &&
         (CONTAINS_ANY(failure.message, marks) || failure.kind != FAILURE_ERROR ||
          strstr(shown, "ld-temp.o") || failure_blames_program(&failure));
}

bool shown_has_crash(const char *shown) {
  FREED_BY(lines_close) struct lines lines = lines_open(shown, strlen(shown));
  for (const char *line; (line = lines_next(&lines));)
    if (line_reports_crash(line) || starts_with(line, "Stack dump:") ||
        starts_with(line, "PLEASE submit a bug report"))
      return true;
  return false;
}

// Slides a window over the output, because warnings or a printed function may come before the
// failure, and a long stack dump after it. The windows overlap, so that a failure which one window
// cuts in two is whole in the next.
char *shown_excerpt(const char *shown) {
  enum { WINDOW_LINES = 40 };
  FREED_BY(failure_free) struct failure whole = {0};
  bool has_failure = read_shown(shown, &whole);
  for (const char *start = shown, *next = shown; *start; start = next) {
    const char *end = start;
    for (int i = 0; i < WINDOW_LINES; i++, end = line_after(end))
      next = i == WINDOW_LINES / 2 ? end : next;
    FREED char *window = xstrndup(start, (size_t)(end - start));
    FREED_BY(failure_free) struct failure seen = {0};
    // A window must also name the same pass, so that it reaches into the stack dump. If the output
    // has no failure, its first window is taken.
    if (!has_failure || (read_shown(window, &seen) && strcmp(seen.pass, whole.pass) == 0 &&
                         failure_was_shown(&whole, window)))
      return xstrdup(window);
  }
  return xstrdup(shown);
}
