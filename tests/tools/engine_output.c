// engine_output ENGINES RELEASE FILE FLAG...
//
// Prints what the engine compiles the file to, for comparison with llc.
#include "pool/engine.h"
#include "support/ending.h"
#include "support/file.h"

#include <stdlib.h>

int main(int argc, char **argv) {
  struct engines engines;
  struct request request = {
      .is = {.action = ACTION_COMPILE, .configures = true, .loads = true, .wants_output = true}};
  char *error = NULL;
  if (argc < 4 || !engines_load(argv[1], &engines, &error) ||
      !file_read(argv[3], SIZE_MAX, &request.module, &error))
    abort();
  for (int i = 4; i < argc; i++)
    list_add(&request.flags, argv[i]);
  struct engine *engine = engines.items;
  while (!engine_matches(engine, argv[2]))
    engine++;
  struct job job;
  struct reply_header reply = {0};
  struct text output = {0};
  engine_start_job(engine, &request, &job);
  while (job_next(&job, 0, NULL, &reply, &output) == JOB_REPLIED && reply.kind == REPLY_LOADED)
    continue;
  job_close(&job);
  bool compiled = reply.kind == REPLY_ENDED && reply.ending == ENDING_EXITED && reply.code == 0 &&
                  file_deliver("-", output.data, output.length, &error);
  text_free(&output);
  text_free(&request.module);
  list_free(&request.flags);
  engines_free(&engines);
  return !compiled;
}
