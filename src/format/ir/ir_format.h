// Declares the format of LLVM IR, which may be text or bitcode.
#pragma once

#include "format/format.h"

extern const struct format ir_format;
