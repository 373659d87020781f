// Mends IR that was pasted without the metadata that it refers to, as a function from a dump is.
#pragma once

// Returns the IR without any metadata and debug records. Its lines keep their numbers.
char *without_metadata(const char *ir);
