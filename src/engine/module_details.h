// What the driver wants to know of a module, beside its size.
#pragma once

#include "engine/parsed_module.h"

// As REPLY_LOADED has them.
struct text module_details(const struct parsed_module *parsed);
