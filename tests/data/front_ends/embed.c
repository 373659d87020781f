// The smallest front end that holds a shared LLVM: embed GPU FILE.ll...
// It compiles each file in turn through the C API, and prints the size of each object.
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <stdio.h>

int main(int count, char **words) {
  const char *triple = "amdgcn-amd-amdhsa";
  LLVMTargetRef target;
  char *error;
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  if (count < 2 || LLVMGetTargetFromTriple(triple, &target, &error))
    return 2;
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      target, triple, words[1], "", LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelDefault);
  for (int i = 2; i < count; i++) {
    LLVMMemoryBufferRef text, object;
    LLVMModuleRef module;
    if (LLVMCreateMemoryBufferWithContentsOfFile(words[i], &text, &error) ||
        LLVMParseIRInContext(LLVMContextCreate(), text, &module, &error))
      return 2;
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &error, &object))
      return 2;
    printf("%zu\n", LLVMGetBufferSize(object));
  }
  return 0;
}
