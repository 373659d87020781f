// Escapes a module for printing to a terminal or to the log of a CI job, so that neither takes any
// of its bytes for a control sequence or a command.
#pragma once

// Returns IR or MIR that means the same as the module, and that printable_in_log() would leave as
// it is. The unsafe bytes can stand in a string, in a comment, or in a YAML scalar, and each of
// those places has its own escapes.
char *module_for_log(const char *module);
