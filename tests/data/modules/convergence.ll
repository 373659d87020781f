; Convergence tokens, from LLVM 17 on.
target triple = "amdgcn-amd-amdhsa"

define i32 @gather(i32 %x, i32 %n) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %x) [ "convergencectrl"(token %outer) ]
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %work, label %latch

work:
  %value = call i32 @step(i32 %first) [ "convergencectrl"(token %inner) ]
  br label %latch

latch:
  %gain = phi i32 [ %value, %work ], [ 1, %loop ]
  %next = add i32 %i, %gain
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %next
}

define i32 @step(i32 %x) convergent {
  %own = call token @llvm.experimental.convergence.entry()
  %twice = shl i32 %x, 1
  %all = call i32 @llvm.amdgcn.readfirstlane(i32 %twice) [ "convergencectrl"(token %own) ]
  ret i32 %all
}

declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare i32 @llvm.amdgcn.readfirstlane(i32)
