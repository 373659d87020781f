// Reads the failure that clang, lld or comgr printed during a build, each in its own format, and
// compares it with a failure of llc or opt. The parameter `shown` is the output of that build.
#pragma once

#include "diagnostics/failure.h"
#include "support/text.h"

// Returns the output with its errors rewritten in the form that llc prints.
struct text diagnostics_as_llc_prints(const char *shown);
// Whether this failure of llc or opt is the failure in `shown`. Any failure matches if no failure
// can be read from `shown`.
bool failure_was_shown(const struct failure *failure, const char *shown);
// Returns the signature of the failure in `shown`, or "" if there is none.
char *shown_summary(const char *shown);
// Returns a short run of lines that shows the same failure as `shown`, or all of `shown` if no
// short run does.
char *shown_excerpt(const char *shown);
// Returns the name of the function in which the failure happened, or "" if it is not known.
char *shown_function(const char *shown);

// Whether this line, without colours, is the one by which LLVM reports a crash: a fatal error, a
// failed assertion, or the command in a stack dump.
bool line_reports_crash(const char *line);
// Whether the text has a line that reports a crash, or the start of a stack dump.
bool shown_has_crash(const char *shown);
// Whether the line reports a crash, or an error of any program.
bool line_reports_error(const char *line);
// Whether the text shows a crash, or an error in the words of LLVM's back end.
bool shown_is_of_llvm(const char *shown);
