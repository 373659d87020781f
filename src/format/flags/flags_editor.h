// Edits the command of a test case, and leaves its module as it is. The passes remove flags, the
// features of -mattr, and the passes and adaptors of a pipeline.
#pragma once

#include "format/editor.h"

// The editor owns the commands of its candidates.
struct editor *flags_editor_create(void);
