// Splits what llc prints under -print-after-all into the code after each pass.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct pass_dump {
  char *pass; // The pass's name as -run-pass takes it, such as "legalizer".
  char *code;
  bool is_machine;
};

struct pass_dumps {
  struct pass_dump *items;
  size_t count;
};

// Returns the dumps of IR that define a function, and the dumps of machine code for `function`, in
// order. If `function` is "", all machine code is returned.
struct pass_dumps pass_dumps_read(const char *printed, const char *function);
void pass_dumps_free(struct pass_dumps *dumps);
