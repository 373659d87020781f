// Checks for the cases in which the first test of an input does not mean what it seems to mean.
#pragma once

#include "interest/tester.h"

// Whether the failure is a refusal of the flags, whatever the module. That is so if functions
// without code get the same message.
bool failure_refuses_flags(const struct tester *tester, const struct command *given,
                           const struct failure *failure, const struct cancel *cancel);

// Repeats a test that has failed in an engine with the real llc or opt, which has the last word. If
// the real tool disagrees, its test replaces `test`.
void test_ask_real_tool(const struct tester *tester, const struct command *command,
                        const struct text *module, struct test *test, const struct cancel *cancel);

// Checks the files that .include and .incbin name in a module's assembly, as LLVM's assembler reads
// them. Returns false if one of the files could block the assembler, as a pipe would. Otherwise
// adds a note if the assembly has such a directive.
bool assembly_check_included_files(const char *assembly, struct list *notes,
                                   struct problem *problem);
