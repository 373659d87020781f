#include "engine/edit/call_repair.h"

#include "engine/edit/instruction_removal.h"
#include "support/text.h"

#include <string.h>

// The verifier accepts these intrinsics only in certain functions or positions.
static const char *const restricted_intrinsics[] = {"llvm.amdgcn.cs.chain",
                                                    "llvm.amdgcn.set.inactive.chain.arg",
                                                    "llvm.amdgcn.init.exec.from.input",
                                                    "llvm.amdgcn.call.whole.wave",
                                                    "llvm.experimental.deoptimize",
                                                    "llvm.localescape",
                                                    "llvm.va_start"};

bool call_repair(struct edit *edit, const char *complaint) {
  bool blames_tail_call = strstr(complaint, "musttail") || strstr(complaint, "guarantee tail call");
  FREED_ITEMS struct values to_remove = {0};
  FOR_CODE(call, edit->parsed->module) {
    if (blames_tail_call && LLVMIsACallInst(call))
      LLVMSetTailCall(call, false);
    if (STARTS_WITH_ANY(callee_name(call), restricted_intrinsics) &&
        strstr(complaint, callee_name(call)))
      ARRAY_PUSH(to_remove, call);
  }
  // A repair should change no more than it must, so the values that the calls used are left in
  // place.
  remove_instructions(edit, &to_remove, INPUTS_LEFT);
  return blames_tail_call || to_remove.count;
}
