// Sets up the waves of a launch as the kernel's descriptor asks, and runs them.
#include "execute/isa/executor.h"
#include "execute/isa/wave.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
  ASSUMED_STACK_BYTES = 16 << 10, // A stack gets this size, or this much more, if its size is open.
  MAX_SEGMENT_BYTES = 256 << 10,
  MAX_KERNARG_BYTES = 1 << 20,
  PADDING_JUNK = 0x5a, // This byte fills the gaps between arguments, where a GPU promises nothing.
};

// The directives between .amdhsa_kernel and its end.
struct descriptor {
  const char *begin, *end;
};

// Returns the value of a directive, or 0 without the directive. Returns `if_unknown` for an
// expression, and for a number above MAX_SEGMENT_BYTES.
static uint32_t field(struct descriptor descriptor, const char *name, uint32_t if_unknown) {
  FREED char *directive = xformat(".amdhsa_%s ", name);
  const char *found = memmem(descriptor.begin, (size_t)(descriptor.end - descriptor.begin),
                             directive, strlen(directive));
  char *end;
  unsigned long value = found ? strtoul(found + strlen(directive), &end, 0) : 0;
  return found && (*end != '\n' || value > MAX_SEGMENT_BYTES) ? if_unknown : (uint32_t)value;
}

static struct descriptor find_descriptor(const char *text, const char *kernel) {
  FREED char *plain = xformat(".amdhsa_kernel %s\n", kernel),
             *quoted = xformat(".amdhsa_kernel \"%s\"\n", kernel);
  const char *begin = strstr(text, plain) ? strstr(text, plain) : strstr(text, quoted);
  return (struct descriptor){begin, begin ? strstr(begin, ".end_amdhsa_kernel") : NULL};
}

static void put_argument(struct text *kernarg, size_t offset, const void *bytes, size_t size) {
  size_t missing = offset + size > kernarg->length ? offset + size - kernarg->length : 0;
  memset(text_extend(kernarg, missing), PADDING_JUNK, missing);
  memcpy(kernarg->data + offset, bytes, size);
}

// Lays the arguments out as the metadata says, in which each kernel's `.symbol` follows its
// `.args`, and each argument's `.value_kind` its `.offset`. Returns whether the kernel has the
// launch's arguments.
static bool fill_kernarg(struct machine *machine, const char *kernel) {
  FREED char *symbol = xformat("%s.kd", kernel);
  const char *metadata = strstr(machine->assembly->text, "amdhsa.kernels:");
  size_t count = 0, offset = 0, size = 0, end = 0;
  FOR_LINES(line, metadata ? metadata : "") {
    const char *key = line + strspn(line, " -"), *value = key + strcspn(key, " \n");
    value += strspn(value, " '");
    if (starts_with(line, "  - ")) // This line begins the next kernel.
      count = end = 0;
    offset = starts_with(key, ".offset:") ? strtoul(value, NULL, 10) % MAX_KERNARG_BYTES : offset;
    size = starts_with(key, ".size:") ? strtoul(value, NULL, 10) % MAX_KERNARG_BYTES : size;
    if (starts_with(key, ".value_kind:") && !starts_with(value, "hidden_") &&
        count++ < machine->launch->arguments.count) {
      const struct argument *argument = &machine->launch->arguments.items[count - 1];
      uint64_t address = zone_address(FIRST_ARGUMENT_ZONE + count - 1);
      put_argument(&machine->kernarg, offset,
                   argument->buffer_size ? (char *)&address : argument->bytes.data,
                   argument->buffer_size ? sizeof address : argument->bytes.length);
      end = offset + size;
    }
    if (starts_with(key, ".symbol:") && starts_with(value, symbol)) {
      put_argument(&machine->kernarg, (end + 7) / 8 * 8, machine->execution.implicit.bytes,
                   IMPLICIT_BYTES);
      return count == machine->launch->arguments.count;
    }
  }
  return false;
}

static struct segment segment_create(size_t size, size_t copies) {
  return (struct segment){size, .bytes = xcalloc(size * copies + 1, 1),
                          .is_written = xcalloc(size * copies + 1, sizeof(bool))};
}

static void segment_free(struct segment *segment) {
  free(segment->bytes);
  free(segment->is_written);
  *segment = (struct segment){0};
}

static void set_scalar(struct wave *wave, unsigned index, uint64_t value, unsigned words) {
  for (unsigned word = 0; word < words && index + word < SGPRS; word++) {
    wave->sgprs[index + word] = word < 2 ? (uint32_t)(value >> 32 * word) : 0;
    wave->is_sgpr_written[index + word] = true;
  }
}

// Sets the registers that all waves start with. Returns the number of the first system SGPR.
static unsigned set_user_sgprs(struct wave *wave, struct descriptor descriptor) {
  static const struct {
    const char *name;
    unsigned words;
    uint64_t zone;
  } inputs[] = {{"user_sgpr_private_segment_buffer", 4, SCRATCH_ZONE},
                {"user_sgpr_dispatch_ptr", 2, PACKET_ZONE},
                {"user_sgpr_queue_ptr", 2, QUEUE_ZONE},
                {"user_sgpr_kernarg_segment_ptr", 2, KERNARG_ZONE},
                {"user_sgpr_dispatch_id", 2, 0},
                {"user_sgpr_flat_scratch_init", 2, 0},
                {"user_sgpr_private_segment_size", 1, 0}};
  const struct text *kernarg = &wave->machine->kernarg;
  unsigned next = 0;
  for (size_t i = 0; i < COUNT_OF(inputs); i++) {
    if (field(descriptor, inputs[i].name, 1)) {
      set_scalar(wave, next, zone_address(inputs[i].zone), inputs[i].words);
      next += inputs[i].words;
    }
  }
  size_t first = field(descriptor, "user_sgpr_kernarg_preload_offset", 0),
         end = first + field(descriptor, "user_sgpr_kernarg_preload_length", 0);
  for (size_t word = first; word < end && 4 * word + 4 <= kernarg->length; word++) {
    uint32_t value;
    memcpy(&value, kernarg->data + 4 * word, sizeof value);
    set_scalar(wave, next++, value, 1);
  }
  unsigned count = field(descriptor, "user_sgpr_count", 0);
  return count ? count : next;
}

// This is the state in which the descriptor has each wave start.
struct start {
  struct wave wave;
  unsigned first_system_sgpr, id_axes;
  bool has_workgroup_id[AXES];
  bool packs_ids; // The three ids of a work-item share v0, with ten bits each.
  size_t scratch_bytes, lds_bytes;
  bool is_stack_assumed; // The real stack may be larger than `scratch_bytes`.
};

static void read_start(struct machine *machine, struct descriptor descriptor, size_t entry,
                       struct start *start) {
  static const char *const gfx9_with_packed_ids[] = {"gfx90a", "gfx94", "gfx95", "gfx9-4"};
  const struct assembly *assembly = machine->assembly;
  machine->lanes = field(descriptor, "wavefront_size32", 0) ? 32 : 64;
  start->wave = (struct wave){machine, .line = entry, .next = entry,
                              .mode = field(descriptor, "float_denorm_mode_32", 0) << 4 |
                                      field(descriptor, "float_denorm_mode_16_64", 0) << 6};
  start->first_system_sgpr = set_user_sgprs(&start->wave, descriptor);
  start->id_axes = field(descriptor, "system_vgpr_workitem_id", 2) + 1;
  for (size_t axis = 0; axis < AXES; axis++) {
    FREED char *name = xformat("system_sgpr_workgroup_id_%c", "xyz"[axis]);
    start->has_workgroup_id[axis] = field(descriptor, name, 1);
  }
  start->packs_ids =
      assembly->generation >= 11 || STARTS_WITH_ANY(assembly->gpu, gfx9_with_packed_ids);
  uint32_t fixed_stack = field(descriptor, "private_segment_fixed_size", UINT32_MAX);
  bool is_unknown = fixed_stack == UINT32_MAX,
       is_dynamic = field(descriptor, "uses_dynamic_stack", 1);
  start->scratch_bytes =
      (is_unknown ? ASSUMED_STACK_BYTES : fixed_stack) + (is_dynamic ? ASSUMED_STACK_BYTES : 0);
  start->is_stack_assumed = is_unknown || is_dynamic;
  start->lds_bytes = field(descriptor, "group_segment_fixed_size", MAX_SEGMENT_BYTES);
}

static void start_wave(struct wave *wave, const struct start *start, uint32_t first_item,
                       uint32_t items) {
  struct machine *machine = start->wave.machine;
  *wave = start->wave;
  wave->first_item = first_item;
  wave->vgprs = xrealloc(NULL, VGPRS * sizeof *wave->vgprs);
  wave->scratch = segment_create((start->scratch_bytes + 15) / 16 * 16, machine->lanes);
  wave->scratch.is_size_assumed = start->is_stack_assumed;
  uint32_t local[AXES], group[AXES] = {0};
  for (unsigned lane = 0; lane < items; lane++) {
    launch_locate(machine->launch, first_item + lane, local, group);
    if (start->packs_ids)
      local[0] |= (start->id_axes > 1) * local[1] << 10 | (start->id_axes > 2) * local[2] << 20;
    for (unsigned axis = 0; axis < (start->packs_ids ? 1 : start->id_axes) && axis < AXES; axis++)
      wave_write(wave, &(struct machine_operand){OPERAND_VGPR, .index = axis}, 0, lane,
                 local[axis]);
  }
  set_scalar(wave, EXEC, items < 64 ? (1ULL << items) - 1 : UINT64_MAX, 2);
  unsigned next = start->first_system_sgpr;
  for (size_t axis = 0; axis < AXES; axis++)
    if (start->has_workgroup_id[axis])
      set_scalar(wave, next++, group[axis], 1);
  // The next SGPR gets the wave's offset in private memory, which is 0. A kernel that has not asked
  // for the offset ignores that register.
  set_scalar(wave, next, 0, 1);
  // From gfx12 on, ttmp9 holds the workgroup's x, and ttmp7 holds its y and z.
  if (machine->assembly->generation >= 12) {
    set_scalar(wave, TTMP + 9, group[0], 1);
    set_scalar(wave, TTMP + 7, group[1] | group[2] << 16, 1);
  }
  if (machine->options->watched >= first_item && machine->options->watched < first_item + items) {
    wave->trace = &machine->trace;
    wave->trace->lane = (unsigned)machine->options->watched - first_item;
  }
}

static void run_to_barrier(struct wave *wave) {
  struct machine *machine = wave->machine;
  for (wave->state = WAVE_RUNS; wave->state == WAVE_RUNS;) {
    if (wave->next == machine->assembly->code.count)
      wave_stop(wave, NOT_MODELLED, "runs past its last instruction");
    if (++wave->steps > machine->options->most_steps)
      wave_stop(wave, NOT_MODELLED, "does not end in many times the steps of the IR");
    wave->line = wave->next++;
    const struct machine_instruction *instruction =
        instruction_decode(machine->assembly, &machine->assembly->code.items[wave->line]);
    if (!instruction)
      wave_stop(wave, NOT_MODELLED, "has an instruction that is not modelled");
    machine->trace.step++;
    machine->trace.line = wave->line;
    instruction->row->execute(wave, instruction);
  }
}

// Returns false if the run has to stop.
static bool run_waves(struct machine *machine, struct wave *waves, size_t count) {
  if (setjmp(machine->end))
    return false;
  for (bool waits = true; waits;) {
    waits = false;
    for (struct wave *wave = waves; wave < waves + count; wave++) {
      if (wave->state != WAVE_HAS_ENDED)
        run_to_barrier(wave);
      waits |= wave->state == WAVE_WAITS;
    }
  }
  return true;
}

static void run_grid(struct machine *machine, const struct start *start) {
  uint32_t size = volume_of(machine->launch->workgroup), lanes = machine->lanes,
           count = (size + lanes - 1) / lanes;
  FREED struct wave *waves = xcalloc(count, sizeof *waves);
  bool goes_on = true;
  for (uint32_t first = 0; goes_on && first < volume_of(machine->launch->grid); first += size) {
    machine->lds = segment_create(start->lds_bytes, 1);
    for (uint32_t i = 0; i < count; i++)
      start_wave(&waves[i], start, first + i * lanes, i + 1 < count ? lanes : size - i * lanes);
    goes_on = run_waves(machine, waves, count);
    for (uint32_t i = 0; i < count; i++) {
      machine->execution.steps += waves[i].steps;
      free(waves[i].vgprs);
      segment_free(&waves[i].scratch);
    }
    segment_free(&machine->lds);
  }
}

struct execution executor_run(struct assembly *assembly, const char *kernel,
                              const struct launch *launch, const struct executor_options *options) {
  struct machine machine = {assembly, launch, options,
                            .execution = execution_begin(launch, options->has_version_5)};
  assembly_choose_gpu(assembly, options->kernel_attributes ? options->kernel_attributes : "");
  struct descriptor descriptor = find_descriptor(assembly->text, kernel);
  size_t entry = assembly_line_at(assembly, assembly_symbol(assembly, kernel, strlen(kernel)));
  char *refusal =
      !*assembly->gpu ? xstrdup("the machine code is not for amdhsa with a GPU of gfx9 or later")
      : !assembly->generation ? xformat("%s is not modelled", assembly->gpu)
      : !descriptor.end || entry == assembly->code.count || !fill_kernarg(&machine, kernel)
          ? xstrdup("the machine code has no such kernel with these arguments")
          : NULL;
  if (refusal) {
    machine.execution.ending = NOT_MODELLED;
    machine.execution.why = refusal;
  } else {
    // Decoding adds the entries of the global offset table to the data.
    FOR_ITEMS(line, assembly->code)
      if (line->text[strcspn(line->text, "@;\n")] == '@')
        instruction_decode(assembly, line);
    machine.data = region_create(assembly->data.length);
    if (assembly->data.length)
      memcpy(machine.data.bytes, assembly->data.data, assembly->data.length);
    struct start start;
    read_start(&machine, descriptor, entry, &start);
    run_grid(&machine, &start);
    trace_slice(&machine.trace, assembly, &machine.execution.trace);
  }
  free(machine.trace.events.items);
  text_free(&machine.kernarg);
  region_free(&machine.data);
  return machine.execution;
}
