#include "diagnostics/assertion.h"
#include "diagnostics/classify.h"
#include "diagnostics/failure.h"
#include "protocol/guards.h"
#include "support/file.h"
#include "support/memory.h"

#include <glob.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define SAMPLES SOURCE_DIR "/tests/data/diagnostics/"
#define PASS "Stack dump:\n0.\tRunning pass 'Scheduler' on function '@f'\n"
#define LLC_HANDLER                                                                        \
  "1.\tProgram arguments: llc\n"                                                           \
  "0  libLLVM.so 0x00007f00000013c6 llvm::sys::PrintStackTrace(llvm::raw_ostream&) + 54\n" \
  "1  libLLVM.so 0x00007f0000002070 llvm::sys::RunSignalHandlers() + 80\n"                 \
  "2  libLLVM.so 0x00007f0000003a8b\n"                                                     \
  "3  libc.so.6  0x00007f0000004050\n"

static bool read_run(enum process_end kind, int code, const char *text, struct failure *failure) {
  struct process_result result = {.kind = kind, .code = code};
  text_add(&result.diagnostics, text);
  bool failed = failure_read(&result, failure);
  process_result_free(&result);
  return failed;
}

static struct failure segfault(const char *text) {
  struct failure failure;
  assert_true(read_run(PROCESS_SIGNALLED, SIGSEGV, text, &failure));
  return failure;
}

// Returns the expected fields, as the file lists them.
static char *read_sample(const char *path, struct failure *failure) {
  struct text file = {0};
  char *error = NULL;
  assert_true(file_read(path, 1 << 20, &file, &error));
  const char *expected = strchr(file.data, '\n') + 1, *rule = strstr(file.data, "---\n");
  const char *signal = after_prefix(file.data, "ending: signal ");
  const char *status = after_prefix(file.data, "ending: exit ");
  enum process_end kind = signal ? PROCESS_SIGNALLED : status ? PROCESS_EXITED : PROCESS_TIMED_OUT;
  int code = (int)strtol(signal ? signal : status ? status : "0", NULL, 10);
  read_run(kind, code, rule + strlen("---\n"), failure);
  char *fields = xstrndup(expected, (size_t)(rule - expected));
  text_free(&file);
  return fields;
}

static char *list_fields(const struct failure *failure) {
  if (!failure->signature)
    return xstrdup("kind: none\n");
  char *guards = xformat("%s%s%s%s", failure->guards & GUARD_OPERATIONS ? " operations" : "",
                         failure->guards & GUARD_UNIFORMITY ? " uniformity" : "",
                         failure->guards & GUARD_FEATURES ? " features" : "",
                         failure->guards & GUARD_OCCUPANCY ? " occupancy" : "");
  const char *fields[][2] = {
      {"kind", failure_kind_name(failure->kind)},
      {"signature", failure->signature},
      {"title", failure->title},
      {"guards", *guards ? guards + 1 : ""},
      {"pass", failure->pass},
      {"function", failure->function},
      {"operation", failure->operation},
      {"subject", failure->subject},
  };
  struct text out = {0};
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    if (*fields[i][1])
      text_format(&out, "%s: %s\n", fields[i][0], fields[i][1]);
  free(guards);
  return text_take(&out);
}

static void samples_give_their_fields_and_cover_every_kind(void **state) {
  (void)state;
  glob_t paths;
  assert_int_equal(glob(SAMPLES "*.txt", 0, NULL, &paths), 0);
  unsigned kinds = 0;
  for (size_t i = 0; i < paths.gl_pathc; i++) {
    struct failure failure;
    char *expected = read_sample(paths.gl_pathv[i], &failure), *actual = list_fields(&failure);
    if (strcmp(expected, actual) != 0)
      fail_msg("%s gives\n%s", paths.gl_pathv[i], actual);
    assert_int_equal(failure.weak, strstr(expected, "guards: operations") != NULL);
    kinds |= failure.signature ? 1U << failure.kind : 0;
    free(expected);
    free(actual);
    failure_free(&failure);
  }
  globfree(&paths);
  assert_int_equal(kinds, (1U << FAILURE_WRONG_CODE) - 1);
}

// Users keep ids in the summaries of earlier runs, so these must never change.
static void ids_are_stable_across_releases_and_builds(void **state) {
  (void)state;
  static const char *const pinned[][3] = {
      {"8fbf481d2c4f", "select-phi-16", "select-phi-22"},
      {"31a8ec28972a", "select-target-node-14", "select-target-node-22"},
      {"a5da3b0aeeb8", "illegal-copy-16", "illegal-copy-19"},
      {"9aee6bd435c9", "initializer-expression-19", "initializer-expression-22"},
      {"66c7a2fa1b86", "registers-none-14", "registers-none-22"},
      {"d14de5f6e19d", "registers-run-out-19", "written-recoloring"},
      {"a0090affa33d", "legalize-widen-22", "node-before-legalize-23a"},
      {"893539fcbc53", "legalize-gisel-types-22", "legalize-gisel-types-23"},
      {"15ff29989c7b", "asm-constraint-22", "asm-constraint-23"},
      {"2077ef436be7", "segfault-unnamed-frames-22", "segfault-symbolized-22"},
  };
  for (size_t i = 0; i < COUNT_OF(pinned); i++) {
    for (size_t j = 1; j < COUNT_OF(pinned[i]); j++) {
      struct failure failure;
      char *path = xformat(SAMPLES "%s.txt", pinned[i][j]);
      free(read_sample(path, &failure));
      assert_string_equal(failure.id, pinned[i][0]);
      failure_free(&failure);
      free(path);
    }
  }
}

static void some_endings_are_never_failures(void **state) {
  (void)state;
  const char *text = "error: unsupported dynamic alloca\n";
  struct failure failure;
  assert_false(read_run(PROCESS_EXITED, 0, text, &failure));
  assert_false(read_run(PROCESS_NOT_RUN, 1, text, &failure));
  assert_false(read_run(PROCESS_SIGNALLED, SIGKILL, text, &failure));
  assert_false(read_run(PROCESS_EXITED, 1, "", &failure));
  assert_null(failure.signature);
}

static void a_wrapper_script_passes_the_signal_on(void **state) {
  (void)state;
  struct failure failure;
  assert_true(read_run(PROCESS_EXITED, 128 + SIGSEGV, PASS, &failure));
  assert_string_equal(failure.signature, "segfault in Scheduler");
  failure_free(&failure);
}

static void every_form_of_backtrace_gives_one_signature(void **state) {
  (void)state;
  static const char *const forms[] = {
      PASS LLC_HANDLER
      "4  libc.so.6  0x00007f0000005111\n"
      "5  libLLVM.so 0x00007f0000006bd7 llvm::LiveRange::~LiveRange() + 23\n"
      "6  libLLVM.so 0x00007f0000007123\n"
      "7  libLLVM.so 0x00007f0000008456 llvm::Use* llvm::walk<llvm::Use>(int) + 1\n"
      "8  libLLVM.so 0x00007f0000009789 llvm::Third::caller() + 1\n",
      "0  libc.so.6 0x00007e0000005222\n"
      "1  engine 0x0000550000006bd7 llvm::LiveRange::~LiveRange() + 23\n"
      "2  engine 0x0000550000007123\n"
      "3  engine 0x0000550000008456 llvm::Use* llvm::walk<llvm::Use>(int) + 1\n" PASS,
      PASS "libLLVM-14.so.1(_ZN4llvm3sys15PrintStackTraceERNS_11raw_ostreamEi+0x31)[0x7f01291]\n"
           "libLLVM-14.so.1(+0xea57c6)[0x7f027c6]\n"
           "libc.so.6(+0x3c050)[0x7f03050]\n"
           "libLLVM-14.so.1(_ZN4llvm9LiveRangeD2Ev+0x17)[0x7f06bd7]\n"
           "libLLVM-14.so.1(+0x7123)[0x7f07123]\n"
           "libLLVM-14.so.1(_ZN4llvm4walkINS_3UseEEEPT_i+0x1)[0x7f08456]\n",
      PASS " #0 0x00007f00000013c6 llvm::sys::PrintStackTrace(llvm::raw_ostream&) Signals.inc:5:1\n"
           " #1 0x00007f0000004050 __restore_rt (libc.so.6+0x3c050)\n"
           " #2 0x00007f0000006bd7 llvm::LiveRange::~LiveRange() LiveInterval.h:9:1\n"
           " #3 0x00007f0000007123 (anonymous namespace)::Pass::run(llvm::Use&) Pass.cpp:1:1\n"
           " #4 0x00007f0000008456 llvm::Use* llvm::walk<llvm::Use>(int) Use.h:1:1\n",
  };
  struct failure first = segfault(forms[0]);
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    struct failure failure = segfault(forms[i]);
    assert_string_equal(failure.signature,
                        "segfault in Scheduler: llvm::LiveRange::~LiveRange, from llvm::walk");
    assert_true(failure_same(&first, &failure));
    failure_free(&failure);
  }
  failure_free(&first);
}

static void unnamed_frames_count_only_within_one_binary(void **state) {
  (void)state;
  struct failure one = segfault(PASS LLC_HANDLER "4  libLLVM.so 0x00007f0000006bd7\n");
  struct failure other = segfault(PASS LLC_HANDLER "4  libLLVM.so 0x00007f0000006100\n");
  struct failure named = segfault(PASS "0  engine 0x0000550000006100 llvm::find() + 1\n");
  struct failure elsewhere = segfault("Stack dump:\n0.\tRunning pass 'Other' on module 'm'.\n");
  assert_string_equal(one.id, other.id);
  assert_false(failure_same(&one, &other));
  assert_true(failure_alike(&one, &other));
  assert_true(failure_alike(&one, &named));
  assert_false(failure_alike(&one, &elsewhere));
  failure_free(&one);
  failure_free(&other);
  failure_free(&named);
  failure_free(&elsewhere);
}

static void gcc_and_clang_spell_one_assertion(void **state) {
  (void)state;
  static const char *const lines[] = {
      "llc: /a/include/llvm/ADT/SmallVector.h:295: reference llvm::SmallVectorTemplateCommon<"
      "llvm::SDValue>::operator[](size_type) [T = llvm::SDValue]: Assertion `idx < size()' "
      "failed.\n",
      "llc: ../llvm/include/llvm/ADT/SmallVector.h:304: T& llvm::SmallVectorTemplateCommon<T, "
      "<template-parameter-1-2> >::operator[](size_type) [with T = llvm::SDValue; "
      "<template-parameter-1-2> = void; reference = llvm::SDValue&]: Assertion `idx < size()' "
      "failed.\n"};
  for (size_t i = 0; i < COUNT_OF(lines); i++) {
    struct failure failure;
    assert_true(read_run(PROCESS_SIGNALLED, SIGABRT, lines[i], &failure));
    assert_string_equal(failure.signature,
                        "assertion failed in llvm::SmallVectorTemplateCommon::operator[]"
                        "<llvm::SDValue> (SmallVector.h): idx < size()");
    assert_true(failure.weak);
    failure_free(&failure);
  }
}

static void only_a_shared_assertion_needs_its_callers(void **state) {
  (void)state;
  static const char *const names[] = {"assertion", "unreachable", "assertion-shared"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    FREED char *path = xformat(SAMPLES "%s-23a.txt", names[i]), *error = NULL;
    FREED_BY(text_free) struct text file = {0};
    FREED_BY(failure_free) struct failure whole, cut;
    assert_true(file_read(path, 1 << 20, &file, &error));
    char *printed = strstr(file.data, "---\n") + strlen("---\n");
    assert_true(read_run(PROCESS_SIGNALLED, SIGABRT, printed, &whole));
    *strchr(strstr(strstr(printed, "Running pass"), " on function"), '\n') = '\0';
    assert_true(read_run(PROCESS_SIGNALLED, SIGABRT, printed, &cut));
    assert_int_equal(assertion_find_unshared(printed) != NULL, failure_same(&whole, &cut));
    assert_int_equal(failure_same(&whole, &cut), !strstr(names[i], "shared"));
  }
}

static void names_do_not_choose_the_kind(void **state) {
  (void)state;
  static const char *const texts[] = {
      "<unknown>:0: error: libcall_table: unsupported initializer for address space\n",
      "error: <unknown>:0:0: local memory (9) exceeds limit (8) in function 'scavenge'\n",
      "<unknown>:0: error: symbol 'bitcode' is already defined\n",
      "<unknown>:0: error: symbol 'table' is already defined in 'bitcode'\n",
  };
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    struct failure failure;
    assert_true(read_run(PROCESS_EXITED, 1, texts[i], &failure));
    assert_int_equal(failure.kind, FAILURE_ERROR);
    failure_free(&failure);
  }
}

static void huge_binary_diagnostics_give_short_printable_strings(void **state) {
  (void)state;
  enum { SIZE = 4 << 20 };
  struct process_result result = {.kind = PROCESS_EXITED, .code = 1};
  memset(text_extend(&result.diagnostics, SIZE), '\0', SIZE);
  text_add(&result.diagnostics, "\nLLVM ERROR: \x1b\xff");
  memset(text_extend(&result.diagnostics, SIZE), '(', SIZE);
  struct failure failure, copy;
  assert_true(failure_read(&result, &failure));
  copy = failure_copy(&failure);
  failure_free(&failure);
  assert_true(starts_with(copy.signature, "\?\?((("));
  assert_in_range(strlen(copy.signature), 1, 512);
  assert_in_range(strlen(copy.message), 1, 4096);
  failure_free(&copy);
  process_result_free(&result);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(samples_give_their_fields_and_cover_every_kind),
      cmocka_unit_test(ids_are_stable_across_releases_and_builds),
      cmocka_unit_test(some_endings_are_never_failures),
      cmocka_unit_test(a_wrapper_script_passes_the_signal_on),
      cmocka_unit_test(every_form_of_backtrace_gives_one_signature),
      cmocka_unit_test(unnamed_frames_count_only_within_one_binary),
      cmocka_unit_test(gcc_and_clang_spell_one_assertion),
      cmocka_unit_test(only_a_shared_assertion_needs_its_callers),
      cmocka_unit_test(names_do_not_choose_the_kind),
      cmocka_unit_test(huge_binary_diagnostics_give_short_printable_strings),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
