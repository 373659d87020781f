#include "format/mir/repair.h"

#include "format/mir/ir_section.h"
#include "format/mir/liveness.h"

void mir_prepare(struct mir_module *module) {
  FOR_MIR_FUNCTIONS(function, module) {
    // mir_mark_reads() takes a livein without `was_read` for live, so here every livein keeps its
    // definitions in the predecessors.
    FOR_MIR_BLOCKS(block, function)
      FOR_ITEMS(livein, block->liveins)
        livein->was_read = false;
    mir_mark_reads(function);
    FOR_MIR_BLOCKS(block, function) {
      FOR_ITEMS(livein, block->liveins)
        livein->was_read = livein->is_read;
      FOR_ITEMS(instruction, block->code) {
        // The fillers of an earlier edit are ordinary code for this one.
        instruction->fate = MIR_STAYS;
        FOR_ITEMS(operand, instruction->operands)
          operand->was_read = operand->is_read;
      }
    }
  }
}

// Puts each register's replacement into the operands. The replacement then lives longer, so its
// uses lose their `killed` flags.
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
