<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="amdgpu-reduce" tests="4" failures="3" errors="0">
    <testcase classname="no-failure" name="crashes/add.ll"></testcase>
    <testcase classname="1f59cee8e089" name="crashes/fdiv.ll"><failure type="legalize" message="Unsupported libcall legalization, with fdiv fp128">New failure 1f59cee8e089, LLVM 99.0.0: unsupported libcall legalization&#10;See 1f59cee8e089/report.md</failure></testcase>
    <testcase classname="33ef036eb325" name="crashes/fmul.ll"><failure type="legalize" message="Unsupported libcall legalization, with fmul fp128">New failure 33ef036eb325, LLVM 99.0.0: unsupported libcall legalization&#10;See 33ef036eb325/report.md</failure></testcase>
    <testcase classname="0a71bd2770a7" name="crashes/urem.ll"><failure type="cannot-select" message="Cannot select urem">New failure 0a71bd2770a7, LLVM 99.0.0: cannot select: urem i32&#10;See 0a71bd2770a7/report.md</failure></testcase>
  </testsuite>
</testsuites>
