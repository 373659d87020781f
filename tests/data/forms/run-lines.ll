; RUN: not --crash llc -mtriple=amdgcn-amd-amdhsa -mcpu gfx900 \
; RUN:   -o /dev/null %s 2>&1 | FileCheck %s
; RUN: env LC_ALL=C not llc -global-isel --mcpu=gfx1030 < %s > %t 2> %t.err && FileCheck %s < %t.err
; RUN: opt -S -passes='default<O1>' %s | llc -O=1 -mcpu=gfx942 -pass-remarks-output=%t.yaml -o -
; RUN: not --crash llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
; XRUN: llc -mcpu=gfx600 < %s

; CHECK: LLVM ERROR

target triple = "amdgcn-amd-amdhsa"

define <2 x double> @power(<2 x double> %x, <2 x double> %y) {
  %r = call <2 x double> @llvm.pow.v2f64(<2 x double> %x, <2 x double> %y)
  ret <2 x double> %r
}

declare <2 x double> @llvm.pow.v2f64(<2 x double>, <2 x double>)
