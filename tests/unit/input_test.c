
#include "input/load.h"
#include "process/program.h"
#include "support/file.h"

#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#define BODY "define void @f() {\n  ret void\n}\n"
#define BLOCK "```llvm\n" BODY "```\n"
#define BANNER "# Crash reproducer for clang version 19.1.7\n"
#define CC1 " \"bin/never-run\" \"-cc1\" -triple amdgcn-amd-amdhsa -target-cpu gfx906 -emit-obj "

// Each test runs in a folder of its own, which is also its TMPDIR.
struct fixture {
  char *folder;
  char *forms;
  char *first_folder;
  char *first_tmpdir;
  struct input_options options;
  struct input input;
};

static int set_up(void **state) {
  struct fixture *fixture = *state = xcalloc(1, sizeof *fixture);
  const char *tmpdir = getenv("TMPDIR");
  char *error = NULL;
  fixture->first_tmpdir = xstrdup(tmpdir ? tmpdir : "");
  fixture->first_folder = getcwd(NULL, 0);
  fixture->forms = realpath(SOURCE_DIR "/tests/data/forms", NULL);
  fixture->folder = folder_create_temporary(&error);
  return !fixture->forms || !fixture->folder || chdir(fixture->folder) ||
         symlink(fixture->forms, "forms") || setenv("TMPDIR", ".", 1);
}

static int tear_down(void **state) {
  struct fixture *fixture = *state;
  int status = chdir(fixture->first_folder) || setenv("TMPDIR", fixture->first_tmpdir, 1);
  folder_remove(fixture->folder);
  input_free(&fixture->input);
  free(fixture->folder);
  free(fixture->forms);
  free(fixture->first_folder);
  free(fixture->first_tmpdir);
  free(fixture);
  return status;
}

static const char *save_bytes(const char *path, const char *bytes, size_t length) {
  char *error = NULL;
  assert_true(file_replace(path, bytes, length, &error));
  return path;
}

static const char *save(const char *path, const char *text) {
  return save_bytes(path, text, strlen(text));
}

static struct text contents(const char *path) {
  struct text text = {0};
  char *error = NULL;
  assert_true(file_read(path, SIZE_MAX, &text, &error));
  return text;
}

static struct input *load(void **state, const char *path) {
  struct fixture *fixture = *state;
  char *error = NULL;
  input_free(&fixture->input);
  if (!input_load(path, &fixture->options, &fixture->input, &error))
    fail_msg("%s", error);
  return &fixture->input;
}

static void expect_refusal(void **state, const char *path, const char *phrase) {
  struct fixture *fixture = *state;
  char *error = NULL;
  input_free(&fixture->input);
  assert_false(input_load(path, &fixture->options, &fixture->input, &error));
  if (!starts_with(error, path) || !strstr(error, phrase))
    fail_msg("'%s' is not in: %s", phrase, error);
  free(error);
}

// One command a line.
static void expect_commands(const struct input *input, const char *expected) {
  struct list lines = {0};
  for (size_t i = 0; i < input->commands.count; i++)
    list_adopt(&lines, command_line(&input->commands.items[i]));
  char *joined = list_join(&lines, "\n");
  assert_string_equal(joined, expected);
  free(joined);
  list_free(&lines);
}

static void expect_module(const struct input *input, size_t blank_lines, const char *path) {
  struct text clean = contents(path);
  assert_int_equal(strspn(input->module.data, "\n"), blank_lines);
  assert_string_equal(input->module.data + blank_lines, clean.data);
  text_free(&clean);
}

static size_t count_files(const char *pattern) {
  glob_t found;
  size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
  globfree(&found);
  return count;
}

static void reads_plain_gzipped_and_pasted_ir(void **state) {
  struct text clean = contents("forms/power.ll");
  assert_int_equal(rename(save("packed.gz", clean.data), "packed"), 0);
  text_free(&clean);
  static const char *const paths[] = {"forms/power.ll", "forms/power.pasted.ll", "packed"};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    const struct input *input = load(state, paths[i]);
    expect_module(input, 0, "forms/power.ll");
    expect_commands(input, "");
    assert_false(input->is_bitcode);
    assert_null(input->release);
  }
}

static void reads_a_pipe(void **state) {
  struct text packed = contents(save("packed.gz", BODY));
  int ends[2], before = dup(STDIN_FILENO);
  assert_int_equal(pipe(ends), 0);
  assert_true(file_write_all(ends[1], packed.data, packed.length));
  close(ends[1]);
  dup2(ends[0], STDIN_FILENO);
  assert_string_equal(load(state, "-")->module.data, BODY);
  dup2(before, STDIN_FILENO);
  close(before);
  close(ends[0]);
  text_free(&packed);
}

static void leaves_string_literals_alone(void **state) {
  static const char *const cases[][2] = {
      {"@s\u00a0= constant [2 x i8] c\"\u00a0\"\r", "@s = constant [2 x i8] c\"\u00a0\"\n"},
      {"; 5\"\u00a0\r\n@\"a;\u200b\"\u00a0= x", "; 5\" \n@\"a;\u200b\" = x"},
      {"target triple = \u201camdgcn\u201d\u00a0", "target triple = \"amdgcn\" "},
      {"what this is, LLVM may say", "what this is, LLVM may say"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(load(state, save("in", cases[i][0]))->module.data, cases[i][1]);
}

static void reads_bitcode_and_its_release(void **state) {
  // The identification block of LLVM 19.1.7, and a wrapper that puts it at offset 20.
  static const char wrapped[] = "\xde\xc0\x17\x0b\0\0\0\0\x14\0\0\0\x20\0\0\0\0\0\0\0"
                                "BC\xc0\xde\x35\x14\0\0\x05\0\0\0\x62\x0c\x30\x24"
                                "\x4a\x59\xbe\x66\xdd\xfb\xb5\xbf\x0b\x51\x80\x4c\x01\0\0\0";
  for (size_t start = 0; start <= 20; start += 20) {
    size_t length = sizeof wrapped - 1 - start;
    const struct input *input = load(state, save_bytes("in.gz", wrapped + start, length));
    assert_true(input->is_bitcode);
    assert_int_equal(input->module.length, length);
    assert_string_equal(input->release, "19");
  }
}

static void names_what_it_cannot_read(void **state) {
  static const char *const cases[][2] = {
      {"", "is empty"},
      {"\r\n \n", "is empty"},
      {"\xff\xfe;", "UTF-16"},
      {"\177ELF", "ELF"},
      {"\3757zXZ", "xz"},
      {"PK\3\4", "zip"},
      {"# Machine code for function f: IsSSA\n\nbb.0:\n", "-stop-before"},
      {"\t.text\nf:\n\ts_endpgm\n", "assembly"},
      {"#include <math.h>\n", "source code"},
      {"LLVM ERROR: Cannot select\n", "--log"},
      {"See\n```c\nint x;\n```\n", "no block holds LLVM IR"},

  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    expect_refusal(state, save("in", cases[i][0]), cases[i][1]);
  expect_refusal(state, save_bytes("in", ";\0 \0", 4), "UTF-16");
  expect_refusal(state, save_bytes("in", "abc\0", 4), "binary data");
  expect_refusal(state, "forms", "is a folder");
  expect_refusal(state, "absent", "No such file");
  assert_int_equal(truncate(save("cut.gz", BODY), 20), 0);
  expect_refusal(state, "cut.gz", "truncated gzip");
}

static void repeat_into(const char *path, const struct text *piece, size_t times) {
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  while (times--)
    assert_int_equal(fwrite(piece->data, piece->length, 1, file), 1);
  assert_int_equal(fclose(file), 0);
}

static void keeps_the_size_limit(void **state) {
  assert_int_equal(truncate(save("huge", BODY), ((off_t)2 << 30) + 1), 0);
  expect_refusal(state, "huge", "2 GiB");

  struct text megabyte = {0};
  memset(text_extend(&megabyte, 1 << 20), '\n', 1 << 20);
  memcpy(megabyte.data, BODY, sizeof BODY - 1);
  struct text member = contents(save("member.gz", megabyte.data));
  repeat_into("large", &member, 66);
  const struct input *input = load(state, "large");
  assert_int_equal(input->module.length, 66 << 20);
  assert_memory_equal(input->module.data + (65 << 20), megabyte.data, megabyte.length);
  repeat_into("bomb", &member, 2049);
  expect_refusal(state, "bomb", "2 GiB");
  text_free(&member);
  text_free(&megabyte);
}

static void lists_run_lines(void **state) {
  const struct input *input = load(state, "forms/run-lines.ll");
  expect_commands(input, "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900\n"
                         "llc -global-isel -mcpu=gfx1030\n"
                         "opt -S -passes='default<O1>'\n"
                         "llc -O1 -mcpu=gfx942");
  assert_string_equal(input->commands_origin, "the RUN line");
  assert_int_equal(input->notes.count, 1);
  assert_non_null(strstr(input->notes.items[0], "dropped -pass-remarks-output"));
}

static void keeps_the_first_pipe_whose_opt_does_something(void **state) {
  const struct input *input = load(state, save("in", "; RUN: opt < %s | llc -O0\n"
                                                     "; RUN: opt -O2 < %s | llc -O1\n"
                                                     "; RUN: opt -O3 < %s | llc -O3\n" BODY));
  assert_string_equal(input->pipe_from.flags.items[0], "-O2");
  assert_string_equal(input->pipe_to.flags.items[0], "-O1");
  input = load(state, save("in", "; RUN: opt < %s | llc -O0\n" BODY));
  assert_int_equal(input->pipe_to.flags.count, 0);
}

#define IDENT \
  "!llvm.ident = !{!1}\n!0 = !{!\"clang version 9\"}\n!1 = !{!\"AMD clang version 16.0\"}\n"

static void takes_command_and_release_from_a_log(void **state) {
  char *error = NULL;
  struct input *input = load(state, save("in", "; RUN: llc -O0\n" BODY IDENT));
  assert_string_equal(input->release, "16");
  assert_true(input_apply_log("forms/crash.log", input, &error));
  expect_commands(input, "llc -mcpu=gfx1030 -O1");
  assert_string_equal(input->commands_origin, "the log");
  assert_string_equal(input->release, "19");

  input = load(state, save("in", "; RUN: llc\n; LLVM 22.1.0: cannot select: fpow\n" BODY IDENT));
  assert_true(input_apply_log("forms/crash.log", input, &error));
  assert_string_equal(input->release, "22");

  save("log",
       "0.\tProgram arguments:" CC1 "-Os -target-feature -xnack -mllvm -global-isel a.cl\r\n");
  assert_true(input_apply_log("log", input, &error));
  expect_commands(input, "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -mattr=-xnack -O2 "
                         "-filetype=obj -global-isel");

  assert_false(input_apply_log("in", input, &error));
  assert_string_equal(error, "in: has no `Program arguments:` line; give the flags after --, or in "
                             "place of an input the command that fails: amdgpu-reduce -- COMMAND");
  free(error);
}

static void reads_saved_reports(void **state) {
  const struct input *input = load(state, "forms/issue.md");
  expect_commands(input, "llc -mcpu=gfx906 -O1");
  assert_string_equal(input->commands_origin, "the report");
  assert_int_equal(strspn(input->module.data, "\n"), 11);
  assert_true(ends_with(input->module.data, "\"1,256\" }\n"));

  input = load(state, "forms/issue.html");
  expect_commands(input, "llc -mcpu=gfx90a -O1");
  expect_module(input, 4, "forms/power.ll");
  assert_string_equal(input->release, "19");
}

static void finds_the_command_in_a_report(void **state) {
  static const char *const cases[][2] = {
      {"# `llc -O3` fails\nllc fails at -O2\n" BLOCK "Try `llc -O1 a.ll`.\n$ llc -O0",
       "llc -O1\nllc -O0"},
      {BLOCK "```\nme@box:~/x$ llc -O1 \\\n> -mcpu=gfx900 a.ll\n```", "llc -O1 -mcpu=gfx900"},
      {BLOCK "llc: error: x\n0.\tProgram arguments: bin/opt -p gvn a.ll", "opt -passes=gvn"},
      {"It fails with llc -mcpu=gfx900 -global-isel, not without.\n" BLOCK,
       "llc -mcpu=gfx900 -global-isel"},
      {"Not llc -O0 but\n~~~\n; RUN: llc -O1 < %s\n" BODY "~~~\n", "llc -O1"},
      {"```\n$ cat a.ll\n" BODY "$ llc -O1 a.ll\n```\n", "llc -O1"},
      {"```\ndeclare void @g()\n```\n" BLOCK, ""},
      {"<pre>\nRun:\n```\nllc -O1 &lt; a.ll\n```\n" BLOCK "</pre>", "llc -O1"},
      {"<p>```llvm<br>define void @f() {<br>  ret void<br>}<br>```</p>", ""},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const struct input *input = load(state, save("in", cases[i][0]));
    expect_commands(input, cases[i][1]);
    assert_true(ends_with(input->module.data, BODY));
  }
}

static void knows_names_of_inputs(void **state) {
  (void)state;
  static const struct {
    const char *path, *stem;
    bool is_likely;
  } cases[] = {{"a/b.c.ll.gz", "b.c", true}, {"x.sh", "x", true},     {"-", "stdin", false},
               {"x.ll.txt", "x", false},     {"x.tar.gz", "x", true}, {"a.ll/x", "x", false}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    char *stem = input_stem(cases[i].path);
    assert_string_equal(stem, cases[i].stem);
    assert_int_equal(has_input_ending(cases[i].path), cases[i].is_likely);
    free(stem);
  }
}

static void need(const char *program) {
  char *path = program_find(program);
  bool found = path != NULL;
  free(path);
  if (!found)
    skip();
}

static void expect_to_print(const char *line, const struct text *input, const char *phrase) {
  struct list words = {0};
  list_add_split(&words, line, " ");
  struct process_result result = program_run(
      &(struct program){.arguments = words.items, .input = input, .timeout_seconds = 60});
  if (!strstr(result.diagnostics.data, phrase))
    fail_msg("%s: %s", line, result.diagnostics.data);
  process_result_free(&result);
  list_free(&words);
}

static void expect_fpow_failure(const struct input *input) {
  assert_true(input->is_bitcode);
  assert_string_equal(input->release, "19");
  assert_string_equal(input->commands_origin, "the clang reproducer");
  assert_int_equal(count_files("amdgpu-reduce-*"), 0);
  expect_to_print("llc-19 -o -", &input->module, "f64 = fpow");
}

static const struct input *load_crash_of(void **state, const char *clang_line) {
  need("clang-19");
  need("llc-19");
  expect_to_print(clang_line, NULL, "PLEASE ATTACH");
  glob_t scripts;
  assert_int_equal(glob("*.sh", 0, NULL, &scripts), 0);
  const struct input *input = load(state, scripts.gl_pathv[0]);
  globfree(&scripts);
  assert_int_equal(input->notes.count, 0);
  return input;
}

static void reads_an_opencl_reproducer(void **state) {
  const struct input *input =
      load_crash_of(state, "clang-19 -x cl -target amdgcn-amd-amdhsa -mcpu=gfx906 -nogpulib -O2 -c "
                           "forms/blur.cl -fcrash-diagnostics-dir=.");
  expect_commands(input, "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -O2 -filetype=obj");
  expect_fpow_failure(input);
}

#define HIP_KERNEL "__attribute__((global)) void k(double *p) { *p = __builtin_pow(*p, p[1]); }\n"

static void reads_a_hip_reproducer(void **state) {
  save("k.hip", HIP_KERNEL);
  const struct input *input = load_crash_of(
      state, "clang-19 -nogpuinc -nogpulib --offload-arch=gfx90a:xnack- --offload-device-only "
             "--no-gpu-bundle-output -O3 -c k.hip -fcrash-diagnostics-dir=.");
  expect_commands(input, "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -mattr=-xnack -O3 "
                         "-filetype=obj -amdgpu-internalize-symbols");
  expect_fpow_failure(input);
}

static void takes_the_device_side(void **state) {
  need("clang-19");
  need("llc-19");
  save("k.hip", "// __CLANG_OFFLOAD_BUNDLE____START__ host-x86_64-pc-linux-gnu-\n#error host\n"
                "// __CLANG_OFFLOAD_BUNDLE____END__ host-x86_64-pc-linux-gnu-\n"
                "// __CLANG_OFFLOAD_BUNDLE____START__ hip-amdgcn-amd-amdhsa--gfx906\n" HIP_KERNEL
                "// __CLANG_OFFLOAD_BUNDLE____END__ hip-amdgcn-amd-amdhsa--gfx906\n");
  save("in",
       BANNER "clang -cc1 -triple x86_64-pc-linux-gnu -aux-triple amdgcn-amd-amdhsa k.hip\n" CC1
              "-fcuda-is-device -x hip k.hip\n");
  expect_fpow_failure(load(state, "in"));

  save("o.c",
       "void g(double *p) {\n#pragma omp target map(p[:2])\n*p = __builtin_pow(*p, p[1]);\n}");
  save("in", BANNER CC1 "-aux-triple x86_64-pc-linux-gnu -O1 -fopenmp -nogpulib "
                        "-fopenmp-is-target-device -fopenmp-host-ir-file-path gone.bc -x c o.c\n");
  expect_fpow_failure(load(state, "in"));
}

static void distrusts_a_reproducer(void **state) {
  need("clang-19");
  struct fixture *fixture = *state;
  save("a.c", "void f(void) {}\n");
  char *script = xformat(BANNER "touch ran\n" CC1 "-load x.so -fpass-plugin=x.so @x -D @x -mllvm "
                                "-load=x.so -ftime-trace=%s/ran -o %s/ran -x c elsewhere/a.c\n",
                         fixture->folder, fixture->folder);
  const struct input *input = load(state, save("in", script));
  expect_commands(input, "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -O0 -filetype=obj");
  assert_int_equal(input->notes.count, 6);
  assert_int_equal(count_files("ran*"), 0);
  free(script);

  save("private.h", "int secret = 1;\n");
  char *absolute = xformat("#include \"%s/private.h\"\n", fixture->folder);
  save("a.c", absolute);
  expect_refusal(state, "in", "private.h' file not found");
  save("a.c", "#include \"../private.h\"\n");
  expect_refusal(state, "in", "private.h' file not found");
  free(absolute);
}

static void tells_where_clang_crashed(void **state) {
  need("clang-19");
  save("in", BANNER CC1 "-Oz -x c a.c\n");
  expect_refusal(state, "in", "needs its source file a.c beside it");
  save("a.c", "#pragma clang __debug crash\n");
  expect_refusal(state, "in", "front end");
  assert_int_equal(count_files("amdgpu-reduce-*"), 0);

  save("a.c", "void f(void) {}\n");
  save("clang", "#!/bin/sh\ncase \"$*\" in *-disable-llvm-passes*) exec clang-19 \"$@\";; esac\n"
                "kill -SEGV $$\n");
  assert_int_equal(chmod("clang", 0700), 0);
  ((struct fixture *)*state)->options.clang = "./clang";
  const struct input *input = load(state, "in");
  expect_commands(input, "opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -passes='default<Oz>' "
                         "-vectorize-loops=false -vectorize-slp=false");
  assert_non_null(strstr(input->notes.items[0], "optimizer"));
  input = load(state, save("in", BANNER CC1 "-O3 -vectorize-loops -fno-unroll-loops -x c a.c\n"));
  expect_commands(input, "opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -passes='default<O3>' "
                         "-vectorize-slp=false -disable-loop-unrolling");
}

static void says_what_a_reproducer_lacks(void **state) {
  expect_refusal(state, save("in", BANNER "clang -cc1 -triple x86_64 a.c\n"), "for an AMD GPU");
  save("in", "# Crash reproducer for clang version 999.0\n" CC1 "a.c\n");
  expect_refusal(state, "in", "needs clang-999");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(reads_plain_gzipped_and_pasted_ir),
      TEST(reads_a_pipe),
      TEST(leaves_string_literals_alone),
      TEST(reads_bitcode_and_its_release),
      TEST(names_what_it_cannot_read),
      TEST(keeps_the_size_limit),
      TEST(lists_run_lines),
      TEST(keeps_the_first_pipe_whose_opt_does_something),
      TEST(takes_command_and_release_from_a_log),
      TEST(reads_saved_reports),
      TEST(finds_the_command_in_a_report),
      TEST(knows_names_of_inputs),
      TEST(reads_an_opencl_reproducer),
      TEST(reads_a_hip_reproducer),
      TEST(takes_the_device_side),
      TEST(distrusts_a_reproducer),
      TEST(tells_where_clang_crashed),
      TEST(says_what_a_reproducer_lacks),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
