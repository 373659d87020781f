#include "reduce/possible_cures.h"

#include "interest/cure_changes.h"
#include "syntax/command_flags.h"
#include "syntax/gpus.h"
#include "syntax/releases.h"
#include "syntax/triple.h"
#include "toolchain/discovery.h"

// Adds the release if it is installed.
static void add_release(struct cures *cures, const struct baseline *baseline,
                        const struct cure *own, int number) {
  struct toolchain *release = discover_without_process(baseline->compilers->toolchains, number);
  if (release)
    ARRAY_PUSH(*cures, cure_with_release(own, release, xformat("LLVM %d", number)));
}

struct cures possible_cures(const struct baseline *baseline, const struct failure *failure) {
  // One compute GPU and one graphics GPU, both known to every release, stand for all others.
  static const char *const gpus[] = {"gfx90a", "gfx1030"};
  FREED_BY(cure_free)
  struct cure own = cure_unchanged(baseline->toolchain, baseline_command(baseline));
  int release = baseline->toolchain->release;
  struct cures cures = {.needs_all = failure_shows_in_output(failure)};
  for (int number = release + 1; release && number <= NEWEST_SOUGHT_RELEASE; number++)
    add_release(&cures, baseline, &own, number);
  cures.later_releases = cures.count;
  for (int number = release - 1; !cures.count && number >= OLDEST_RELEASE; number--)
    add_release(&cures, baseline, &own, number);
  bool may_change_target = cure_may_change_target(&own);
  if (may_change_target)
    ARRAY_PUSH(cures, cure_with_other_selector(&own));
  // Variables whose lifetimes do not overlap share their storage only in optimized code.
  const char *level = flags_get(&own.command.flags, "O");
  if (may_change_target && failure_is_storage_limit(failure) && level && *level == '0')
    ARRAY_PUSH(cures, cure_with_level(&own, '2'));
  for (const char *other = "02"; may_change_target && cures.needs_all && *other; other++)
    if (*other != (level ? *level : '2'))
      ARRAY_PUSH(cures, cure_with_level(&own, *other));
  cures.first_target = cures.count;
  if (may_change_target && gpu_has_two_waves(baseline->gpu))
    ARRAY_PUSH(cures, cure_with_other_wave_size(&own, baseline->gpu));
  for (size_t i = 0; may_change_target && i < COUNT_OF(gpus); i++)
    if (!gpu_same(gpus[i], baseline->gpu))
      ARRAY_PUSH(cures, cure_with_gpu(&own, gpus[i]));
  return cures;
}
