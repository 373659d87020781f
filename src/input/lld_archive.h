// From the archive of `ld.lld --reproduce` to the module that the link's back end saw.
#pragma once

#include "input/input.h"

bool lld_archive_is(const struct text *content);
// Runs an installed lld of the archive's release on its files. The message does not name the
// archive.
bool lld_archive_read(const struct text *content, const struct input_options *options,
                      struct input *input, char **error);
