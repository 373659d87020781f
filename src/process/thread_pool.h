// Threads that run tasks for one owner, who may cancel any of them.
#pragma once

#include "process/cancel.h"

#include <pthread.h>
#include <stddef.h>

// The first member of the owner's own structure.
struct task {
  void (*run)(struct task *task, const struct cancel *cancel);
  void (*discard)(struct task *task); // frees an abandoned task, in any thread
  struct task *next;
  struct worker *worker;
  bool is_abandoned;
};

struct pool;

// Threads start when there is work for them, so the owner decides how many tasks run at once.
struct pool *pool_create(void);
void pool_submit(struct pool *pool, struct task *task);
// The next finished task, which is the owner's again; NULL once `cancel` fires.
struct task *pool_wait(struct pool *pool, const struct cancel *cancel);
// Cancels a task that pool_wait() has not returned. It does not wait.
void pool_abandon(struct pool *pool, struct task *task);
// Every task must have been returned or abandoned.
void pool_free(struct pool *pool);

// Calls `run` for each index below `count`, in rising order, on up to `threads` threads.
void pool_for_each(size_t threads, size_t count, void (*run)(void *context, size_t index),
                   void *context);

// A thread that cannot start ends the program.
void thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
