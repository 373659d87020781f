// A test case on its way to a test. An edited one is lazy: an engine's child is still making it,
// and can then compile it without reading it again. It must not move once it is awaited.
#pragma once

#include "testcase/testcase.h"
#include "toolchain/session.h"

struct candidate {
  struct testcase testcase;
  const struct text *module; // the test case's own, or borrowed; NULL while it is being made
  struct job job;            // the child that edits it, or closed
  struct session *session;   // that has the borrowed module loaded, or NULL
  bool has_bound;
  struct module_facts bound; // it must be smaller, and have no more invalid accesses
};

struct candidate candidate_of_module(const struct command *command, const struct text *module);
// The session's current module, as it is.
struct candidate candidate_of_session(const struct command *command, struct session *session);
// Starts an edit of that module. `edit` is a pass or a derivation.
struct candidate candidate_of_edit(const struct command *command, struct session *session,
                                   enum child_use use, unsigned edit,
                                   const struct site_range *ranges, size_t range_count);
// The same for one site, in a fresh child.
struct candidate candidate_of_site(const struct command *command, struct session *session,
                                   unsigned edit, size_t site);

// Waits until it has its module. `deadline` may be 0.
bool candidate_await(struct candidate *candidate, double deadline, const struct cancel *cancel,
                     struct problem *problem);
bool candidate_is_smaller(const struct candidate *candidate);
void candidate_free(struct candidate *candidate);
