// A test case on its way to a test. A candidate that an engine edits is lazy: the engine's child
// may still be making it, and that child can then compile it without reading it again. A candidate
// must not move in memory once it has been awaited.
#pragma once

#include "toolchain/run.h"
#include "toolchain/session.h"

struct candidate {
  struct testcase testcase;
  // The test case's own module, or a borrowed one. The pointer is NULL while a child is still
  // making the module.
  const struct text *module;
  // A candidate that has a bound must be smaller than the bound, and must not have more of any
  // hazard, such as invalid memory accesses.
  bool has_bound;
  struct module_facts bound;

  // Only toolchain/ and format/ir/ use the members below.
  struct job job;          // The child that edits the module. The job may be closed.
  struct session *session; // The session that has the borrowed module loaded, or NULL.
  // The engine of the job or session, or NULL if that engine only edits and cannot compile.
  struct engine *compiler;
};

struct candidate candidate_of_module(const struct command *command, const struct text *module);
// Returns a candidate for the session's current module, unedited.
struct candidate candidate_of_session(const struct command *command, struct session *session);
// Starts an edit of the session's module. `trial->pass` is a pass, or a derivation: an edit that
// serves an analysis, and need not shrink the module. `next_run` is the run that the candidate is
// meant for, or NULL if that is not known.
struct candidate candidate_of_edit(const struct command *command, struct session *session,
                                   const struct trial *trial, const struct run_request *next_run);

// Waits until the candidate has its module. Returns false and sets `problem` if the edit fails.
bool candidate_await(struct candidate *candidate, const struct budget *budget,
                     const struct cancel *cancel, struct problem *problem);
// Whether the candidate stays below its bound. A candidate without a bound always does.
bool candidate_is_smaller(const struct candidate *candidate);
// Releases the child that has edited the candidate. Call this when another process will compile it.
void candidate_release_child(struct candidate *candidate);
void candidate_free(struct candidate *candidate);

// Returns the time at which to give up on a child that reads or edits a module.
double edit_deadline(const struct budget *budget);
