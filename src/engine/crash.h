// Ends a job and reports how it ended. Whether LLVM returns, exits, aborts, faults or runs out of
// time, the process prints what llc would print and sends a last reply to the driver. The process
// then exits, unless crash_resume_at() lets it go on to another message.
#pragma once

#include "protocol/messages.h"
#include "support/process_result.h"

#include <llvm-c/Core.h>
#include <setjmp.h>

// Installs the handlers for signals, LLVM's fatal errors and exit(). Forked children inherit them.
void crash_install(void);
// Resets the crash state before a new message is handled. The last reply will go to `channel`, or
// nowhere if `channel` is -1.
void crash_reply_to(int channel);
// Lets the process be reused: a compile that ends normally jumps to `resume` after its reply. A
// compile that ends in a fatal error jumps there too, if its request skips the stack dump.
void crash_resume_at(sigjmp_buf *resume);
// Makes a fatal error in the current compile end the process, in spite of crash_resume_at().
void crash_forbid_jump(void);
// Sets the module that is verified when the compile ends, or NULL for none; see compile.h.
void crash_verify_at_end(LLVMModuleRef module);
// Applies the request's limits on time, memory and stack, counting from this call. A time limit of
// zero stops that timer.
void crash_set_limits(const struct compile_message *request);

// Calls `attempt` and returns its result, or false if it crashes. `attempt` must not change
// anything that is used later, as a crash may leave the change half done.
bool crash_try(bool (*attempt)(void *context), void *context);

// Sends the job's last reply, with the compile's output. `code` is an exit status or a signal
// number. The process then exits, or jumps to the place given to crash_resume_at().
_Noreturn void crash_end(enum process_end kind, int code, const char *output, size_t length);
// Prints "LLVM ERROR: " and the reason, and then calls crash_abort().
_Noreturn void crash_fatal_error(const char *reason);
// Ends a compile that has already printed its error, and reports it as killed by SIGABRT.
_Noreturn void crash_abort(void);

// Ends a job because fork() has failed, and reports `errno` to the driver.
_Noreturn void crash_report_failed_fork(void);
