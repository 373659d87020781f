; Shapes on which edits have crashed: a call to an alias, a tracked assignment, a string, and an
; intrinsic whose types the verifier takes for granted.
@text = addrspace(4) constant [3 x i8] c"ab\00"
@other_name = alias i32 (i32), ptr @twice

define i32 @twice(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}

define i32 @caller(i32 %x) !dbg !4 {
  %slot = alloca i32, addrspace(5)
  %y = call i32 @other_name(i32 %x), !dbg !7
  store i32 %y, ptr addrspace(5) %slot, !DIAssignID !8
  call void @llvm.dbg.assign(metadata i32 %y, metadata !6, metadata !DIExpression(), metadata !8, metadata ptr addrspace(5) %slot, metadata !DIExpression()), !dbg !7
  %z = mul i32 %y, %x
  ret i32 %z
}

define <2 x i16> @part(<4 x i16> %v) {
  %r = call <2 x i16> @llvm.vector.extract.v2i16.v4i16(<4 x i16> %v, i64 0)
  ret <2 x i16> %r
}

declare <2 x i16> @llvm.vector.extract.v2i16.v4i16(<4 x i16>, i64)
declare void @llvm.dbg.assign(metadata, metadata, metadata, metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "caller", scope: !1, file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "y", scope: !4, type: !5)
!7 = !DILocation(line: 1, scope: !4)
!8 = distinct !DIAssignID()
