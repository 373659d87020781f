; Names say what things are, and are numbered only where they repeat. Declarations go last.

; KEEP: %needed

; RESULT: @lds = 
; RESULT: define amdgpu_kernel void @kernel({{.*}} %ptr, {{.*}} %out, i32 %idx, i1 %cond, i32 %needed)
; RESULT-NEXT: entry:
; RESULT: loop:
; RESULT-NEXT: %gep = 
; RESULT-NEXT: %load = 
; RESULT-NEXT: %add0 = 
; RESULT-NEXT: %add1 = 
; RESULT: call void @callee()
; RESULT: exit:
; RESULT: declare void @callee()

@tile = addrspace(3) global i32 undef

declare void @notify()

define amdgpu_kernel void @secret(i32* %from, i32* %to, i32 %0, i1 %again, i32 %needed) {
  br label %for.body.i.i

for.body.i.i:
  %arrayidx17 = getelementptr i32, i32* %from, i32 %0
  %2 = load i32, i32* %arrayidx17
  %add1 = add i32 %2, %needed
  %add0 = add i32 %add1, 1
  store i32 %add0, i32* %to
  call void @notify()
  br i1 %again, label %for.body.i.i, label %3

3:
  ret void
}
