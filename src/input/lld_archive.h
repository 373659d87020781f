// Turns the archive that `ld.lld --reproduce` writes into the module that the link's back end saw,
// and a command for it.
#pragma once

#include "input/input.h"

// Whether the content is such an archive.
bool is_lld_archive(const struct text *content);
// Runs an installed lld of the archive's release on the archive's files, and fills in `input`. The
// error message does not name the archive.
bool lld_archive_read(const struct text *content, const struct input_options *options,
                      struct input *input, char **error);
