// One failure of a watched command, on its way from the process that saw it to the driver.
#pragma once

#include "input/input.h"

// Into the run's folder, under a name that sorts by time. An input without a module stands for a
// crash in clang's front end, or a failure of an llc or opt that has read a pipe.
bool record_write(const char *folder, const struct input *input, char **error);
// The paths of the run's records, oldest first.
struct list records_list(const char *folder);
bool record_read(const char *path, struct input *input, char **error);
