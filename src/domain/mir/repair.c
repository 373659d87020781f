#include "domain/mir/repair.h"

#include "domain/mir/ir_section.h"
#include "domain/mir/liveness.h"

void mir_prepare(struct mir_module *module) {
  FOR_MIR_FUNCTIONS(function, module) {
    FOR_MIR_BLOCKS(block, function)
      FOR_ITEMS(livein, block->liveins)
        livein->was_read = false;
    mir_mark_reads(function);
    FOR_MIR_BLOCKS(block, function) {
      FOR_ITEMS(livein, block->liveins)
        livein->was_read = livein->is_read;
      FOR_ITEMS(instruction, block->code) {
        instruction->fate = MIR_STAYS;
        FOR_ITEMS(operand, instruction->operands)
          operand->was_read = operand->is_read;
      }
    }
  }
}

// A register lives longer once it stands for another.
static void replace_registers(struct mir_function *function) {
  FREED bool *has_new_uses = xcalloc(function->registers.count + 1, sizeof *has_new_uses);
  FOR_MIR_CODE(instruction, function) {
    FOR_ITEMS(operand, instruction->operands) {
      while (operand->reg && operand->reg->replacement) {
        operand->reg = operand->reg->replacement;
        has_new_uses[operand->reg->index] = true;
      }
    }
  }
  FOR_MIR_CODE(instruction, function)
    FOR_ITEMS(operand, instruction->operands)
      if (operand->reg && has_new_uses[operand->reg->index])
        operand->flags &= ~(unsigned)MIR_KILLED;
}

bool mir_repair(struct mir_edit *edit) {
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    mir_compact(function);
    if (!function->is_gone && (function->has_new_code || function->has_new_flow)) {
      replace_registers(function);
      mir_add_fillers(function);
      mir_repair_flow(function);
      mir_prune_fillers(function);
    }
    mir_repair_keys(function);
    function->has_new_code = function->has_new_flow = false;
  }
  return mir_repair_ir_section(edit);
}
