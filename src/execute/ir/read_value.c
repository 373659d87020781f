// Reads values and what is promised of them. A constant is evaluated as it is read.
#include "execute/ir/operations.h"
#include "execute/ir/pure.h"
#include "execute/ir/reader.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void read_constant(struct reader *reader, const struct type *type, struct scalar *scalars);

unsigned read_flags(struct reader *reader) {
  static const struct {
    const char *word;
    unsigned flags;
  } known[] = {{"nuw", NUW},           {"nsw", NSW},    {"exact", EXACT},
               {"disjoint", DISJOINT}, {"nneg", NNEG},  {"samesign", SAMESIGN},
               {"inbounds", INBOUNDS}, {"nusw", NSW},   {"nnan", NNAN},
               {"ninf", NINF},         {"nsz", NSZ},    {"arcp", ARCP},
               {"contract", CONTRACT}, {"afn", AFN},    {"reassoc", REASSOC},
               {"fast", FAST},         {"volatile", 0}, {"atomic", 0}};
  for (size_t i = 0; i < COUNT_OF(known); i++)
    if (accept(reader, known[i].word))
      return known[i].flags | read_flags(reader);
  return 0;
}

static void read_range_attribute(struct reader *reader, struct promises *promises) {
  struct scalar *bounds = module_allocate(reader->module, 2, sizeof *bounds);
  const struct type *type = read_type(reader);
  require(reader, type->kind == TYPE_INTEGER);
  read_constant(reader, type, bounds);
  expect(reader, ",");
  read_constant(reader, type, bounds + 1);
  promises->ranges = bounds;
  promises->range_count = 1;
}

struct promises read_promises(struct reader *reader) {
  static const char values[] = " true false null undef poison zeroinitializer splat c asm bitcast "
                               "getelementptr addrspacecast ptrtoint inttoptr trunc add sub xor ";
  struct promises promises = {0};
  while (reader->token.kind == TOKEN_WORD && !starts_type(reader->token) &&
         !token_in(reader->token, values)) {
    struct token word = take(reader);
    require(reader, !token_in(word, " byval inalloca preallocated metadata label token ") &&
                        (!token_is(word, "inreg") || reader->function->is_kernel));
    promises.flags |= token_is(word, "noundef") * NOUNDEF | token_is(word, "noalias") * NOALIAS |
                      token_in(word, " readonly readnone ") * READ_ONLY;
    if (token_in(word, " align cc "))
      take(reader);
    if (!token_is(reader->token, "("))
      continue;
    struct token closing = token_closing(take(reader));
    if (token_is(word, "range"))
      read_range_attribute(reader, &promises);
    if (token_is(word, "byref"))
      promises.referenced = read_type(reader);
    while (token_is(word, "nofpclass") && !token_is(reader->token, ")")) {
      require(reader, token_in(reader->token, " nan inf "));
      promises.flags |= token_is(take(reader), "nan") ? NNAN : NINF;
    }
    reader->token = token_after(closing);
  }
  return promises;
}

void read_range_node(struct reader *reader, struct token node, struct promises *promises) {
  enum { MAX_BOUNDS = 16 };
  const char *line = module_line(reader->module, node);
  struct scalar *bounds = module_allocate(reader->module, MAX_BOUNDS, sizeof *bounds);
  struct token resumption = reader->token;
  size_t count = 0;
  require(reader, line);
  reader->token = token_after(line_find(line, " { "));
  do {
    const struct type *type = read_type(reader);
    require(reader, type->kind == TYPE_INTEGER && count < MAX_BOUNDS);
    read_constant(reader, type, &bounds[count++]);
  } while (accept(reader, ","));
  promises->ranges = bounds;
  promises->range_count = count / 2;
  reader->token = resumption;
}

// A constant NaN counts as any NaN. LLVM puts a NaN that it computes in the place of one, and the
// executor does not model the bits of that. A signalling NaN counts as any value, as LLVM may or
// may not treat it as a quiet one.
static struct scalar read_real(struct reader *reader, const struct type *type, struct token token) {
  static const char *const nans[] = {"nan", "qnan", "snan"}; // Each follows a sign.
  const char *text = token.begin;
  double real = strtod(text, NULL);
  bool is_quiet = true;
  if (starts_with(text, "f0x") || (starts_with(text, "0x") && strchr("HR", text[2]))) {
    uint64_t bits = strtoull(text + 3, NULL, 16);
    real = real_decode(bits, type);
    is_quiet = bits >> (type->fraction_bits - 1) & 1;
  } else if (starts_with(text, "0x")) {
    // Older releases spell any other type with the bits of a double.
    uint64_t bits = strtoull(text, NULL, 16);
    memcpy(&real, &bits, sizeof real);
    is_quiet = bits >> (DBL_MANT_DIG - 2) & 1;
  } else if (STARTS_WITH_ANY(text + 1, nans)) {
    real = NAN;
    is_quiet = text[1] != 's';
    if (accept(reader, "(")) {
      take(reader);
      expect(reader, ")");
    }
  }
  return isnan(real) && !is_quiet ? (struct scalar){.state = UNSPECIFIED} : real_encode(real, type);
}

static struct scalar read_integer(struct reader *reader, const struct type *type,
                                  struct token token) {
  uint128 value = 0;
  for (const char *at = token.begin + (*token.begin == '-'); at < token.end; at++) {
    require(reader, isdigit((unsigned char)*at));
    value = 10 * value + (unsigned)(*at - '0');
  }
  value = *token.begin == '-' ? -value : value;
  ARRAY_PUSH(reader->module->constants, (uint64_t)value);
  return (struct scalar){.bits = value & mask_of(type->bits)};
}

static void read_string(struct reader *reader, const struct type *type, struct scalar *scalars) {
  struct token string = take(reader);
  const char *at = string.begin + 1;
  for (size_t i = 0; i < type->scalars; i++) {
    bool is_escape = *at == '\\', is_code = is_escape && at[1] != '\\';
    require(reader, at + 1 + is_escape + is_code < string.end);
    scalars[i].bits = is_code ? strtoul((char[]){at[1], at[2], 0}, NULL, 16) : (uint8_t)*at;
    at += 1 + is_escape + is_code;
  }
}

static void read_elements(struct reader *reader, const struct type *type, struct scalar *scalars,
                          struct token opening) {
  bool is_packed = token_is(opening, "<") && accept(reader, "{");
  for (size_t i = 0; i < type->count; i++) {
    const struct type *element = type->members ? type->members[i].type : type->element;
    require(reader, (!i || accept(reader, ",")) && types_equal(read_type(reader), element));
    read_constant(reader, element, scalars);
    scalars += element->scalars;
  }
  require(reader, token_in(take(reader), " ] } > ") && (!is_packed || accept(reader, ">")));
}

// Reads a variable's definition on first use, and returns its address.
static uint128 address_of_variable(struct reader *reader, struct token name) {
  struct module *module = reader->module;
  const char *line = module_line(module, name);
  size_t number = map_get_word(&module->variable_of, key_of_token(name));
  require(reader, line && module->variables.count < MAX_VARIABLES);
  if (!number) {
    struct token resumption = reader->token, space = line_find(line, " addrspace ");
    reader->token = line_find(line, " global constant ");
    struct variable variable = {.is_local = starts_with(space.end, "(3)"),
                                .is_constant = token_is(take(reader), "constant")};
    variable.type = read_type(reader);
    require(reader, variable.type->size && variable.type->size < 1 << (SEGMENT_ZONE_SHIFT - 2));
    if (!variable.is_local)
      variable.initializer = read_value(reader, variable.type).constant;
    ARRAY_PUSH(module->variables, variable);
    number = module->variables.count;
    map_put_word(&module->variable_of, key_of_token(name), number);
    reader->token = resumption;
  }
  return module->variables.items[number - 1].is_local
             ? number << SEGMENT_ZONE_SHIFT
             : zone_address(FIRST_VARIABLE_ZONE + number - 1);
}

static void read_expression(struct reader *reader, struct token opcode, const struct type *type,
                            struct scalar *scalars) {
  // The operands have a fixed place, so that a refusal loses no memory.
  struct instruction *expression = module_allocate(reader->module, 1, sizeof *expression);
  expression->operands.items =
      module_allocate(reader->module, MAX_EXPRESSION_OPERANDS, sizeof(struct operand));
  expression->flags = read_flags(reader);
  expect(reader, "(");
  require(reader, read_pure(reader, opcode, expression) && accept(reader, ")") &&
                      types_equal(expression->result.type, type));
  FOR_ITEMS(operand, expression->operands)
    require(reader, operand->constant);
  require(reader, !pure_evaluate(expression, NULL, scalars));
}

static void read_constant(struct reader *reader, const struct type *type, struct scalar *scalars) {
  require(reader, ++reader->depth < MAX_NESTING);
  struct token first = take(reader);
  if (token_in(first, " undef poison ")) {
    for (size_t i = 0; i < type->scalars; i++)
      scalars[i].state = POISON;
  } else if (token_in(first, " zeroinitializer null false true ")) {
    scalars->bits |= token_is(first, "true");
  } else if (first.kind == TOKEN_NUMBER) {
    require(reader, type->kind == TYPE_INTEGER || type->kind == TYPE_REAL);
    *scalars = (type->kind == TYPE_REAL ? read_real : read_integer)(reader, type, first);
  } else if (*first.begin == '@') {
    require(reader, type->kind == TYPE_POINTER);
    scalars->bits = address_of_variable(reader, first);
  } else if (token_in(first, " [ { < ")) {
    require(reader, !type->bits);
    read_elements(reader, type, scalars, first);
  } else if (token_is(first, "c")) {
    read_string(reader, type, scalars);
  } else if (token_is(first, "splat")) {
    require(reader,
            type->kind == TYPE_VECTOR && accept(reader, "(") && read_type(reader) == type->element);
    read_constant(reader, type->element, scalars);
    expect(reader, ")");
    for (size_t i = 1; i < type->scalars; i++)
      scalars[i] = *scalars;
  } else {
    read_expression(reader, first, type, scalars);
  }
  reader->depth--;
}

struct operand local_operand(struct reader *reader, struct token name, const struct type *type) {
  enum { MAX_SLOTS = 1 << 20 };
  struct operand *known = map_get_word_as_pointer(&reader->slots, key_of_token(name));
  if (!known) {
    require(reader, reader->function->slots + type->scalars <= MAX_SLOTS);
    known = module_allocate(reader->module, 1, sizeof *known);
    *known = (struct operand){type, .slot = reader->function->slots, .name = name};
    reader->function->slots += type->scalars;
    map_put_word(&reader->slots, key_of_token(name), (uintptr_t)known);
  }
  require(reader, types_equal(known->type, type));
  return *known;
}

struct operand read_value(struct reader *reader, const struct type *type) {
  require(reader, type->scalars <= MAX_SCALARS);
  if (*reader->token.begin == '%')
    return local_operand(reader, take(reader), type);
  struct scalar *scalars = module_allocate(reader->module, type->scalars, sizeof *scalars);
  read_constant(reader, type, scalars);
  return (struct operand){type, .constant = scalars};
}

struct operand read_operand(struct reader *reader) {
  const struct type *type = read_type(reader);
  struct promises promises = read_promises(reader);
  struct operand operand = read_value(reader, type);
  operand.promises = promises;
  return operand;
}
