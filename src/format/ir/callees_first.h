// Sorts the functions of a module into the order of llc's output. llc emits a function's callees
// before the function, and a test's checks must stand in that order.
#pragma once

// Returns the printed IR with its definitions sorted, all in the place of the first definition.
char *callees_first(const char *module);
