#include "diagnostics/dag_dump.h"

#include "support/list.h"
#include "support/text.h"
#include "syntax/tokens.h"

#include <string.h>

enum { LEAST_ADDRESS_DIGITS = 6, MAX_OPERANDS_SHOWN = 6 };

// Returns the text with a number in the place of each address that stands as a word of its own.
static char *number_addresses(const char *text) {
  FREED_BY(list_free) struct list addresses = {0};
  struct text numbered = {0};
  for (const char *at = text; *at; at++) {
    size_t digits = starts_with(at, "0x") ? strspn(at + 2, DIGITS "abcdef") : 0;
    if (digits < LEAST_ADDRESS_DIGITS || (at > text && at[-1] != ' ')) {
      text_append(&numbered, at, 1);
      continue;
    }
    list_adopt_once(&addresses, xstrndup(at, 2 + digits));
    size_t number = 0;
    while (strlen(addresses.items[number]) != 2 + digits ||
           !starts_with(at, addresses.items[number]))
      number++;
    text_format(&numbered, "t%zu", number + 1);
    at += 1 + digits;
  }
  return text_take(&numbered);
}

char *dag_dump_failing_node(const char *printed) {
  FOR_LINES(line, printed) {
    const char *node = after_prefix(line, "LLVM ERROR: Cannot select: ");
    if (!node)
      continue;
    FREED_BY(list_free) struct list lines = {0};
    list_adopt(&lines, xstrndup(node, strcspn(node, "\n")));
    // The whole tree of operands follows, and each level is indented by two more spaces.
    for (const char *next = line_after(line); *next == ' '; next = line_after(next))
      if (strspn(next, " ") == 2 && lines.count <= MAX_OPERANDS_SHOWN)
        list_adopt_once(&lines, xstrndup(next, strcspn(next, "\n")));
    FREED char *joined = list_join(&lines, "\n");
    return number_addresses(joined);
  }
  return NULL;
}

char *dag_dump_first_stage(const char *printed, const char *node, char **last) {
  static const char heading[] = " selection DAG: ";
  // A node keeps its number, its types and its opcode while its operands change.
  const char *equals = strstr(node, " = "), *opcode = equals ? equals + strlen(" = ") : node;
  FREED char *identity = xstrndup(node, (size_t)(opcode - node) + strcspn(opcode, " <\n"));
  char *first = NULL;
  FOR_LINES(line, printed) {
    const char *end = memmem(line, strcspn(line, "\n"), heading, strlen(heading));
    if (end && *line != ' ') {
      replace_string(last, xstrndup(line, (size_t)(end - line) + strlen(" selection DAG")));
      // Each block has a DAG of its own, and the last block is the one that fails.
      if (starts_with(line, "Initial "))
        replace_string(&first, NULL);
    } else if (starts_with(line, "LLVM ERROR: ")) {
      break;
    } else if (!first && *last && *line == ' ' && starts_with(line + strspn(line, " "), identity)) {
      first = xstrdup(*last);
    }
  }
  return first;
}
