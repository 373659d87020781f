// Makes the changes that may cure a failure; see cure.h. Each cure_with_*() function returns a
// changed copy of `own`, which is the compiler and the command that fail.
#pragma once

#include "interest/cure.h"

// Takes ownership of the command, which must name its triple.
struct cure cure_unchanged(struct toolchain *toolchain, struct command command);
// Whether the command is llc on IR for amdgcn, so that other selectors, GPUs and features exist.
bool cure_may_change_target(const struct cure *own);

// Takes ownership of `name`.
struct cure cure_with_release(const struct cure *own, struct toolchain *release, char *name);
struct cure cure_with_other_selector(const struct cure *own);
struct cure cure_with_level(const struct cure *own, char level);
struct cure cure_with_flag(const struct cure *own, const char *flag);
// `gpu` is the one that the module is compiled for, which must have two wave sizes.
struct cure cure_with_other_wave_size(const struct cure *own, const char *gpu);
// The other GPU gets its default features.
struct cure cure_with_gpu(const struct cure *own, const char *gpu);
// `toggles` are features with their signs, such as "+dot5-insts" or "-real-true16,-dpp".
struct cure cure_with_features(const struct cure *own, const char *toggles);
