#include "diagnostics/pass_dumps.h"

#include "diagnostics/lines.h"
#include "support/text.h"
#include "syntax/ir_dump.h"
#include "syntax/tokens.h"

#include <string.h>

// Returns the pass of a banner such as "After Legalizer (legalizer) ***:". A pass that is not
// registered has only its long name. The new pass manager writes "After LegalizerPass on f ***".
static char *pass_of(const char *banner) {
  const char *name = banner + strlen("After ");
  FREED char *words = xstrndup(name, strcspn(name, "*\n"));
  char *function = strstr(words, "Pass on "), *open = strrchr(words, '(');
  if (function)
    function[strlen("Pass")] = '\0';
  return open && !function ? xstrndup(open + 1, strcspn(open + 1, ")")) : xstrdup(line_trim(words));
}

static const char *end_of_machine_code(const char *line) {
  while (*line && !starts_with(line, "# End machine code") && !ir_dump_banner(line))
    line = line_after(line);
  return line;
}

struct pass_dumps pass_dumps_read(const char *printed, const char *function) {
  struct pass_dumps dumps = {0};
  FREED char *heading = xformat("# Machine code for function %s%s", function, *function ? ":" : "");
  FOR_LINES(line, printed) {
    const char *banner = ir_dump_banner(line), *code = line_after(line);
    if (!banner || !starts_with(banner, "After "))
      continue;
    bool is_machine = starts_with(code, "# Machine code for function "), is_wanted = false;
    const char *end = is_machine ? end_of_machine_code(code) : ir_dump_end(code, &is_wanted);
    if (is_wanted || starts_with(code, heading))
      ARRAY_PUSH(dumps, (struct pass_dump){pass_of(banner), xstrndup(code, (size_t)(end - code)),
                                           is_machine});
  }
  return dumps;
}

static void dump_free(struct pass_dump *dump) {
  free(dump->pass);
  free(dump->code);
}

void pass_dumps_free(struct pass_dumps *dumps) {
  ARRAY_FREE(*dumps, dump_free);
}
