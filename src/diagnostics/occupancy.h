// Works out the occupancy that llc prints as "occupancy(8, 8, 512, ...)" for a kernel with calls.
#pragma once

// Returns the waves per SIMD, or -1 if the expression has an unknown form. The expression holds the
// GPU's constants. The kernel's totals of registers are those of its metadata.
long occupancy_evaluate(const char *expression, long sgprs, long vgprs);
