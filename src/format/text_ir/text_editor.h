// Edits IR as text in the driver, for when no library can read it. The passes are some of the
// engine's, under the same names. They have to guess what an engine knows, so a candidate may be
// invalid.
#pragma once

#include "format/editor.h"

// The editor has no input; handover_editor.c gives it its test cases.
struct editor *text_editor_create(void);

// These two functions report on a text what an engine reports on a module that it has read; see
// module_detail().
struct module_facts plain_ir_facts(const char *text);
struct text plain_ir_details(const char *text, const struct command *command);
