#include "format/formats.h"

#include "format/ir/ir_format.h"
#include "format/mir/mir_format.h"

const struct format *const formats[FORMAT_COUNT] = {&ir_format, &mir_format};

// IR, the first format, is not asked: it takes whatever no other format recognizes.
const struct format *format_of_text(const char *text) {
  for (size_t i = 1; i < FORMAT_COUNT; i++)
    if (formats[i]->recognize(text))
      return formats[i];
  return formats[0];
}

const struct format *format_of(const struct command *command) {
  for (size_t i = 1; i < FORMAT_COUNT; i++)
    if (formats[i]->form == command->form)
      return formats[i];
  return formats[0];
}
