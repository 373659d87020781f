// Holds the passes over the details of MIR: operands, liveins, memory operands, flags and the text
// of inline assembly.
#include "format/mir/liveness.h"
#include "format/mir/passes.h"

#include <string.h>

enum { LIVENESS_FLAGS = MIR_DEAD | MIR_KILLED | MIR_RENAMABLE };

// Whether an operand is an implicit one that the opcode probably does not require. llc refuses an
// instruction without the implicit operands of its opcode. Those are special registers, such as
// $exec, $scc and $m0, and the opcodes in `no_implicit_operands` are taken to need none.
static bool is_optional_implicit(const struct mir_instruction *instruction,
                                 const struct mir_operand *operand) {
  static const char *const no_implicit_operands[] = {"COPY",  "BUNDLE",   "KILL",
                                                     "S_NOP", "S_ENDPGM", "IMPLICIT_DEF"};
  return operand->reg && operand->flags & (MIR_IMPLICIT | MIR_IMPLICIT_DEF) &&
         !(mir_defines(operand) && operand->is_read) &&
         (mir_is_virtual(operand->reg) || strstr(operand->reg->name, "gpr") ||
          MATCHES_ANY(no_implicit_operands, instruction->opcode));
}

// Whether a register of inline assembly can be removed, together with the flag word before it. The
// register must be the only one that the word describes. Nothing is removed from an instruction
// with tied operands, as a tie refers to an operand by its position.
static bool is_removable_assembly_operand(const struct mir_instruction *assembly,
                                          const struct mir_operand *operand) {
  enum { FIRST_REGISTER = 3 }; // The text, its flags and one flag word come first.
  size_t place = (size_t)(operand - assembly->operands.items);
  FOR_ITEMS(other, assembly->operands)
    if (other->tie)
      return false;
  return place >= FIRST_REGISTER && operand->reg && !(mir_defines(operand) && operand->is_read) &&
         !operand[-1].reg && (place + 1 == assembly->operands.count || !operand[1].reg);
}

void mir_list_operands(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    FOR_MIR_CODE(instruction, function)
      FOR_ITEMS(operand, instruction->operands)
        if (starts_with(instruction->opcode, "INLINEASM")
                ? is_removable_assembly_operand(instruction, operand)
                : is_optional_implicit(instruction, operand))
          ADD_MIR_SITE(sites, function, .instruction = instruction, .operand = operand);
}

void mir_drop_operand(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  site->operand->is_gone = site->function->has_new_code = true;
  if (starts_with(site->instruction->opcode, "INLINEASM"))
    site->operand[-1].is_gone = true;
}

// Lists only the liveins of which no part is read. llc would not notice the loss of a livein that
// is read, as it takes a tuple for live if one part of it is.
void mir_list_liveins(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    // mir_mark_reads() keeps a livein without `was_read` live in the predecessors. With the flag
    // set everywhere, only real reads count.
    FOR_MIR_BLOCKS(block, function)
      FOR_ITEMS(livein, block->liveins)
        livein->was_read = true;
    mir_mark_reads(function);
    FOR_MIR_BLOCKS(block, function) {
      FOR_ITEMS(livein, block->liveins) {
        livein->was_read = livein->is_read;
        if (!livein->is_read)
          ADD_MIR_SITE(sites, function, .livein = livein);
      }
    }
  }
}

void mir_drop_livein(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  site->livein->is_gone = site->function->has_new_code = true;
}

// A generic load or store must keep its memory operand.
void mir_list_memory_operands(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    FOR_MIR_CODE(instruction, function)
      if (instruction->memory && !starts_with(instruction->opcode, "G_"))
        ADD_MIR_SITE(sites, function, .instruction = instruction);
}

void mir_drop_memory_operands(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  site->instruction->memory = NULL;
}

static bool has_flags(const struct mir_instruction *instruction) {
  FOR_ITEMS(operand, instruction->operands)
    if (operand->flags & LIVENESS_FLAGS)
      return true;
  return *instruction->flags;
}

void mir_list_flags(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    FOR_MIR_BLOCKS(block, function) {
      if (block->spells_successors || *block->attributes)
        ADD_MIR_SITE(sites, function, block);
      FOR_ITEMS(instruction, block->code)
        if (has_flags(instruction))
          ADD_MIR_SITE(sites, function, block, .instruction = instruction);
    }
  }
}

void mir_drop_flags(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  if (site->instruction) {
    site->instruction->flags = "";
    FOR_ITEMS(operand, site->instruction->operands)
      operand->flags &= ~(unsigned)LIVENESS_FLAGS;
    return;
  }
  // A site without an instruction is a block's header. A block whose address is taken has to go on
  // saying so.
  site->block->spells_successors = false;
  site->block->attributes =
      strstr(site->block->attributes, "address-taken") ? site->block->attributes : "";
  FOR_ITEMS(edge, site->block->successors)
    edge->probability = "";
}

// The first operand of inline assembly is its text, which is spelled `&""` once it is blank.
void mir_list_assembly(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    FOR_MIR_CODE(instruction, function)
      if (starts_with(instruction->opcode, "INLINEASM") && instruction->operands.count &&
          !instruction->operands.items->reg &&
          strcmp(instruction->operands.items->text, "&\"\"") != 0)
        ADD_MIR_SITE(sites, function, .operand = instruction->operands.items);
}

void mir_blank_assembly(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  site->operand->text = "&\"\"";
}
