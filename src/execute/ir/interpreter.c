// Runs the work-items of a launch: control flow, calls and barriers.
#include "execute/ir/addresses.h"
#include "execute/ir/operations.h"
#include "execute/ir/pure.h"
#include "execute/ir/run.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_CALL_DEPTH = 64,
  MAX_ALLOCAS = 4000,
  MAX_QUOTED_BYTES = 200,
  // The steps of all work-items together are limited to so many times those of one.
  STEPS_OF_THE_GRID = 200,
  // The values and allocas of a workgroup that waits at a barrier are limited to this many scalars.
  MAX_HELD_SCALARS = 1 << 23,
};

void run_stop(struct run *run, enum ending ending, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *what = xvformat(format, arguments);
  va_end(arguments);
  const char *line = run->item->current ? run->item->current->line : run->kernel->line;
  size_t length = strcspn(line, "\n");
  run->execution.work_item = run->item->number;
  char *why = xformat("work-item %" PRIu32 " %s, in: %.*s", run->item->number, what,
                      length < MAX_QUOTED_BYTES ? (int)length : MAX_QUOTED_BYTES, line);
  free(what);
  execution_stop(&run->execution, run->end, ending, why);
}

uint128 run_use(struct run *run, struct scalar scalar, const char *use) {
  if (scalar.state >= POISON)
    run_stop(run, UNDEFINED, "%s %s", use,
             scalar.state == POISON ? "poison" : "a value from unwritten memory");
  if (scalar.state)
    run_stop(run, LEFT_OPEN, "depends on a value that LLVM leaves open");
  return scalar.bits;
}

static struct frame *top_frame(const struct work_item *item) {
  return &item->frames.items[item->frames.count - 1];
}

static void keep_promises(struct run *run, const struct operand *operand, struct scalar *value) {
  if ((operand->promises.flags || operand->promises.range_count) &&
      !promises_apply(&operand->promises, operand->type, value))
    run_stop(run, UNDEFINED, "has poison where it has promised a value");
}

static void hold(struct run *run, size_t scalars) {
  run->held_scalars += scalars;
  if (run->held_scalars > MAX_HELD_SCALARS)
    run_stop(run, NOT_MODELLED, "needs too much memory for its values");
}

static struct scalar *push_frame(struct run *run, const struct function *function) {
  struct work_item *item = run->item;
  if (!function || function->refusal)
    run_stop(run, NOT_MODELLED,
             function ? "enters a function whose parameters are not modelled"
                      : "calls a function that has no body");
  if (item->frames.count == MAX_CALL_DEPTH)
    run_stop(run, NOT_MODELLED, "nests its calls too deeply");
  FOR_ITEMS(frame, item->frames)
    if (frame->function == function && function->is_norecurse)
      run_stop(run, UNDEFINED, "recurses into a function that is marked norecurse");
  hold(run, function->slots);
  ARRAY_PUSH(item->frames,
             (struct frame){function, xcalloc(function->slots + 1, sizeof(struct scalar)),
                            .first_alloca = item->allocas.count});
  return top_frame(item)->values;
}

static void pop_frame(struct run *run, struct work_item *item) {
  struct frame *frame = &item->frames.items[--item->frames.count];
  run->held_scalars -= frame->function->slots;
  while (item->allocas.count > frame->first_alloca) {
    run->held_scalars -= item->allocas.items[--item->allocas.count].size;
    region_free(&item->allocas.items[item->allocas.count]);
  }
  free(frame->values);
}

// The reference does not know which parameter a pointer is based on, so it cannot check `noalias`
// at each access. It only notices the usual breach: one address for two parameters.
static void check_noalias(struct run *run, const struct function *callee,
                          const struct scalar *values) {
  FOR_ITEMS(one, callee->parameters) {
    if (!(one->promises.flags & NOALIAS) || !values[one->slot].bits)
      continue;
    FOR_ITEMS(other, callee->parameters)
      if (other != one && other->type->kind == TYPE_POINTER &&
          !(one->promises.flags & other->promises.flags & READ_ONLY) &&
          flat_address(values[one->slot].bits, one->type->space) ==
              flat_address(values[other->slot].bits, other->type->space))
        run_stop(run, LEFT_OPEN, "passes one address for a noalias parameter and for another");
  }
}

static void call(struct run *run, const struct instruction *instruction,
                 const struct scalar *caller) {
  const struct function *callee = module_function(run->module, instruction->callee);
  struct scalar *values = push_frame(run, callee);
  bool matches = callee->parameters.count == instruction->operands.count && !callee->is_kernel &&
                 callee->result.type->scalars == instruction->result.type->scalars;
  for (size_t i = 0; matches && i < callee->parameters.count; i++) {
    const struct operand *parameter = &callee->parameters.items[i],
                         *given = &instruction->operands.items[i];
    if (!(matches = types_equal(parameter->type, given->type)))
      break;
    memcpy(values + parameter->slot, value_of(given, caller),
           given->type->scalars * sizeof *values);
    keep_promises(run, given, values + parameter->slot);
    keep_promises(run, parameter, values + parameter->slot);
  }
  if (!matches)
    run_stop(run, UNDEFINED, "calls a function of another type");
  check_noalias(run, callee, values);
}

static void leave(struct run *run, const struct instruction *instruction) {
  struct work_item *item = run->item;
  const struct frame *frame = top_frame(item);
  if (item->frames.count > 1 && instruction->operands.count) {
    const struct operand *result = &frame[-1].function->code.items[frame[-1].next - 1].result;
    struct scalar *value = frame[-1].values + result->slot;
    memcpy(value, value_of(instruction->operands.items, frame->values),
           result->type->scalars * sizeof *value);
    keep_promises(run, &frame->function->result, value);
    keep_promises(run, result, value);
  }
  pop_frame(run, item);
}

// All phis of the new block read their values before any of them is written.
static void jump(struct run *run, struct frame *frame, size_t block) {
  const struct instruction *first = frame->function->code.items + block, *phi;
  size_t used = 0;
  for (phi = first; phi->opcode == OP_PHI; phi++) {
    size_t edge = 0, count = phi->result.type->scalars;
    while (edge < phi->blocks.count && phi->blocks.items[edge] != frame->block)
      edge++;
    if (edge == phi->blocks.count)
      run_stop(run, NOT_MODELLED, "meets a phi without a value");
    if (used + count > run->scratch_count)
      run->scratch =
          xrealloc(run->scratch, (run->scratch_count = 2 * (used + count)) * sizeof *run->scratch);
    for (size_t i = 0; i < count; i++)
      run->scratch[used++] = value_of(&phi->operands.items[edge], frame->values)[i];
  }
  frame->block = block;
  frame->next = block + (size_t)(phi - first);
  while (phi-- > first) {
    for (size_t i = phi->result.type->scalars; i--;)
      frame->values[phi->result.slot + i] = run->scratch[--used];
    if (phi->flags & (NNAN | NINF))
      promises_apply(&(struct promises){.flags = phi->flags}, phi->result.type,
                     frame->values + phi->result.slot);
  }
}

static void branch(struct run *run, struct frame *frame, const struct instruction *instruction) {
  const struct operand *operands = instruction->operands.items;
  uint128 value = operands ? run_use(run, *value_of(operands, frame->values), "branches on") : 1;
  size_t edge = instruction->opcode == OP_BRANCH && !value;
  for (size_t i = 1; operands && i < instruction->operands.count; i++)
    edge = value_of(&operands[i], frame->values)->bits == value ? i : edge;
  jump(run, frame, instruction->blocks.items[edge]);
}

static uint128 allocate(struct run *run, size_t size) {
  struct work_item *item = run->item;
  if (item->allocas.count == MAX_ALLOCAS || size >> (SEGMENT_ZONE_SHIFT - 2))
    run_stop(run, NOT_MODELLED, "has too many or too large allocas");
  hold(run, size);
  item->steps += size / 64;
  ARRAY_PUSH(item->allocas, region_create(size));
  region_forget(&item->allocas.items[item->allocas.count - 1]);
  return (uint128)item->allocas.count << SEGMENT_ZONE_SHIFT;
}

static void change_lifetime(struct run *run, const struct operand *pointer,
                            const struct scalar *value, bool ends) {
  uint64_t offset;
  struct region *region =
      value->state ? NULL : memory_find(run, value->bits, pointer->type->space, &offset);
  if (!region || zone_of(flat_address(value->bits, pointer->type->space)) != PRIVATE_ZONE)
    return;
  run->item->steps += region->size / 64;
  region_forget(region);
  region->is_dead = ends;
}

static void check_inbounds(struct run *run, const struct instruction *gep,
                           const struct scalar *values, struct scalar *result) {
  uint64_t before, after;
  uint128 base = value_of(gep->operands.items, values)->bits;
  unsigned space = gep->result.type->space;
  if (result->state || base == result->bits)
    return;
  const struct region *region = memory_find(run, base, space, &before);
  memory_find(run, result->bits, space, &after);
  if (!region || before > region->size || after > region->size)
    result->state = POISON;
}

// Runs one instruction. Returns false if it is a barrier.
static bool step(struct run *run, struct frame *frame, const struct instruction *instruction) {
  const struct operand *first = instruction->operands.items;
  struct scalar *result = frame->values + instruction->result.slot;
  const char *undefined;
  switch (instruction->opcode) {
  case OP_NOT_MODELLED:
  case OP_PHI:
    run_stop(run, NOT_MODELLED, "meets IR that is not modelled");
  case OP_UNREACHABLE:
    run_stop(run, UNDEFINED, "reaches what is unreachable");
  case OP_NOTHING:
  case OP_BARRIER:
    return instruction->opcode == OP_NOTHING;
  case OP_BRANCH:
  case OP_SWITCH:
    branch(run, frame, instruction);
    return true;
  case OP_CALL:
    call(run, instruction, frame->values);
    return true;
  case OP_RETURN:
    leave(run, instruction);
    return true;
  case OP_STORE:
    memory_access(run, 1, first->type, (struct scalar *)value_of(first, frame->values),
                  /*is_store=*/true);
    return true;
  case OP_COPY:
  case OP_SET:
    memory_copy_or_set(run);
    return true;
  case OP_LIFE_START:
  case OP_LIFE_END:
    change_lifetime(run, first, value_of(first, frame->values), instruction->opcode == OP_LIFE_END);
    return true;
  case OP_ASSUME:
    if (!run_use(run, *value_of(first, frame->values), "assumes"))
      run_stop(run, UNDEFINED, "assumes what is false");
    return true;
  case OP_LOAD:
    memory_access(run, 0, instruction->result.type, result, /*is_store=*/false);
    break;
  case OP_ALLOCA:
    *result = (struct scalar){.bits = allocate(run, instruction->subject->size)};
    break;
  case OP_WORK_ITEM:
  case OP_WORKGROUP:
    run->execution.read_ids |=
        1U << (instruction->number + (instruction->opcode == OP_WORKGROUP ? AXES : 0));
    *result = (struct scalar){.bits = (instruction->opcode == OP_WORK_ITEM
                                           ? run->item->local
                                           : run->item->group)[instruction->number]};
    if (run->options->watched == (int64_t)run->item->number)
      list_adopt_once(&run->execution.trace,
                      xformat("%s.id.%c = %u",
                              instruction->opcode == OP_WORK_ITEM ? "workitem" : "workgroup",
                              "xyz"[instruction->number], (unsigned)result -> bits));
    break;
  case OP_POINTER:
    *result = (struct scalar){.bits = zone_address(instruction->number)};
    break;
  default:
    if ((undefined = pure_evaluate(instruction, frame->values, result)))
      run_stop(run, UNDEFINED, "%s", undefined);
    if (instruction->opcode == OP_GEP && instruction->flags & INBOUNDS)
      check_inbounds(run, instruction, frame->values, result);
  }
  run->item->steps += instruction->result.type->scalars / 8;
  keep_promises(run, &instruction->result, result);
  return true;
}

bool parameter_takes_buffer(const struct operand *parameter) {
  return parameter->type->kind == TYPE_POINTER && !parameter->promises.referenced;
}

// Adds an argument that is passed by value to the trace, if the kernel uses it.
static void trace_argument(struct run *run, size_t index) {
  const struct operand *parameter = &run->kernel->parameters.items[index];
  const struct text *bytes = &run->launch->arguments.items[index].bytes;
  bool is_used = false;
  FOR_ITEMS(instruction, run->kernel->code)
    FOR_ITEMS(operand, instruction->operands)
      is_used |= !operand->constant && operand->slot == parameter->slot;
  FREED_BY(text_free) struct text line = {0};
  text_format(&line, "%.*s = 0x", (int)token_length(parameter->name), parameter->name.begin);
  for (size_t i = bytes->length; i--;)
    text_format(&line, "%02x", (unsigned char)bytes->data[i]);
  if (is_used)
    list_add(&run->execution.trace, line.data);
}

static void enter_kernel(struct run *run) {
  const struct function *kernel = run->kernel;
  struct scalar *values = push_frame(run, kernel);
  if (kernel->parameters.count != run->launch->arguments.count)
    run_stop(run, NOT_MODELLED, "gets %zu arguments for %zu parameters",
             run->launch->arguments.count, kernel->parameters.count);
  for (size_t i = 0; i < kernel->parameters.count; i++) {
    const struct operand *parameter = &kernel->parameters.items[i];
    const struct type *type = parameter->type;
    bool is_buffer = run->launch->arguments.items[i].buffer_size;
    if (type->kind == TYPE_POINTER && type->bits == 32)
      run_stop(run, NOT_MODELLED, "has a parameter that points to LDS or to private memory");
    if (is_buffer != parameter_takes_buffer(parameter))
      run_stop(run, NOT_MODELLED, "needs a %s for argument %zu", is_buffer ? "value" : "buffer",
               i + 1);
    if (parameter->promises.referenced && FIRST_BYREF_ZONE + i >= PACKET_ZONE)
      run_stop(run, NOT_MODELLED, "has too many parameters");
    run->execution.arguments.items[i].is_read_only = parameter->promises.flags & READ_ONLY ||
                                                     parameter->promises.referenced ||
                                                     type->space == CONSTANT;
    if (type->kind == TYPE_POINTER)
      values[parameter->slot].bits =
          zone_address((is_buffer ? FIRST_ARGUMENT_ZONE : FIRST_BYREF_ZONE) + i);
    else
      memory_read_argument(run, i, type, values + parameter->slot);
    if (type->kind != TYPE_POINTER && run->options->watched == (int64_t)run->item->number)
      trace_argument(run, i);
    keep_promises(run, parameter, values + parameter->slot);
  }
}

static void run_to_barrier(struct run *run, struct work_item *item) {
  uint64_t most = run->options->most_steps, before = item->steps;
  if (!item->current)
    enter_kernel(run);
  for (bool goes_on = true; goes_on && item->frames.count;) {
    struct frame *frame = top_frame(item);
    item->current = &frame->function->code.items[frame->next++];
    if (++item->steps > most)
      run_stop(run, UNDEFINED, "is in an endless loop, or one of more than %" PRIu64 " steps",
               most);
    goes_on = step(run, frame, item->current);
  }
  run->execution.steps += item->steps - before;
  run->execution.longest =
      item->steps > run->execution.longest ? item->steps : run->execution.longest;
  if (run->execution.steps > STEPS_OF_THE_GRID * most)
    run_stop(run, LEFT_OPEN,
             "ends the first %" PRIu64 " steps of the grid, which is too long a run",
             STEPS_OF_THE_GRID * most);
}

// Returns false if the run has to stop.
static bool advance(struct run *run, struct work_item *item) {
  const struct reference_options *options = run->options;
  run->item = item;
  if (!setjmp(run->end)) {
    run_to_barrier(run, item);
    return true;
  }
  run->execution.steps += item->steps;
  while (item->frames.count)
    pop_frame(run, item);
  return run->execution.ending != NOT_MODELLED && options->forgive && item->current &&
         !run->execution.only_repeats &&
         run->execution.steps <= STEPS_OF_THE_GRID * options->most_steps &&
         options->forgive(options->context, item->number, item->steps > options->most_steps);
}

// Returns whether some work-item waits at a barrier. Then all must wait at the same one.
static bool meet_at_barrier(struct run *run) {
  const struct work_item *first = run->items.items;
  bool waits = false;
  FOR_ITEMS(item, run->items) {
    waits |= item->frames.count > 0;
    if (run->execution.ending == ENDED && item->current != first->current &&
        (item->frames.count || first->frames.count)) {
      run->execution.ending = UNDEFINED;
      run->execution.why =
          xformat("work-items %" PRIu32 " and %" PRIu32 " do not reach the same barrier",
                  first->number, item->number);
    }
  }
  return waits && (run->execution.ending == ENDED || run->options->forgive);
}

static bool run_workgroup(struct run *run, uint32_t first) {
  for (uint32_t i = 0; i < volume_of(run->launch->workgroup); i++) {
    ARRAY_PUSH(run->items, (struct work_item){.number = first + i});
    launch_locate(run->launch, first + i, run->items.items[i].local, run->items.items[i].group);
  }
  for (size_t i = 0; i < run->variables.count; i++)
    if (run->module->variables.items[i].is_local)
      region_forget(&run->variables.items[i]);
  bool goes_on = true;
  do {
    run->phase++;
    FOR_ITEMS(item, run->items)
      goes_on = goes_on && ((item->current && !item->frames.count) || advance(run, item));
  } while (goes_on && meet_at_barrier(run));
  FOR_ITEMS(item, run->items) {
    while (item->frames.count)
      pop_frame(run, item);
    free(item->frames.items);
    free(item->allocas.items);
  }
  run->items.count = 0;
  return goes_on && (run->execution.ending == ENDED || run->options->forgive);
}

bool module_has_version_5(const struct module *module) {
  static const char flag[] = "_code_object_version\", i32 ";
  const char *found = strstr(module->text, flag);
  return found && found[strlen(flag)] >= '5';
}

struct execution reference_run(struct module *module, const struct function *kernel,
                               const struct launch *launch,
                               const struct reference_options *options) {
  struct run run = {module, launch, options, kernel,
                    .execution = execution_begin(launch, module_has_version_5(module))};
  for (uint32_t first = 0; first < volume_of(launch->grid) && run_workgroup(&run, first);)
    first += volume_of(launch->workgroup);
  ARRAY_FREE(run.variables, region_free);
  free(run.items.items);
  free(run.scratch);
  return run.execution;
}
