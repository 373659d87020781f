#include "engine/compat.h"

#include "support/memory.h"
#include "syntax/releases.h"
#include "syntax/triple.h"

#include <llvm-c/IRReader.h>

// Only some releases have the following functions. They are declared weak, so each is NULL where
// the library lacks it. Where LLVM's headers declare a function too, the compiler checks that the
// two declarations agree.
#define OPTIONAL __attribute__((weak))
struct LLVMOpaquePassRegistry;
struct LLVMOpaqueOperandBundle;
// NOLINTBEGIN(readability-redundant-declaration)
OPTIONAL void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch);
OPTIONAL void LLVMInitializeScalarOpts(struct LLVMOpaquePassRegistry *registry);
OPTIONAL struct LLVMOpaquePassRegistry *LLVMGetGlobalPassRegistry(void);
OPTIONAL LLVMBuilderRef LLVMCreateBuilderForModule(LLVMModuleRef module);
OPTIONAL LLVMBuilderRef LLVMCreateBuilderInContext(LLVMContextRef context);
OPTIONAL LLVMValueRef LLVMIsAUncondBrInst(LLVMValueRef value);
OPTIONAL LLVMValueRef LLVMIsACondBrInst(LLVMValueRef value);
OPTIONAL LLVMValueRef LLVMIsABranchInst(LLVMValueRef value);
OPTIONAL LLVMTypeRef LLVMByteTypeInContext(LLVMContextRef context, unsigned bits);
OPTIONAL unsigned LLVMGetByteTypeWidth(LLVMTypeRef type);
OPTIONAL LLVMValueRef LLVMGetSwitchCaseValue(LLVMValueRef instruction, unsigned successor);
OPTIONAL unsigned LLVMGetNumOperandBundles(LLVMValueRef call);
OPTIONAL struct LLVMOpaqueOperandBundle *LLVMGetOperandBundleAtIndex(LLVMValueRef call,
                                                                     unsigned index);
OPTIONAL LLVMValueRef LLVMBuildCallWithOperandBundles(LLVMBuilderRef builder, LLVMTypeRef type,
                                                      LLVMValueRef callee, LLVMValueRef *arguments,
                                                      unsigned count,
                                                      struct LLVMOpaqueOperandBundle **bundles,
                                                      unsigned bundle_count, const char *name);
OPTIONAL LLVMBool LLVMCanValueUseFastMathFlags(LLVMValueRef value);
OPTIONAL unsigned LLVMGetFastMathFlags(LLVMValueRef value);
OPTIONAL void LLVMSetFastMathFlags(LLVMValueRef value, unsigned flags);
OPTIONAL LLVMBool LLVMParseIRInContext2(LLVMContextRef context, LLVMMemoryBufferRef buffer,
                                        LLVMModuleRef *module, char **message);
OPTIONAL LLVMBool LLVMParseIRInContext(LLVMContextRef context, LLVMMemoryBufferRef buffer,
                                       LLVMModuleRef *module, char **message);
// NOLINTEND(readability-redundant-declaration)

// A deprecated function is called only in the releases that lack its replacement.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// Whether the library's major version is at least `wanted`. LLVM 14 and 15 lack LLVMGetVersion()
// and count as version 0; no caller needs to tell them apart.
static bool is_at_least(unsigned wanted) {
  unsigned release = 0;
  if (LLVMGetVersion)
    LLVMGetVersion(&release, NULL, NULL);
  return release >= wanted;
}

void compat_register_passes(void) {
  // Unless these passes are registered, some of them have no name in a stack dump.
  if (LLVMInitializeScalarOpts && LLVMGetGlobalPassRegistry)
    LLVMInitializeScalarOpts(LLVMGetGlobalPassRegistry());
}

bool compat_functions_honour_inreg(void) {
  return is_at_least(18);
}

bool compat_opt_infers_layout(void) {
  return is_at_least(18);
}

const char *compat_instcombine(void) {
  return is_at_least(18) ? "instcombine<no-verify-fixpoint>" : "instcombine";
}

bool compat_verifies_work_group_size(void) {
  return is_at_least(23);
}

bool compat_wants_gpu_in_triple(void) {
  return is_at_least(FIRST_RELEASE_WANTING_GPU_TRIPLES);
}

LLVMBuilderRef compat_create_builder(LLVMModuleRef module) {
  return LLVMCreateBuilderForModule ? LLVMCreateBuilderForModule(module)
                                    : LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
}

bool compat_is_branch(LLVMValueRef value) {
  if (LLVMIsAUncondBrInst)
    return LLVMIsAUncondBrInst(value) || LLVMIsACondBrInst(value);
  // The parentheses keep a macro of this name in LLVM's headers from replacing the call.
  return (LLVMIsABranchInst)(value);
}

unsigned compat_byte_type_bits(LLVMTypeRef type) {
  // The engine may be built with headers that lack the kind of byte types, so the kind is taken
  // from a sample type.
  bool is_byte =
      LLVMByteTypeInContext &&
      LLVMGetTypeKind(type) == LLVMGetTypeKind(LLVMByteTypeInContext(LLVMGetTypeContext(type), 8));
  return is_byte ? LLVMGetByteTypeWidth(type) : 0;
}

LLVMValueRef compat_switch_case_value(LLVMValueRef instruction, unsigned successor) {
  // Releases without this function keep each case's value as the operand before its successor.
  return LLVMGetSwitchCaseValue ? LLVMGetSwitchCaseValue(instruction, successor)
                                : LLVMGetOperand(instruction, 2 * successor);
}

bool compat_copies_bundles(void) {
  return LLVMGetOperandBundleAtIndex;
}

// Builds a call with the operand bundles and fast-math flags of `model`.
static LLVMValueRef build_call_like(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef callee,
                                    LLVMValueRef *arguments, unsigned count, LLVMValueRef model) {
  unsigned bundle_count = LLVMGetNumOperandBundles(model);
  FREED struct LLVMOpaqueOperandBundle **bundles = xcalloc(bundle_count, sizeof(void *));
  for (unsigned i = 0; i < bundle_count; i++)
    bundles[i] = LLVMGetOperandBundleAtIndex(model, i);
  LLVMValueRef call = LLVMBuildCallWithOperandBundles(builder, type, callee, arguments, count,
                                                      bundles, bundle_count, "");
  if (LLVMCanValueUseFastMathFlags(model) && LLVMCanValueUseFastMathFlags(call))
    LLVMSetFastMathFlags(call, LLVMGetFastMathFlags(model));
  return call;
}

LLVMValueRef compat_build_call(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef callee,
                               LLVMValueRef *arguments, unsigned count, LLVMValueRef model) {
  LLVMValueRef call = model && compat_copies_bundles()
                          ? build_call_like(builder, type, callee, arguments, count, model)
                          : LLVMBuildCall2(builder, type, callee, arguments, count, "");
  if (model && LLVMIsTailCall(model))
    LLVMSetTailCall(call, true);
  return call;
}

LLVMModuleRef compat_parse(LLVMContextRef context, const char *bytes, size_t length,
                           const char *name, char **message) {
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(bytes, length, name, /*RequiresNullTerminator=*/true);
  LLVMModuleRef module = NULL;
  if (!LLVMParseIRInContext2) // The older function frees the buffer itself.
    return LLVMParseIRInContext(context, buffer, &module, message) ? NULL : module;
  bool failed = LLVMParseIRInContext2(context, buffer, &module, message);
  LLVMDisposeMemoryBuffer(buffer);
  return failed ? NULL : module;
}
