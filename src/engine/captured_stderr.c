#include "engine/captured_stderr.h"

#include "support/text.h"

#include <unistd.h>

off_t captured_stderr_mark(void) {
  return lseek(STDERR_FILENO, 0, SEEK_CUR);
}

char *captured_stderr_take(off_t mark) {
  struct text printed = {0};
  size_t length = (size_t)(captured_stderr_mark() - mark);
  if (pread(STDERR_FILENO, text_extend(&printed, length), length, mark) < 0)
    text_truncate(&printed, 0);
  lseek(STDERR_FILENO, mark, SEEK_SET);
  return text_take(&printed);
}
