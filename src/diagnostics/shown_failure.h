// The failure that clang, lld or comgr has printed, each in its own way.
#pragma once

#include "diagnostics/failure.h"
#include "support/text.h"

struct text diagnostics_as_llc_prints(const char *shown);
// Whether llc's or opt's failure is that one. So is any, if they have printed none that can be
// read.
bool failure_was_shown(const struct failure *failure, const char *shown);
// The line that says most, or "".
char *shown_summary(const char *shown);
// A few lines that show the same failure; all of them if no few do.
char *shown_excerpt(const char *shown);
