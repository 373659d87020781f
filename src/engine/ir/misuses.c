#include "engine/ir/misuses.h"

#include "engine/ir/attributes.h"
#include "engine/ir/uniformity.h"
#include "engine/ir/values.h"
#include "support/list.h"
#include "support/text.h"

#include <string.h>

// Returns the constraints of the assembly's operands that are arguments of the call, in order. The
// printed assembly ends with its constraints, as in `asm "text", "=v,s,~{vcc}"`.
static struct list argument_constraints(LLVMValueRef assembly) {
  char *printed = LLVMPrintValueToString(assembly), *closing = strrchr(printed, '"');
  *closing = '\0';
  struct list constraints = list_split(strrchr(printed, '"') + 1, ",");
  LLVMDisposeMessage(printed);
  for (size_t i = constraints.count; i--;) {
    const char *constraint = constraints.items[i];
    if (strchr("~!", *constraint) || (*constraint == '=' && !strchr(constraint, '*')))
      list_remove(&constraints, i);
  }
  return constraints;
}

static bool is_scalar_constraint(const char *constraint) {
  static const char *const scalar[] = {"s", "r", "{s[0-9[]*", "{m0}", "{vcc*", "{exec*"};
  return MATCHES_ANY(scalar, constraint);
}

static bool is_chain_call(LLVMValueRef call) {
  return starts_with(callee_name(call), "llvm.amdgcn.cs.chain");
}

// Whether the call passes this argument in an SGPR. A call of llvm.amdgcn.cs.chain does so with or
// without inreg, except for the one operand that holds its VGPR arguments.
static bool is_scalar_argument(LLVMValueRef call, unsigned index) {
  enum { VGPR_ARGUMENTS_OF_CHAIN = 3 };
  return is_chain_call(call) ? index != VGPR_ARGUMENTS_OF_CHAIN
                             : attribute_find(call, SLOT_ARGUMENTS + index, "inreg") != NULL;
}

static uint64_t count_divergent_scalars(LLVMValueRef call, struct uniformity *uniformity) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  FREED_BY(list_free) struct list constraints = {0};
  if (LLVMIsAInlineAsm(callee))
    constraints = argument_constraints(callee);
  uint64_t count = 0;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    bool is_scalar = i < constraints.count ? is_scalar_constraint(constraints.items[i])
                                           : is_scalar_argument(call, i);
    count += is_scalar && is_divergent(uniformity, LLVMGetOperand(call, i));
  }
  return count;
}

// Whether the call is of an intrinsic that does not return, and is not followed by `unreachable`.
// llvm.amdgcn.cs.chain is known by its name, as a release that lacks it gives it no attributes.
static bool runs_on_after_no_return(LLVMValueRef call) {
  const char *name = callee_name(call);
  return starts_with(name, "llvm.") &&
         (is_chain_call(call) ||
          attribute_find(LLVMGetCalledValue(call), SLOT_FUNCTION, "noreturn")) &&
         !LLVMIsAUnreachableInst(LLVMGetNextInstruction(call));
}

uint64_t misuses_count_divergent_scalars(LLVMModuleRef module) {
  FREED_BY(uniformity_free) struct uniformity uniformity = {0};
  uint64_t count = 0;
  FOR_CODE(call, module)
    if (LLVMIsACallInst(call))
      count += count_divergent_scalars(call, &uniformity);
  return count;
}

uint64_t misuses_count_false_returns(LLVMModuleRef module) {
  uint64_t count = 0;
  FOR_CODE(call, module)
    count += LLVMIsACallInst(call) && runs_on_after_no_return(call);
  return count;
}
