// Users' and compilers' bytes, made safe to show.
#pragma once

// Valid UTF-8 without control characters, but for newline and tab. Others become \xNN.
char *printable(const char *bytes);
