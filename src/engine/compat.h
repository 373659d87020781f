// Hides the differences of the C API between LLVM releases. One build of the engine serves all
// releases, so each difference is decided at run time. Where possible, the decision depends on
// which functions the library exports and not on its version, as a vendor's fork may sit between
// two releases.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Registers the legacy scalar passes as llc does, in the releases whose C API can do so.
void compat_register_passes(void);

// Whether `inreg` puts an argument of a plain function in a scalar register.
bool compat_functions_honour_inreg(void);
// Whether opt gives the target's data layout to a module that has none.
bool compat_opt_infers_layout(void);
// Returns the pipeline text for instcombine, without the fixpoint check of newer releases.
const char *compat_instcombine(void);

// Whether code generation warns of a triple that names no GPU.
bool compat_wants_gpu_in_triple(void);
// Whether the verifier refuses !reqd_work_group_size without "amdgpu-flat-work-group-size".
bool compat_verifies_work_group_size(void);

LLVMBuilderRef compat_create_builder(LLVMModuleRef module);
bool compat_is_branch(LLVMValueRef value);
// Returns the width of a byte type such as b32, or 0 for any other type.
unsigned compat_byte_type_bits(LLVMTypeRef type);
LLVMValueRef compat_switch_case_value(LLVMValueRef instruction, unsigned successor);

// Whether compat_build_call() can copy operand bundles.
bool compat_copies_bundles(void);
// Builds a call. If `model` is not NULL, the new call gets that call's tail marker; and if
// compat_copies_bundles() is true, also its operand bundles and fast-math flags.
LLVMValueRef compat_build_call(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef callee,
                               LLVMValueRef *arguments, unsigned count, LLVMValueRef model);

// Parses text or bitcode, which must be followed by a NUL. On failure, returns NULL and sets
// `*message` to LLVM's error message.
LLVMModuleRef compat_parse(LLVMContextRef context, const char *bytes, size_t length,
                           const char *name, char **message);
