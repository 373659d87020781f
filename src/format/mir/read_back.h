// Mends MIR that llc has printed but cannot read back. docs/mir.md lists the faults.
#pragma once

// Returns the text without the kind of fault that llc's complaint is about, or NULL if the
// complaint is about no known fault of llc's printer, or the text lacks that fault. `change` gets a
// few words on what was done.
char *mir_mend_print(const char *text, const char *complaint, const char **change);
