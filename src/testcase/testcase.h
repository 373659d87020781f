// A module and its command, with how it was seen to fail.
#pragma once

#include "diagnostics/failure.h"
#include "diagnostics/kernel_usage.h"
#include "protocol/messages.h"

// What --worse has measured of a kernel, with the compiler in hand and with the good one.
struct gap {
  enum metric metric;
  double bad, good;
  char *kernel; // "" for the whole compile; NULL if nothing was measured
};

struct testcase {
  struct text module;
  bool is_printed;               // by us; otherwise it is the user's own text or bitcode
  bool is_edited_as_text;        // MIR; or IR that no engine reads, or prints so that it fails
  const struct command *command; // borrowed
  struct module_facts facts;
  bool has_failure;
  struct failure failure;
  struct gap gap;
  bool faults_at_null;      // as far as an engine has seen
  double processor_seconds; // that the engine took to fail; 0 if not known
};

struct testcases {
  struct testcase *items;
  size_t count;
};

// The one that fails or is worse, or "".
const char *testcase_function(const struct testcase *testcase);
struct testcase testcase_copy(const struct testcase *testcase);
// Puts `other` in its place, and leaves that empty.
void testcase_take(struct testcase *testcase, struct testcase *other);
void testcase_free(struct testcase *testcase);
void testcases_free(struct testcases *testcases);
