#include "engine/ir/lds_reach.h"

#include "engine/ir/values.h"
#include "support/map.h"

#include <llvm-c/Target.h>

// LLVM may pad an LDS variable to a multiple of this size.
enum { PADDED_BYTES = 16 };

// Adds the variable's bytes to each function that reaches it. Returns the largest new total.
static uint64_t charge_users(LLVMValueRef variable, uint64_t bytes, struct map *totals) {
  FREED_BY(map_free) struct map is_seen = {0};
  FREED_ITEMS struct values reached = {0};
  uint64_t most = 0;
  ARRAY_PUSH(reached, variable);
  for (size_t i = 0; i < reached.count; i++) {
    FOR_USES(use, reached.items[i]) {
      LLVMValueRef user = LLVMGetUser(use);
      user = LLVMIsAInstruction(user) ? function_of(user) : user;
      if (map_get(&is_seen, user))
        continue;
      map_put(&is_seen, user, true);
      ARRAY_PUSH(reached, user);
      if (!LLVMIsAFunction(user))
        continue;
      uint64_t total = map_get(totals, user) + bytes;
      map_put(totals, user, total);
      most = total > most ? total : most;
    }
  }
  return most;
}

uint64_t lds_most_reached(LLVMModuleRef module) {
  FREED_BY(map_free) struct map totals = {0};
  uint64_t most = 0;
  FOR_GLOBALS(variable, module) {
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) != LDS_SPACE || !type_has_fixed_size(type))
      continue;
    uint64_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type);
    uint64_t total =
        charge_users(variable, (bytes + PADDED_BYTES - 1) / PADDED_BYTES * PADDED_BYTES, &totals);
    most = total > most ? total : most;
  }
  return most;
}
