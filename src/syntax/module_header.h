// Reads the start of a module: whether it is bitcode, and the triple and data layout of text IR.
#pragma once

#include <stdbool.h>

struct module_header {
  char *triple;    // The triple is "" if the module names none.
  const char *end; // The end of the opening `target` and `source_filename` statements.
  bool has_layout;
};

// Whether the bytes start with a magic number of bitcode. A NUL must follow the bytes.
bool module_is_bitcode(const char *bytes);
struct module_header module_header_read(const char *text);
