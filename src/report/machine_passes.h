// The machine passes that llc runs on a module up to its failure, and the MIR between them.
#pragma once

#include "report/shortest_command.h"

struct machine_pass {
  char *name;        // as -run-pass takes it
  unsigned instance; // a pass may stand several times in the pipeline
};

struct machine_passes {
  struct machine_pass *items; // the last is the one that trips
  size_t count;
};

// None if the failure is in a pass over IR.
struct machine_passes machine_passes_list(const struct shortest_command *shortest);
void machine_passes_free(struct machine_passes *passes);

// Whether it leaves the code as it is, and so cannot be the one that has spoiled it.
bool machine_pass_only_analyses(const char *name);

// `stop` is "stop-before" or "stop-after". NULL if llc does not get there.
char *machine_pass_take_mir(const struct shortest_command *shortest, const char *stop,
                            const struct machine_pass *pass);

// The shortest command, for MIR, with these flags too. `second` may be NULL. The caller frees it.
struct command mir_command(const struct shortest_command *shortest, const char *first,
                           const char *second);

// Runs llc on MIR that llc has printed, and mends the text where it cannot read that back.
enum outcome mir_probe(const struct shortest_command *shortest, const struct command *command,
                       char **text);
