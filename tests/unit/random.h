// Seeded random numbers (SplitMix64), the same on every machine.
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline size_t random_below(uint64_t *state, size_t bound) {
  uint64_t mixed = *state += 0x9e3779b97f4a7c15U;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
  return (size_t)((mixed ^ (mixed >> 31)) % bound);
}
