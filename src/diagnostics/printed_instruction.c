#include "diagnostics/printed_instruction.h"

#include "support/list.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Returns the text without its quoted parts. Quotes hold the user's names, constants and assembly,
// which may look like anything.
static char *without_quoted(const char *text) {
  struct text bare = {0};
  while (*text) {
    size_t length = strcspn(text, "\"`");
    text_append(&bare, text, length);
    text += length;
    if (*text)
      text = strchrnul(text + 1, *text);
    if (*text)
      text++;
  }
  return text_take(&bare);
}

// Returns the length of the text between the parenthesis at `open` and the one that closes it.
static size_t group_length(const char *open) {
  size_t length = 0;
  for (size_t depth = 1; open[length + 1]; length++) {
    depth += open[length + 1] == '(';
    if (open[length + 1] == ')' && --depth == 0)
      break;
  }
  return length;
}

// Reads a memory operand, and the extension that may follow it. An example is "(volatile load
// syncscope() acquire (s8) from %ir.p, align 4, addrspace 1), zext from i8".
static void read_memory(struct instruction *instruction, const char *open) {
  static const char *const orderings[] = {" unordered ", " monotonic ", " acquire ",
                                          " release ",   " acq_rel ",   " seq_cst "};
  static const char *const extensions[] = {"sext", "zext", "anyext", "trunc"};

  size_t length = group_length(open);
  FREED char *operand = xstrndup(open + 1, length);
  instruction->memory = true;
  instruction->atomic = CONTAINS_ANY(operand, orderings);
  const char *space = strstr(operand, ", addrspace ");
  if (space)
    instruction->address_space = strtoul(space + strlen(", addrspace "), NULL, 10);
  const char *width = strstr(operand, " (");
  if (width)
    instruction->width = xstrndup(width + 2, group_length(width + 1));

  const char *more = after_prefix(open + 1 + length, "), ");
  for (size_t i = 0; more && i < COUNT_OF(extensions); i++)
    if (starts_with(more, extensions[i]))
      instruction->extension = extensions[i];
}

// Returns the text after the name of a SelectionDAG node, or NULL if there is no such name. The
// name is an address ("0x55ad82a31630: "), or a number ("t16: ") in a build with assertions.
static const char *after_node_name(const char *text) {
  if (*text != 't' && !starts_with(text, "0x"))
    return NULL;
  return after_prefix(text + 1 + strspn(text + 1, DIGITS "abcdefx"), ": ");
}

// Reads a SelectionDAG node, which is printed as "i32,ch = AMDGPUISD::NAME nnan<(memory operand)> #
// D:1 operands".
static void read_node(struct instruction *instruction, const char *text, struct list *types) {
  const char *equals = strstr(text, " = ");
  if (!equals)
    return;
  FREED char *results = xstrndup(text, (size_t)(equals - text));
  list_add_split(types, results, ",");
  // Chain ("ch") and glue results only order the nodes, and say nothing about the operation.
  while (types->count && (strcmp(types->items[types->count - 1], "ch") == 0 ||
                          strcmp(types->items[types->count - 1], "glue") == 0))
    list_remove(types, types->count - 1);

  const char *opcode = equals + strlen(" = ");
  if (starts_with(opcode, "AMDGPUISD::"))
    opcode += strlen("AMDGPUISD::");
  // A node without a name is printed as <<Unknown Target Node #512>>.
  if (starts_with(opcode, "<<"))
    instruction->opcode = xstrndup(opcode + 2, strcspn(opcode + 2, ">"));
  else
    instruction->opcode = xstrndup(opcode, strcspn(opcode, " <"));
  const char *memory = strstr(opcode, "<(");
  if (memory)
    read_memory(instruction, memory + 1);
}

// Returns the distinct banks and types of the virtual registers in the text, such as "s(s16)
// v(s32)". A register class counts as its bank, because selection may have reached an operand or
// not.
static char *describe_registers(const char *text, const char *end) {
  FREED_BY(list_free) struct list kinds = {0};
  for (const char *at = text; (at = strchr(at, '%')) && at < end; at++) {
    const char *colon = at + 1 + strspn(at + 1, WORD_CHARACTERS);
    if (*colon != ':')
      continue;
    const char *type = colon + 1 + strspn(colon + 1, WORD_CHARACTERS);
    bool is_mask =
        starts_with(colon, ":vcc") || starts_with(type, "(s1)") || starts_with(type, "(i1)");
    list_adopt_once(&kinds, xformat("%c%.*s", is_mask ? '1' : colon[1],
                                    *type == '(' ? (int)group_length(type) + 2 : 0, type));
  }
  list_sort(&kinds);
  return list_join(&kinds, " ");
}

// Reads a machine instruction, which is printed as "84B %1:vgpr(s32), dead $scc = nsw OPCODE
// operands :: (memory operand)".
static void read_machine_instruction(struct instruction *instruction, const char *text,
                                     struct list *types) {
  // Registers and flags are in lower case, so the first capital word is the opcode.
  const char *opcode = text;
  while (*opcode && !isupper((unsigned char)*opcode)) {
    opcode += strcspn(opcode, " \t");
    opcode += strspn(opcode, " \t");
  }
  instruction->opcode = xstrndup(opcode, strspn(opcode, WORD_CHARACTERS));
  // Each result's type stands in parentheses before the opcode.
  for (const char *next = text; next < opcode; next++) {
    if (*next != '(')
      continue;
    size_t length = group_length(next);
    list_adopt(types, xstrndup(next + 1, length));
    next += length;
  }
  const char *intrinsic = strstr(opcode, "intrinsic(@");
  if (intrinsic) {
    intrinsic += strlen("intrinsic(@");
    instruction->intrinsic = xstrndup(intrinsic, strcspn(intrinsic, ")"));
  }
  const char *memory = strstr(opcode, " :: (");
  instruction->registers = describe_registers(text, memory ? memory : strchr(text, 0));
  if (memory)
    read_memory(instruction, memory + strlen(" :: "));
}

struct instruction instruction_read(const char *text) {
  struct instruction instruction = {.extension = ""};
  FREED_BY(list_free) struct list types = {0};
  FREED char *bare = without_quoted(text);
  const char *node = after_node_name(bare);
  // SelectionDAG prints an intrinsic that it cannot select as "intrinsic %llvm.NAME", without a
  // node.
  const char *intrinsic = after_prefix(bare, "intrinsic %");
  if (intrinsic) {
    instruction.opcode = xstrdup("intrinsic");
    instruction.intrinsic = xstrndup(intrinsic, strcspn(intrinsic, " "));
  } else if (node) {
    read_node(&instruction, node, &types);
  } else {
    instruction.is_machine = true;
    read_machine_instruction(&instruction, bare, &types);
  }
  instruction.types = list_join(&types, ",");
  char **optional[] = {&instruction.opcode, &instruction.intrinsic, &instruction.width,
                       &instruction.registers};
  for (size_t i = 0; i < COUNT_OF(optional); i++)
    if (!*optional[i])
      *optional[i] = xstrdup("");
  return instruction;
}

// Rewrites each integer or floating-point type as "s" and its size: "<2 x f16>" becomes "<2 x
// s16>".
static void spell_types_by_size(char **types) {
  static const char *const kinds[] = {"i", "f", "bf", "ppcf", "x86_fp"};
  struct text sized = {0};
  for (const char *at = *types; *at;) {
    size_t length = strspn(at, WORD_CHARACTERS);
    const char *bits = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
      const char *rest = after_prefix(at, kinds[i]);
      bits = rest && isdigit((unsigned char)*rest) ? rest : bits;
    }
    if (bits)
      text_format(&sized, "s%.*s", (int)(at + length - bits), bits);
    else
      text_append(&sized, at, length ? length : 1);
    at += length ? length : 1;
  }
  replace_string(types, text_take(&sized));
}

void instruction_forget_type_kinds(struct instruction *instruction) {
  // A SelectionDAG node spells its result types alike in all releases, so they are left alone.
  if (instruction->is_machine)
    spell_types_by_size(&instruction->types);
  spell_types_by_size(&instruction->width);
}

char *instruction_name(const struct instruction *instruction) {
  if (!*instruction->intrinsic)
    return xstrdup(instruction->opcode);
  // Which of the G_INTRINSIC opcodes carries an intrinsic differs between releases.
  bool generic = starts_with(instruction->opcode, "G_INTRINSIC");
  return xformat("%s %s", generic ? "intrinsic" : instruction->opcode, instruction->intrinsic);
}

char *instruction_describe(const struct instruction *instruction) {
  struct text out = {0};
  FREED char *name = instruction_name(instruction);
  text_format(&out, "%s%s%s", name, *instruction->types ? " " : "", instruction->types);
  if (instruction->memory)
    text_format(&out, ", addrspace %lu", instruction->address_space);
  if (*instruction->width)
    text_format(&out, ", %s in memory", instruction->width);
  if (*instruction->extension)
    text_format(&out, ", %s", instruction->extension);
  if (instruction->atomic)
    text_add(&out, ", atomic");
  return text_take(&out);
}

void instruction_free(struct instruction *instruction) {
  free(instruction->opcode);
  free(instruction->intrinsic);
  free(instruction->types);
  free(instruction->width);
  free(instruction->registers);
}
