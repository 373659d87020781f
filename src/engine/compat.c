#include "engine/compat.h"

#include "support/memory.h"
#include "syntax/triple.h"

#include <llvm-c/IRReader.h>
#include <llvm/Config/llvm-config.h>

#ifdef HAVE_LLVMInitializeScalarOpts
#include <llvm-c/Initialization.h>
#endif

void compat_register_passes(void) {
#ifdef HAVE_LLVMInitializeScalarOpts
  // llc does this; without it some passes have no name in a stack dump.
  LLVMInitializeScalarOpts(LLVMGetGlobalPassRegistry());
#endif
}

bool compat_functions_honour_inreg(void) {
  return LLVM_VERSION_MAJOR >= 18;
}

bool compat_opt_infers_layout(void) {
  return LLVM_VERSION_MAJOR >= 18;
}

const char *compat_instcombine(void) {
  return LLVM_VERSION_MAJOR >= 18 ? "instcombine<no-verify-fixpoint>" : "instcombine";
}

bool compat_wants_gpu_in_triple(void) {
  return LLVM_VERSION_MAJOR >= FIRST_RELEASE_WANTING_GPU_TRIPLES;
}

LLVMBuilderRef compat_create_builder(LLVMModuleRef module) {
#ifdef HAVE_LLVMCreateBuilderForModule
  return LLVMCreateBuilderForModule(module);
#else
  return LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
#endif
}

bool compat_is_branch(LLVMValueRef value) {
#ifdef HAVE_LLVMUncondBr
  return LLVMIsAUncondBrInst(value) || LLVMIsACondBrInst(value);
#else
  return LLVMIsABranchInst(value);
#endif
}

unsigned compat_byte_type_bits(LLVMTypeRef type) {
#ifdef HAVE_LLVMByteTypeKind
  return LLVMGetTypeKind(type) == LLVMByteTypeKind ? LLVMGetByteTypeWidth(type) : 0;
#else
  (void)type;
  return 0;
#endif
}

LLVMValueRef compat_switch_case_value(LLVMValueRef instruction, unsigned successor) {
#ifdef HAVE_LLVMGetSwitchCaseValue
  return LLVMGetSwitchCaseValue(instruction, successor);
#else
  return LLVMGetOperand(instruction, 2 * successor);
#endif
}

bool compat_copies_bundles(void) {
#ifdef HAVE_LLVMGetOperandBundleAtIndex
  return true;
#else
  return false;
#endif
}

LLVMValueRef compat_build_call(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef callee,
                               LLVMValueRef *arguments, unsigned count, LLVMValueRef model) {
#ifdef HAVE_LLVMGetOperandBundleAtIndex
  unsigned bundle_count = model ? LLVMGetNumOperandBundles(model) : 0;
  FREED LLVMOperandBundleRef *bundles = xcalloc(bundle_count, sizeof *bundles);
  for (unsigned i = 0; i < bundle_count; i++)
    bundles[i] = LLVMGetOperandBundleAtIndex(model, i);
  LLVMValueRef call = LLVMBuildCallWithOperandBundles(builder, type, callee, arguments, count,
                                                      bundles, bundle_count, "");
  if (model && LLVMCanValueUseFastMathFlags(model) && LLVMCanValueUseFastMathFlags(call))
    LLVMSetFastMathFlags(call, LLVMGetFastMathFlags(model));
#else
  LLVMValueRef call = LLVMBuildCall2(builder, type, callee, arguments, count, "");
#endif
  if (model && LLVMIsTailCall(model))
    LLVMSetTailCall(call, true);
  return call;
}

LLVMModuleRef compat_parse(LLVMContextRef context, const char *bytes, size_t length,
                           const char *name, char **message) {
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(bytes, length, name, /*RequiresNullTerminator=*/true);
  LLVMModuleRef module = NULL;
#ifdef HAVE_LLVMParseIRInContext2
  bool failed = LLVMParseIRInContext2(context, buffer, &module, message);
  LLVMDisposeMemoryBuffer(buffer);
#else
  bool failed = LLVMParseIRInContext(context, buffer, &module, message);
#endif
  return failed ? NULL : module;
}
