// Makes the table of the scalar unit's arithmetic instructions from the rows of scalar.def.
#include "execute/isa/bits.h"
#include "execute/isa/rows.h"

#define SOURCE_BITS ((int)letter_bits(lane->instruction->signature[1]))

#define INTEGER DEFINE_INTEGER
#define REAL DEFINE_REAL
#include "execute/isa/scalar.def"
#undef INTEGER
#undef REAL

#define INTEGER LIST_INTEGER
#define REAL LIST_REAL
struct row scalar_rows[] = {
#include "execute/isa/scalar.def"
    {0}};
