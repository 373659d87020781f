// Passes that replace an instruction's constant operands, and its alignment.
#include "engine/ir/trivial.h"
#include "engine/passes/pass.h"
#include "engine/size.h"

enum replacement { ARGUMENT, ZERO, ONE, INNER };

static bool is_undefined(LLVMValueRef value) {
  if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value))
    return false;
  for (unsigned i = 0; i < operand_count(value); i++)
    if (is_undefined(LLVMGetOperand(value, i)))
      return true;
  return LLVMIsUndef(value) || LLVMIsAConstantPointerNull(value);
}

static LLVMValueRef constant_for(LLVMValueRef instruction, unsigned index, unsigned kind) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, index));
  if (kind == INNER) {
    LLVMValueRef inner = LLVMGetOperand(LLVMGetOperand(instruction, index), 0);
    return LLVMTypeOf(inner) == type ? inner : NULL;
  }
  if (takes_condition_or_address(instruction) && !is_undefined(LLVMGetOperand(instruction, index)))
    return NULL;
  if (kind == ONE)
    return constant_one(type);
  // An atomic operation that changes nothing is another operation to the compiler.
  bool is_odd =
      LLVMGetTypeKind(type_scalar(type)) == LLVMPointerTypeKind || is_divisor(instruction, index) ||
      (LLVMIsAAtomicRMWInst(instruction) && !is_undefined(LLVMGetOperand(instruction, index)));
  return is_odd ? NULL : LLVMConstNull(type);
}

static void list_operands(struct edit *edit, struct sites *sites, enum replacement kind,
                          bool (*wanted)(LLVMValueRef operand, enum replacement kind)) {
  FOR_CODE(instruction, edit->parsed->module)
    for (unsigned i = 0; i < operand_count(instruction); i++)
      if (wanted(LLVMGetOperand(instruction, i), kind) && operand_is_replaceable(instruction, i) &&
          (kind == ARGUMENT || constant_for(instruction, i, kind)))
        ADD_SITE(sites, .value = instruction, .index = i, .kind = kind,
                 .other = LLVMGetOperand(instruction, i));
}

// A phi must give one value for all edges from one block.
static void set_operand(LLVMValueRef instruction, unsigned index, LLVMValueRef value) {
  for (unsigned i = 0; LLVMIsAPHINode(instruction) && i < LLVMCountIncoming(instruction); i++)
    if (LLVMGetIncomingBlock(instruction, i) == LLVMGetIncomingBlock(instruction, index))
      LLVMSetOperand(instruction, i, value);
  LLVMSetOperand(instruction, index, value);
}

void apply_operands(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen) {
    LLVMValueRef instruction = site->value;
    if (LLVMGetOperand(instruction, site->index) != site->other)
      continue;
    set_operand(instruction, site->index,
                site->kind == ARGUMENT ? edit_hole_for(edit, function_of(instruction), site->other)
                                       : constant_for(instruction, site->index, site->kind));
  }
}

static bool wants_definition(LLVMValueRef operand, enum replacement kind) {
  (void)kind;
  return is_undefined(operand);
}

void list_undefined(struct edit *edit, struct sites *sites) {
  list_operands(edit, sites, ARGUMENT, wants_definition);
}

void list_undefined_constants(struct edit *edit, struct sites *sites) {
  list_operands(edit, sites, ZERO, wants_definition);
  list_operands(edit, sites, ONE, wants_definition);
}

static bool can_be_simpler(LLVMValueRef operand, enum replacement kind) {
  if (!LLVMIsAConstant(operand) || LLVMIsAGlobalValue(operand) || LLVMIsNull(operand) ||
      is_undefined(operand))
    return false;
  if (kind == ZERO || kind == INNER)
    return kind == ZERO || LLVMIsAConstantExpr(operand);
  // A small number reads better than another argument.
  enum { SMALL = 64 };
  // A splat may be a ConstantInt or a ConstantFP too.
  bool is_scalar = type_scalar(LLVMTypeOf(operand)) == LLVMTypeOf(operand);
  if (kind == ARGUMENT && is_scalar && LLVMIsAConstantInt(operand))
    return LLVMGetIntTypeWidth(LLVMTypeOf(operand)) > 64 ||
           LLVMConstIntGetSExtValue(operand) >= SMALL ||
           LLVMConstIntGetSExtValue(operand) <= -SMALL;
  return operand != constant_one(LLVMTypeOf(operand)) &&
         (kind == ONE || !is_scalar || !LLVMIsAConstantFP(operand));
}

void list_constants(struct edit *edit, struct sites *sites) {
  list_operands(edit, sites, ZERO, can_be_simpler);
  list_operands(edit, sites, ONE, can_be_simpler);
  ARRAY_KEEP(site, *sites,
             !operand_makes_trivial(site->value, site->index,
                                    constant_for(site->value, site->index, site->kind)));
}

void list_expressions(struct edit *edit, struct sites *sites) {
  list_operands(edit, sites, ARGUMENT, can_be_simpler);
  list_operands(edit, sites, INNER, can_be_simpler);
  FOR_CODE(instruction, edit->parsed->module) {
    for (unsigned i = 0; i < operand_count(instruction); i++) {
      LLVMValueRef operand = LLVMGetOperand(instruction, i);
      if (operand_makes_trivial(instruction, i, operand))
        ADD_SITE(sites, .value = instruction, .index = i, .kind = ARGUMENT, .other = operand);
    }
  }
}

void list_alignments(struct edit *edit, struct sites *sites) {
  FOR_CODE(instruction, edit->parsed->module) {
    unsigned natural = natural_alignment(edit->parsed, instruction);
    if (natural && natural != LLVMGetAlignment(instruction))
      ADD_SITE(sites, .value = instruction, .amount = natural);
  }
}

void apply_alignments(struct edit *edit, const struct sites *chosen) {
  (void)edit;
  FOR_SITES(site, chosen)
    LLVMSetAlignment(site->value, site->amount);
}
