// llc prints some MIR that it cannot read.
#pragma once

// Each complaint mends one kind of fault; no print has more kinds than this.
enum { MAX_MIR_MENDS = 8 };

// The text without the kind of fault that llc's complaint is about; NULL if that is no fault of
// llc's print. `change` gets a few words on what was done.
char *mir_mend_print(const char *text, const char *complaint, const char **change);
