#include "engine/overhear.h"

#include "support/text.h"

#include <unistd.h>

off_t overhear_begin(void) {
  return lseek(STDERR_FILENO, 0, SEEK_CUR);
}

char *overhear_end(off_t mark) {
  struct text heard = {0};
  size_t length = (size_t)(overhear_begin() - mark);
  if (pread(STDERR_FILENO, text_extend(&heard, length), length, mark) < 0)
    text_truncate(&heard, 0);
  lseek(STDERR_FILENO, mark, SEEK_SET);
  return text_take(&heard);
}
