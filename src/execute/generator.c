#include "execute/generator.h"

#include "execute/ir/operations.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 64 << 10, LEAST_BUFFER_BYTES = 1024, USUAL_WORKGROUP = 256 };
// The tameness says how a value is drawn. Wild values are rich in edge cases. Moderate values avoid
// overflow, and the later kinds suit shifts and indices too.
enum tameness { WILD, UNIFORM, MODERATE, SMALL, ONE, ZERO };
// A work-item takes the next of these turns whenever it meets undefined behaviour. The last turns
// serve a divisor that is made of high bits.
static const enum tameness work_item_turns[] = {WILD, WILD, UNIFORM, MODERATE, SMALL,
                                                ONE,  ZERO, UNIFORM, UNIFORM,  UNIFORM};

struct generator {
  const struct module *module;
  struct launch launch;
  uint64_t seed;
  uint8_t *turns;        // Each work-item has an index into work_item_turns.
  struct text *contents; // Each buffer's bytes, up to the last that a work-item has loaded.
  bool has_tamed;
};

static uint64_t draw(uint64_t *state) {
  uint64_t mixed = *state += 0x9e3779b97f4a7c15U;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
  return mixed ^ mixed >> 31;
}

static uint128 draw_integer(const struct generator *generator, uint64_t *state, unsigned bits) {
  static const unsigned edges[] = {0, 0, 1, 3, 5, 7, 8, 15, 16, 22, 23, 24, 31, 31, 32, 63, 64};
  static const uint8_t edge_bytes[] = {0, 0, 1, 0x7f, 0x80, 0x81, 0xff, 0xff};
  uint128 any = (uint128)draw(state) << 64;
  any |= draw(state);
  uint64_t choice = draw(state), kind = choice % 20, is_negative = choice >> 8 & 1;
  // Half of the values near an edge are on it.
  uint128 near = choice >> 9 & 1 ? 0 : choice >> 10 & 1 ? 1 : ~(uint128)0, value = 0;
  choice >>= 16;
  if (kind < 7) {
    unsigned edge = edges[choice % COUNT_OF(edges)];
    value = (uint128)1 << (edge < bits ? edge : bits - 1);
    return (is_negative ? -value : value) + near;
  }
  if (kind < 10 && generator->module->constants.count)
    return (uint128)(int64_t)
               generator->module->constants.items[choice % generator->module->constants.count] +
           near;
  if (kind < 15) {
    value = any & mask_of(1 + (unsigned)(choice % bits));
    return is_negative ? -value : value;
  }
  for (unsigned shift = 0; kind < 17 && shift < bits; shift += 8)
    value |= (uint128)edge_bytes[(any >> shift) % COUNT_OF(edge_bytes)] << shift;
  return kind < 17 ? value : any;
}

static uint128 draw_real(uint64_t *state, const struct type *type, bool is_wild) {
  uint128 infinity = real_encode(INFINITY, type).bits,
          least_normal = (uint128)1 << type->fraction_bits;
  const uint128 edges[] = {
      0, 0, 1, least_normal - 1, least_normal, infinity - 1, infinity, real_encode(NAN, type).bits};
  uint64_t choice = draw(state), kind = choice % (is_wild ? 10 : 7), any = draw(state);
  uint128 sign = (uint128)(choice >> 8 & 1) << (type->bits - 1);
  choice >>= 16;
  return sign | (kind < 4   ? real_encode((double)(1 + choice % 64) / 4, type).bits
                 : kind < 7 ? real_encode(ldexp(1 + (double)any * 0x1p-64,
                                                (int)(choice % (is_wild ? 44 : 12)) - 8),
                                          type)
                                  .bits
                 : kind < 9 ? edges[choice % COUNT_OF(edges)]
                            : any % infinity);
}

static void draw_value(const struct generator *generator, uint64_t *state, const struct type *type,
                       enum tameness tameness, uint8_t *bytes) {
  uint64_t tame = tameness == UNIFORM    ? draw(state)
                  : tameness == MODERATE ? 256 + draw(state) % 32000
                  : tameness == SMALL    ? 1 + draw(state) % 7
                                         : tameness == ONE;
  uint128 bits = type->kind == TYPE_INTEGER
                     ? (tameness == WILD ? draw_integer(generator, state, type->bits) : tame)
                 : type->kind != TYPE_REAL ? 0
                 : tameness <= MODERATE    ? draw_real(state, type, tameness < MODERATE)
                                           : real_encode(tame, type).bits;
  bits &= type->bits ? mask_of(type->bits) : 0;
  memcpy(bytes, &bits, (type->bits + 7) / 8);
  bool is_packed = type->kind == TYPE_VECTOR && type->element->bits != 8 * type->element->size;
  for (size_t i = 0; !type->bits && type->size && !is_packed && i < type->count; i++)
    draw_value(generator, state, type->members ? type->members[i].type : type->element, tameness,
               bytes + (type->members ? type->members[i].offset : i * type->element->size));
}

// A word that no work-item loads holds a pattern that is unlikely to be stored.
static void append_filler(struct text *bytes, size_t argument, size_t length) {
  while (bytes->length < length)
    text_append(bytes, (const char *)&(uint32_t){0xcafef000 + (uint32_t)argument}, 4);
}

// Draws the value that a work-item is about to load, and records it in the buffer's contents.
static void choose(void *context, uint32_t work_item, size_t argument, uint64_t offset,
                   const struct type *type, uint8_t *bytes) {
  struct generator *generator = context;
  uint8_t turn = generator->turns[work_item];
  uint64_t key[] = {generator->seed, argument, offset, turn}, state = hash_bytes(key, sizeof key);
  size_t size = (type->bits + 7) / 8;
  if (!generator->launch.arguments.items[argument].buffer_size)
    return;
  draw_value(generator, &state, type, work_item_turns[turn], bytes);
  append_filler(&generator->contents[argument], argument, offset + size);
  memcpy(generator->contents[argument].data + offset, bytes, size);
}

// Gives tamer values to a work-item that has met undefined behaviour, and returns whether the run
// goes on. A loop that is too long would cost every work-item the whole limit, so it tames them
// all.
static bool forgive(void *context, uint32_t work_item, bool is_endless) {
  struct generator *generator = context;
  for (uint32_t i = is_endless ? 0 : work_item;
       i < (is_endless ? volume_of(generator->launch.grid) : work_item + 1); i++) {
    if (generator->turns[i] + 1U < COUNT_OF(work_item_turns)) {
      generator->has_tamed = true;
      generator->turns[i]++;
    }
  }
  return !is_endless;
}

static struct execution run(struct generator *generator, struct module *module,
                            const struct function *kernel) {
  return reference_run(
      module, kernel, &generator->launch,
      &(struct reference_options){STEPS_IF_GENERATED, NO_WORK_ITEM, choose, forgive, generator});
}

// The grid extends along the axes whose ids the kernel reads, as work-items that do the same would
// be in a race. A kernel that reads none gets two work-items, to show whether it has such a race.
static void shape_grid(struct launch *launch, const struct function *kernel, unsigned read_ids) {
  struct workgroup_limits limits = workgroup_limits_of(kernel);
  uint32_t size = read_ids % (1 << AXES) ? USUAL_WORKGROUP : read_ids ? 1 : 2;
  size = size < limits.least ? limits.least : size > limits.most ? limits.most : size;
  for (size_t axis = AXES; axis--;) {
    bool is_last = !(read_ids & ((1U << axis) - 1)) && (read_ids >> axis & 1 || !axis);
    launch->workgroup[axis] = is_last ? size : read_ids >> axis & 1 && size % 4 == 0 ? 4 : 1;
    size /= launch->workgroup[axis];
    if (volume_of(limits.required) - 1 < MAX_WORKGROUP_ITEMS)
      launch->workgroup[axis] = limits.required[axis];
    launch->grid[axis] = launch->workgroup[axis] * (1 + (read_ids >> (AXES + axis) & 1));
  }
}

static void add_arguments(struct generator *generator, const struct function *kernel,
                          unsigned number) {
  static const enum tameness turns[] = {WILD, MODERATE, WILD, SMALL};
  uint64_t state = generator->seed;
  FOR_ITEMS(parameter, kernel->parameters) {
    const struct type *type =
        parameter->promises.referenced ? parameter->promises.referenced : parameter->type;
    struct argument argument = {.buffer_size =
                                    parameter_takes_buffer(parameter) ? BUFFER_BYTES : 0};
    append_filler(&argument.bytes, generator->launch.arguments.count,
                  argument.buffer_size || type->size > BUFFER_BYTES ? 4 : type->size + 1);
    if (!argument.buffer_size && type->size <= BUFFER_BYTES) {
      draw_value(generator, &state, type, turns[number % COUNT_OF(turns)],
                 (uint8_t *)argument.bytes.data);
      text_truncate(&argument.bytes, type->size);
    }
    ARRAY_PUSH(generator->launch.arguments, argument);
  }
}

struct launch launch_generate(struct module *module, const struct function *kernel, unsigned number,
                              uint64_t *steps) {
  FREED uint8_t *turns = xcalloc(MAX_WORKGROUP_ITEMS << AXES, 1);
  FREED struct text *contents = xcalloc(kernel->parameters.count + 1, sizeof *contents);
  struct generator generator = {module,
                                {name_of_token(kernel->name), {1, 1, 1}, .workgroup = {1, 1, 1}},
                                hash_bytes(&number, sizeof number),
                                turns,
                                .contents = contents};
  struct launch *launch = &generator.launch;
  add_arguments(&generator, kernel, number);
  FREED_BY(execution_free) struct execution execution = run(&generator, module, kernel);
  shape_grid(launch, kernel, execution.read_ids);
  for (bool goes_on = execution.ending != NOT_MODELLED; goes_on;) {
    *steps += execution.steps;
    execution_free(&execution);
    generator.has_tamed = false;
    execution = run(&generator, module, kernel);
    bool goes_alone = execution.only_repeats && volume_of(launch->grid) == 2 &&
                      workgroup_limits_of(kernel).least == 1 &&
                      !*workgroup_limits_of(kernel).required;
    if (goes_alone)
      *launch->grid = *launch->workgroup = 1;
    goes_on = goes_alone || (generator.has_tamed && execution.ending != NOT_MODELLED);
  }
  *steps += execution.steps;
  for (size_t i = 0; i < launch->arguments.count; i++) {
    struct argument *argument = &launch->arguments.items[i];
    while (execution.ending == ENDED && argument->buffer_size > LEAST_BUFFER_BYTES &&
           argument->buffer_size >= 2 * execution.arguments.items[i].extent)
      argument->buffer_size /= 2;
    if (contents[i].length) {
      text_truncate(&argument->bytes, 0);
      text_append(&argument->bytes, contents[i].data,
                  contents[i].length < argument->buffer_size ? contents[i].length
                                                             : argument->buffer_size);
    }
    text_free(&contents[i]);
  }
  return generator.launch;
}
