#include "cli/console.h"

#include "support/clock.h"
#include "support/printable.h"
#include "support/text.h"
#include "syntax/tokens.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MAX_SHOWN_LINES = 40, MAX_MESSAGE_LINES = 40, MAX_LINE_BYTES = 1000 };
static const double least_plain_interval_seconds = 5;
static const char red[] = "\033[1;31m", yellow[] = "\033[33m", dim[] = "\033[2m",
                  reset[] = "\033[0m";

void console_open(struct console *console, int verbosity) {
  const char *terminal = getenv("TERM"), *no_colour = getenv("NO_COLOR");
  bool is_terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
  *console = (struct console){.verbosity = verbosity,
                              .is_terminal = is_terminal,
                              .has_colour = is_terminal && !(no_colour && *no_colour),
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .started = clock_seconds(),
                              .last_plain_line = clock_seconds()};
}

// Prints the text in place of the live progress line, if there is one, and frees the text.
static void print_and_free(struct console *console, struct text *text, bool is_live) {
  pthread_mutex_lock(&console->lock);
  fprintf(stderr, "%s%s", console->has_live_line ? "\r\033[K" : "", text->data);
  console->has_live_line = is_live;
  pthread_mutex_unlock(&console->lock);
  text_free(text);
}

static void append_coloured(const struct console *console, struct text *text, const char *colour,
                            const char *string, int length) {
  bool paints = console->has_colour && colour;
  text_format(text, "%s%.*s%s", paints ? colour : "", length, string, paints ? reset : "");
}

// Prints a message after its label, and cuts it if it has too many lines or too long ones. Later
// lines start with a bar, so that quoted output cannot pass for a message of ours.
static void print_message(struct console *console, const char *colour, const char *label,
                          const char *message) {
  FREED char *safe = printable_in_log(message);
  struct text text = {0};
  append_coloured(console, &text, colour, label, (int)strlen(label));
  size_t lines = 0;
  FOR_LINES(line, safe) {
    size_t length = strcspn(line, "\n"), shown = length < MAX_LINE_BYTES ? length : MAX_LINE_BYTES;
    // A line is not cut in the middle of a UTF-8 character.
    while (shown < length && (line[shown] & 0xc0) == 0x80)
      shown++;
    if (lines++ == MAX_MESSAGE_LINES) {
      text_add(&text, "  | ...\n");
      break;
    }
    text_format(&text, "%s%.*s%s\n", line == safe ? "" : "  | ", (int)shown, line,
                shown < length ? "..." : "");
  }
  print_and_free(console, &text, /*is_live=*/false);
}

void console_error(struct console *console, const char *format, ...) {
  FORMATTED(message, format);
  print_message(console, red, "amdgpu-reduce: ", message);
}

void console_say(struct console *console, const char *format, ...) {
  FORMATTED(message, format);
  if (console->verbosity >= 0)
    print_message(console, NULL, "", message);
}

void console_note(struct console *console, const char *format, ...) {
  FORMATTED(message, format);
  if (console->verbosity >= 0)
    print_message(console, yellow, "note: ", message);
}

void console_notes(struct console *console, const struct list *notes) {
  for (size_t i = 0; i < notes->count; i++)
    console_note(console, "%s", notes->items[i]);
}

// Whether it is time for another progress line in a log. The lines become rarer as the run goes on,
// so that the log of a long run stays short.
static bool plain_line_is_due(struct console *console) {
  double now = clock_seconds();
  pthread_mutex_lock(&console->lock);
  bool is_due =
      now - console->last_plain_line > least_plain_interval_seconds + (now - console->started) / 5;
  console->last_plain_line = is_due ? now : console->last_plain_line;
  pthread_mutex_unlock(&console->lock);
  return is_due;
}

void console_progress(struct console *console, const char *format, ...) {
  if (console->verbosity < 0 || !(console->is_terminal || plain_line_is_due(console)))
    return;
  FORMATTED(message, format);
  struct winsize window = {0};
  int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
  FREED char *safe = printable_in_log(message);
  FREED char *line = xformat("%.1f s: %s", clock_seconds() - console->started, safe);
  struct text text = {0};
  // On a terminal the line must not wrap, as only its last row could then be overwritten.
  append_coloured(console, &text, dim, line, console->is_terminal ? width - 1 : MAX_LINE_BYTES);
  text_add(&text, console->is_terminal ? "" : "\n");
  print_and_free(console, &text, console->is_terminal);
}

void console_show_module(struct console *console, const char *module) {
  if (!console->is_terminal || console->verbosity < 0)
    return;
  FREED char *safe = printable_in_log(module);
  FREED_BY(text_free) struct text text = {0};
  size_t lines = 0;
  text_add(&text, "\n");
  FOR_LINES(line, safe) {
    append_coloured(console, &text, *line == ';' ? dim : NULL, line, (int)strcspn(line, "\n"));
    text_add(&text, "\n");
    lines++;
  }
  text_add(&text, "\n");
  if (lines <= MAX_SHOWN_LINES)
    print_and_free(console, &text, /*is_live=*/false);
}
