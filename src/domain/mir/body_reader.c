#include "domain/mir/body_reader.h"

#include "syntax/mir_text.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

struct body_reader {
  struct mir_module *module;
  struct mir_function *function;
  struct map block_by_number;
  struct mir_block *block;
  bool is_in_bundle;
};

static char *trim(char *text) {
  text += strspn(text, " ");
  for (size_t length = strlen(text); length && text[length - 1] == ' ';)
    text[--length] = '\0';
  return text;
}

// A bracket without a partner is no reason to stop.
static char *find_outside(char *at, const char *stops) {
  while (*(at = (char *)mir_text_find(at, stops)) && !strchr(stops, *at))
    at++;
  return at;
}

char *mir_next_item(char **rest) {
  char *item = *rest, *end = find_outside(item, ",");
  *rest = end + (*end != '\0');
  *end = '\0';
  item = trim(item);
  return *item ? item : **rest ? mir_next_item(rest) : NULL;
}

static const char *copy(struct body_reader *reader, const char *begin, size_t length) {
  return mir_keep(reader->module, xstrndup(begin, length));
}

static struct mir_block *block_named(const struct body_reader *reader, const char *text) {
  const char *number = after_prefix(text, "%bb.");
  size_t place = number ? map_get_word(&reader->block_by_number,
                                       strtoul(number, NULL, 10) | (uintptr_t)1 << 63)
                        : 0;
  return place ? reader->function->blocks.items[place - 1] : NULL;
}

static bool is_register(const char *text) {
  static const char *const others[] = {"%bb.", "%stack.",    "%fixed-stack.", "%const.",
                                       "%ir.", "%ir-block.", "%jump-table.",  "%subreg."};
  return (*text == '$' || *text == '%') && !STARTS_WITH_ANY(text, others);
}

static char *read_flags(char *text, unsigned *flags) {
  for (size_t i = 0; i < MIR_SPELLED_FLAGS; i++) {
    const char *rest = after_prefix(text, mir_flag_words[i]);
    if (rest && *rest == ' ' && !(*flags & 1U << i)) {
      *flags |= 1U << i;
      return read_flags((char *)rest + strspn(rest, " "), flags);
    }
  }
  return text;
}

// killed %5.sub0:vreg_64(s64)(tied-def 0)
static struct mir_operand read_operand(struct body_reader *reader, char *text, unsigned flags) {
  char *name = read_flags(text, &flags);
  if (!is_register(name))
    return (struct mir_operand){
        .block = block_named(reader, text), .text = text, .flags = flags & MIR_RESULT};
  struct mir_operand operand = {.flags = flags};
  const char *register_class = NULL, *type = NULL;
  char *end = name + strcspn(name, ".:( ");
  for (const char *at = end; *at;) {
    const char *stop = *at == '(' ? mir_text_find(at + 1, "") : at + 1 + strcspn(at + 1, ":( ");
    stop += *at == '(' && *stop;
    if (*at == '.' || *at == ':')
      *(*at == '.' ? &operand.text : &register_class) =
          copy(reader, at + 1, (size_t)(stop - at - 1));
    else if (*at == '(')
      *(starts_with(at, "(tied-def") ? &operand.tie : &type) =
          copy(reader, at, (size_t)(stop - at));
    at = stop;
  }
  *end = '\0';
  operand.reg = mir_register_named(reader->function, name);
  operand.reg->register_class = register_class ? register_class : operand.reg->register_class;
  operand.reg->type = type ? type : operand.reg->type;
  return operand;
}

static bool cut_suffix(char *text, const char *suffix) {
  bool has_it = ends_with(text, suffix);
  if (has_it)
    text[strlen(text) - strlen(suffix)] = '\0';
  return has_it;
}

static void read_instruction(struct body_reader *reader, char *line) {
  struct mir_instruction instruction = {.flags = "", .is_bundled = reader->is_in_bundle};
  reader->is_in_bundle = cut_suffix(line, "{") || (reader->is_in_bundle && !cut_suffix(line, "}"));
  char *memory = line, *equals = find_outside(line, "=");
  while (*(memory = find_outside(memory, ":")) && memory[1] != ':')
    memory++;
  if (*equals && equals < memory) {
    *equals = '\0';
    for (char *rest = line, *item; (item = mir_next_item(&rest));)
      ARRAY_PUSH(instruction.operands, read_operand(reader, item, MIR_RESULT));
    line = equals + 1;
  }
  instruction.memory = *memory ? trim(memory + strlen("::")) : NULL;
  *memory = '\0';
  char *opcode = line = trim(line);
  while (islower((unsigned char)*opcode) && strchr(opcode, ' '))
    opcode = strchr(opcode, ' ') + strspn(strchr(opcode, ' '), " ");
  if (opcode > line)
    instruction.flags = copy(reader, line, (size_t)(opcode - line));
  char *rest = opcode;
  instruction.opcode = strsep(&rest, " ");
  for (char *item; rest && (item = mir_next_item(&rest));)
    ARRAY_PUSH(instruction.operands, read_operand(reader, item, 0));
  if (*opcode)
    ARRAY_PUSH(reader->block->code, instruction);
  else
    free(instruction.operands.items);
}

static void read_line(struct body_reader *reader, char *line) {
  struct mir_block *block = reader->block;
  char *successors = (char *)after_prefix(line, "successors:"),
       *liveins = (char *)after_prefix(line, "liveins:");
  block->spells_successors |= successors != NULL;
  for (char *item; successors && (item = mir_next_item(&successors));)
    if (block_named(reader, item))
      ARRAY_PUSH(block->successors,
                 (struct mir_edge){block_named(reader, item), strchrnul(item, '(')});
  for (char *item; liveins && (item = mir_next_item(&liveins));) {
    const char *name = copy(reader, item, strcspn(item, ": "));
    ARRAY_PUSH(block->liveins,
               (struct mir_livein){.reg = mir_register_named(reader->function, name),
                                   .lanes = strchrnul(item, ':')});
  }
  if (!successors && !liveins)
    read_instruction(reader, line);
}

static bool is_label(const char *line) {
  return starts_with(line, "bb.") && ends_with(line, ":");
}

// bb.3.name (align 4):
static void add_block(struct body_reader *reader, const char *line) {
  struct mir_block *block = xcalloc(1, sizeof *block);
  char *name;
  block->number = strtoul(line + strlen("bb."), &name, 10);
  const char *attributes = name + strcspn(name, " (:");
  block->ir_name = copy(reader, name, (size_t)(attributes - name));
  block->attributes = copy(reader, attributes, strlen(attributes) - 1);
  block->index = reader->function->blocks.count;
  ARRAY_PUSH(reader->function->blocks, block);
  map_put_word(&reader->block_by_number, block->number | (uintptr_t)1 << 63, block->index + 1);
}

static void link_blocks(const struct mir_function *function) {
  FOR_MIR_BLOCKS(block, function) {
    struct mir_block *next = block->index + 1 < function->blocks.count ? block_at[1] : NULL;
    if (!block->spells_successors)
      mir_guess_successors(block, next, block);
    if (mir_may_fall_through(block) && mir_has_successor(block, next))
      block->falls_to = next;
    FOR_ITEMS(edge, block->successors)
      ARRAY_PUSH(edge->block->predecessors, block);
  }
}

void mir_read_body(struct mir_module *module, struct mir_function *function, char *text) {
  struct body_reader reader = {.module = module, .function = function};
  FREED_ITEMS ARRAY(char *) lines = {0};
  for (char *line; (line = strsep(&text, "\n"));) {
    *find_outside(line, ";") = '\0';
    ARRAY_PUSH(lines, trim(line));
    if (is_label(trim(line)))
      add_block(&reader, trim(line));
  }
  size_t labels = 0;
  FOR_ITEMS(line, lines) {
    if (is_label(*line) && labels < function->blocks.count)
      reader.block = function->blocks.items[labels++];
    else if (reader.block && **line)
      read_line(&reader, *line);
  }
  link_blocks(function);
  map_free(&reader.block_by_number);
}
