// Delta debugging over passes and their sites. The search sees only indices, weights and verdicts.
//
// The rule that picks the next module reads verdicts in a fixed order. More workers only compute
// verdicts sooner, so their number never changes the result.
#pragma once

#include "search/search_host.h"

// Runs the `enabled` passes, or all passes if `enabled` is NULL. Returns true once no pass can
// reduce the module any further, or false if the host ends the search first.
bool search_run(const struct search_host *host, const struct pass_info *passes, size_t pass_count,
                const bool *enabled);
