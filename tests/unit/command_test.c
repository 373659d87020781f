#include "input/command_parser.h"

#include "input/find_commands.h"
#include "input/load.h"
#include "process/program.h"
#include "support/file.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

static void expect_line(const struct command *command, const char *expected) {
  char *line = command_line(command);
  assert_string_equal(line, expected);
  free(line);
}

static bool type(const char *typed, struct command *command, char **error) {
  struct list words = {0};
  list_add_split(&words, typed, " ");
  bool ok = command_from_user(&words, command, error);
  list_free(&words);
  return ok;
}

static void normalizes_typed_commands(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"", "llc"},
      {"--mcpu gfx900 -march amdgcn --mtriple=amdgcn--",
       "llc -mcpu=gfx900 -march=amdgcn -mtriple=amdgcn--"},
      {"-O=2", "llc -O2"},
      {"llc -O 3 crash.ll -o crash.s", "llc -O3"},
      {"llc - -o - --o=x -global-isel input", "llc -global-isel"},
      {"crash.ll -O0", "llc -O0"},
      {"-mattr -xnack -amdgpu-some-switch a.ll", "llc -mattr=-xnack -amdgpu-some-switch"},
      {"-amdgpu-sched-strategy max-ilp -limit -1", "llc -amdgpu-sched-strategy=max-ilp -limit=-1"},
      {"opt -p=gvn -S", "opt -passes=gvn -S"},
      {"-passes default<O2>", "opt -passes='default<O2>'"},
      {"llc -passes=machine-cse", "llc -passes=machine-cse"},
      {"\u2013mcpu=gfx900\u00a0\u2014mattr=\u201c+a,\u2013b\u201d",
       "llc -mcpu=gfx900 -mattr=+a,-b"},
      {"-load=mine.so @flags", "llc -load=mine.so @flags"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    struct command command;
    char *error = NULL;
    assert_true(type(cases[i][0], &command, &error));
    expect_line(&command, cases[i][1]);
    assert_null(command.binary);
    command_free(&command);
  }
}

static void reads_the_release_in_a_name(void **state) {
  (void)state;
  struct command command, copy;
  char *error = NULL;
  assert_true(type("opt-19 -O1", &command, &error));
  copy = command_copy(&command);
  command_free(&command);
  assert_string_equal(copy.release, "19");
  expect_line(&copy, "opt -O1");
  command_free(&copy);
}

static void takes_a_path_as_the_judge(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"llc-19", "llc"}, {"opt", "opt"}, {"my-opt.debug", "opt"}, {"llc-optimized", "llc"}};
  char *error = NULL, *folder = folder_create_temporary(&error);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    struct command command;
    char *path = xformat("%s/%s", folder, cases[i][0]);
    assert_true(file_replace(path, "", 0, &error));
    assert_false(type(path, &command, &error));
    assert_non_null(strstr(error, "Permission denied"));
    free(error);
    assert_int_equal(chmod(path, 0700), 0);
    assert_true(type(path, &command, &error));
    assert_string_equal(command.binary, path);
    assert_string_equal(command_tool(&command), cases[i][1]);
    assert_null(command.release);
    command_free(&command);
    free(path);
  }
  folder_remove(folder);
  free(folder);
}

static void refuses_other_programs(void **state) {
  (void)state;
  struct command command;
  char *error = NULL;
  assert_false(type("clang -O2", &command, &error));
  assert_non_null(strstr(error, "'clang' is not llc or opt"));
  free(error);
}

// Expects one command.
static void expect_found(const char *line, const char *expected, size_t notes) {
  struct input input = {0};
  commands_add_line(line, &input);
  assert_int_equal(input.commands.count, 1);
  expect_line(&input.commands.items[0], expected);
  assert_null(input.commands.items[0].binary);
  assert_int_equal(input.notes.count, notes);
  input_free(&input);
}

static void reads_shell_lines(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"./evil/llc -O1 <in.ll >out.s 2>&1; rm -rf x", "llc -O1"},
      {"cd x && A=1 timeout 10 llc-19 -O1 &>log # -O2", "llc -O1"},
      {"(not --crash llc \"-mcpu=gfx900\" $FILE)", "llc -mcpu=gfx900"},
      {"C:\\llvm\\llc.exe -O1 x.ll", "llc -O1"},
      {"opt -passes=function(gvn<pre;memdep>),dce<x.ll",
       "opt -passes='function(gvn<pre;memdep>),dce'"},
      {"llc --version; echo llc -O1 | llc -O2", "llc -O2"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    expect_found(cases[i][0], cases[i][1], 0);
}

static void drops_hazards_from_files(void **state) {
  (void)state;
  static const char *const unsafe_names[] = {"-load x.so",
                                             "--load=x",
                                             "-load-pass-plugin=x",
                                             "@flags",
                                             "-pass-remarks-output x",
                                             "-split-dwarf-output=x",
                                             "-info-output-file=x",
                                             "-time-trace",
                                             "-ir-dump-directory=x",
                                             "-exec-on-ir-change=x",
                                             "-print-changed=diff",
                                             "-print-changed-diff-path=x",
                                             "-view-isel-dags",
                                             "-dot-cfg",
                                             "-save-stats",
                                             "-basic-block-sections=list",
                                             "-So=x",
                                             "-Sp=dot-cfg",
                                             "-Ix",
                                             "-wholeprogramdevirt-write-summary=x",
                                             "-amdgpu-module-splitting-log-dir=x",
                                             "-attributor-dump-dep-graph",
                                             "-flag-of-tomorrow-file=x",
                                             "-flag-of-tomorrow=a/b",
                                             "-passes=view-cfg",
                                             "-passes-ep-peephole=dot-cfg"};
  for (size_t i = 0; i < COUNT_OF(unsafe_names); i++) {
    char *line = xformat("opt -O1 %s -mcpu=gfx900", unsafe_names[i]);
    expect_found(line, "opt -O1 -mcpu=gfx900", 1);
    free(line);
  }
  expect_found("opt -p 'function(dot-cfg),function(dce,view-dom,gvn),insert-gcov-profiling'",
               "opt -passes='function(dce,gvn)'", 3);
}

static void keeps_harmless_namesakes(void **state) {
  (void)state;
  const char *line = "opt -filetype=obj -amdgpu-load-store-vectorizer=0 -amdgpu-dump-hsa-metadata "
                     "-amdgpu-opt-exec-mask-pre-ra=0 -disable-output -S -fast-isel "
                     "-passes='require<profile-summary>,function(load-store-vectorizer)'";
  expect_found(line, line, 0);
}

static void hostile_flags_stay_text(void **state) {
  (void)state;
  static const char *const flags[] = {"-a=x; echo y",   "-a=x|y&z",        "-a=$(echo y)`echo z`",
                                      "-a=it's \"so\"", "-a=%s%%t%",       "-a=x\\",
                                      "-a b#*",         "-a=\u00a0\u201c", "-a=x\n; RUN: echo y\r"};
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    struct command command = {0};
    list_add(&command.flags, flags[i]);
    char *line = command_line(&command), *test = xformat("; RUN: %s < %%s\n", line);
    assert_null(strpbrk(line, "\n\r"));
    for (const char *percent = line; (percent = strchr(percent, '%')); percent++)
      assert_int_equal(percent[1], '\'');

    struct input input = {0};
    commands_add_run_lines(test, &input);
    assert_int_equal(input.commands.count, 1);
    assert_int_equal(input.commands.items[0].flags.count, 1);
    assert_string_equal(input.commands.items[0].flags.items[0], flags[i]);

    char *script = xformat("llc() { printf %%s \"$#$1\"; }; %s", line);
    struct process_result result =
        program_run(&(struct program){.arguments = (char *[]){"bash", "-c", script, NULL},
                                      .wants_output = true,
                                      .timeout_seconds = 60});
    assert_int_equal(result.output.data[0], '1');
    assert_string_equal(result.output.data + 1, flags[i]);
    process_result_free(&result);
    input_free(&input);
    command_free(&command);
    free(script);
    free(test);
    free(line);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(normalizes_typed_commands), cmocka_unit_test(reads_the_release_in_a_name),
      cmocka_unit_test(takes_a_path_as_the_judge), cmocka_unit_test(refuses_other_programs),
      cmocka_unit_test(reads_shell_lines),         cmocka_unit_test(drops_hazards_from_files),
      cmocka_unit_test(keeps_harmless_namesakes),  cmocka_unit_test(hostile_flags_stay_text),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
