// A test case is a module and the command that compiles it, together with the result of its last
// test.
#pragma once

#include "diagnostics/failure.h"
#include "diagnostics/kernel_usage.h"
#include "protocol/messages.h"

struct interest;

// Reading a module of at most this size again costs less than a fork.
enum { SMALL_MODULE_BYTES = 1 << 15 };

enum encoding { ENCODING_TEXT, ENCODING_BITCODE };

// A quantity that an interest has measured of a module, such as the registers of its worst kernel.
struct measurement {
  const struct interest *by; // The interest that measured, or NULL if nothing was measured.
  enum metric metric;
  double value, reference; // The reference is the value under the compiler of --good.
  char *function;          // The function is "" for a quantity of the whole compile.
};

struct testcase {
  struct text module;
  bool is_printed;               // An editor has printed the module; it is not the user's own file.
  bool is_edited_as_text;        // The driver edits the module, because no LLVM library can.
  const struct command *command; // The command is borrowed.
  struct module_facts facts;
  bool has_failure;
  struct failure failure;
  struct measurement measurement;
  double processor_seconds; // The time that the test took, or 0 if that is not known.
};

struct testcases {
  struct testcase *items;
  size_t count;
};

// What a test case is kept for. A condition is that of a script or of --output-regex.
enum result_kind {
  RESULT_OF_CONDITION,
  RESULT_OF_FAILURE,
  RESULT_OF_REGRESSION,
  RESULT_OF_WRONG_CODE,
  RESULT_KINDS
};
enum result_kind testcase_kind(const struct testcase *testcase);
// Returns the name of the function that fails or that was measured, or "".
const char *testcase_function(const struct testcase *testcase);
struct testcase testcase_copy(const struct testcase *testcase);
// Moves `other` into the test case, and leaves `other` empty.
void testcase_take(struct testcase *testcase, struct testcase *other);
void testcase_free(struct testcase *testcase);
void testcases_free(struct testcases *testcases);
