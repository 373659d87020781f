// IR that no library of ours reads, edited as text in the driver. Its passes are a few of the
// engine's, under the same names. They guess where an engine knows, so a candidate may be invalid.
#pragma once

#include "domain/domain.h"

// The policy is borrowed.
struct domain *domain_of_plain_ir(const struct edit_policy *policy);

// What an engine would say of the user's text when it loads it; see module_detail().
struct module_facts plain_ir_facts(const char *text);
struct text plain_ir_details(const char *text, const struct command *command);
