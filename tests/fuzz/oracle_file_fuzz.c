// Any bytes as an oracle file, which is then asked about its own text. Seeds: oracles.
#include "oracle/oracle.h"
#include "oracle/oracle_file.h"

#include <stdlib.h>
#include <string.h>

// The C library takes exponential time over piled-up repetitions and back-references. That is the
// choice of the pattern's author, and would hide every other finding.
static bool is_costly(const struct text *text) {
  size_t operators = 0;
  for (size_t i = 0; i < text->length; i++) {
    if (text->data[i] == '{' || text->data[i] == '\\')
      return true;
    operators += text->data[i] && strchr("*+?^$", text->data[i]);
  }
  return operators > 6;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  struct text text = {0};
  text_append(&text, (const char *)bytes, length);
  if (!is_costly(&text)) {
    struct oracle *oracle = oracle_create();
    char *error = NULL;
    if (oracle_add_text(oracle, (const char *)bytes, length, "file", &error)) {
      const char *unmet = oracle_unmet(oracle, &(struct failure){.kind = FAILURE_ERROR}, &text);
      if (error || (oracle_asks_for_hang(oracle) && !unmet))
        abort();
    } else if (!starts_with(error, "file:")) {
      abort();
    }
    free(error);
    oracle_free(oracle);
  }
  text_free(&text);
  return 0;
}
