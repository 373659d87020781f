#include "diagnostics/machine_dump.h"

#include "diagnostics/printed_instruction.h"
#include "support/list.h"
#include "support/text.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

enum { MAX_OPERANDS_SHOWN = 4 };

// Returns the numbered virtual registers of a line, such as "%12", up to its memory operands.
static struct list registers_of(const char *line) {
  struct list registers = {0};
  for (const char *at = line; *at && *at != '\n' && !starts_with(at, " :: "); at++)
    if (*at == '%' && isdigit((unsigned char)at[1]))
      list_adopt(&registers, xstrndup(at, 1 + strspn(at + 1, DIGITS)));
  return registers;
}

static char *identity_of(const char *line) {
  FREED char *text = xstrndup(line, strcspn(line, "\n"));
  FREED_BY(list_free) struct list registers = registers_of(text);
  FREED_BY(instruction_free) struct instruction instruction = instruction_read(text);
  return xformat("%s %s", instruction.opcode, registers.count ? registers.items[0] : "");
}

bool machine_dump_has(const char *code, const char *instruction) {
  FREED char *wanted = identity_of(instruction);
  FOR_LINES(line, code) {
    FREED char *identity = identity_of(line);
    if (strcmp(identity, wanted) == 0)
      return true;
  }
  return false;
}

// Returns the line that defines the register, without its indentation or slot index, or NULL.
static char *definition_of(const char *code, const char *name) {
  FOR_LINES(line, code) {
    const char *equals = memmem(line, strcspn(line, "\n"), " = ", strlen(" = "));
    FREED char *results = xstrndup(line, equals ? (size_t)(equals - line) : 0);
    FREED_BY(list_free) struct list defined = registers_of(results);
    if (list_contains(&defined, name)) {
      const char *start = strchr(line, '%');
      return xstrndup(start, strcspn(start, "\n"));
    }
  }
  return NULL;
}

char *machine_dump_with_operands(const char *code, const char *instruction) {
  const char *equals = strstr(instruction, " = ");
  FREED_BY(list_free)
  struct list operands = registers_of(equals ? equals : instruction), lines = {0};
  list_add(&lines, instruction);
  for (size_t i = 0; i < operands.count && lines.count <= MAX_OPERANDS_SHOWN; i++) {
    char *definition = definition_of(code, operands.items[i]);
    if (definition)
      list_adopt_once(&lines, definition);
  }
  return list_join(&lines, "\n  ");
}
