// Between the driver and preload/capture.c, which it puts into every process of a user's command.
#pragma once

// The folder of one run. It holds links to the library and to the driver, under these names.
#define CAPTURE_VARIABLE "AMDGPU_REDUCE_CAPTURE"
#define CAPTURE_LIBRARY "capture.so"
#define CAPTURE_DRIVER "driver"
// A line for each folder that comgr has made.
#define CAPTURE_COMGR_FOLDERS "comgr-folders"

// A compiler's process becomes: DRIVER CAPTURE_JOB_FLAG PROGRAM ARGV0 ARGUMENT...
#define CAPTURE_JOB_FLAG "--run-captured-job"
