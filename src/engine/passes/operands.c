// The passes that replace an instruction's constant operands (`undefined`, `undefined-constants`,
// `constants` and `expressions`), and the `alignments` pass.
#include "engine/ir/trivial.h"
#include "engine/passes/pass.h"
#include "engine/size.h"

// An operand is replaced with a new argument, with 0 or 1, or, if it is a constant expression, with
// that expression's first operand.
enum replacement { ARGUMENT, ZERO, ONE, FIRST_OPERAND };

// Whether the value is undef, poison or a null pointer, or a constant that contains one.
static bool has_undef_or_null(LLVMValueRef value) {
  if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value))
    return false;
  for (unsigned i = 0; i < operand_count(value); i++)
    if (has_undef_or_null(LLVMGetOperand(value, i)))
      return true;
  return LLVMIsUndef(value) || LLVMIsAConstantPointerNull(value);
}

// Returns the constant of this kind that may replace operand `index`, or NULL if there is none.
static LLVMValueRef constant_for(LLVMValueRef instruction, unsigned index, unsigned kind) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, index));
  if (kind == FIRST_OPERAND) {
    LLVMValueRef inner = LLVMGetOperand(LLVMGetOperand(instruction, index), 0);
    return LLVMTypeOf(inner) == type ? inner : NULL;
  }
  // Another constant as a condition or an address would only send the code elsewhere, so only an
  // undefined one is replaced.
  if (takes_condition_or_address(instruction) &&
      !has_undef_or_null(LLVMGetOperand(instruction, index)))
    return NULL;
  if (kind == ONE)
    return constant_one(type);
  // A null pointer or a zero divisor would add undefined behaviour. The compiler turns an atomicrmw
  // that changes nothing, such as adding 0, into another operation.
  bool zero_is_unsuitable =
      LLVMGetTypeKind(type_scalar(type)) == LLVMPointerTypeKind || is_divisor(instruction, index) ||
      (LLVMIsAAtomicRMWInst(instruction) && !has_undef_or_null(LLVMGetOperand(instruction, index)));
  return zero_is_unsuitable ? NULL : LLVMConstNull(type);
}

// Adds a site of this kind for each replaceable operand that `wanted` accepts.
static void list_operands(struct edit *edit, struct sites *sites, enum replacement kind,
                          bool (*wanted)(LLVMValueRef operand, enum replacement kind)) {
  FOR_CODE(instruction, edit->parsed->module)
    for (unsigned i = 0; i < operand_count(instruction); i++)
      if (wanted(LLVMGetOperand(instruction, i), kind) && operand_is_replaceable(instruction, i) &&
          (kind == ARGUMENT || constant_for(instruction, i, kind)))
        ADD_SITE(sites, .value = instruction, .index = i, .kind = kind,
                 .other = LLVMGetOperand(instruction, i));
}

// Sets an operand. In a phi, this also sets the other edges from the same block, because they must
// all have the same value.
static void set_operand(LLVMValueRef instruction, unsigned index, LLVMValueRef value) {
  for (unsigned i = 0; LLVMIsAPHINode(instruction) && i < LLVMCountIncoming(instruction); i++)
    if (LLVMGetIncomingBlock(instruction, i) == LLVMGetIncomingBlock(instruction, index))
      LLVMSetOperand(instruction, i, value);
  LLVMSetOperand(instruction, index, value);
}

void apply_operands(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen) {
    LLVMValueRef instruction = site->value;
    // `other` is the operand as it was listed. An earlier site may have replaced it already.
    if (LLVMGetOperand(instruction, site->index) != site->other)
      continue;
    set_operand(instruction, site->index,
                site->kind == ARGUMENT ? edit_hole_for(edit, function_of(instruction), site->other)
                                       : constant_for(instruction, site->index, site->kind));
  }
}

static bool needs_defined_value(LLVMValueRef operand, enum replacement kind) {
  (void)kind;
  return has_undef_or_null(operand);
}

void list_undefined(struct edit *edit, struct sites *sites) {
  list_operands(edit, sites, ARGUMENT, needs_defined_value);
}

void list_undefined_constants(struct edit *edit, struct sites *sites) {
  list_operands(edit, sites, ZERO, needs_defined_value);
  list_operands(edit, sites, ONE, needs_defined_value);
}

// Whether the operand is a constant that a replacement of this kind would simplify.
static bool can_be_simpler(LLVMValueRef operand, enum replacement kind) {
  if (!LLVMIsAConstant(operand) || LLVMIsAGlobalValue(operand) || LLVMIsNull(operand) ||
      has_undef_or_null(operand))
    return false;
  if (kind == ZERO || kind == FIRST_OPERAND)
    return kind == ZERO || LLVMIsAConstantExpr(operand);
  // A small number reads better than another argument.
  enum { SMALL = 64 };
  // A splat may be a ConstantInt or a ConstantFP too, so only the type tells a scalar.
  bool is_scalar = type_scalar(LLVMTypeOf(operand)) == LLVMTypeOf(operand);
  if (kind == ARGUMENT && is_scalar && LLVMIsAConstantInt(operand))
    return LLVMGetIntTypeWidth(LLVMTypeOf(operand)) > 64 ||
           LLVMConstIntGetSExtValue(operand) >= SMALL ||
           LLVMConstIntGetSExtValue(operand) <= -SMALL;
  // The constant 1 is simple already, and a scalar float reads better than another argument.
  return operand != constant_one(LLVMTypeOf(operand)) &&
         (kind == ONE || !is_scalar || !LLVMIsAConstantFP(operand));
}

void list_constants(struct edit *edit, struct sites *sites) {
  list_operands(edit, sites, ZERO, can_be_simpler);
  list_operands(edit, sites, ONE, can_be_simpler);
  // A constant that makes the operation trivial, as in `and %x, 0`, is not offered. Once the bug is
  // fixed, the compiler would fold the operation away, and a test of it would check nothing.
  ARRAY_KEEP(site, *sites,
             !operand_makes_trivial(site->value, site->index,
                                    constant_for(site->value, site->index, site->kind)));
}

void list_expressions(struct edit *edit, struct sites *sites) {
  list_operands(edit, sites, ARGUMENT, can_be_simpler);
  list_operands(edit, sites, FIRST_OPERAND, can_be_simpler);
  // Even a small constant gives way to an argument if it makes the operation trivial.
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
    // The natural alignment is 0 for an instruction that has none.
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
