// Holds the pass `suspects`, which is a reduction's first guess: it keeps only one instruction that
// the diagnostics name, alone in its function.
#include "format/mir/passes.h"
#include "format/mir/text.h"

#include <string.h>

// Each wrong suspect costs a few tests.
enum { MAX_SUSPECTS = 3 };

// Whether the operation is the instruction's opcode or its intrinsic.
static bool has_operation(const struct mir_instruction *instruction, const char *operation) {
  FREED char *intrinsic = xformat("@%s)", operation);
  FOR_ITEMS(operand, instruction->operands)
    if (!operand->reg && operand->text && ends_with(operand->text, intrinsic))
      return true;
  return strcmp(instruction->opcode, operation) == 0;
}

static uint32_t match_score(const char *subject, const char *part) {
  return part && strstr(subject, part) ? 2 : 0;
}

// Scores how well an instruction matches the one that llc has printed in `subject`. llc renumbers
// virtual registers, so only their classes and types are compared, along with all other operands.
static uint32_t similarity(const struct mir_instruction *instruction, const char *subject) {
  uint32_t parts = 1, score = 0;
  FOR_ITEMS(operand, instruction->operands) {
    const struct mir_register *reg = operand->reg;
    score += mir_is_virtual(reg)
                 ? (match_score(subject, reg->register_class) + match_score(subject, reg->type)) / 2
                 : match_score(subject, reg ? reg->name : operand->text);
    parts++;
  }
  return 1000 * score / parts;
}

void mir_list_suspects(struct mir_edit *edit, struct mir_sites *sites) {
  const struct failure *failure = &edit->testcase->failure;
  if (!edit->testcase->has_failure || !*failure->operation)
    return;
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    if (function->is_gone || (*failure->function && edit->module.functions.count > 1 &&
                              strcmp(function->name, failure->function) != 0))
      continue;
    FOR_MIR_CODE(instruction, function) {
      if (!has_operation(instruction, failure->operation) || mir_is_branch(instruction))
        continue;
      ADD_MIR_SITE(sites, function, instruction_block, .instruction = instruction,
                   .weight = similarity(instruction, failure->subject));
      // The sites stay sorted by similarity, and only the best few are kept.
      for (struct mir_site *at = sites->items + sites->count - 1;
           at > sites->items && at[-1].weight < at->weight; at--) {
        struct mir_site earlier = at[-1];
        at[-1] = *at;
        *at = earlier;
      }
      sites->count -= sites->count > MAX_SUSPECTS;
    }
  }
}

// Cuts every other instruction, and flattens the function unless the suspect is a phi, which needs
// its blocks.
void mir_keep_suspect(struct mir_edit *edit, const struct mir_site *site) {
  mir_keep_alone(edit, site);
  FOR_MIR_CODE(instruction, site->function) {
    if (!mir_is_branch(instruction) && instruction != site->instruction)
      instruction->fate = MIR_CUT;
    instruction->is_bundled = false;
  }
  // The bundles are dissolved, and `internal` is valid only inside one.
  FOR_ITEMS(operand, site->instruction->operands)
    operand->flags &= ~(unsigned)MIR_INTERNAL;
  site->function->has_new_code = true;
  if (!mir_opcode_is_phi(site->instruction->opcode))
    mir_flatten(edit, site);
}
