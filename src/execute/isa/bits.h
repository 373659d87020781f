// Functions of bits that the vector and the scalar instructions share.
#pragma once

#include "execute/execution.h"

static inline int128 low_bits(int128 value, int128 count) {
  return value & (((int128)1 << count) - 1);
}

static inline int128 signed_bits(int128 value, int128 count) {
  return count ? low_bits(value, count) - ((value >> (count - 1) & 1) << count) : 0;
}

static inline int128 least(int128 one, int128 other) {
  return one < other ? one : other;
}

static inline int128 most(int128 one, int128 other) {
  return one > other ? one : other;
}

static inline int128 distance(int128 one, int128 other) {
  return most(one, other) - least(one, other);
}

static inline int128 count_ones(int128 value) {
  return __builtin_popcountll((uint64_t)value);
}

// The next two functions return -1 for a value without a set bit.
static inline int128 lowest_one(int128 value) {
  return value ? __builtin_ctzll((uint64_t)value) : -1;
}

static inline int128 zeros_above(int128 value, int width) {
  return value ? __builtin_clzll((uint64_t)value) - (64 - width) : -1;
}

static inline int128 mirrored(int128 value, unsigned width) {
  int128 result = 0;
  for (unsigned bit = 0; bit < width; bit++)
    result |= (value >> bit & 1) << (width - 1 - bit);
  return result;
}
