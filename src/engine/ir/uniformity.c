#include "engine/ir/uniformity.h"

#include "engine/ir/attributes.h"
#include "engine/ir/values.h"
#include "support/text.h"

#include <string.h>

// Parts of intrinsics' names.
static const char *const divergent_intrinsics[] = {
    ".workitem.id.", ".tidig.",    ".mbcnt.",    ".interp.",       ".atomic.",
    ".ps.live",      ".live.mask", ".dpp",       ".ds.",           ".mfma.",
    ".wmma.",        ".permlane",  ".writelane", ".inverse.ballot"};
static const char *const uniform_intrinsics[] = {".readfirstlane", ".readlane",   ".ballot",
                                                 "amdgcn.icmp",    "amdgcn.fcmp", ".wave.reduce."};

static bool is_source_of_divergence(LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction)) {
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(accessed_pointer(instruction)));
    return space == FLAT_SPACE || space == PRIVATE_SPACE;
  }
  if (!LLVMIsACallInst(instruction))
    return accessed_pointer(instruction);
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))) {
    char *text = LLVMPrintValueToString(LLVMGetCalledValue(instruction));
    bool is_scalar = strstr(text, "=s") || strstr(text, "=&s") || strstr(text, "={s");
    LLVMDisposeMessage(text);
    return !is_scalar;
  }
  const char *name = callee_name(instruction);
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
  FREED_ITEMS struct values work = {0};
  for (unsigned i = 0; !is_kernel(function) && i < LLVMCountParams(function); i++)
    if (!attribute_find(function, SLOT_ARGUMENTS + i, "inreg"))
      ARRAY_PUSH(work, LLVMGetParam(function, i));
  FOR_BODY(instruction, function)
    if (is_source_of_divergence(instruction))
      ARRAY_PUSH(work, instruction);
  for (size_t i = 0; i < work.count; i++)
    uniformity_mark_divergent(uniformity, work.items[i]);
  for (size_t i = 0; i < work.count; i++) {
    FOR_USES(use, work.items[i]) {
      LLVMValueRef user = LLVMGetUser(use);
      if (!map_get(&uniformity->divergent, user) && !is_always_uniform(user)) {
        uniformity_mark_divergent(uniformity, user);
        ARRAY_PUSH(work, user);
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
