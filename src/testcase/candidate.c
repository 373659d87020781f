#include "testcase/candidate.h"

struct candidate candidate_of_module(const struct command *command, const struct text *module) {
  return (struct candidate){.testcase.command = command, .module = module};
}

struct candidate candidate_of_session(const struct command *command, struct session *session) {
  return (struct candidate){
      .testcase.command = command, .module = &session->module.bytes, .session = session};
}

struct candidate candidate_of_edit(const struct command *command, struct session *session,
                                   enum child_use use, unsigned edit,
                                   const struct site_range *ranges, size_t range_count) {
  struct candidate candidate = {.testcase = {.command = command, .is_printed = true}};
  struct text bytes = {(char *)ranges, range_count * sizeof *ranges, 0};
  session_start_job(session, use, &(struct message){MESSAGE_EDIT, .edit = edit, .bytes = bytes},
                    &candidate.job);
  return candidate;
}

struct candidate candidate_of_site(const struct command *command, struct session *session,
                                   unsigned edit, size_t site) {
  struct site_range range = {(uint32_t)site, (uint32_t)site + 1};
  return candidate_of_edit(command, session, CHILD_FRESH, edit, &range, 1);
}

bool candidate_await(struct candidate *candidate, double deadline, const struct cancel *cancel,
                     struct problem *problem) {
  struct testcase *testcase = &candidate->testcase;
  if (candidate->job.is_open && !candidate->module) {
    struct reply reply;
    if (!job_expect(&candidate->job, REPLY_EDITED, deadline, cancel, &reply, &testcase->module,
                    problem))
      return false;
    testcase->facts = reply.facts;
  }
  candidate->module = candidate->module ? candidate->module : &testcase->module;
  return true;
}

bool candidate_is_smaller(const struct candidate *candidate) {
  const struct module_facts *facts = &candidate->testcase.facts, *bound = &candidate->bound;
  return !candidate->has_bound || (size_compare(&facts->size, &bound->size) < 0 &&
                                   facts->invalid_accesses <= bound->invalid_accesses);
}

void candidate_free(struct candidate *candidate) {
  job_close(&candidate->job);
  testcase_free(&candidate->testcase);
}
