#include "pool/program.h"

#include "support/memory.h"

#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static struct ending run_script(const char *script, struct program program) {
  char *arguments[] = {"sh", "-c", (char *)script, NULL};
  program.arguments = arguments;
  program.wants_output = true;
  struct ending ending;
  program_run(&program, &ending);
  return ending;
}

static void expect(struct ending ending, enum ending_kind kind, int code, const char *output) {
  assert_int_equal(ending.kind, kind);
  assert_int_equal(ending.code, code);
  assert_string_equal(ending.output.data, output);
  ending_free(&ending);
}

static void reports_status_and_streams(void **state) {
  (void)state;
  struct ending ending = run_script("echo out; echo err >&2; exit 3", (struct program){0});
  assert_string_equal(ending.diagnostics.data, "err\n");
  expect(ending, ENDING_EXITED, 3, "out\n");
  expect(run_script("kill -SEGV $$", (struct program){0}), ENDING_SIGNALLED, SIGSEGV, "");
  expect(run_script("kill -KILL $$", (struct program){0}), ENDING_NOT_RUN, SIGKILL, "");
  expect(run_script("exec >&- 2>&-; sleep 0.05; exit 4", (struct program){0}), ENDING_EXITED, 4,
         "");
}

static void feeds_input(void **state) {
  (void)state;
  struct text input = {0};
  memset(text_extend(&input, 1000000), 'x', 1000000);
  expect(run_script("wc -c", (struct program){.input = &input}), ENDING_EXITED, 0, "1000000\n");
  expect(run_script("true", (struct program){.input = &input}), ENDING_EXITED, 0, "");
  expect(run_script("cat", (struct program){0}), ENDING_EXITED, 0, "");
  text_free(&input);
}

static void prepares_the_child(void **state) {
  (void)state;
  unsetenv("LLVM_DISABLE_SYMBOLIZATION");
  const char *script = "echo \"$LLVM_DISABLE_SYMBOLIZATION,$(ulimit -c),$(pwd -P)\"";
  expect(run_script(script, (struct program){.folder = "/"}), ENDING_EXITED, 0, "1,0,/\n");
  expect(run_script(script, (struct program){.folder = "/", .symbolize = true}), ENDING_EXITED, 0,
         ",0,/\n");

  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &blocked, NULL);
  signal(SIGPIPE, SIG_IGN);
  expect(run_script("kill -TERM $$", (struct program){0}), ENDING_SIGNALLED, SIGTERM, "");
  expect(run_script("kill -PIPE $$", (struct program){0}), ENDING_SIGNALLED, SIGPIPE, "");
  pthread_sigmask(SIG_UNBLOCK, &blocked, NULL);
}

static void says_why_it_cannot_start(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"no-such-program", "cannot run no-such-program: No such file or directory\n"},
      {"/dev/null", "cannot run /dev/null: Permission denied\n"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    struct ending ending;
    program_run(&(struct program){.arguments = (char *[]){(char *)cases[i][0], NULL}}, &ending);
    assert_string_equal(ending.diagnostics.data, cases[i][1]);
    expect(ending, ENDING_NOT_RUN, 0, "");
    assert_null(program_find(cases[i][0]));
  }
}

static void ends_a_hang_after_its_last_words(void **state) {
  (void)state;
  struct ending ending = run_script("trap 'echo stuck >&2' ABRT; while :; do :; done",
                                    (struct program){.timeout_seconds = 0.3});
  assert_string_equal(ending.diagnostics.data, "stuck\n");
  assert_true(ending.seconds >= 0.3 && ending.seconds < 5);
  expect(ending, ENDING_TIMED_OUT, 0, "");
}

static void *cancel_soon(void *flag) {
  usleep(50000);
  atomic_store((atomic_bool *)flag, true);
  return NULL;
}

static void can_be_cancelled(void **state) {
  (void)state;
  atomic_bool cancel = false;
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, cancel_soon, &cancel), 0);
  struct ending ending = run_script("sleep 30", (struct program){.cancel = &cancel});
  pthread_join(thread, NULL);
  assert_true(ending.seconds < 5);
  expect(ending, ENDING_NOT_RUN, 0, "");
}

static void keeps_both_ends_of_a_flood(void **state) {
  (void)state;
  struct ending ending =
      run_script("echo first; head -c 100000000 /dev/zero; echo last", (struct program){0});
  assert_in_range(ending.output.length, 32 << 20, 64 << 20);
  assert_string_equal(ending.output.data + ending.output.length - 5, "last\n");
  expect(ending, ENDING_EXITED, 0, "first\n");
  expect(run_script("yes >&2", (struct program){.timeout_seconds = 0.1}), ENDING_TIMED_OUT, 0, "");
}

static void limits_memory(void **state) {
  (void)state;
  const char *eater = "dd if=/dev/zero of=/dev/null bs=64M count=1";
  expect(run_script(eater, (struct program){.memory_limit_mb = 32}), ENDING_EXITED, 1, "");
  expect(run_script(eater, (struct program){.memory_limit_mb = 256}), ENDING_EXITED, 0, "");
}

static void lets_a_sanitizer_keep_the_limit(void **state) {
  (void)state;
  const char *script = "[ $(ulimit -d) = 65536 ] && echo AddressSanitizer failed to allocate >&2;"
                       "echo ${ASAN_OPTIONS%%:*}";
  expect(run_script(script, (struct program){.memory_limit_mb = 64}), ENDING_EXITED, 0,
         "hard_rss_limit_mb=64\n");
}

// Every descendant inherits the pipe's write end, so the pipe closes when the last of them dies.
static void expect_no_survivor(int witness[2]) {
  close(witness[1]);
  struct pollfd hangup = {.fd = witness[0]};
  assert_int_equal(poll(&hangup, 1, 5000), 1);
  close(witness[0]);
}

static void kills_children_left_behind(void **state) {
  (void)state;
  int witness[2];
  assert_int_equal(pipe(witness), 0);
  struct ending ending = run_script("sleep 30 & echo done", (struct program){0});
  assert_true(ending.seconds < 5);
  expect(ending, ENDING_EXITED, 0, "done\n");
  expect_no_survivor(witness);
}

static void leaves_nothing_when_we_are_killed(void **state) {
  (void)state;
  int witness[2];
  assert_int_equal(pipe(witness), 0);
  pid_t parent = fork();
  if (parent == 0) {
    run_script("sleep 30 & kill -KILL $PPID; wait", (struct program){0});
    _exit(0);
  }
  int status = 0;
  assert_int_equal(waitpid(parent, &status, 0), parent);
  assert_true(WIFSIGNALED(status));
  expect_no_survivor(witness);
}

static void *count_right_answers(void *count) {
  for (int i = 0; i < 50; i++) {
    char *script = xformat("echo %d; exit %d", i, i);
    struct ending ending = run_script(script, (struct program){.timeout_seconds = 30});
    *(int *)count += ending.kind == ENDING_EXITED && ending.code == i &&
                     strtol(ending.output.data, NULL, 10) == i;
    ending_free(&ending);
    free(script);
  }
  return NULL;
}

static void runs_in_many_threads(void **state) {
  (void)state;
  pthread_t threads[4];
  int counts[COUNT_OF(threads)] = {0};
  for (size_t i = 0; i < COUNT_OF(threads); i++)
    assert_int_equal(pthread_create(&threads[i], NULL, count_right_answers, &counts[i]), 0);
  for (size_t i = 0; i < COUNT_OF(threads); i++) {
    pthread_join(threads[i], NULL);
    assert_int_equal(counts[i], 50);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reports_status_and_streams),
      cmocka_unit_test(feeds_input),
      cmocka_unit_test(prepares_the_child),
      cmocka_unit_test(says_why_it_cannot_start),
      cmocka_unit_test(ends_a_hang_after_its_last_words),
      cmocka_unit_test(can_be_cancelled),
      cmocka_unit_test(keeps_both_ends_of_a_flood),
      cmocka_unit_test(limits_memory),
      cmocka_unit_test(lets_a_sanitizer_keep_the_limit),
      cmocka_unit_test(kills_children_left_behind),
      cmocka_unit_test(leaves_nothing_when_we_are_killed),
      cmocka_unit_test(runs_in_many_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
