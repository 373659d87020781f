// IR in the midst of other text, as a driver or -print-after-all leaves it.
#pragma once

#include "support/text.h"

// Blanks out all but the last module, if the text holds more than one module; its lines keep their
// numbers. Returns whether it has.
bool ir_in_log_isolate(struct text *text);
