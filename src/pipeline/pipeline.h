// Defines the sequence that every input goes through under `reduce`, `check` and `triage`: load the
// input, choose its toolchains, reproduce its failure, reduce it, analyse the result, and write the
// files. A command calls the stages that it needs, in this order.
#pragma once

#include "reduce/baseline_request.h"
#include "report/result_json.h"

struct pipeline_request {
  const struct settings *settings;
  const char *path;  // The input's path, or the name of the command that it is taken from.
  const char *clang; // The argument of --clang, or NULL.
  const char *log;   // The argument of --log, or NULL.
  size_t jobs;
  bool is_unattended; // Nobody is there to interrupt a first test that never ends.
  struct long_compile_observer long_compile;
  const struct cancel *stop; // This fires when the user stops the run, but not at a time limit.
};

// Set the request, and zero-initialize the rest. Once the baseline exists, the pipeline must not
// move in memory.
struct pipeline {
  struct pipeline_request request;
  struct input input;
  // The user's choice of compilers, or that of the build that the input is from.
  struct compiler_choice compilers;
  const struct baseline *baseline; // This is NULL until pipeline_reproduce() has succeeded.
};

// A finished reduction, with the facts about its result that are gathered even without a report.
struct reduced {
  struct reduction reduction;
  struct list kept_words; // With --anonymize, these are the user's names and strings that are left.
};

// Reads the input from its file. A caller that takes the input from a build fills it in itself.
bool pipeline_load(struct pipeline *pipeline, const struct cancel *cancel, char **error);
// Chooses the toolchains and finds the baseline, whatever its status. Returns false if the
// toolchain of the input's build is not installed.
bool pipeline_reproduce(struct pipeline *pipeline, enum baseline_goal goal,
                        const struct cancel *cancel, char **error);
// Reduces the baseline's test case, or another one that the baseline's tester keeps.
struct reduced pipeline_reduce(const struct pipeline *pipeline, const struct testcase *start,
                               struct observer observer, const struct cancel *cancel);
// Returns the text of a result's file.
char *pipeline_result_text(const struct pipeline *pipeline, const struct testcase *result,
                           const struct cancel *cancel);
// Writes a result. The path's ending chooses text or bitcode, and "-" is standard output. `bytes`
// may be NULL. A short result is still written after the cancel has fired.
bool pipeline_save(const struct pipeline *pipeline, const struct testcase *result, const char *path,
                   const struct cancel *cancel, size_t *bytes, char **error);
void reduced_free(struct reduced *reduced);
void pipeline_free(struct pipeline *pipeline);

bool path_is_bitcode(const char *path);
