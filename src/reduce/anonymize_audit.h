// What --anonymize could not take out of a result.
#pragma once

#include "testcase/testcase.h"
#include "toolchain/session.h"

// Every name and string of the printed module that is neither regular nor LLVM's own, and every
// flag whose value could be a name.
void anonymize_audit(const struct engine_setup *setup, const struct testcase *result,
                     struct list *words);
