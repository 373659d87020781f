#include "format/mir/body_reader.h"

#include "format/mir/text.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

struct body_reader {
  struct mir_module *module;
  struct mir_function *function;
  // This maps a block's number to its index plus one. Each key has its top bit set, as a key must
  // not be zero.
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

// Works like mir_text_find(), but does not stop at an unmatched closing bracket.
static char *find_outside_brackets(char *at, const char *stops) {
  while (*(at = (char *)mir_text_find(at, stops)) && !strchr(stops, *at))
    at++;
  return at;
}

char *mir_next_item(char **rest) {
  char *item = *rest, *end = find_outside_brackets(item, ",");
  *rest = end + (*end != '\0');
  *end = '\0';
  item = trim(item);
  return *item ? item : **rest ? mir_next_item(rest) : NULL;
}

static const char *copy(struct body_reader *reader, const char *begin, size_t length) {
  return mir_adopt_string(reader->module, xstrndup(begin, length));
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

// Parses one operand, such as `killed %5.sub0:vreg_64(s64)(tied-def 0)`.
static struct mir_operand read_operand(struct body_reader *reader, char *text, unsigned flags) {
  char *name = read_flags(text, &flags);
  if (!is_register(name))
    return (struct mir_operand){
        .block = block_named(reader, text), .text = text, .flags = flags & MIR_RESULT};
  struct mir_operand operand = {.flags = flags};
  const char *register_class = NULL, *type = NULL;
  char *end = name + strcspn(name, ".:( ");
  // After the name, `.` starts a subregister index, `:` a class, and `(` a type or a tie.
  for (const char *at = end; *at;) {
    const char *word = at + 1 + (*at == ':' ? strspn(at + 1, " ") : 0),
               *stop = *at == '(' ? mir_text_find(word, "") : word + strcspn(word, ":( ");
    stop += *at == '(' && *stop;
    if (*at == '.' || *at == ':')
      *(*at == '.' ? &operand.text : &register_class) = copy(reader, word, (size_t)(stop - word));
    else if (*at == '(')
      *(starts_with(at, "(tied-def") ? &operand.tie : &type) =
          copy(reader, at, (size_t)(stop - at));
    at = stop;
  }
  *end = '\0';
  operand.reg = mir_register_named(reader->function, name);
  // The class and the type belong to the register, and most of its operands omit them.
  operand.reg->register_class = register_class ? register_class : operand.reg->register_class;
  operand.reg->type = type ? type : operand.reg->type;
  return operand;
}

static bool cut_suffix(char *text, const char *suffix) {
  bool has_suffix = ends_with(text, suffix);
  if (has_suffix)
    text[strlen(text) - strlen(suffix)] = '\0';
  return has_suffix;
}

// Parses a line of the form `results = flags OPCODE operands :: memory operands`. Braces enclose
// the members of a bundle.
static void read_instruction(struct body_reader *reader, char *line) {
  struct mir_instruction instruction = {.flags = "", .is_bundled = reader->is_in_bundle};
  reader->is_in_bundle = cut_suffix(line, "{") || (reader->is_in_bundle && !cut_suffix(line, "}"));
  char *memory = line, *equals = find_outside_brackets(line, "=");
  while (*(memory = find_outside_brackets(memory, ":")) && memory[1] != ':')
    memory++;
  if (*equals && equals < memory) {
    *equals = '\0';
    for (char *rest = line, *item; (item = mir_next_item(&rest));)
      ARRAY_PUSH(instruction.operands, read_operand(reader, item, MIR_RESULT));
    line = equals + 1;
  }
  instruction.memory = *memory ? trim(memory + strlen("::")) : NULL;
  *memory = '\0';
  // Flags such as `nsw` start in lower case, and opcodes do not.
  char *opcode = line = trim(line);
  while (islower((unsigned char)*opcode) && strchr(opcode, ' '))
    opcode = strchr(opcode, ' ') + strspn(strchr(opcode, ' '), " ");
  if (opcode > line)
    instruction.flags = copy(reader, line, (size_t)(opcode - line));
  char *rest = opcode;
  instruction.opcode = strsep(&rest, " ");
  for (char *item; rest && (item = mir_next_item(&rest));)
    ARRAY_PUSH(instruction.operands, read_operand(reader, item, /*flags=*/0));
  // The line that closes a bundle has no opcode.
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

// Adds the block for a label such as `bb.3.name (align 4):`.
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

// Fills in each block's implied successors, its fall-through block and its predecessors.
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

// Whether a comment is one in which llc explains a flag operand of inline assembly. Such comments
// are kept, as a reader of the result needs them.
static bool is_comment_of_llc(const char *line, const char *comment) {
  static const char *const prefixes[] = {
      "/* sideeffect ", "/* attdialect ", "/* isconvergent ", "/* mayload ", "/* maystore ",
      "/* reguse",      "/* regdef",      "/* clobber */",    "/* imm */",   "/* mem:"};
  return strstr(line, "INLINEASM") && STARTS_WITH_ANY(comment, prefixes);
}

// Removes the user's C-style comments from a line. They may stand between any two tokens.
static void remove_block_comments(char *line) {
  bool is_in_string = false;
  for (char *at = line; *at && (is_in_string || *at != ';'); at++) {
    is_in_string ^= *at == '"';
    char *end = !is_in_string && starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
    if (end && !is_comment_of_llc(line, at)) {
      char *start = at > line && at[-1] == ' ' ? at - 1 : at;
      *start = ' ';
      memmove(start + 1, end + 2 + (end[2] == ' '), strlen(end + 2 + (end[2] == ' ')) + 1);
      at = start;
    }
  }
}

void mir_read_body(struct mir_module *module, struct mir_function *function, char *text) {
  struct body_reader reader = {.module = module, .function = function};
  // All blocks are created before any instruction is read, as a branch may name a later block.
  FREED_ITEMS ARRAY(char *) lines = {0};
  for (char *line; (line = strsep(&text, "\n"));) {
    remove_block_comments(line);
    *find_outside_brackets(line, ";") = '\0';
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
