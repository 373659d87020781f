// Reads any bytes as a saved report, and asks every question that tells the forms of input apart.
// It stays below input_load(), which would start clang for a crash reproducer.
#include "input/file_type.h"
#include "input/load.h"
#include "input/release_hint.h"
#include "input/saved_report.h"
#include "syntax/lookalikes.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct text text = {0};
  text_append(&text, (const char *)data, size);
  free(release_from_bitcode(&text));
  file_type_refuse_binary(&text);
  lookalikes_replace(&text);
  file_type_refuse_text(text.data);
  free(release_from_ident(text.data));

  struct input input = {0};
  char *error = NULL;
  bool ok = saved_report_read(text.data, &input, &error);
  if (ok ? !input.pasted_modules.count : !error)
    abort();
  input_free(&input);
  free(error);
  text_free(&text);
  return 0;
}
