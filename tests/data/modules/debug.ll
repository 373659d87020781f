; Debug information, with an inlined call. From LLVM 19 on, the intrinsics are read as records.
source_filename = "/home/someone/payroll/wages.cl"
target triple = "amdgcn-amd-amdhsa"

define double @wages(double %hours, i1 %overtime) !dbg !5 {
entry:
  call void @llvm.dbg.value(metadata double %hours, metadata !9, metadata !DIExpression()), !dbg !10
  br i1 %overtime, label %extra, label %total, !dbg !10

extra:
  %more = call double @bonus(double %hours), !dbg !10
  call void @llvm.dbg.value(metadata double %more, metadata !12, metadata !DIExpression(DW_OP_stack_value)), !dbg !13
  br label %total, !dbg !13

total:
  %paid = phi double [ %hours, %entry ], [ %more, %extra ]
  %rounded = call double @llvm.sin.f64(double %paid), !dbg !10
  ret double %rounded, !dbg !10
}

define double @bonus(double %hours) !dbg !11 {
  %half = fmul double %hours, 1.5, !dbg !14
  call void @llvm.dbg.value(metadata double %half, metadata !12, metadata !DIExpression()), !dbg !14
  ret double %half, !dbg !14
}

declare double @llvm.sin.f64(double)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}

!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, producer: "payroll compiler", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug)
!1 = !DIFile(filename: "wages.cl", directory: "/home/someone/payroll", checksumkind: CSK_MD5, checksum: "00112233445566778899aabbccddeeff")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !DIBasicType(name: "money", size: 64, encoding: DW_ATE_float)
!5 = distinct !DISubprogram(name: "wages", linkageName: "payroll_wages", scope: !1, file: !1, line: 3, type: !6, scopeLine: 3, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !8)
!6 = !DISubroutineType(types: !7)
!7 = !{!4, !4}
!8 = !{!9}
!9 = !DILocalVariable(name: "hours", arg: 1, scope: !5, file: !1, line: 3, type: !4)
!10 = !DILocation(line: 4, column: 2, scope: !5)
!11 = distinct !DISubprogram(name: "bonus", scope: !1, file: !1, line: 1, type: !6, spFlags: DISPFlagDefinition, unit: !0)
!12 = !DILocalVariable(name: "half", scope: !11, file: !1, line: 1, type: !4)
!13 = !DILocation(line: 1, column: 9, scope: !11, inlinedAt: !10)
!14 = !DILocation(line: 1, column: 9, scope: !11)
