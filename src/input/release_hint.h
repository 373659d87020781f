// Finds the LLVM release that a file names. Each function returns a new string such as "19", or
// NULL.
#pragma once

#include "support/text.h"

// Reads the "; LLVM 19.1.7: ..." comment at the top of a result of amdgpu-reduce.
char *release_from_header(const char *ir);
// Reads version banners, and the names of libraries and folders in a stack trace.
char *release_from_log(const char *log);
// Reads the module's !llvm.ident metadata.
char *release_from_ident(const char *ir);
// Reads the producer in the bitcode's identification block.
char *release_from_bitcode(const struct text *bitcode);
// Reads the version of a development build of LLVM, such as 22.0.0git, among a program's bytes.
char *release_from_program_file(const char *path);
