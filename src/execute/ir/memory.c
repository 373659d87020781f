// The reference's memory: bounds, alignment, unwritten bytes, and races between work-items.
#include "execute/ir/addresses.h"
#include "execute/ir/operations.h"
#include "execute/ir/pure.h"
#include "execute/ir/run.h"

#include <inttypes.h>
#include <string.h>

// A place in an object, with what a transfer to or from it has to check.
struct place {
  struct region *region;
  uint64_t offset;
  size_t argument; // The index of the argument that the region belongs to, or SIZE_MAX.
  bool is_shared;  // Other work-items can reach the region.
};

static void transfer(struct run *run, struct place place, const struct type *type,
                     struct scalar *value, bool is_store);

void region_forget(struct region *region) {
  for (size_t i = 0; i < region->size; i++)
    region->cells[i] = (struct cell){.state = UNWRITTEN};
}

// The module learns of a variable when a function that names it is read, which may be during the
// run.
static struct region *variable_region(struct run *run, size_t index, bool is_local) {
  while (run->variables.count < run->module->variables.count) {
    const struct variable *variable = &run->module->variables.items[run->variables.count];
    ARRAY_PUSH(run->variables, region_create(variable->type->size));
    struct region *region = &run->variables.items[run->variables.count - 1];
    if (variable->is_local)
      region_forget(region);
    else
      transfer(run, (struct place){region, 0, SIZE_MAX, false}, variable->type,
               (struct scalar *)variable->initializer, /*is_store=*/true);
    region->is_read_only = variable->is_constant;
  }
  return index < run->variables.count && run->module->variables.items[index].is_local == is_local
             ? &run->variables.items[index]
             : NULL;
}

struct region *memory_find(struct run *run, uint128 pointer, unsigned space, uint64_t *offset) {
  uint64_t flat = flat_address(pointer, space), start = object_of(flat), zone = zone_of(flat);
  size_t index = ((uint32_t)start >> SEGMENT_ZONE_SHIFT) - 1;
  *offset = flat - start;
  if (zone == PRIVATE_ZONE)
    return index < run->item->allocas.count ? &run->item->allocas.items[index] : NULL;
  if (argument_in_zone(zone) != SIZE_MAX)
    return execution_region(&run->execution, FIRST_ARGUMENT_ZONE + argument_in_zone(zone));
  return zone == LOCAL_ZONE   ? variable_region(run, index, /*is_local=*/true)
         : zone < PACKET_ZONE ? variable_region(run, zone - FIRST_VARIABLE_ZONE, /*is_local=*/false)
                              : execution_region(&run->execution, zone);
}

// Whether two `!tbaa` tags promise that their accesses do not overlap. Under one root, accesses may
// overlap only if the path of one tag passes through the start of the other's.
static bool are_disjoint(const struct module *module, uint16_t one, uint16_t other) {
  if (!one || !other || one == other)
    return false;
  const struct access_tag *tags[] = {&module->tags.items[one - 1], &module->tags.items[other - 1]};
  for (size_t i = 0; i < 2; i++)
    for (const struct tag_step *step = tags[i]->path; step < tags[i]->path + tags[i]->length;
         step++)
      if (step->type == tags[1 - i]->path->type)
        return step->offset != tags[1 - i]->path->offset;
  return tags[0]->length && tags[1]->length &&
         tags[0]->path[tags[0]->length - 1].type == tags[1]->path[tags[1]->length - 1].type;
}

// llc may reorder accesses whose tags are disjoint, though not across a barrier. An overlap with
// another work-item's access is a race, which is reported as such.
static void check_tags(struct run *run, struct place place, size_t size, bool is_store) {
  uint16_t tag = run->item->current->tag;
  uint32_t own = run->item->number + 1;
  for (size_t i = 0; i < size; i++) {
    struct cell *cell = &place.region->cells[place.offset + i];
    bool has_written = !place.is_shared || (cell->writer == own && cell->write_phase == run->phase),
         has_read = !place.is_shared || (cell->reader == own && cell->read_phase == run->phase);
    if ((has_written && are_disjoint(run->module, tag, cell->write_tag)) ||
        (has_read && is_store && are_disjoint(run->module, tag, cell->read_tag)))
      run_stop(run, UNDEFINED, "accesses memory as two types that !tbaa says do not alias");
    cell->write_tag = is_store ? tag : cell->write_tag;
    cell->read_tag = is_store ? 0 : tag || !has_read ? tag : cell->read_tag;
  }
}

// Returns the place that an operand of the current instruction points to, with room for `size`
// bytes.
static struct place place_of(struct run *run, size_t index, uint128 size, bool is_store) {
  const struct instruction *current = run->item->current;
  const struct operand *operand = &current->operands.items[index];
  const struct scalar *values = run->item->frames.items[run->item->frames.count - 1].values;
  unsigned space = operand->type->space;
  uint128 pointer =
      run_use(run, *value_of(operand, values), "accesses memory out of bounds or through");
  uint64_t zone = zone_of(flat_address(pointer, space));
  struct place place = {.argument = argument_in_zone(zone), .is_shared = zone != PRIVATE_ZONE};
  const struct region *region = place.region = memory_find(run, pointer, space, &place.offset);
  if (!region || place.offset > region->size || size > region->size - place.offset ||
      (zone <= PRIVATE_ZONE && space != FLAT && operand->type->bits == 64))
    run_stop(run, UNDEFINED, "accesses memory out of bounds");
  if (region->is_dead)
    run_stop(run, UNDEFINED, "accesses a variable outside its lifetime");
  if (is_store && (region->is_read_only || space == CONSTANT))
    run_stop(run, UNDEFINED, "stores to memory that is only to be read");
  if (current->opcode <= OP_STORE && current->number && place.offset % current->number)
    run_stop(run, UNDEFINED, "accesses memory with less than the stated alignment");
  for (size_t i = 0; !is_store && (space == CONSTANT || current->flags & READ_ONLY) && i < size;
       i++)
    if (region->cells[place.offset + i].writer && place.is_shared)
      run_stop(run, UNDEFINED, "takes memory for constant that has been written");
  run->execution.has_set_variable |=
      is_store && zone >= FIRST_VARIABLE_ZONE && zone < FIRST_VARIABLE_ZONE + MAX_VARIABLES;
  if (run->module->tags.count)
    check_tags(run, place, (size_t)size, is_store);
  if (place.offset + size > region->extent)
    place.region->extent = place.offset + (size_t)size;
  return place;
}

// Whether an earlier access can race with the current one, because no barrier lies between them or
// it was in another workgroup. `other` is the number of its work-item plus one, or 0 for no access.
static bool is_concurrent(const struct run *run, uint32_t other, uint32_t phase) {
  return other && (phase == run->phase || other - 1 < run->items.items[0].number);
}

static void note_read(struct run *run, struct cell *cell) {
  uint32_t own = run->item->number + 1;
  if (cell->writer != own && is_concurrent(run, cell->writer, cell->write_phase))
    run_stop(run, UNDEFINED, "is in a race: it reads what work-item %" PRIu32 " writes",
             cell->writer - 1);
  if (is_concurrent(run, cell->reader, cell->read_phase)) {
    cell->has_more_readers |= cell->reader != own;
  } else {
    cell->reader = own;
    cell->read_phase = run->phase;
    cell->has_more_readers = false;
  }
}

static void note_write(struct run *run, struct cell *cell) {
  uint32_t own = run->item->number + 1;
  if ((cell->reader != own || cell->has_more_readers) &&
      is_concurrent(run, cell->reader, cell->read_phase))
    run_stop(run, UNDEFINED, "is in a race: it writes what another work-item reads");
  if (cell->writer != own && is_concurrent(run, cell->writer, cell->write_phase)) {
    run->execution.only_repeats = !run->execution.read_ids;
    run_stop(run, UNDEFINED, "is in a race: it writes where work-item %" PRIu32 " writes",
             cell->writer - 1);
  }
  cell->writer = own;
  cell->write_phase = run->phase;
}

static void write_byte(struct run *run, struct place place, size_t at, uint8_t byte,
                       enum value_state state) {
  struct cell *cell = &place.region->cells[place.offset + at];
  if (state >= POISON && place.argument != SIZE_MAX)
    run_stop(run, UNDEFINED, "stores %s",
             state == POISON ? "poison" : "what it has read from unwritten memory");
  if (place.is_shared)
    note_write(run, cell);
  place.region->bytes[place.offset + at] = byte;
  cell->state = (uint8_t)state;
}

// Lets the generator choose the bytes of a buffer that nobody has used yet.
static void generate(struct run *run, struct place place, const struct type *type, size_t size) {
  const struct cell *cells = place.region->cells + place.offset;
  bool is_new = run->options->choose && place.argument != SIZE_MAX;
  for (size_t i = 0; is_new && i < size; i++)
    is_new = !cells[i].reader && !cells[i].writer;
  if (is_new)
    run->options->choose(run->options->context, run->item->number, place.argument, place.offset,
                         type, place.region->bytes + place.offset);
}

static void store_scalar(struct run *run, struct place place, const struct type *type,
                         struct scalar value) {
  size_t size = (type->bits + 7) / 8;
  enum value_state state =
      !value.state && type->kind == TYPE_POINTER && address_is_arbitrary(value.bits, type->space)
          ? ADDRESS
          : value.state;
  for (size_t i = 0; i < size; i++) {
    // The bits above an odd width are not specified, but LLVM keeps those of an i1 zero.
    bool is_padded = 8 * (i + 1) > type->bits && type->bits > 1;
    write_byte(run, place, i, (uint8_t)(value.bits >> 8 * i),
               state == SOME_NAN && i ? REST_OF_NAN
                                      : worse_state(state, is_padded ? UNSPECIFIED : DEFINED));
  }
}

static struct scalar load_scalar(struct run *run, struct place place, const struct type *type) {
  size_t size = (type->bits + 7) / 8;
  generate(run, place, type, size);
  struct cell *cells = place.region->cells + place.offset;
  struct scalar value = {0};
  memcpy(&value.bits, place.region->bytes + place.offset, size);
  bool is_nan = type->kind == TYPE_REAL && cells[size].state != REST_OF_NAN;
  for (size_t i = 0; i < size; i++) {
    if (place.is_shared)
      note_read(run, &cells[i]);
    value.state = worse_state(value.state, cells[i].state);
    is_nan &= cells[i].state == (i ? REST_OF_NAN : SOME_NAN);
  }
  if (value.state == ADDRESS && type->kind == TYPE_POINTER)
    value.state = DEFINED;
  else if (value.state && value.state < UNSPECIFIED)
    value.state = is_nan ? SOME_NAN : UNSPECIFIED;
  if (value.bits > mask_of(type->bits)) // No store of this type has left these bits.
    value = (struct scalar){.state = worse_state(value.state, POISON)};
  if (run->options->watched == (int64_t)run->item->number && place.argument != SIZE_MAX &&
      place.is_shared)
    list_adopt_once(&run->execution.trace,
                    xformat("%.*s at byte %" PRIu64 " = 0x%0*" PRIx64,
                            (int)token_length(run->kernel->parameters.items[place.argument].name),
                            run->kernel->parameters.items[place.argument].name.begin, place.offset,
                            size < 8 ? 2 * (int)size : 16, (uint64_t)value.bits));
  return value;
}

static void transfer(struct run *run, struct place place, const struct type *type,
                     struct scalar *value, bool is_store) {
  if (type->bits && is_store)
    store_scalar(run, place, type, *value);
  else if (type->bits)
    *value = load_scalar(run, place, type);
  if (type->kind == TYPE_VECTOR && type->element->bits != 8 * type->element->size)
    run_stop(run, NOT_MODELLED, "has a vector of odd elements in memory");
  for (size_t i = 0, start = place.offset; !type->bits && type->scalars && i < type->count; i++) {
    const struct type *element = type->members ? type->members[i].type : type->element;
    place.offset = start + (type->members ? type->members[i].offset : i * element->size);
    transfer(run, place, element, value, is_store);
    value += element->scalars;
  }
}

static size_t stored_size(const struct type *type) {
  return type->kind <= TYPE_VECTOR ? type->scalars * ((type->element->bits + 7) / 8) : type->size;
}

void memory_access(struct run *run, size_t pointer, const struct type *type, struct scalar *value,
                   bool is_store) {
  struct place place = place_of(run, pointer, stored_size(type), is_store);
  // A store of an aggregate leaves its padding undefined.
  for (size_t i = 0; is_store && type->kind > TYPE_VECTOR && i < type->size; i++)
    write_byte(run, place, i, 0, UNSPECIFIED);
  transfer(run, place, type, value, is_store);
}

void memory_read_argument(struct run *run, size_t argument, const struct type *type,
                          struct scalar *value) {
  struct region *region = &run->execution.arguments.items[argument];
  if (region->size < stored_size(type) || region->size > type->size)
    run_stop(run, NOT_MODELLED, "gets %zu bytes for argument %zu, which has %zu", region->size,
             argument + 1, stored_size(type));
  transfer(run, (struct place){region, 0, SIZE_MAX, false}, type, value, /*is_store=*/false);
}

void memory_copy_or_set(struct run *run) {
  static const struct type word = {TYPE_INTEGER, 32, .element = &word};
  const struct instruction *call = run->item->current;
  const struct scalar *values = run->item->frames.items[run->item->frames.count - 1].values,
                      *fill = value_of(&call->operands.items[1], values);
  uint128 length = run_use(run, *value_of(&call->operands.items[2], values), "copies a length of");
  if (!length)
    return;
  struct place to = place_of(run, 0, length, /*is_store=*/true),
               from = call->opcode == OP_COPY ? place_of(run, 1, length, /*is_store=*/false) : to;
  bool overlaps = call->opcode == OP_COPY && to.region == from.region && to.offset != from.offset &&
                  to.offset < from.offset + length && from.offset < to.offset + length;
  if (overlaps && !call->number)
    run_stop(run, UNDEFINED, "copies between places that overlap");
  run->item->steps += (uint64_t)length / 16;
  for (size_t i = 0; call->opcode == OP_COPY && i + 4 <= length; i += 4)
    generate(run, (struct place){from.region, from.offset + i, from.argument, true}, &word, 4);
  for (size_t done = 0; done < length; done++) {
    size_t i = to.offset > from.offset ? (size_t)length - 1 - done : done;
    struct cell *cell = &from.region->cells[from.offset + i];
    if (call->opcode == OP_COPY && from.is_shared)
      note_read(run, cell);
    // Padding is copied along with the members of a structure, and is no fault of the program.
    if (call->opcode == OP_COPY)
      write_byte(run, to, i, from.region->bytes[from.offset + i],
                 cell->state == UNWRITTEN && to.argument != SIZE_MAX ? UNSPECIFIED : cell->state);
    else
      write_byte(run, to, i, (uint8_t)fill->bits, fill->state);
  }
}
