// Reads types, and lays them out as AMDGPU's data layout does.
#include "execute/ir/reader.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TYPE_BYTES = 1 << 30 };

static size_t power_of_two_from(size_t number) {
  size_t power = 1;
  while (power < number)
    power *= 2;
  return power;
}

static size_t aligned(size_t offset, size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

static const struct type *make(struct reader *reader, struct type type) {
  require(reader, type.size <= MAX_TYPE_BYTES && type.scalars <= MAX_TYPE_BYTES);
  struct type *made = module_allocate(reader->module, 1, sizeof type);
  *made = type;
  made->size = aligned(type.size, type.alignment);
  made->element = type.element ? type.element : made;
  return made;
}

static const struct type *scalar_type(struct reader *reader, enum type_kind kind, unsigned bits,
                                      unsigned fraction_bits, unsigned space) {
  uintptr_t key = (kind << 24 | bits << 16 | fraction_bits << 8 | space) << 1;
  size_t bytes = (bits + 7) / 8, alignment = bytes > 8 ? 8 : power_of_two_from(bytes);
  if (!map_get_word(&reader->module->types, key))
    map_put_word(&reader->module->types, key,
                 (uintptr_t)make(reader, (struct type){kind, bits, fraction_bits, space, .count = 1,
                                                       .size = bytes, .alignment = alignment,
                                                       .scalars = 1}));
  return map_get_word_as_pointer(&reader->module->types, key);
}

const struct type *integer_type(struct reader *reader, unsigned bits) {
  require(reader, bits >= 1 && bits <= 128);
  return scalar_type(reader, TYPE_INTEGER, bits, 0, 0);
}

static const struct type *vector_type(struct reader *reader, const struct type *element,
                                      size_t count) {
  require(reader, element->bits && count && count <= MAX_SCALARS);
  size_t bytes = (count * element->bits + 7) / 8;
  return make(reader, (struct type){TYPE_VECTOR, .element = element, .count = count, .size = bytes,
                                    .alignment = power_of_two_from(bytes), .scalars = count});
}

const struct type *type_like(struct reader *reader, const struct type *shape,
                             const struct type *element) {
  return shape->kind == TYPE_VECTOR ? vector_type(reader, element, shape->count) : element;
}

bool types_equal(const struct type *one, const struct type *other) {
  bool are_equal = one->kind == other->kind && one->count == other->count && !one->bits;
  for (size_t i = 0; one != other && are_equal && one->members && i < one->count; i++)
    are_equal = types_equal(one->members[i].type, other->members[i].type);
  return one == other || (are_equal && (one->members || one->kind == TYPE_VOID ||
                                        types_equal(one->element, other->element)));
}

uint64_t read_count(struct reader *reader) {
  require(reader, reader->token.kind == TOKEN_NUMBER);
  return strtoull(take(reader).begin, NULL, 10);
}

// Reads the members up to the closing brace.
static const struct type *read_structure(struct reader *reader, bool is_packed) {
  size_t most = 1;
  for (const char *at = reader->token.begin; *at && *at != '\n'; at++)
    most += *at == ',';
  struct type type = {TYPE_STRUCT, .alignment = 1,
                      .members = module_allocate(reader->module, most, sizeof(struct member))};
  while (!accept(reader, "}")) {
    require(reader, !type.count || accept(reader, ","));
    const struct type *member = read_type(reader);
    size_t alignment = is_packed ? 1 : member->alignment, offset = aligned(type.size, alignment);
    type.members[type.count++] = (struct member){member, offset, type.scalars};
    type.size = offset + member->size;
    type.scalars += member->scalars;
    type.alignment = alignment > type.alignment ? alignment : type.alignment;
  }
  require(reader, !is_packed || accept(reader, ">"));
  return make(reader, type);
}

static const struct type *read_named_type(struct reader *reader, struct token name) {
  struct map *types = &reader->module->types;
  const char *line = module_line(reader->module, name);
  require(reader, line);
  if (!map_get_word(types, key_of_token(name))) {
    struct token resumption = reader->token;
    reader->token = token_after(line_find(line, " type "));
    const struct type *type = read_type(reader);
    map_put_word(types, key_of_token(name), (uintptr_t)type);
    reader->token = resumption;
  }
  return map_get_word_as_pointer(types, key_of_token(name));
}

static const struct type *read_pointer_type(struct reader *reader) {
  uint64_t space = FLAT;
  if (accept(reader, "addrspace")) {
    expect(reader, "(");
    space = read_count(reader);
    expect(reader, ")");
  }
  require(reader, space <= PRIVATE && space != 2);
  return scalar_type(reader, TYPE_POINTER, space == LOCAL || space == PRIVATE ? 32 : 64, 0,
                     (unsigned)space);
}

static const struct type *read_sequence(struct reader *reader, bool is_vector) {
  uint64_t count = read_count(reader);
  expect(reader, "x");
  const struct type *element = read_type(reader);
  require(reader, count <= MAX_TYPE_BYTES && accept(reader, is_vector ? ">" : "]"));
  return is_vector ? vector_type(reader, element, count)
                   : make(reader, (struct type){TYPE_ARRAY, .element = element, .count = count,
                                                .size = count * element->size,
                                                .alignment = element->alignment,
                                                .scalars = count * element->scalars});
}

static const struct type *read_base_type(struct reader *reader, struct token first) {
  static const struct {
    const char *name;
    unsigned bits, fraction_bits;
  } reals[] = {{"half", 16, 10}, {"bfloat", 16, 7}, {"float", 32, 23}, {"double", 64, 52}};
  if (*first.begin == 'i' && token_is_scalar_type(first))
    return integer_type(reader, (unsigned)strtoul(first.begin + 1, NULL, 10));
  if (token_is(first, "ptr"))
    return read_pointer_type(reader);
  for (size_t i = 0; i < COUNT_OF(reals); i++)
    if (token_is(first, reals[i].name))
      return scalar_type(reader, TYPE_REAL, reals[i].bits, reals[i].fraction_bits, 0);
  if (token_is(first, "{") || (token_is(first, "<") && accept(reader, "{")))
    return read_structure(reader, /*is_packed=*/*first.begin == '<');
  if (token_in(first, " < [ "))
    return read_sequence(reader, /*is_vector=*/*first.begin == '<');
  if (*first.begin == '%')
    return read_named_type(reader, first);
  require(reader, token_is(first, "void"));
  return make(reader, (struct type){TYPE_VOID, .alignment = 1});
}

bool starts_type(struct token token) {
  return token_is_scalar_type(token) || token_in(token, " ptr void { < [ ") || *token.begin == '%';
}

const struct type *read_type(struct reader *reader) {
  require(reader, ++reader->depth < MAX_NESTING);
  struct token first = take(reader);
  // What a pointer of LLVM 14 points to may be opaque or recursive, and is of no use here.
  bool is_pointed_to = *first.begin == '%' && token_in(reader->token, " * addrspace ");
  const struct type *type = is_pointed_to ? NULL : read_base_type(reader, first);
  while (token_in(reader->token, " * addrspace ")) {
    type = read_pointer_type(reader);
    expect(reader, "*");
  }
  reader->depth--;
  return type;
}
