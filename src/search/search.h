// Delta debugging over passes and their sites. It sees only indices, weights and verdicts.
//
// The rule that picks the next module reads verdicts in a fixed order. More workers only compute
// verdicts sooner, so their number never changes the result.
#pragma once

#include "search/search_host.h"

// Runs the `enabled` passes, or with NULL all, until none has a site that can go, and returns true;
// or until the host ends it.
bool search_run(const struct search_host *host, const struct pass_info *passes, size_t pass_count,
                const bool *enabled);
