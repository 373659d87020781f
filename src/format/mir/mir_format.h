// Declares the format of MIR, the text in which llc writes machine code between two passes.
#pragma once

#include "format/format.h"

extern const struct format mir_format;
