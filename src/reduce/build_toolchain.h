// An input that was taken from a build is judged by that build's own toolchain.
#pragma once

#include "input/input.h"
#include "reduce/settings.h"

// Settings for one input. They borrow from those that they were made of.
struct input_settings {
  struct settings settings;
  char *binary, *version;
};

// Unless the user has named a compiler. A file only chooses among the installations that the tool
// finds by itself; the input gets a note if another one of its release stands in.
bool input_settings_take_toolchain(struct input_settings *own, struct input *input,
                                   const struct cancel *cancel, char **error);
void input_settings_free(struct input_settings *own);

// How to read an input, with the programs of the installations that these settings know.
struct input_options input_options_for(const struct settings *settings, const char *clang,
                                       const struct cancel *cancel);
