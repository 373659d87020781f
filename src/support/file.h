// Whole files, read at once and replaced at once.
#pragma once

#include "support/text.h"

// Appends the file to `content`. A file of more than `limit` bytes is refused.
bool file_read(const char *path, size_t limit, struct text *content, char **error);
// A reader sees the old file or the new one, never a part. A name ending in .gz is compressed.
bool file_replace(const char *path, const void *bytes, size_t length, char **error);
// The same for bytes that file_read() gave, which are never compressed.
bool file_restore(const char *path, const struct text *content, char **error);
// As file_replace(), but "-" is standard output.
bool file_deliver(const char *path, const void *bytes, size_t length, char **error);
// Whether file_replace() could succeed, asked before long work.
bool file_check_writable(const char *path, char **error);
// A device or a pipe: it is written to, not replaced.
bool file_is_special(const char *path);
bool file_same(const char *one, const char *other);
// The same for two outputs, which may be "-" and need not exist yet.
bool file_same_destination(const char *one, const char *other);
bool file_write_all(int descriptor, const void *bytes, size_t length);

// Like mkdir -p.
bool folder_create(const char *path, char **error);
// A new private folder under $TMPDIR, or NULL.
char *folder_create_temporary(char **error);
void folder_remove(const char *path);
