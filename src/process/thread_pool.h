// A pool of threads that run tasks for one owner, who may cancel any of the tasks.
#pragma once

#include "process/cancel.h"

#include <pthread.h>
#include <stddef.h>

// The owner embeds a task as the first member of its own structure, and sets `run` and `discard`.
struct task {
  void (*run)(struct task *task, const struct cancel *cancel);
  void (*discard)(struct task *task); // Frees an abandoned task. Any thread may call it.
  struct task *next;
  struct worker *worker;
  bool is_abandoned;
};

struct pool;

// Threads start when there is work for them, so the owner decides how many tasks run at once.
struct pool *pool_create(void);
void pool_submit(struct pool *pool, struct task *task);
// Waits for the next finished task, which then belongs to the owner again. Returns NULL once
// `cancel` fires.
struct task *pool_wait(struct pool *pool, const struct cancel *cancel);
// Cancels a task that pool_wait() has not returned, and does not wait for the task to end.
void pool_abandon(struct pool *pool, struct task *task);
// Frees the pool. Every task must have been returned by pool_wait() or abandoned.
void pool_free(struct pool *pool);

// Calls `run` for each index below `count`, in rising order, on up to `threads` threads.
void pool_for_each(size_t threads, size_t count, void (*run)(void *context, size_t index),
                   void *context);

// Starts a thread, and ends the program if the thread cannot be started.
void thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
