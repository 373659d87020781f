// The private interface between program.c, which supervises a child process, and the two ways to
// start the child: spawned_child.c and forked_child.c.
#pragma once

#include "support/list.h"

#include <pthread.h>
#include <stdbool.h>

struct program;
struct child_end;

// The slots of a child's descriptors. The two ends of a pipe are neighbours, with the read end
// first.
enum descriptor {
  INPUT,
  STDOUT_READ,
  STDOUT_WRITE,
  STDERR_READ,
  STDERR_WRITE,
  EXEC_ERROR_READ, // This pipe carries errno if the program cannot be started.
  EXEC_ERROR_WRITE,
  LIFELINE_READ, // The kernel kills the child's group when this pipe's last write end closes.
  LIFELINE_WRITE,
  EXIT_EVENT, // This descriptor is readable once the child has ended.
  DESCRIPTOR_COUNT,
};

struct child {
  const struct program *program;
  const struct child_kind *kind;
  char *path;
  struct list environment;
  size_t data_limit; // The child's RLIMIT_DATA in bytes, or 0 for no limit.
  int descriptors[DESCRIPTOR_COUNT];
  pid_t pid;
  pthread_t waiter;
};

struct child_kind {
  // Starts the child, whose standard streams have been opened. Returns 0, or returns an error
  // number and leaves no process behind.
  int (*start)(struct child *child);
  void (*signal)(const struct child *child, int number);
  // Collects the exit status of a child that has been sent SIGKILL. Returns false if the status is
  // lost.
  bool (*reap)(const struct child *child, struct child_end *end);
};

// A spawned child is a new process of the program. A forked child is a copy of a fork server.
extern const struct child_kind spawned_child, forked_child;

// child_streams.c defines the functions below. Those that return a bool return false if a
// descriptor cannot be opened.
bool child_open_streams(struct child *child);
// Stores the descriptor in the slot, which then owns it. child_release() closes it.
bool child_hold(struct child *child, enum descriptor slot, int descriptor);
bool child_hold_pipe(struct child *child, enum descriptor read_end);
void child_release(struct child *child, enum descriptor slot);
