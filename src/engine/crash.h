// The end of a job. Whether LLVM returns, exits, aborts, faults or runs out of time, the process
// prints what llc would and sends one last reply. Then it is gone, unless it may resume.
#pragma once

#include "protocol/messages.h"
#include "support/process_result.h"

#include <llvm-c/Core.h>
#include <setjmp.h>

void crash_install(void);
// Begins the work for a message. Its last reply goes to the channel; -1 is nowhere.
void crash_reply_to(int channel);
// A compile that ends in good order jumps there; and if it skips the stack dump, so does one that
// ends in a fatal error.
void crash_resume_at(sigjmp_buf *resume);
// A fatal error in this compile ends the process after all.
void crash_forbid_jump(void);
// The module being compiled, to be verified at the end; see compile.h.
void crash_watch(LLVMModuleRef module);
// Sets the request's limits on time, memory and stack, from now on. Zero stops a timer.
void crash_limit(const struct compile_message *request);

// What `attempt` returns; or false if it crashes. It must not touch anything that is used later.
bool crash_survive(bool (*attempt)(void *context), void *context);

_Noreturn void crash_end(enum process_end kind, int code, const char *output, size_t length);
_Noreturn void crash_fatal_error(const char *reason);
// Ends a compile that has printed its error.
_Noreturn void crash_abort(void);

// Ends a job that needs a process and cannot have one; `errno` says why.
_Noreturn void crash_not_forked(void);
