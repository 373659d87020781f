// Every difference between LLVM releases. One build of the engine serves them all, so each is
// decided at run time; by what the library offers where possible, as a vendor's fork may sit
// between two.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

void compat_register_passes(void);

// Whether `inreg` puts an argument of a plain function in a scalar register.
bool compat_functions_honour_inreg(void);
// Whether opt gives a module without data layout that of its target.
bool compat_opt_infers_layout(void);
const char *compat_instcombine(void);

// Whether code generation warns of a triple that names no GPU.
bool compat_wants_gpu_in_triple(void);
// Whether the verifier refuses !reqd_work_group_size without "amdgpu-flat-work-group-size".
bool compat_verifies_work_group_size(void);

LLVMBuilderRef compat_create_builder(LLVMModuleRef module);
bool compat_is_branch(LLVMValueRef value);
// The width of a byte type such as b32; 0 for any other type.
unsigned compat_byte_type_bits(LLVMTypeRef type);
LLVMValueRef compat_switch_case_value(LLVMValueRef instruction, unsigned successor);

// Whether compat_build_call() can copy operand bundles.
bool compat_copies_bundles(void);
// A call with the bundles of `model`, which may be NULL, and its tail and fast-math flags.
LLVMValueRef compat_build_call(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef callee,
                               LLVMValueRef *arguments, unsigned count, LLVMValueRef model);

// Parses text or bitcode that a NUL follows. On failure, `*message` is LLVM's.
LLVMModuleRef compat_parse(LLVMContextRef context, const char *bytes, size_t length,
                           const char *name, char **message);
