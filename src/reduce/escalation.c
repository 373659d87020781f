#include "reduce/escalation.h"

enum { FLAKY_TRIES = 4 };

static void drop_shortcuts(struct mode *mode) {
  if (mode->fidelity == RUN_FAST)
    mode->fidelity = RUN_WHOLE;
  mode->runs_to_end = mode->distrusts_repair = true;
}

static void turn_to_real_tool(struct mode *mode) {
  drop_shortcuts(mode);
  mode->fidelity = RUN_REAL;
  mode->confirms_each_step = true;
}

// Takes the next step of enum print_care. The last step is only taken where the real tool could
// behave differently from the library.
static void raise_print_care(struct mode *mode, bool real_heap_may_matter) {
  drop_shortcuts(mode);
  if (mode->print_care < PRINT_WITH_USE_ORDER) {
    mode->print_care++;
  } else if (real_heap_may_matter && mode->fidelity != RUN_REAL) {
    mode->print_care = PRINT_IN_REAL_TOOL;
    turn_to_real_tool(mode);
  }
}

static bool modes_equal(const struct mode *one, const struct mode *other) {
  return one->fidelity == other->fidelity && one->runs_to_end == other->runs_to_end &&
         one->distrusts_repair == other->distrusts_repair &&
         one->confirms_each_step == other->confirms_each_step &&
         one->print_care == other->print_care && one->held_cures == other->held_cures &&
         one->extra_tries == other->extra_tries;
}

bool escalate(struct mode *mode, enum trouble trouble, bool real_heap_may_matter) {
  struct mode before = *mode;
  switch (trouble) {
  case TROUBLE_SHORTCUT_HIDES:
    drop_shortcuts(mode);
    break;
  case TROUBLE_MAY_NOT_END:
    mode->runs_to_end = true;
    break;
  case TROUBLE_LOST_IN_PRINT:
    raise_print_care(mode, real_heap_may_matter);
    break;
  case TROUBLE_FLAKY:
    mode->extra_tries = FLAKY_TRIES - 1;
    break;
  case TROUBLE_UNCONFIRMED:
    turn_to_real_tool(mode);
    break;
  case TROUBLE_NOT_CURED:
    mode->held_cures += mode->held_cures < MAX_HELD_CURES;
    break;
  case TROUBLE_NONE:
  case TROUBLE_COUNT:
    break;
  }
  return !modes_equal(&before, mode);
}
