// MIR, edited as text in the driver. It knows no table of opcodes, so a candidate may be invalid;
// llc verifies each before any pass.
#pragma once

#include "domain/domain.h"

// The policy is borrowed.
struct domain *domain_of_mir(const struct edit_policy *policy);

// As an engine would say of IR when it loads it; see module_detail().
struct module_facts mir_facts(const char *text);
struct text mir_details(const char *text, const struct command *command);

// For --anonymize: adds the names and strings that may be the user's, and gives the IR section, or
// "", whose strings are still to be read.
char *mir_list_own_words(const struct testcase *testcase, struct list *words);
