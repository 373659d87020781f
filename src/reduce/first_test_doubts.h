// What may make the first test of an input mean something else than it seems to.
#pragma once

#include "interest/tester.h"

// Whether the failure is a refusal of the flags, whatever the module: functions without code get
// the same message.
bool failure_refuses_flags(const struct tester *tester, const struct command *given,
                           const struct failure *failure, const struct cancel *cancel);

// The real llc or opt has the last word on a failure that an engine has shown.
void test_ask_real_tool(const struct tester *tester, const struct command *command,
                        const struct text *module, struct test *test, const struct cancel *cancel);

// LLVM's assembler reads the files that .include and .incbin name. False if one could block it;
// otherwise such a module gets a note, and a timeout if it has none.
bool assembly_check_included_files(const char *assembly, size_t module_bytes, struct limits *limits,
                                   struct list *notes, struct problem *problem);
