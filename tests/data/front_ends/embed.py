"""A front end that opens LLVM with dlopen(): embed.py LIBRARY GPU FILE.ll"""

import ctypes
import sys
from ctypes import byref, c_void_p

TRIPLE = b"amdgcn-amd-amdhsa"
llvm = ctypes.CDLL(sys.argv[1])
for part in "TargetInfo", "Target", "TargetMC", "AsmPrinter":
    getattr(llvm, "LLVMInitializeAMDGPU" + part)()
llvm.LLVMContextCreate.restype = llvm.LLVMCreateTargetMachine.restype = c_void_p
text, module, target, error, code = (c_void_p() for _ in range(5))
llvm.LLVMCreateMemoryBufferWithContentsOfFile(sys.argv[3].encode(), byref(text), byref(error))
llvm.LLVMParseIRInContext(c_void_p(llvm.LLVMContextCreate()), text, byref(module), byref(error))
llvm.LLVMGetTargetFromTriple(TRIPLE, byref(target), byref(error))
machine = llvm.LLVMCreateTargetMachine(target, TRIPLE, sys.argv[2].encode(), b"", 2, 0, 0)
llvm.LLVMTargetMachineEmitToMemoryBuffer(c_void_p(machine), module, 1, byref(error), byref(code))
