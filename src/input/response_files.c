#include "input/response_files.h"

#include "support/file.h"
#include "syntax/shell_words.h"
#include "syntax/tokens.h"

#include <string.h>

struct list response_files_expand(char *const *arguments, const char *folder) {
  struct list words = {0};
  for (; *arguments; arguments++) {
    FREED_BY(text_free) struct text response = {0};
    const char *name = after_prefix(*arguments, "@");
    FREED char *error = NULL, *path = !name          ? NULL
                                      : *name == '/' ? xstrdup(name)
                                                     : xformat("%s/%s", folder, name);
    if (!path || !file_read(path, 1 << 26, &response, &error))
      list_add(&words, *arguments);
    FOR_LINES(line, response.data && !error ? response.data : "") {
      FREED char *line_copy = xstrndup(line, strcspn(line, "\n"));
      shell_words_read(line_copy, &words);
    }
  }
  return words;
}
