#include "interest/cure_changes.h"

#include "syntax/command_flags.h"
#include "syntax/target_flags.h"
#include "syntax/triple.h"

#include <string.h>

struct cure cure_unchanged(struct toolchain *toolchain, struct command command) {
  return (struct cure){.toolchain = toolchain, .command = command};
}

bool cure_may_change_target(const struct cure *own) {
  const char *triple = flags_get(&own->command.flags, "mtriple"),
             *architecture = flags_get(&own->command.flags, "march");
  return command_selects_instructions(&own->command) && triple &&
         !triple_is_r600(architecture ? architecture : triple);
}

// Takes ownership of `name`.
static struct cure copy_as(const struct cure *own, enum cure_kind kind, char *name) {
  return (struct cure){kind, name, own->toolchain, .command = command_copy(&own->command)};
}

struct cure cure_with_release(const struct cure *own, struct toolchain *release, char *name) {
  struct cure cure = copy_as(own, CURE_BY_RELEASE, name);
  cure.toolchain = release;
  target_flags_drop_removed(&cure.command.flags, release->release);
  if (flags_get(&cure.command.flags, "mtriple") && release->release)
    target_flags_set_gpu(&cure.command.flags, /*gpu=*/"", release->release);
  return cure;
}

struct cure cure_with_other_selector(const struct cure *own) {
  bool has_global_isel = flags_enabled(&own->command.flags, "global-isel");
  struct cure cure =
      copy_as(own, CURE_BY_SELECTOR, xstrdup(has_global_isel ? "SelectionDAG" : "GlobalISel"));
  flags_remove(&cure.command.flags, "global-isel");
  if (!has_global_isel)
    list_add(&cure.command.flags, "-global-isel");
  return cure;
}

struct cure cure_with_level(const struct cure *own, char level) {
  struct cure cure = copy_as(own, CURE_BY_LEVEL, xformat("-O%c", level));
  flags_set(&cure.command.flags, cure.name);
  return cure;
}

struct cure cure_with_flag(const struct cure *own, const char *flag) {
  struct cure cure = copy_as(own, CURE_BY_FLAG, xstrdup(flag));
  flags_set(&cure.command.flags, flag);
  return cure;
}

struct cure cure_with_other_wave_size(const struct cure *own, const char *gpu) {
  FREED_BY(list_free) struct list features = {0};
  flags_list_features(&own->command.flags, &features);
  bool has_64_lanes = list_contains(&features, "+wavefrontsize64");
  for (size_t i = features.count; i--;)
    if (strstr(features.items[i], "wavefrontsize"))
      list_remove(&features, i);
  if (!has_64_lanes)
    list_add(&features, "+wavefrontsize64");
  struct cure cure = copy_as(own, CURE_BY_WAVE, xstrdup(has_64_lanes ? "wave32" : "wave64"));
  cure.strips_target = true;
  target_flags_set_gpu(&cure.command.flags, gpu, own->toolchain->release);
  flags_set_features(&cure.command.flags, &features);
  return cure;
}

struct cure cure_with_gpu(const struct cure *own, const char *gpu) {
  struct cure cure = copy_as(own, CURE_BY_GPU, xstrdup(gpu));
  cure.strips_target = true;
  target_flags_set_gpu(&cure.command.flags, gpu, own->toolchain->release);
  flags_remove(&cure.command.flags, "mattr");
  return cure;
}

struct cure cure_with_features(const struct cure *own, const char *toggles) {
  FREED_BY(list_free) struct list features = {0};
  flags_list_features(&own->command.flags, &features);
  list_add_split(&features, toggles, ",");
  struct cure cure = copy_as(own, CURE_BY_FEATURE, xformat("-mattr=%s", toggles));
  flags_set_features(&cure.command.flags, &features);
  return cure;
}
