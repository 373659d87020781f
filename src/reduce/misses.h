// A miss is an attempt that did not show the failure. This file collects the outcomes of the
// misses, and makes the message for the user from them.
#pragma once

#include "reduce/baseline.h"
#include "reduce/setup.h"

// Set the request, and zero-initialize the rest.
struct misses {
  const struct baseline_request *request;
  struct list outcomes;    // This list has a line or more for each attempt.
  struct list tool_errors; // The reasons why engines or tests did not run.
  char *refusal;           // The first refusal of the input or of the flags.
  struct testcase other;   // The first failure that was not the one asked for.
  const char *miss;        // These words of the interest say why it has rejected the input.
  bool has_run, has_timed_out;
  bool has_judged, has_unjudged; // Some attempt has found the input sound, or could not tell.
};

void misses_add_problem(struct misses *misses, const struct attempt *attempt,
                        const struct problem *problem);
void misses_add_test(struct misses *misses, const struct attempt *attempt,
                     const struct setup *setup, const struct test *test);
// Returns the status and the message of a baseline for which every attempt has missed.
enum baseline_status misses_conclude(struct misses *misses, const struct cancel *cancel,
                                     char **message);
void misses_free(struct misses *misses);
