// Tells the driver of each module for an AMD GPU with which a program enters LLVM's back end, and
// of when it leaves the back end again. The program may be any that loads a shared LLVM, or one
// that keeps its module in a file while it compiles it.
#pragma once

#include "preload/capture/wrapped_function.h"

#include <stdbool.h>

extern struct wrapped_function back_end_functions[];

// Looks up the real rename(). A later lookup would clear the program's message in dlerror().
void back_end_hooks_start(void);
// Whether some thread of this process has entered the back end, and not left it.
bool back_end_is_entered(void);
// A forked child has none of its parent's compiles.
void back_end_forget(void);
// While this is set, the calling thread's modules are not sent, as the driver learns of them
// otherwise.
void back_end_set_ignored(bool is_ignored);
