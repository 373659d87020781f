#include "engine/ir/uniformity.h"

#include "engine/ir/attributes.h"
#include "engine/ir/values.h"
#include "support/text.h"

#include <string.h>

// An intrinsic is divergent, or uniform, if its name contains one of these strings.
static const char *const divergent_intrinsics[] = {
    ".workitem.id.", ".tidig.",    ".mbcnt.",    ".interp.",       ".atomic.",
    ".ps.live",      ".live.mask", ".dpp",       ".ds.",           ".mfma.",
    ".wmma.",        ".permlane",  ".writelane", ".inverse.ballot"};
static const char *const uniform_intrinsics[] = {".readfirstlane", ".readlane",   ".ballot",
                                                 "amdgcn.icmp",    "amdgcn.fcmp", ".wave.reduce."};

// Whether the result may differ between lanes even if all operands are uniform.
static bool is_source_of_divergence(LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction)) {
    // Each lane has its own private memory, and a flat pointer may point into it.
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(accessed_pointer(instruction)));
    return space == FLAT_SPACE || space == PRIVATE_SPACE;
  }
  // An atomic operation gives each lane another value. A store passes this test too, but has no
  // result.
  if (!LLVMIsACallInst(instruction))
    return accessed_pointer(instruction);
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))) {
    // Inline assembly is uniform if a constraint puts its output in a scalar register.
    char *text = LLVMPrintValueToString(LLVMGetCalledValue(instruction));
    bool is_scalar = strstr(text, "=s") || strstr(text, "=&s") || strstr(text, "={s");
    LLVMDisposeMessage(text);
    return !is_scalar;
  }
  const char *name = callee_name(instruction);
  // A function that is no intrinsic returns its result in vector registers.
  return !starts_with(name, "llvm.") || CONTAINS_ANY(name, divergent_intrinsics);
}

static bool is_always_uniform(LLVMValueRef instruction) {
  return !is_source_of_divergence(instruction) &&
         CONTAINS_ANY(callee_name(instruction), uniform_intrinsics);
}

void uniformity_mark_divergent(struct uniformity *uniformity, LLVMValueRef value) {
  map_put(&uniformity->divergent, value, true);
}

void uniformity_analyse(struct uniformity *uniformity, LLVMValueRef function) {
  if (map_get(&uniformity->analysed, function))
    return;
  map_put(&uniformity->analysed, function, true);
  FREED_ITEMS struct values worklist = {0};
  // A kernel's arguments are the same for all lanes. Those of other functions are so only with
  // inreg.
  for (unsigned i = 0; !is_kernel(function) && i < LLVMCountParams(function); i++)
    if (!attribute_find(function, SLOT_ARGUMENTS + i, "inreg"))
      ARRAY_PUSH(worklist, LLVMGetParam(function, i));
  FOR_BODY(instruction, function)
    if (is_source_of_divergence(instruction))
      ARRAY_PUSH(worklist, instruction);
  for (size_t i = 0; i < worklist.count; i++)
    uniformity_mark_divergent(uniformity, worklist.items[i]);
  // Divergence spreads to every user, except for intrinsics that give all lanes the same result.
  for (size_t i = 0; i < worklist.count; i++) {
    FOR_USES(use, worklist.items[i]) {
      LLVMValueRef user = LLVMGetUser(use);
      if (!map_get(&uniformity->divergent, user) && !is_always_uniform(user)) {
        uniformity_mark_divergent(uniformity, user);
        ARRAY_PUSH(worklist, user);
      }
    }
  }
}

bool is_divergent(struct uniformity *uniformity, LLVMValueRef value) {
  if (is_instruction(value) || LLVMIsAArgument(value))
    uniformity_analyse(uniformity, function_of(value));
  return map_get(&uniformity->divergent, value);
}

void uniformity_free(struct uniformity *uniformity) {
  map_free(&uniformity->analysed);
  map_free(&uniformity->divergent);
}
