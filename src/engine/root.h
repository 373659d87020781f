// The entry point of the engine, which is the only code that calls LLVM. The driver starts an
// engine for each LLVM release that it needs, and talks to it as protocol/messages.h describes. The
// first process of an engine is the root of a tree of fork servers. hosts/ has the ways to get the
// engine into a process that has loaded LLVM.
#pragma once

// Serves the driver until it hangs up, and then exits. Returns an exit status only if this process
// was not started by the driver.
__attribute__((visibility("default"))) int engine_main(void);
