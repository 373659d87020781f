// Prints everything that the user is told on standard error. Any thread may call these functions.
// Whatever bytes a message holds, it cannot control the terminal or pass for a CI command.
#pragma once

#include "support/list.h"

#include <pthread.h>

struct console {
  int verbosity;
  bool is_terminal, has_colour;
  pthread_mutex_t lock;
  bool has_live_line; // The last output is a progress line, which the next output overwrites.
  double started, last_plain_line;
};

void console_open(struct console *console, int verbosity);

// These functions print a message, and indent its lines after the first. Under -q, only errors are
// printed.
__attribute__((format(printf, 2, 3))) void console_error(struct console *console,
                                                         const char *format, ...);
__attribute__((format(printf, 2, 3))) void console_say(struct console *console, const char *format,
                                                       ...);
__attribute__((format(printf, 2, 3))) void console_note(struct console *console, const char *format,
                                                        ...);
void console_notes(struct console *console, const struct list *notes);
// Shows progress. A terminal gets one line that is rewritten in place, and a log gets an occasional
// plain line.
__attribute__((format(printf, 2, 3))) void console_progress(struct console *console,
                                                            const char *format, ...);
// Shows the text of a module if it is short and standard error is a terminal.
void console_show_module(struct console *console, const char *text);
