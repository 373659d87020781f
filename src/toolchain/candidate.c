#include "toolchain/candidate.h"

#include "support/clock.h"
#include "toolchain/shortcuts.h"

struct candidate candidate_of_module(const struct command *command, const struct text *module) {
  return (struct candidate){.testcase.command = command, .module = module};
}

// Returns the session's engine, or NULL if the session only edits and another program compiles.
static struct engine *compiling_engine_of(const struct session *session) {
  return session->setup.configure.only_edits ? NULL : session->setup.engine;
}

struct candidate candidate_of_session(const struct command *command, struct session *session) {
  return (struct candidate){.testcase.command = command,
                            .module = &session->module.bytes,
                            .session = session,
                            .compiler = compiling_engine_of(session)};
}

struct candidate candidate_of_edit(const struct command *command, struct session *session,
                                   const struct trial *trial, const struct run_request *next_run) {
  struct candidate candidate = {.testcase = {.command = command, .is_printed = true},
                                .compiler = compiling_engine_of(session)};
  // The child that edits may go on to compile, and a reused child keeps the shortcuts of its first
  // compile. So the coming run decides which child gets the edit.
  struct shortcuts shortcuts = next_run ? shortcuts_for(next_run, command) : (struct shortcuts){0};
  struct text ranges = {(char *)trial->ranges, trial->range_count * sizeof *trial->ranges, 0};
  session_start_job(session, shortcuts.reuses_children ? &shortcuts : NULL,
                    &(struct message){MESSAGE_EDIT, .edit = (unsigned)trial->pass, .bytes = ranges},
                    &candidate.job);
  return candidate;
}

double edit_deadline(const struct budget *budget) {
  const double grace_seconds = 30; // The budget covers only the compile, not the edit.
  return clock_seconds() + budget->seconds + grace_seconds;
}

bool candidate_await(struct candidate *candidate, const struct budget *budget,
                     const struct cancel *cancel, struct problem *problem) {
  struct testcase *testcase = &candidate->testcase;
  // An open job without a module means that the child has yet to deliver its edit.
  if (candidate->job.is_open && !candidate->module) {
    struct reply reply;
    if (!job_expect(&candidate->job, REPLY_EDITED, edit_deadline(budget), cancel, &reply,
                    &testcase->module, problem))
      return false;
    testcase->facts = reply.facts;
  }
  candidate->module = candidate->module ? candidate->module : &testcase->module;
  return true;
}

bool candidate_is_smaller(const struct candidate *candidate) {
  const struct module_facts *facts = &candidate->testcase.facts, *bound = &candidate->bound;
  return !candidate->has_bound ||
         (size_compare(&facts->size, &bound->size) < 0 &&
          facts->hazards.invalid_accesses <= bound->hazards.invalid_accesses &&
          facts->hazards.divergent_scalars <= bound->hazards.divergent_scalars &&
          facts->hazards.false_returns <= bound->hazards.false_returns &&
          facts->hazards.lds_bytes <= bound->hazards.lds_bytes);
}

void candidate_release_child(struct candidate *candidate) {
  job_close(&candidate->job);
}

void candidate_free(struct candidate *candidate) {
  job_close(&candidate->job);
  testcase_free(&candidate->testcase);
}
