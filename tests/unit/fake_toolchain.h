// A toolchain that starts no process. A module's words tell it what to do: "bug" and "other" fail
// with two different messages, "invalid" is refused, and "hang" runs out of time. The module
// "segfault in PASS:FUNCTION" crashes there.
#pragma once

#include "toolchain/toolchain.h"

struct fake_toolchain {
  struct toolchain base;
  struct installation installation;
  bool has_fixed_bug; // This toolchain compiles a module with "bug" in it.
  unsigned runs;
  struct run_request last_request;
};

// Makes the fake a release of this version.
void fake_toolchain_init(struct fake_toolchain *fake, const char *version);
