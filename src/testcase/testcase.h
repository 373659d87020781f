// A module and its command, with how it was seen to fail.
#pragma once

#include "diagnostics/failure.h"
#include "protocol/messages.h"

struct testcase {
  struct text module;
  bool is_printed;               // by us; otherwise it is the user's own text or bitcode
  bool is_plain_text;            // no engine reads it, or prints it so that it fails
  const struct command *command; // borrowed
  struct module_facts facts;
  bool has_failure;
  struct failure failure;
  bool faults_at_null;      // as far as an engine has seen
  double processor_seconds; // that the engine took to fail; 0 if not known
};

struct testcases {
  struct testcase *items;
  size_t count;
};

struct testcase testcase_copy(const struct testcase *testcase);
// Puts `other` in its place, and leaves that empty.
void testcase_take(struct testcase *testcase, struct testcase *other);
void testcase_free(struct testcase *testcase);
void testcases_free(struct testcases *testcases);
