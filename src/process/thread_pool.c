#include "process/thread_pool.h"

#include "process/system_limits.h"
#include "support/memory.h"

struct worker {
  struct pool *pool;
  pthread_t thread;
  pthread_cond_t has_task;
  struct task *task;
  struct cancel cancel;
};

struct pool {
  pthread_mutex_t lock;
  ARRAY(struct worker *) workers;
  struct task *finished; // The list of finished tasks, with the oldest first.
  struct cancel has_finished;
  bool is_closing;
};

// Queues a finished task for pool_wait(). The caller holds the lock.
static void hand_back(struct pool *pool, struct task *task) {
  struct task **last = &pool->finished;
  while (*last)
    last = &(*last)->next;
  *last = task;
  cancel_fire(&pool->has_finished);
}

// Runs the worker's tasks until the pool closes. The lock is held except while a task runs or the
// worker sleeps.
static void *work(void *argument) {
  struct worker *worker = argument;
  struct pool *pool = worker->pool;
  pthread_mutex_lock(&pool->lock);
  while (worker->task || !pool->is_closing) {
    struct task *task = worker->task;
    if (!task) {
      pthread_cond_wait(&worker->has_task, &pool->lock);
      continue;
    }
    pthread_mutex_unlock(&pool->lock);
    task->run(task, &worker->cancel);
    pthread_mutex_lock(&pool->lock);
    cancel_reset(&worker->cancel);
    worker->task = NULL;
    task->worker = NULL;
    if (task->is_abandoned)
      task->discard(task);
    else
      hand_back(pool, task);
  }
  pthread_mutex_unlock(&pool->lock);
  return NULL;
}

void thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
  int error = pthread_create(thread, NULL, run, argument);
  if (error)
    system_limit_give_up("start a thread", error);
}

struct pool *pool_create(void) {
  struct pool *pool = xcalloc(1, sizeof *pool);
  pthread_mutex_init(&pool->lock, NULL);
  cancel_init(&pool->has_finished);
  return pool;
}

// Returns a worker that has no task, and starts a new one if all are busy. The caller holds the
// lock.
static struct worker *idle_worker(struct pool *pool) {
  for (size_t i = 0; i < pool->workers.count; i++)
    if (!pool->workers.items[i]->task)
      return pool->workers.items[i];
  struct worker *worker = xcalloc(1, sizeof *worker);
  worker->pool = pool;
  pthread_cond_init(&worker->has_task, NULL);
  cancel_init(&worker->cancel);
  thread_start(&worker->thread, work, worker);
  ARRAY_PUSH(pool->workers, worker);
  return worker;
}

void pool_submit(struct pool *pool, struct task *task) {
  pthread_mutex_lock(&pool->lock);
  struct worker *worker = idle_worker(pool);
  *task = (struct task){.run = task->run, .discard = task->discard, .worker = worker};
  worker->task = task;
  pthread_mutex_unlock(&pool->lock);
  pthread_cond_signal(&worker->has_task);
}

struct task *pool_wait(struct pool *pool, const struct cancel *cancel) {
  struct task *task = NULL;
  while (!task && cancel_wait(cancel, pool->has_finished.descriptor, 0) == WAIT_READY) {
    pthread_mutex_lock(&pool->lock);
    task = pool->finished;
    pool->finished = task ? task->next : NULL;
    if (!pool->finished)
      cancel_reset(&pool->has_finished);
    pthread_mutex_unlock(&pool->lock);
  }
  return task;
}

void pool_abandon(struct pool *pool, struct task *task) {
  pthread_mutex_lock(&pool->lock);
  task->is_abandoned = true;
  // A running task is discarded by its worker when it returns. A task without a worker has
  // finished, and waits in the list.
  if (task->worker) {
    cancel_fire(&task->worker->cancel);
  } else {
    struct task **link = &pool->finished;
    while (*link != task)
      link = &(*link)->next;
    *link = task->next;
    task->discard(task);
  }
  pthread_mutex_unlock(&pool->lock);
}

void pool_free(struct pool *pool) {
  pthread_mutex_lock(&pool->lock);
  pool->is_closing = true;
  pthread_mutex_unlock(&pool->lock);
  for (size_t i = 0; i < pool->workers.count; i++) {
    struct worker *worker = pool->workers.items[i];
    pthread_cond_signal(&worker->has_task);
    pthread_join(worker->thread, NULL);
    pthread_cond_destroy(&worker->has_task);
    cancel_free(&worker->cancel);
    free(worker);
  }
  free(pool->workers.items);
  cancel_free(&pool->has_finished);
  pthread_mutex_destroy(&pool->lock);
  free(pool);
}

struct loop {
  atomic_size_t next;
  size_t count;
  void (*run)(void *context, size_t index);
  void *context;
};

static void *run_loop(void *argument) {
  struct loop *loop = argument;
  for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
    loop->run(loop->context, index);
  return NULL;
}

void pool_for_each(size_t threads, size_t count, void (*run)(void *context, size_t index),
                   void *context) {
  struct loop loop = {0, count, run, context};
  size_t used = threads < count ? threads : count;
  // The calling thread works too, so one thread fewer is started.
  pthread_t *helpers = xcalloc(used, sizeof *helpers);
  for (size_t i = 1; i < used; i++)
    thread_start(&helpers[i], run_loop, &loop);
  run_loop(&loop);
  for (size_t i = 1; i < used; i++)
    pthread_join(helpers[i], NULL);
  free(helpers);
}
