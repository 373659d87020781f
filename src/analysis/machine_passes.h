// Finds the machine passes that llc runs on a module up to its failure, and takes the MIR between
// them.
#pragma once

#include "analysis/shortest_command.h"

struct machine_pass {
  char *name;        // The name as -run-pass takes it.
  unsigned instance; // The number of earlier occurrences of the same pass in the pipeline.
};

struct machine_passes {
  struct machine_pass *items; // The last pass is the one that fails.
  size_t count;
};

// Returns the machine passes that run on the failing function. The list is empty if the failure is
// in a pass over IR.
struct machine_passes machine_passes_list(const struct shortest_command *shortest);
void machine_passes_free(struct machine_passes *passes);

// Whether the pass leaves the code as it is, and so cannot be the pass that has spoiled the code.
bool machine_pass_only_analyses(const char *name);

// Returns the MIR before or after the pass, or NULL if llc does not get there. `stop` is
// "stop-before" or "stop-after".
char *machine_pass_take_mir(const struct shortest_command *shortest, const char *stop,
                            const struct machine_pass *pass);

// Returns the shortest command, adapted to MIR and with the flags `first` and `second` added.
// `second` may be NULL. The caller frees the command.
struct command mir_command(const struct shortest_command *shortest, const char *first,
                           const char *second);

// Runs llc on MIR that llc has printed, and mends the text where llc cannot read its own print.
enum outcome mir_probe(const struct shortest_command *shortest, const struct command *command,
                       char **text);
