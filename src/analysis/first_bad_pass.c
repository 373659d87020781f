#include "analysis/first_bad_pass.h"

bool first_bad_pass(const struct pass_sequence *sequence, size_t *first) {
  size_t good_below = 0;
  *first = sequence->count;
  while (good_below < *first) {
    size_t pass = sequence->stays_bad ? (good_below + *first) / 2 : good_below;
    enum code_state state = sequence->state_after(sequence->context, pass);
    if (state == CODE_UNKNOWN)
      return false;
    if (state == CODE_BAD)
      *first = pass;
    else
      good_below = pass + 1;
  }
  return true;
}
