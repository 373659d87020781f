// The engine: the only code that calls LLVM. The driver starts one for each release it needs, and
// talks to it as protocol/messages.h describes. hosts/ has the ways for it to get into a process
// with an LLVM.
#pragma once

// Returns only if the driver has not started this process.
__attribute__((visibility("default"))) int engine_main(void);
