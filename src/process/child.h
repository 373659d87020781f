// Between program.c, which watches a child, and the two ways to come by one.
#pragma once

#include "support/list.h"

#include <pthread.h>
#include <stdbool.h>

struct program;
struct child_end;

// The two ends of a pipe are neighbours, the read end first.
enum descriptor {
  INPUT,
  OUTPUT_READ,
  OUTPUT_WRITE,
  ERRORS_READ,
  ERRORS_WRITE,
  REFUSAL_READ, // carries errno if the program cannot be started
  REFUSAL_WRITE,
  LIFELINE_READ, // the kernel kills the child's group when the last write end closes
  LIFELINE_WRITE,
  EXIT_EVENT, // readable once the child has ended
  DESCRIPTOR_COUNT,
};

struct child {
  const struct program *program;
  const struct child_kind *kind;
  char *path;
  struct list environment;
  size_t data_limit; // in bytes; 0: none
  int descriptors[DESCRIPTOR_COUNT];
  pid_t pid;
  pthread_t waiter;
};

struct child_kind {
  // Its standard streams are open. Returns 0, or an error number and leaves no process.
  int (*start)(struct child *child);
  void (*signal)(const struct child *child, int number);
  // After SIGKILL. False if its end is lost.
  bool (*reap)(const struct child *child, struct child_end *end);
};

// A new process of the program, or a copy of one that serves.
extern const struct child_kind spawned_child, forked_child;

// child_streams.c. Each is false if a descriptor cannot be had.
bool child_open_streams(struct child *child);
bool child_hold(struct child *child, enum descriptor slot, int descriptor);
bool child_hold_pipe(struct child *child, enum descriptor read_end);
void child_release(struct child *child, enum descriptor slot);
