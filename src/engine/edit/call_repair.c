#include "engine/edit/call_repair.h"

#include "engine/edit/instruction_removal.h"
#include "support/text.h"

#include <string.h>

static const char *const demanding[] = {"llvm.amdgcn.cs.chain",
                                        "llvm.amdgcn.set.inactive.chain.arg",
                                        "llvm.amdgcn.init.exec.from.input",
                                        "llvm.amdgcn.call.whole.wave",
                                        "llvm.experimental.deoptimize",
                                        "llvm.localescape",
                                        "llvm.va_start"};

bool call_repair(struct edit *edit, const char *complaint) {
  bool blames_tail_call = strstr(complaint, "musttail") || strstr(complaint, "guarantee tail call");
  FREED_ITEMS struct values doomed = {0};
  FOR_CODE(call, edit->parsed->module) {
    if (blames_tail_call && LLVMIsACallInst(call))
      LLVMSetTailCall(call, false);
    if (STARTS_WITH_ANY(callee_name(call), demanding) && strstr(complaint, callee_name(call)))
      ARRAY_PUSH(doomed, call);
  }
  removal_remove(edit, &doomed, INPUTS_LEFT);
  return blames_tail_call || doomed.count;
}
