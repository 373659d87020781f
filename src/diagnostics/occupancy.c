// The rules are those of AMDGPUMCExpr::evaluateOccupancy() in LLVM.
#include "diagnostics/occupancy.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The constants that open the expression. After the first three, earlier releases give the
// generation and the most waves that the kernel's launch allows. Later releases give those waves,
// and then the SGPRs of a SIMD, their granule, and those that a trap handler takes.
enum { MAX_WAVES, VGPR_GRANULE, TOTAL_VGPRS, EARLIER_CONSTANTS = 5, LATER_CONSTANTS = 7 };
enum { GENERATION = 3, EARLIER_LAUNCH_WAVES };
enum { LATER_LAUNCH_WAVES = 3, TOTAL_SGPRS, SGPR_GRANULE, TRAP_SGPRS };

static long least(long one, long other) {
  return one < other ? one : other;
}

static long waves_that_fit(long total, long registers, long granule, long reserved) {
  long each = granule > 0 ? (registers + granule - 1) / granule * granule + reserved : 0;
  return each <= 0 ? total : total < each ? 1 : total / each;
}

static long waves_by_generation(long generation, long sgprs, long max_waves) {
  enum { VOLCANIC_ISLANDS = 7, GFX10 = 9, MOST_WAVES = 10 };
  // Each of these counts of SGPRs that is exceeded costs one wave.
  static const long older[] = {48, 56, 64, 72, 80, 0}, newer[] = {80, 88, 100, 0};
  long waves = MOST_WAVES;
  for (const long *bound = generation >= VOLCANIC_ISLANDS ? newer : older; *bound; bound++)
    waves -= sgprs > *bound;
  return generation >= GFX10 ? max_waves : waves;
}

// Returns the registers that count for the argument "max(TOTAL, 1, LEAST)" at `*at`, and moves
// `*at` behind it. A kernel that asks for few waves is given at least LEAST registers.
static long counted_registers(const char **at, long total) {
  long last_number = 0;
  for (int depth = 0; **at && **at != '\n' && (depth || !strchr(",)", **at)); ++*at) {
    depth += (**at == '(') - (**at == ')');
    if (depth <= 1 && isdigit((unsigned char)**at) && (*at)[-1] == ' ')
      last_number = strtol(*at, NULL, 10);
  }
  *at += strspn(*at, ", ");
  return total > last_number ? total : last_number;
}

long occupancy_evaluate(const char *expression, long sgprs, long vgprs) {
  const char *at = after_prefix(expression, "occupancy(");
  if (!at || sgprs < 0 || vgprs < 0)
    return -1;
  // The last two arguments are the registers, and either may be a plain number too.
  size_t arguments = 0;
  for (const char *next = at; *next && !strchr(")\n", *next); arguments++)
    counted_registers(&next, 0);
  size_t count = arguments - 2;
  if (count != EARLIER_CONSTANTS && count != LATER_CONSTANTS)
    return -1;
  long constants[LATER_CONSTANTS] = {0};
  for (size_t i = 0; i < count; i++) {
    constants[i] = strtol(at, NULL, 10);
    counted_registers(&at, 0);
  }
  sgprs = counted_registers(&at, sgprs);
  vgprs = counted_registers(&at, vgprs);
  long waves = least(constants[MAX_WAVES],
                     waves_that_fit(constants[TOTAL_VGPRS], vgprs, constants[VGPR_GRANULE], 0));
  if (count == EARLIER_CONSTANTS)
    return least(least(waves, constants[EARLIER_LAUNCH_WAVES]),
                 waves_by_generation(constants[GENERATION], sgprs, constants[MAX_WAVES]));
  return least(least(waves, constants[LATER_LAUNCH_WAVES]),
               waves_that_fit(constants[TOTAL_SGPRS], sgprs, constants[SGPR_GRANULE],
                              constants[TRAP_SGPRS]));
}
