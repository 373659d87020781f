// Everything that the user is told on standard error. Safe in any thread. Whatever bytes a message
// holds, it cannot control the terminal or pass for a CI command.
#pragma once

#include "support/list.h"

#include <pthread.h>

struct console {
  int verbosity;
  bool is_terminal, has_colour;
  pthread_mutex_t lock;
  bool has_live_line;
  double started, last_plain_line;
};

void console_open(struct console *console, int verbosity);

// Further lines of a message are indented. Only errors are printed under -q.
__attribute__((format(printf, 2, 3))) void console_error(struct console *console,
                                                         const char *format, ...);
__attribute__((format(printf, 2, 3))) void console_say(struct console *console, const char *format,
                                                       ...);
__attribute__((format(printf, 2, 3))) void console_note(struct console *console, const char *format,
                                                        ...);
void console_notes(struct console *console, const struct list *notes);
// One live line on a terminal; elsewhere a plain line now and then.
__attribute__((format(printf, 2, 3))) void console_progress(struct console *console,
                                                            const char *format, ...);
// Shows a short result, on a terminal only.
void console_show_module(struct console *console, const char *text);
