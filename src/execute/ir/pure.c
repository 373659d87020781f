#include "execute/ir/pure.h"

#include "execute/ir/addresses.h"
#include "execute/ir/operations.h"

#include <math.h>
#include <string.h>

static const struct scalar poison = {.state = POISON};

// Computes one element. A NaN is a value like any other for the operations on reals.
static struct scalar compute(struct computation *own) {
  own->state = DEFINED;
  for (size_t i = 0; i < own->instruction->operation->operands; i++)
    if (own->operands[i].state != SOME_NAN)
      own->state = worse_state(own->state, own->operands[i].state);
  uint128 bits = own->instruction->operation->compute(own);
  return (struct scalar){bits & mask_of(own->to->bits), own->state};
}

static const char *map_elements(const struct instruction *instruction, const struct scalar *frame,
                                struct scalar *result) {
  const struct operand *operands = instruction->operands.items;
  bool has_overflow = instruction->opcode == OP_WITH_OVERFLOW;
  struct computation own = {instruction, operands->type->element,
                            .to = (has_overflow ? operands : &instruction->result)->type->element};
  size_t count = instruction->result.type->scalars >> has_overflow;
  for (size_t i = 0; i < count; i++) {
    for (size_t j = 0; j < instruction->operands.count; j++)
      own.operands[j] = value_of(&operands[j], frame)[operands[j].type->scalars > 1 ? i : 0];
    result[i] = compute(&own);
    if (has_overflow)
      result[count + i] = (struct scalar){own.has_overflow, own.state};
  }
  return own.undefined;
}

static void reduce(const struct instruction *instruction, const struct scalar *elements,
                   struct scalar *result) {
  const struct type *type = instruction->operands.items[0].type;
  struct computation own = {instruction, type->element, type->element, .operands = {*elements}};
  for (size_t i = 1; i < type->scalars; i++) {
    own.operands[1] = elements[i];
    own.operands[0] = compute(&own);
  }
  *result = own.operands[0];
}

static void cast_bits(const struct type *from, const struct scalar *value, const struct type *to,
                      struct scalar *result) {
  size_t old_width = from->element->bits, width = to->element->bits;
  for (size_t i = 0; i < to->scalars; i++) {
    result[i] = (struct scalar){0};
    for (size_t j = i * width / old_width; j * old_width < (i + 1) * width; j++) {
      size_t old_start = j * old_width, start = i * width;
      result[i].bits |= old_start < start ? value[j].bits >> (start - old_start)
                                          : value[j].bits << (old_start - start);
      bool loses_nan = value[j].state == SOME_NAN && from->element != to->element;
      result[i].state = worse_state(result[i].state, loses_nan ? UNSPECIFIED : value[j].state);
    }
    result[i].bits &= mask_of(to->element->bits);
  }
}

// An address that leaves the surroundings of its object is not followed, even if it wraps round
// into the object again. The caller checks the bounds that `inbounds` promises.
static struct scalar offset_pointer(const struct instruction *gep, const struct scalar *frame) {
  const struct type *pointer = gep->result.type, *indexed = gep->subject;
  struct scalar base = *value_of(gep->operands.items, frame), result = base;
  for (size_t i = 1; i < gep->operands.count; i++) {
    const struct operand *operand = &gep->operands.items[i];
    struct scalar index = *value_of(operand, frame);
    int128 wide = as_signed(index.bits, operand->type->bits),
           number = as_signed((uint128)wide, pointer->bits), offset;
    if (i > 1 && indexed->members) {
      offset = (int128)indexed->members[number].offset;
      indexed = indexed->members[number].type;
    } else {
      indexed = i > 1 ? indexed->element : indexed;
      offset = number * (int128)indexed->size;
    }
    bool wraps = wide != number || offset != as_signed((uint128)offset, pointer->bits);
    result.state = worse_state(result.state, index.state);
    if (!index.state && (wraps || (gep->flags & NUW && offset < 0)))
      result.state = POISON;
    result.bits = (result.bits + (uint128)offset) & mask_of(pointer->bits);
  }
  if (object_of(flat_address(result.bits, pointer->space)) !=
      object_of(flat_address(base.bits, pointer->space)))
    result.state = worse_state(result.state, POISON);
  return result;
}

static struct scalar selected(const struct instruction *select, struct scalar condition,
                              struct scalar if_true, struct scalar if_false) {
  const struct type *type = select->result.type->element;
  struct scalar chosen = condition.bits ? if_true : if_false;
  if (type->kind == TYPE_REAL && select->flags & (NNAN | NINF | NSZ)) {
    promises_apply(&(struct promises){.flags = select->flags & (NNAN | NINF)}, type, &chosen);
    if (select->flags & NSZ && real_decode(chosen.bits, type) == 0)
      chosen.state = worse_state(chosen.state, UNSPECIFIED);
  }
  chosen.state = condition.state ? condition.state : chosen.state;
  return chosen;
}

const char *pure_evaluate(const struct instruction *instruction, const struct scalar *frame,
                          struct scalar *result) {
  if (instruction->opcode == OP_ELEMENTWISE || instruction->opcode == OP_WITH_OVERFLOW)
    return map_elements(instruction, frame, result);
  const struct operand *operands = instruction->operands.items;
  const struct scalar *first = value_of(operands, frame),
                      *second = value_of(operands + (instruction->operands.count > 1), frame),
                      *last = value_of(operands + instruction->operands.count - 1, frame);
  size_t count = instruction->result.type->scalars, first_count = operands->type->scalars;
  switch (instruction->opcode) {
  case OP_REDUCE:
    reduce(instruction, first, result);
    break;
  case OP_SELECT:
    for (size_t i = 0; i < count; i++)
      result[i] = selected(instruction, first[first_count > 1 ? i : 0], second[i], last[i]);
    break;
  case OP_FREEZE:
    for (size_t i = 0; i < count; i++)
      result[i] =
          (struct scalar){first[i].bits, first[i].state < POISON ? first[i].state : UNSPECIFIED};
    break;
  case OP_BITCAST:
    cast_bits(operands->type, first, instruction->result.type, result);
    break;
  case OP_EXTRACT_ELEMENT:
    *result = last->state ? *last : last->bits < first_count ? first[last->bits] : poison;
    result->bits &= mask_of(instruction->result.type->bits);
    break;
  case OP_INSERT_ELEMENT:
    for (size_t i = 0; i < count; i++)
      result[i] = last->state           ? (struct scalar){.state = last->state}
                  : last->bits >= count ? poison
                  : last->bits == i     ? *second
                                        : first[i];
    break;
  case OP_SHUFFLE:
    for (size_t i = 0; i < count; i++)
      result[i] = last[i].state || last[i].bits >= (uint128)2 * first_count ? poison
                  : last[i].bits < first_count                              ? first[last[i].bits]
                                               : second[last[i].bits - first_count];
    break;
  case OP_EXTRACT_VALUE:
    memmove(result, first + instruction->number, count * sizeof *result);
    break;
  case OP_INSERT_VALUE:
    memmove(result, first, count * sizeof *result);
    memmove(result + instruction->number, second, operands[1].type->scalars * sizeof *result);
    break;
  default:
    *result = offset_pointer(instruction, frame);
  }
  return NULL;
}

bool promises_apply(const struct promises *promises, const struct type *type,
                    struct scalar *value) {
  const struct type *element = type->element;
  bool is_defined = true;
  for (size_t i = 0; i < type->scalars; i++) {
    bool is_kept = !promises->range_count || element->kind != TYPE_INTEGER;
    for (size_t j = 0; !is_kept && j < promises->range_count; j++) {
      uint128 least = promises->ranges[2 * j].bits, end = promises->ranges[2 * j + 1].bits;
      is_kept = ((value[i].bits - least) & mask_of(element->bits)) <
                ((end - least) & mask_of(element->bits));
    }
    double real = element->kind == TYPE_REAL ? real_decode(value[i].bits, element) : 0;
    is_kept &= !(promises->flags & NNAN && isnan(real)) && !(promises->flags & NINF && isinf(real));
    if (!is_kept && value[i].state <= SOME_NAN)
      value[i].state = POISON;
    is_defined &= value[i].state < POISON;
  }
  return is_defined || !(promises->flags & NOUNDEF);
}
