#include "engine/self_test.h"

#include "engine/candidate.h"
#include "engine/compat.h"
#include "engine/compile.h"
#include "engine/ir/values.h"
#include "support/memory.h"

#include <string.h>

static const char sample[] = "define <2 x float> @f(<2 x float> %x, i32 %unused) {\n"
                             "  %sum = fadd <2 x float> %x, %x\n"
                             "  br label %end\n"
                             "end:\n"
                             "  ret <2 x float> %sum\n"
                             "}\n";

// Whether the library numbers opcodes and type kinds as the headers that the engine was built with
// do.
static bool enum_values_agree(LLVMModuleRef module) {
  LLVMValueRef sum = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(LLVMGetFirstFunction(module)));
  return LLVMGetInstructionOpcode(sum) == LLVMFAdd &&
         compat_is_branch(LLVMGetNextInstruction(sum)) &&
         LLVMGetTypeKind(LLVMTypeOf(sum)) == LLVMVectorTypeKind &&
         LLVMGetTypeKind(type_scalar(LLVMTypeOf(sum))) == LLVMFloatTypeKind;
}

bool self_test_run(struct problem *problem) {
  static struct loaded_module loaded;
  static char *flags[] = {"-mcpu=gfx900", NULL};
  loaded_module_set_policy(&loaded, &(struct edit_policy){0}, &(struct list){0});
  if (!target_configure(&loaded.target, &(struct configure_message){.tool = TOOL_LLC},
                        &(struct list){flags, 1}, problem) ||
      !loaded_module_read(&loaded, &(struct text){(char *)sample, strlen(sample), 0},
                          &(struct load_message){.is_printed = true}, problem))
    return false;
  if (!enum_values_agree(loaded.parsed.module))
    return FAIL_WITH(problem, PROBLEM_UNREADABLE, "it numbers opcodes or types in another way");
  // The pass `arguments` must remove %unused, which is the only i32 in the sample.
  if (!candidate_make(&loaded, PASS_arguments, &(struct site_range){.begin = 0, .end = 1},
                      /*range_count=*/1, problem))
    return false;
  if (strstr(loaded.parsed.text, "i32"))
    return FAIL_WITH(problem, PROBLEM_UNREADABLE, "an edit has no effect");
  FREED char *assembly = compile_to_assembly(&loaded.target, &loaded.parsed);
  return strstr(assembly, "v_add_f32") ||
         FAIL_WITH(problem, PROBLEM_UNREADABLE, "a sum does not compile to an addition");
}
