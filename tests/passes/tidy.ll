; One candidate holds every cosmetic edit.
; PASSES: tidy,arguments,attributes,alignments,names,header,metadata,linkage,flags

; KEEP: load

; RESULT-NOT: source_filename
; RESULT: define i32 @func({{i32\*|ptr}} %ptr) {
; RESULT-NEXT: %load = load i32, {{i32\*|ptr}} %ptr, align 4{{$}}
; RESULT-NEXT: ret i32 %load
; RESULT-NOT: !

source_filename = "mine.c"

define linkonce_odr hidden i32 @mine(i32* noundef %from, i32 %unused) nounwind {
  %got = load volatile i32, i32* %from, align 1, !nontemporal !0
  ret i32 %got
}

!0 = !{i32 1}
