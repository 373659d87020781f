// The instructions that are neither arithmetic nor memory: branches, calls, barriers, modes, and
// moves between lanes or through an index.
#include "execute/isa/wave.h"

enum condition { ALWAYS, IF_SCC, IF_VCC, IF_EXEC, NEGATED = 4 };
enum { MODE_REGISTER = 1, APERTURE_REGISTER = 15, ROUNDING_BITS = 15 };

static void jump(struct wave *wave, uint64_t address) {
  wave->next = assembly_line_at(wave->machine->assembly, address);
  if (wave->next == wave->machine->assembly->code.count)
    wave_stop(wave, NOT_MODELLED, "jumps to where it has no code");
}

static void branch(struct wave *wave, const struct machine_instruction *instruction) {
  unsigned condition = instruction->row->number % NEGATED;
  bool holds = condition == IF_SCC    ? wave->scc
               : condition == IF_VCC  ? wave_read_mask(wave, SGPR(VCC)) != 0
               : condition == IF_EXEC ? wave_exec(wave) != 0
                                      : true;
  if (holds == !(instruction->row->number & NEGATED))
    jump(wave, instruction->operands->value);
}

// The row's number says whether the address of the next instruction is saved, and whether the last
// operand is jumped to.
enum { SAVES = 1, JUMPS = 2 };
static void transfer_control(struct wave *wave, const struct machine_instruction *instruction) {
  unsigned does = instruction->row->number;
  uint64_t following = wave->machine->assembly->code.items[wave->line].address + 4;
  if (does & JUMPS)
    jump(wave, wave_read_wide(wave, &instruction->operands[does & SAVES], EVERY_LANE));
  for (unsigned word = 0; does & SAVES && word < 2; word++)
    wave_write(wave, instruction->operands, word, EVERY_LANE, (uint32_t)(following >> 32 * word));
}

static void change_state(struct wave *wave, const struct machine_instruction *instruction) {
  wave->state = instruction->row->number;
}

static void set_mode(struct wave *wave, unsigned offset, unsigned size, uint64_t value) {
  uint64_t field = ((1ULL << size) - 1) << offset;
  if (field & ~(uint64_t)(KEEPS_FLOAT_DENORMALS | KEEPS_OTHER_DENORMALS | ROUNDING_BITS) ||
      value << offset & field & ROUNDING_BITS)
    wave_stop(wave, NOT_MODELLED, "sets a mode that is not modelled");
  wave->mode = (unsigned)((wave->mode & ~field) | (value << offset & field));
}

static void set_four_bits(struct wave *wave, const struct machine_instruction *instruction) {
  set_mode(wave, instruction->row->number, 4, instruction->operands->value);
}

// The base of flat scratch has no effect here.
static void set_register(struct wave *wave, const struct machine_instruction *instruction) {
  unsigned field = (unsigned)instruction->operands->value;
  if (field % 64 == MODE_REGISTER)
    set_mode(wave, field >> 6 & 31, (field >> 11 & 31) + 1,
             wave_read(wave, instruction->operands + 1, 0, EVERY_LANE));
}

static void get_register(struct wave *wave, const struct machine_instruction *instruction) {
  unsigned field = (unsigned)instruction->operands[1].value;
  uint64_t apertures = zone_address(LDS_ZONE) >> 48 << 16 | zone_address(SCRATCH_ZONE) >> 48,
           whole = field % 64 == APERTURE_REGISTER ? apertures : wave->mode;
  wave_write(wave, instruction->operands, 0, EVERY_LANE,
             (uint32_t)(whole >> (field >> 6 & 31) & ((2ULL << (field >> 11 & 31)) - 1)));
}

enum { FIRST_LANE, READS_LANE, WRITES_LANE };
static void move_lane(struct wave *wave, const struct machine_instruction *instruction) {
  const struct machine_operand *operands = instruction->operands;
  uint64_t exec = wave_exec(wave);
  unsigned lane = instruction->row->number != FIRST_LANE
                      ? wave_read(wave, operands + 2, 0, EVERY_LANE) % wave->machine->lanes
                  : exec ? (unsigned)__builtin_ctzll(exec)
                         : 0;
  if (operands->kind != (instruction->row->number == WRITES_LANE ? OPERAND_VGPR : OPERAND_SGPR))
    wave_stop(wave, NOT_MODELLED, "has an operand that is not modelled");
  wave->machine->trace.follows_all_lanes = true;
  wave_write(wave, operands, 0, lane, wave_read(wave, operands + 1, 0, lane));
  wave->machine->trace.follows_all_lanes = false;
}

static void swap(struct wave *wave, const struct machine_instruction *instruction) {
  const struct machine_operand *one = instruction->operands, *other = one + 1;
  FOR_LANES(each, wave_exec(wave)) {
    unsigned lane = (unsigned)each;
    uint32_t first = wave_read(wave, one, 0, lane) >> one->shift,
             second = wave_read(wave, other, 0, lane) >> other->shift;
    wave_write_part(wave, one, lane, second, UNUSED_PRESERVE);
    wave_write_part(wave, other, lane, first, UNUSED_PRESERVE);
  }
}

// The row's number is the operand that M0 is added to. An index past the registers reads the first
// one and writes none, which correct code may do for a value that it does not use.
static void move_relative(struct wave *wave, const struct machine_instruction *instruction) {
  struct machine_operand operands[2] = {instruction->operands[0], instruction->operands[1]},
                         *relative = &operands[instruction->row->number];
  bool is_vector = operands->kind == OPERAND_VGPR;
  uint64_t index = (uint64_t)relative->index + wave_read(wave, SGPR(M0), 0, EVERY_LANE);
  unsigned words = letter_bits(*instruction->signature) / 32;
  bool is_outside = index + words > (is_vector ? FIRST_AGPR : VCC);
  relative->index = is_outside ? 0 : (unsigned)index;
  FOR_LANES(lane, is_outside && relative == operands ? 0 : is_vector ? wave_exec(wave) : 1)
    for (unsigned word = 0, own = is_vector ? (unsigned)lane : EVERY_LANE; word < words; word++)
      wave_write(wave, operands, word, own, wave_read(wave, operands + 1, word, own));
}

static void set_index_mode(struct wave *wave, const struct machine_instruction *instruction) {
  wave->index_mode = (unsigned)instruction->operands[1].value * instruction->row->number;
  if (instruction->row->number)
    wave_write(wave, SGPR(M0), 0, EVERY_LANE,
               (wave_read(wave, instruction->operands, 0, EVERY_LANE) & 255) | wave->index_mode
                                                                                   << 12);
}

void execute_nothing(struct wave *wave, const struct machine_instruction *instruction) {
  (void)wave, (void)instruction;
}

#define ROW(names, variants, function, number) \
  { names, variants, "*", 0, number, .execute = (function) }
// clang-format off
struct row control_rows[] = {
  ROW("s_branch", "", branch, ALWAYS),
  ROW("s_cbranch_scc1", "", branch, IF_SCC),
  ROW("s_cbranch_scc0", "", branch, IF_SCC | NEGATED),
  ROW("s_cbranch_vccnz", "", branch, IF_VCC),
  ROW("s_cbranch_vccz", "", branch, IF_VCC | NEGATED),
  ROW("s_cbranch_execnz", "", branch, IF_EXEC),
  ROW("s_cbranch_execz", "", branch, IF_EXEC | NEGATED),
  ROW("s_getpc_b64", "", transfer_control, SAVES),
  ROW("s_setpc_b64", "", transfer_control, JUMPS),
  ROW("s_swappc_b64", "", transfer_control, SAVES | JUMPS),
  ROW("s_endpgm", "", change_state, WAVE_HAS_ENDED),
  ROW("s_barrier s_barrier_wait", "", change_state, WAVE_WAITS),
  ROW("s_round_mode", "", set_four_bits, 0),
  ROW("s_denorm_mode", "", set_four_bits, 4),
  ROW("s_setreg_b32 s_setreg_imm32_b32", "", set_register, 0),
  ROW("s_getreg_b32", "", get_register, 0),
  ROW("v_readfirstlane_b32", "", move_lane, FIRST_LANE),
  ROW("v_readlane_b32", "", move_lane, READS_LANE),
  ROW("v_writelane_b32", "", move_lane, WRITES_LANE),
  ROW("v_swap_*", "b16 b32", swap, 0),
  ROW("v_movreld_b32", "", move_relative, 0),
  ROW("v_movrels_b32", "", move_relative, 1),
  ROW("s_movreld_*", "b32 b64", move_relative, 0),
  ROW("s_movrels_*", "b32 b64", move_relative, 1),
  ROW("s_set_gpr_idx_on", "", set_index_mode, 1),
  ROW("s_set_gpr_idx_off", "", set_index_mode, 0),
  // There are no caches and no pipelines here, so there is nothing to wait for.
  ROW("s_wait_*", "alu loadcnt storecnt dscnt kmcnt expcnt samplecnt bvhcnt loadcnt_dscnt storecnt_dscnt", execute_nothing, 0),
  ROW("s_waitcnt s_waitcnt_vscnt s_waitcnt_depctr s_nop v_nop s_clause s_delay_alu s_sleep s_setprio "
      "s_sendmsg s_inst_prefetch s_set_inst_prefetch_distance s_barrier_signal buffer_wbinvl1 "
      "buffer_wbinvl1_vol buffer_gl0_inv buffer_gl1_inv buffer_inv buffer_invl2 buffer_wbl2 "
      "global_inv global_wb", "", execute_nothing, 0),
  {0}};
// clang-format on
