// llc emits a function's callees before it, and a test's checks must stand in that order.
#pragma once

// Printed IR with its definitions in that order, in the place of the first.
char *callees_first(const char *module);
