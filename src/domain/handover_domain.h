// IR that is edited as plain text until a library can read what is left, and in an engine from then
// on. The handover is the pass `reprint`, and is tested as any candidate: the compiler must read
// the library's print, and fail on it.
#pragma once

#include "domain/domain.h"

// The engines that may take over, the likeliest first.
struct editors {
  struct engine **items;
  size_t count;
};

// All is borrowed. The session gets the engine that takes over, unless it has one.
struct domain *domain_with_handover(struct session *session, const struct editors *editors,
                                    const struct edit_policy *policy);
