// Reads whole files, replaces them atomically, and creates and removes folders.
#pragma once

#include "support/text.h"

// Appends the file to `content`. A file of more than `limit` bytes is refused.
bool file_read(const char *path, size_t limit, struct text *content, char **error);
// Replaces the file, so that a reader sees the old file or the new one, but never a part. A file
// whose name ends in .gz is compressed. The new file is open to the same people as the old one was.
bool file_replace(const char *path, const void *bytes, size_t length, char **error);
// Works like file_replace(), but never compresses. Use it to write back bytes that file_read()
// gave.
bool file_restore(const char *path, const struct text *content, char **error);
// Works like file_replace(), but the path "-" means standard output.
bool file_deliver(const char *path, const void *bytes, size_t length, char **error);
// Whether file_replace() could succeed. Call this function before starting long work.
bool file_check_writable(const char *path, char **error);
// Whether the path exists and is no regular file. A device or a pipe is written to, not replaced.
bool file_is_special(const char *path);
// Whether two paths name the same existing file.
bool file_same(const char *one, const char *other);
// Whether two output paths name the same file. A path may be "-", and need not exist yet.
bool file_same_destination(const char *one, const char *other);
// Returns the path relative to the current folder, so that it is the same in every checkout. A path
// that has only the root in common with that folder stays absolute.
char *path_from_here(const char *path);
bool file_write_all(int descriptor, const void *bytes, size_t length);

// Creates the folder and its missing parents, like mkdir -p.
bool folder_create(const char *path, char **error);
// Creates a private folder under $TMPDIR. Returns its path, or NULL on failure. The path is
// absolute, so that a program in another working folder can use it.
char *folder_create_temporary(char **error);
void folder_remove(const char *path);
