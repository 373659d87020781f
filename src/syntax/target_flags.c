#include "syntax/target_flags.h"

#include "support/memory.h"
#include "syntax/command_flags.h"
#include "syntax/releases.h"
#include "syntax/triple.h"

#include <string.h>

// Returns the triple after -march has replaced its architecture, and with that its GPU version.
static char *effective_triple(const struct list *flags) {
  const char *triple = flags_get(flags, "mtriple"), *architecture = flags_get(flags, "march");
  return architecture ? xformat("%s%s", architecture, strchrnul(triple, '-')) : xstrdup(triple);
}

char *target_flags_gpu(const struct list *flags) {
  FREED char *triple = effective_triple(flags);
  return flags_get(flags, "mcpu") ? xstrdup(flags_get(flags, "mcpu")) : triple_gpu(triple);
}

void target_flags_set_gpu(struct list *flags, const char *gpu, int release) {
  FREED char *triple = effective_triple(flags),
             *name = *gpu ? xstrdup(gpu) : target_flags_gpu(flags);
  bool had_version = triple_has_version(triple);
  // The version is the part of a triple that names the GPU. A triple keeps its version for any
  // release that can read it, but gains one only for a release that would warn without it.
  bool takes_version =
      release >= (had_version ? FIRST_RELEASE_WITH_GPU_TRIPLES : FIRST_RELEASE_WANTING_GPU_TRIPLES);
  FREED char *versioned = !takes_version          ? NULL
                          : !*name && had_version ? xstrdup(triple)
                                                  : triple_with_gpu(triple, name);
  // If the triple cannot name the GPU, -mcpu names it instead.
  if (versioned) {
    flags_set_value(flags, "mtriple", versioned);
    flags_remove(flags, "march");
    flags_remove(flags, "mcpu");
  } else {
    FREED char *plain = triple_without_gpu(flags_get(flags, "mtriple"));
    flags_set_value(flags, "mtriple", plain);
    if (*name)
      flags_set_value(flags, "mcpu", name);
  }
}

void target_flags_drop_removed(struct list *flags, int release) {
  if (release >= FIRST_RELEASE_WITHOUT_FP_CONTRACT)
    flags_remove(flags, "fp-contract");
}
