#include "engine/ir/folded_hazards.h"

#include "engine/compat.h"
#include "engine/ir/attributes.h"
#include "engine/ir/endless_loops.h"
#include "engine/ir/invalid_accesses.h"
#include "engine/ir/values.h"
#include "support/text.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

enum hazard { ENDLESS_LOOP, ZERO_DIVISOR, BAD_ADDRESS, POISON, HAZARD_KINDS };

// LLVM deletes undefined behaviour as soon as it has folded it. So the optimizer runs in stages,
// each of which folds more than the one before, and the hazards are counted after every stage.
enum { STAGES = 3 };

static char *pipeline_of_stage(size_t stage) {
  return stage == 0   ? xstrdup("function(instsimplify,sccp,instsimplify)")
         : stage == 1 ? xstrdup("always-inline,function(instsimplify,sroa,early-cse<memssa>,sccp,"
                                "instsimplify)")
                      : xformat("function(%s,gvn,correlated-propagation,sccp,instsimplify)",
                                compat_instcombine());
}

struct hazard_counts {
  uint64_t of[STAGES][HAZARD_KINDS];
};

static const char divisor_marker[] = "marker.divisor", address_marker[] = "marker.address";

// Inserts a marker before `user`. A marker is a volatile store of the value to an alloca of its
// own. No pass removes the store, so it shows what the value has folded to even when `user` is
// gone.
static void add_marker(LLVMBuilderRef builder, LLVMValueRef user, LLVMValueRef value,
                       const char *name) {
  LLVMPositionBuilderBefore(builder, body_first(function_of(user)));
  LLVMValueRef variable = LLVMBuildAlloca(builder, LLVMTypeOf(value), name);
  LLVMPositionBuilderBefore(builder, user);
  LLVMSetVolatile(LLVMBuildStore(builder, value, variable), true);
}

// Returns the pointer without its getelementptrs, bitcasts and address space casts.
static LLVMValueRef base_of(LLVMValueRef pointer) {
  for (int step = 0; step < MAX_CHAIN_STEPS && (value_has_opcode(pointer, LLVMGetElementPtr) ||
                                                value_has_opcode(pointer, LLVMBitCast) ||
                                                value_has_opcode(pointer, LLVMAddrSpaceCast));
       step++)
    pointer = LLVMGetOperand(pointer, 0);
  return pointer;
}

// Adds a marker for every divisor and every accessed address. Addresses within an alloca are left
// out, as a marker would keep the alloca from being promoted to registers.
static void add_markers(LLVMModuleRef module) {
  FREED_ITEMS struct values instructions = {0};
  FOR_CODE(instruction, module)
    ARRAY_PUSH(instructions, instruction);
  LLVMBuilderRef builder = compat_create_builder(module);
  FOR_ITEMS(instruction, instructions) {
    LLVMValueRef pointer = accessed_pointer(*instruction);
    if (is_divisor(*instruction, 1))
      add_marker(builder, *instruction, LLVMGetOperand(*instruction, 1), divisor_marker);
    else if (pointer && !LLVMIsAAllocaInst(base_of(pointer)))
      add_marker(builder, *instruction, pointer, address_marker);
  }
  LLVMDisposeBuilder(builder);
}

// Removes optnone, and marks a callee alwaysinline where inlining cannot make the module much
// larger.
static void allow_folding(LLVMModuleRef module) {
  enum { SMALL_BODY = 32 };
  FOR_FUNCTIONS(function, module) {
    if (LLVMIsDeclaration(function))
      continue;
    attribute_remove_keyword(function, SLOT_FUNCTION, "optnone");
    LLVMUseRef use = LLVMGetFirstUse(function);
    if (use && !is_entry_point(function) &&
        (!LLVMGetNextUse(use) || body_size(function) <= SMALL_BODY)) {
      attribute_remove_keyword(function, SLOT_FUNCTION, "noinline");
      attribute_add_keyword(function, SLOT_FUNCTION, "alwaysinline");
    }
  }
}

// Whether the value is a constant that is zero, undef or poison, or a vector with such a lane.
static bool has_zero_lane(LLVMValueRef value) {
  if (!LLVMIsAConstant(value) || LLVMIsNull(value) || LLVMIsUndef(value))
    return LLVMIsAConstant(value);
  unsigned lanes =
      value_type_kind(value) == LLVMVectorTypeKind ? LLVMGetVectorSize(LLVMTypeOf(value)) : 0;
  LLVMTypeRef index_type = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(value)));
  for (unsigned lane = 0; lane < lanes; lane++)
    if (has_zero_lane(LLVMConstExtractElement(value, LLVMConstInt(index_type, lane, false))))
      return true;
  return false;
}

// Whether an integer may be a real address. An address comes from a pointer, or from an input that
// is wide enough to hold one. Constants and the ids of work-items give only offsets.
static bool may_hold_address(LLVMValueRef integer, int depth) {
  enum { MAX_DEPTH = 8, ADDRESS_BITS = 64 };
  if (depth == MAX_DEPTH || value_has_opcode(integer, LLVMPtrToInt))
    return true;
  if (!LLVMIsAConstant(integer) && !LLVMIsABinaryOperator(integer) && !LLVMIsACastInst(integer))
    return value_type_kind(integer) != LLVMIntegerTypeKind ||
           LLVMGetIntTypeWidth(LLVMTypeOf(integer)) >= ADDRESS_BITS;
  for (unsigned i = 0; !LLVMIsAGlobalValue(integer) && i < operand_count(integer); i++)
    if (may_hold_address(LLVMGetOperand(integer, i), depth + 1))
      return true;
  return false;
}

// Whether the pointer is based on null, undef, poison, or an integer that cannot be an address. In
// LDS and private memory, whose addresses are small, only a constant integer counts as bad.
static bool is_bad_address(LLVMValueRef pointer) {
  LLVMValueRef base = base_of(pointer);
  if (!value_has_opcode(base, LLVMIntToPtr))
    return LLVMIsUndef(base) || LLVMIsAConstantPointerNull(base);
  unsigned space = LLVMGetPointerAddressSpace(type_scalar(LLVMTypeOf(base)));
  LLVMValueRef integer = LLVMGetOperand(base, 0);
  return space == LDS_SPACE || space == PRIVATE_SPACE ? LLVMIsAConstantInt(integer) != NULL
                                                      : !may_hold_address(integer, /*depth=*/0);
}

// Whether the instruction is a store or a terminator with an undef or poison operand.
static bool has_side_effect_using_poison(LLVMValueRef instruction) {
  if (!LLVMIsAStoreInst(instruction) && !LLVMIsATerminatorInst(instruction))
    return false;
  for (unsigned i = 0; i < operand_count(instruction); i++)
    if (LLVMIsUndef(LLVMGetOperand(instruction, i)))
      return true;
  return false;
}

// Counts the hazards of each kind. A marker is recognized by the name of the alloca that it stores
// to, and the stored value is the divisor or the address as it has folded.
static void count_hazards(LLVMModuleRef module, uint64_t counts[HAZARD_KINDS]) {
  FOR_FUNCTIONS(function, module)
    counts[ENDLESS_LOOP] += endless_loops_count(function);
  counts[BAD_ADDRESS] = invalid_accesses_count(module);
  FOR_CODE(instruction, module) {
    const char *marker =
        LLVMIsAStoreInst(instruction) ? value_name(base_of(accessed_pointer(instruction))) : "";
    if (starts_with(marker, divisor_marker))
      counts[ZERO_DIVISOR] += has_zero_lane(LLVMGetOperand(instruction, 0));
    else if (starts_with(marker, address_marker))
      counts[BAD_ADDRESS] += is_bad_address(LLVMGetOperand(instruction, 0));
    else
      counts[POISON] += has_side_effect_using_poison(instruction);
  }
}

// Optimizes a marked copy of the module stage by stage, and counts its hazards after each stage.
static struct hazard_counts count_in_folded_copy(LLVMModuleRef module) {
  struct hazard_counts counts = {0};
  LLVMModuleRef copy = LLVMCloneModule(module);
  add_markers(copy);
  allow_folding(copy);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  for (size_t stage = 0; stage < STAGES; stage++) {
    FREED char *pipeline = pipeline_of_stage(stage);
    LLVMErrorRef error = LLVMRunPasses(copy, pipeline, NULL, options);
    // If this release refuses a pipeline, the stage counts the copy as it is.
    if (error)
      LLVMConsumeError(error);
    count_hazards(copy, counts.of[stage]);
  }
  LLVMDisposePassBuilderOptions(options);
  LLVMDisposeModule(copy);
  return counts;
}

// Most edited modules have no hazard at all, and then the original need not be folded.
bool folded_hazards_grow(LLVMModuleRef original, LLVMModuleRef edited) {
  struct hazard_counts after = count_in_folded_copy(edited), before = {0};
  if (memcmp(&after, &before, sizeof after) != 0)
    before = count_in_folded_copy(original);
  for (size_t stage = 0; stage < STAGES; stage++)
    for (enum hazard kind = 0; kind < HAZARD_KINDS; kind++)
      if (after.of[stage][kind] > before.of[stage][kind])
        return true;
  return false;
}
