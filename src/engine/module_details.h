// Collects what the driver needs to know about a module apart from its size, such as its triple,
// its GPU and the intrinsics that this release does not know.
#pragma once

#include "engine/parsed_module.h"

// Returns the strings of enum module_detail, joined as the text of REPLY_LOADED.
struct text module_details(const struct parsed_module *parsed);
