// Says how each kind of result is put into words, so that no writer has to ask which kind it has.
#pragma once

#include "report/run_facts.h"

#include <jansson.h>

struct result_wording {
  const char *heading; // This leads the summary on the terminal.
  const char *field;   // This leads the summary in the output of `check`.
  // This follows the version of --good, or is NULL if the summary names that compiler already.
  const char *of_good;
  // Returns one line that says what the test case is kept for.
  char *(*summary)(const struct baseline *baseline, const struct testcase *testcase);

  // The remaining functions may be NULL.
  // Returns one more comment for the result's header, without its comment mark.
  char *(*header_comment)(const struct baseline *baseline, const struct testcase *testcase);
  // Returns the sentence on a reduction's result that comes before its size.
  char *(*outcome)(const struct testcase *testcase);
  // Returns the lines that a run ends with, for a kind that needs no further experiments.
  struct list (*evidence)(const struct testcase *testcase, bool in_full);
  // Adds the keys of this kind. `hides_names` says that the test case still has the user's names.
  void (*add_json)(json_t *json, const struct run_facts *facts, const struct testcase *testcase,
                   bool hides_names);
  // Returns whose fault the failure is, for a kind that needs no further experiments.
  enum cause (*cause)(const struct testcase *testcase);
};
