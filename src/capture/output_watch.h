// Reads what a watched command prints, without changing where it goes. This is how a crash of LLVM
// is noticed in a process that the preloaded library never entered.
//
// A terminal is handed to the command as it is, and is not read. A regular file is handed over too,
// and is read back afterwards. Anything else is fed through a pipe of ours.
#pragma once

#include "process/cancel.h"
#include "support/list.h"
#include "support/text.h"

#include <pthread.h>
#include <sys/types.h>

// With this destination, the command's output is read but goes nowhere.
enum { OUTPUT_HIDDEN = -1 };

struct output_watch {
  int for_command; // The descriptor that the command gets.
  // The lines for which line_reports_error() holds. The list is complete after
  // output_watch_finish().
  struct list error_lines;
  struct text last_bytes; // The end of the output.

  int destination, pipe;
  off_t file_start; // The size that a regular file had at the start, or -1 for other destinations.
  struct text line;
  pthread_t relay;
  struct cancel command_has_ended;
};

// `destination` is a descriptor of ours, or OUTPUT_HIDDEN.
bool output_watch_start(struct output_watch *output, int destination, char **error);
// Call this when the command has ended. Processes that outlive the command can go on printing.
void output_watch_finish(struct output_watch *output, bool reads_file_back);
void output_watch_free(struct output_watch *output);
// Whether two descriptors are the same, or write to one pipe or socket. Their bytes must then be
// relayed together to stay in order. A terminal or a regular file is not relayed, and does not
// count.
bool descriptors_share_destination(int one, int other);
