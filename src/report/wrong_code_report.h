// Puts wrong code into words: for the terminal, for JSON and for a bug report.
#pragma once

#include "execute/miscompilation.h"
#include "report/wording.h"

extern const struct result_wording wrong_code_wording;

char *wrong_code_title(const struct baseline *baseline, const struct failure *failure);
// `reduced` is the text of the result's file.
char *wrong_code_markdown(const struct baseline *baseline, const struct failure *failure,
                          const char *reduced, bool has_original);
