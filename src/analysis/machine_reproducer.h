// Makes MIR on which a few machine passes show a late failure.
#pragma once

#include "analysis/machine_passes.h"

// A reproducer is MIR that fails under a command. The text is NULL if no such MIR was found.
struct reproducer {
  char *text;
  struct command command;
};

// Returns the command that runs the pipeline from the pass `first` up to and including `last`. If
// `last` is NULL, the pipeline runs to its end. `start` is "start-before" or "start-after".
struct command mir_range_command(const struct shortest_command *shortest, const char *start,
                                 const struct machine_pass *first, const struct machine_pass *last);
// Returns a reproducer that runs only this pass on the MIR, or an empty one if the failure does not
// show. Takes ownership of `text`. `analysis` runs after the pass, unless it is NULL.
struct reproducer reproducer_of_pass(const struct shortest_command *shortest, char *text,
                                     const struct machine_pass *pass, const char *analysis);
// Returns a reproducer that runs the pipeline from `first` to `last`, or an empty one.
struct reproducer reproducer_of_range(const struct shortest_command *shortest,
                                      const struct machine_pass *first,
                                      const struct machine_pass *last);
// Returns the reproducer with its MIR and its flags reduced, or an empty one.
struct reproducer reproducer_reduce(const struct shortest_command *shortest,
                                    const struct reproducer *reproducer);
void reproducer_free(struct reproducer *reproducer);
