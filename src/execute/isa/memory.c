// Loads and stores. A load from outside all memory gives junk, as LLVM may widen a load past the
// end of an object. A store there ends the run.
#include "execute/isa/bits.h"
#include "execute/isa/wave.h"

#include <string.h>

// Where an instruction has its operands. An index of -1 stands for none.
struct layout {
  const char *family;
  int data, vector_address, scalar_address;
  uint64_t zone; // The zone that the addresses are relative to.
};

static const struct layout *layout_of(const struct machine_instruction *instruction) {
  // Each family has the layout of its loads, and then that of its stores.
  static const struct layout layouts[][2] = {
      {{"global", 0, 1, 2, 0}, {"", 1, 0, 2, 0}},
      {{"flat", 0, 1, -1, 0}, {"", 1, 0, -1, 0}},
      {{"scratch", 0, 1, 2, SCRATCH_ZONE}, {"", 1, 0, 2, SCRATCH_ZONE}},
      {{"buffer", 0, 1, 3, SCRATCH_ZONE}, {"", 0, 1, 3, SCRATCH_ZONE}},
      {{"s", 0, -1, 1, 0}, {"", 0, -1, 1, 0}},
      {{"ds", 0, 1, -1, LDS_ZONE}, {"", 1, 0, -1, LDS_ZONE}}};
  size_t i = 0;
  while (i + 1 < COUNT_OF(layouts) && strcmp(layouts[i]->family, instruction->variant) != 0)
    i++;
  return &layouts[i][(instruction->row->options & STORES) != 0];
}

static uint64_t address_of(struct wave *wave, const struct machine_instruction *instruction,
                           const struct layout *layout, int64_t offset, unsigned lane) {
  static const struct machine_operand off = {OPERAND_OFF};
  const struct machine_operand *operands = instruction->operands,
                               *vector = layout->vector_address < 0
                                             ? &off
                                             : operands + layout->vector_address,
                               *scalar = layout->scalar_address < 0
                                             ? &off
                                             : operands + layout->scalar_address;
  if (layout->vector_address < 0) {
    uint64_t more = operands[2].kind == OPERAND_SGPR ? wave_read(wave, operands + 2, 0, lane)
                                                     : operands[2].value;
    uint64_t address = wave_read_wide(wave, scalar, lane) + more + (uint64_t)offset;
    return address - address % (instruction->row->number < 4 ? instruction->row->number : 4);
  }
  if (!layout->zone)
    return (uint64_t)offset + (scalar->kind == OPERAND_OFF ? wave_read_wide(wave, vector, lane)
                                                           : wave_read_wide(wave, scalar, lane) +
                                                                 wave_read(wave, vector, 0, lane));
  // The only buffer that is modelled is that of private memory, whose scalar offset counts all
  // lanes.
  bool is_buffer = layout->scalar_address == 3;
  if (is_buffer && zone_of(wave_read_wide(wave, operands + 2, lane)) != SCRATCH_ZONE)
    wave_stop(wave, NOT_MODELLED, "uses a buffer other than the stack");
  return zone_address(layout->zone) +
         (uint32_t)(wave_read(wave, vector, 0, lane) + (uint32_t)offset +
                    wave_read(wave, scalar, 0, lane) / (is_buffer ? wave->machine->lanes : 1));
}

static void access_segment(struct wave *wave, const struct segment *segment, size_t base,
                           uint64_t offset, uint8_t *bytes, size_t size, bool is_store) {
  enum { LARGEST_STACK_BYTES = 2 << 20 }; // No GPU gives a lane more private memory.
  for (size_t i = 0; i < size; i++) {
    bool is_inside = offset + i < segment->size;
    size_t at = base + offset + i;
    if (is_store && !is_inside && segment->is_size_assumed && offset < LARGEST_STACK_BYTES)
      wave_stop(wave, NOT_MODELLED, "uses more stack than is modelled");
    if (is_store && !is_inside)
      wave_stop(wave, STRAY_STORE, "stores past the end of its stack or its LDS");
    if (is_store) {
      segment->bytes[at] = bytes[i];
      segment->is_written[at] = true;
    } else {
      bytes[i] =
          is_inside && segment->is_written[at] ? segment->bytes[at] : (uint8_t)wave_junk(wave, at);
    }
  }
}

static void trace_private(struct wave *wave, uint64_t offset, const uint8_t *bytes, size_t size,
                          bool is_store) {
  for (size_t i = 0; i < size; i += 4) {
    uint64_t location = FIRST_PRIVATE_LOCATION + (offset + i) / 4;
    uint32_t word = 0;
    memcpy(&word, bytes + i, size < 4 ? size : 4);
    if (is_store)
      trace_write(wave->trace, location, word);
    else
      trace_read(wave->trace, location,
                 offset + i < wave->scratch.size &&
                     wave->scratch.is_written[wave->trace->lane * wave->scratch.size + offset + i]);
  }
}

static void access(struct wave *wave, uint64_t address, unsigned lane, uint8_t *bytes, size_t size,
                   bool is_store) {
  struct machine *machine = wave->machine;
  uint64_t zone = zone_of(address), offset = address - zone_address(zone),
           watched = machine->options->watched_address;
  bool is_traced = wave->trace && lane == wave->trace->lane;
  machine->execution.work_item = wave->first_item + lane % MAX_LANES;
  if (zone == LDS_ZONE || (zone == SCRATCH_ZONE && lane != EVERY_LANE)) {
    access_segment(wave, zone == LDS_ZONE ? &machine->lds : &wave->scratch,
                   zone == LDS_ZONE ? 0 : lane * wave->scratch.size, (uint32_t)offset, bytes, size,
                   is_store);
    if (is_traced && zone == SCRATCH_ZONE)
      trace_private(wave, (uint32_t)offset, bytes, size, is_store);
    return;
  }
  struct region kernarg = {machine->kernarg.length, .bytes = (uint8_t *)machine->kernarg.data,
                           .is_read_only = true};
  struct region *region = zone == KERNARG_ZONE ? &kernarg
                          : zone == DATA_ZONE  ? &machine->data
                                               : execution_region(&machine->execution, zone);
  for (size_t i = 0; i < size; i++) {
    bool is_inside = region && offset + i < region->size;
    if (is_store && (!is_inside || region->is_read_only))
      wave_stop(wave, STRAY_STORE, "stores outside all buffers");
    if (!is_store && zone == DATA_ZONE &&
        map_get_word(&machine->assembly->unknown_data, address + i))
      wave_stop(wave, NOT_MODELLED, "loads a value that only a linker can fill in");
    if (is_store) {
      region->bytes[offset + i] = bytes[i];
      region->cells[offset + i].writer = machine->execution.work_item + 1;
      region->extent = offset + i < region->extent ? region->extent : offset + i + 1;
    } else {
      bytes[i] = is_inside ? region->bytes[offset + i] : (uint8_t)wave_junk(wave, address + i);
    }
  }
  if (is_traced && is_store && watched - address < size) {
    size_t start = (watched - address) / 4 * 4;
    uint32_t word = 0;
    memcpy(&word, bytes + start, size < 4 ? size : 4);
    trace_add(wave->trace, (struct trace_event){.kind = STORES_WATCHED, .value = word});
  }
}

// Moves the row's bytes between memory and the registers of `data`, from its register `word` on.
static void transfer(struct wave *wave, const struct row *row, struct machine_operand data,
                     unsigned word, uint64_t address, unsigned lane) {
  uint32_t words[16] = {0};
  unsigned count = (row->number + 3) / 4;
  if (row->options & (TO_HIGH | TO_LOW))
    data.width = 16;
  data.shift = row->options & TO_HIGH ? 16 : data.shift;
  for (unsigned i = 0; row->options & STORES && i < count; i++)
    words[i] = wave_read(wave, &data, word + i, lane) >> data.shift;
  access(wave, address, lane, (uint8_t *)words, row->number, row->options & STORES);
  if (row->options & SIGNED)
    *words = (uint32_t)signed_bits(*words, (int128)8 * row->number);
  if (data.width && !(row->options & STORES))
    wave_write_part(wave, &data, lane, *words, UNUSED_PRESERVE);
  for (unsigned i = 0; !data.width && !(row->options & STORES) && i < count; i++)
    wave_write(wave, &data, word + i, lane, words[i]);
}

static void execute_access(struct wave *wave, const struct machine_instruction *instruction) {
  const struct row *row = instruction->row;
  const struct layout *layout = layout_of(instruction);
  const struct machine_operand *data = instruction->operands + layout->data;
  bool is_scalar = layout->vector_address < 0, is_store = row->options & STORES;
  unsigned parts = row->options & TWO_ADDRESSES ? 2 : 1;
  int64_t unit = parts == 1 ? 1 : (int64_t)row->number * (row->options & STRIDE_64 ? 64 : 1);
  uint64_t lanes = is_scalar ? 1 : wave_exec(wave);
  if (data->kind != (is_scalar ? OPERAND_SGPR : OPERAND_VGPR))
    wave_stop(wave, NOT_MODELLED, "has an operand that is not modelled");
  FOR_LANES(each, lanes) {
    unsigned lane = is_scalar ? EVERY_LANE : (unsigned)each;
    uint64_t addresses[2];
    wave->machine->trace.is_muted = true;
    for (unsigned part = 0; part < parts; part++)
      addresses[part] =
          address_of(wave, instruction, layout, instruction->offsets[part] * unit, lane);
    wave->machine->trace.is_muted = false;
    for (unsigned part = 0; part < parts; part++)
      transfer(wave, row, data[is_store ? part : 0], is_store ? 0 : part * row->number / 4,
               addresses[part], lane);
  }
  if (wave->trace && !is_scalar && !(lanes >> wave->trace->lane & 1)) {
    wave->trace->is_muted = true;
    uint64_t address = is_store ? address_of(wave, instruction, layout,
                                             *instruction->offsets * unit, wave->trace->lane)
                                : 0;
    wave->trace->is_muted = false;
    if (!is_store || zone_of(address) == SCRATCH_ZONE)
      trace_add(wave->trace,
                (struct trace_event){.kind = SKIPS,
                                     .location =
                                         is_store ? FIRST_PRIVATE_LOCATION + (uint32_t)address / 4
                                                  : vgpr_location(data->index, wave->trace->lane)});
  }
}

#define VECTOR "global flat scratch buffer"
#define ROW(names, families, bytes, options) \
  { names, families, "", options, bytes, .execute = execute_access }
// The later generations have renamed the instructions, and those for LDS had other names before.
// clang-format off
struct row memory_rows[] = {
  ROW("*_load_ubyte *_load_u8", VECTOR, 1, 0),
  ROW("*_load_sbyte *_load_i8", VECTOR, 1, SIGNED),
  ROW("*_load_ushort *_load_u16", VECTOR, 2, 0),
  ROW("*_load_sshort *_load_i16", VECTOR, 2, SIGNED),
  ROW("*_load_ubyte_d16 *_load_d16_u8", VECTOR, 1, TO_LOW),
  ROW("*_load_sbyte_d16 *_load_d16_i8", VECTOR, 1, TO_LOW | SIGNED),
  ROW("*_load_short_d16 *_load_d16_b16", VECTOR, 2, TO_LOW),
  ROW("*_load_ubyte_d16_hi *_load_d16_hi_u8", VECTOR, 1, TO_HIGH),
  ROW("*_load_sbyte_d16_hi *_load_d16_hi_i8", VECTOR, 1, TO_HIGH | SIGNED),
  ROW("*_load_short_d16_hi *_load_d16_hi_b16", VECTOR, 2, TO_HIGH),
  ROW("*_load_dword *_load_b32", VECTOR " s", 4, 0),
  ROW("*_load_dwordx2 *_load_b64", VECTOR " s", 8, 0),
  ROW("*_load_dwordx3 *_load_b96", VECTOR " s", 12, 0),
  ROW("*_load_dwordx4 *_load_b128", VECTOR " s", 16, 0),
  ROW("*_load_dwordx8 *_load_b256", "s", 32, 0),
  ROW("*_load_dwordx16 *_load_b512", "s", 64, 0),
  ROW("*_load_u8", "s", 1, 0),
  ROW("*_load_i8", "s", 1, SIGNED),
  ROW("*_load_u16", "s", 2, 0),
  ROW("*_load_i16", "s", 2, SIGNED),
  ROW("*_read_u8 *_load_u8", "ds", 1, 0),
  ROW("*_read_i8 *_load_i8", "ds", 1, SIGNED),
  ROW("*_read_u16 *_load_u16", "ds", 2, 0),
  ROW("*_read_i16 *_load_i16", "ds", 2, SIGNED),
  ROW("*_read_u8_d16 *_load_u8_d16", "ds", 1, TO_LOW),
  ROW("*_read_i8_d16 *_load_i8_d16", "ds", 1, TO_LOW | SIGNED),
  ROW("*_read_u16_d16 *_load_u16_d16", "ds", 2, TO_LOW),
  ROW("*_read_u8_d16_hi *_load_u8_d16_hi", "ds", 1, TO_HIGH),
  ROW("*_read_i8_d16_hi *_load_i8_d16_hi", "ds", 1, TO_HIGH | SIGNED),
  ROW("*_read_u16_d16_hi *_load_u16_d16_hi", "ds", 2, TO_HIGH),
  ROW("*_read_b32 *_load_b32", "ds", 4, 0),
  ROW("*_read_b64 *_load_b64", "ds", 8, 0),
  ROW("*_read_b96 *_load_b96", "ds", 12, 0),
  ROW("*_read_b128 *_load_b128", "ds", 16, 0),
  ROW("*_read2_b32 *_load_2addr_b32", "ds", 4, TWO_ADDRESSES),
  ROW("*_read2_b64 *_load_2addr_b64", "ds", 8, TWO_ADDRESSES),
  ROW("*_read2st64_b32 *_load_2addr_stride64_b32", "ds", 4, TWO_ADDRESSES | STRIDE_64),
  ROW("*_read2st64_b64 *_load_2addr_stride64_b64", "ds", 8, TWO_ADDRESSES | STRIDE_64),
  ROW("*_store_byte *_store_b8", VECTOR, 1, STORES),
  ROW("*_store_short *_store_b16", VECTOR, 2, STORES),
  ROW("*_store_byte_d16_hi *_store_d16_hi_b8", VECTOR, 1, STORES | TO_HIGH),
  ROW("*_store_short_d16_hi *_store_d16_hi_b16", VECTOR, 2, STORES | TO_HIGH),
  ROW("*_store_dword *_store_b32", VECTOR, 4, STORES),
  ROW("*_store_dwordx2 *_store_b64", VECTOR, 8, STORES),
  ROW("*_store_dwordx3 *_store_b96", VECTOR, 12, STORES),
  ROW("*_store_dwordx4 *_store_b128", VECTOR, 16, STORES),
  ROW("*_write_b8 *_store_b8", "ds", 1, STORES),
  ROW("*_write_b16 *_store_b16", "ds", 2, STORES),
  ROW("*_write_b8_d16_hi *_store_b8_d16_hi", "ds", 1, STORES | TO_HIGH),
  ROW("*_write_b16_d16_hi *_store_b16_d16_hi", "ds", 2, STORES | TO_HIGH),
  ROW("*_write_b32 *_store_b32", "ds", 4, STORES),
  ROW("*_write_b64 *_store_b64", "ds", 8, STORES),
  ROW("*_write_b96 *_store_b96", "ds", 12, STORES),
  ROW("*_write_b128 *_store_b128", "ds", 16, STORES),
  ROW("*_write2_b32 *_store_2addr_b32", "ds", 4, STORES | TWO_ADDRESSES),
  ROW("*_write2_b64 *_store_2addr_b64", "ds", 8, STORES | TWO_ADDRESSES),
  ROW("*_write2st64_b32 *_store_2addr_stride64_b32", "ds", 4, STORES | TWO_ADDRESSES | STRIDE_64),
  ROW("*_write2st64_b64 *_store_2addr_stride64_b64", "ds", 8, STORES | TWO_ADDRESSES | STRIDE_64),
  {0}};
// clang-format on
