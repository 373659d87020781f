// A function for which the hook of dlsym() hands out a wrapper. A table of them ends with zeros.
#pragma once

struct wrapped_function {
  const char *name;
  void *wrapper;
  void *_Atomic real; // The function that the program has asked for, which the wrapper calls.
};
