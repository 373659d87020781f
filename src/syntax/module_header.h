// What the start of a module says: whether it is bitcode, and for text its triple.
#pragma once

#include <stdbool.h>

struct module_header {
  char *triple; // "" if it names none
  const char *end;
  bool has_layout;
};

// A NUL must follow the bytes.
bool module_is_bitcode(const char *bytes);
struct module_header module_header_read(const char *text);
