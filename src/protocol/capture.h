// What the driver and preload/capture/ say to each other. The driver preloads that library into
// every process of a user's command, and listens on a socket for as long as the command runs.
//
// Each event has a connection of its own:
//   1. The process sends a struct capture_header.
//   2. The driver reads what /proc knows of the process, and answers with one byte.
//   3. The process sends the event's payload, and shuts its side down.
//   4. The process waits until the driver closes the connection.
// During step 4 the temporary files of a failing compiler still exist, so the driver can take the
// module from them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#define CAPTURE_LIBRARY "capture.so"
// The name of the driver's socket, in Linux's abstract namespace. No disk is involved. If one
// watched command runs another, the names of all their drivers are separated by spaces.
#define CAPTURE_VARIABLE "AMDGPU_REDUCE_CAPTURE"
// If this variable is set, the device bitcode that clang writes keeps its source lines.
#define CAPTURE_LINES_VARIABLE "AMDGPU_REDUCE_KEEP_LINES"
// Remarks need source lines but no debug information, and this pattern matches no pass.
#define CAPTURE_KEEP_LINES_FLAG "-Rpass=^$"

// The library that keeps a compiler's files in one folder, and the variable that names the folder;
// see preload/confine.c.
#define CONFINE_LIBRARY "confine.so"
#define CONFINE_VARIABLE "AMDGPU_REDUCE_CONFINE"

enum capture_event {
  CAPTURE_DEVICE_JOB,      // A `clang -cc1` for a GPU starts. The payload is the GPU's name.
  CAPTURE_CRASHES,         // LLVM begins to report a crash. The payload is standard error so far.
  CAPTURE_PRINTED,         // The payload is more standard error, after CAPTURE_CRASHES.
  CAPTURE_EXITS,           // The payload is the standard error that has not been sent yet.
  CAPTURE_COMGR_ACTION,    // comgr begins an action. The payload is a sequence of fields.
  CAPTURE_ENTERS_BACK_END, // A thread begins to compile a module. The payload is such a sequence.
  CAPTURE_LEAVES_BACK_END, // That thread is done with the module.
  CAPTURE_SUCCEEDS,        // A process that has not left the back end exits with status 0.
};

struct capture_header {
  uint32_t event;
  int32_t exit_status; // The status is set only for CAPTURE_EXITS.
  int32_t thread;
};

// A field of a payload is this header, followed by `length` bytes.
struct capture_field {
  uint32_t tag;
  uint32_t number;
  uint64_t length;
};

enum comgr_tag {
  COMGR_LIBRARY,          // The bytes are the path of libamd_comgr.
  COMGR_ACTION_KIND,      // The number is an amd_comgr_action_kind_t.
  COMGR_LANGUAGE,         // The number is an amd_comgr_language_t.
  COMGR_DEVICE_LIBRARIES, // The number is 1 if the action links the device libraries.
  COMGR_ISA_NAME,
  COMGR_WORKING_FOLDER,
  COMGR_OPTION,
  COMGR_INPUT_NAME,
  COMGR_INPUT,     // The number is the amd_comgr_data_kind_t of the input that was last named.
  COMGR_SUCCEEDED, // This field comes last, once the action has returned with success.
};

enum back_end_tag {
  BACK_END_LIBRARY, // The bytes are the path of the shared LLVM.
  // The next three fields and the file type are sent only if the target machine is known.
  BACK_END_TRIPLE,
  BACK_END_GPU,
  BACK_END_FEATURES,
  BACK_END_KEPT_MODULE, // The bytes are a path, and the number is a row of protocol/front_ends.h.
  BACK_END_FILE_TYPE,   // The number is an LLVMCodeGenFileType.
  BACK_END_MODULE,      // The bytes are bitcode.
};

static inline bool capture_is_gpu_triple(const char *triple) {
  return strncmp(triple, "amdg", strlen("amdg")) == 0 ||
         strncmp(triple, "r600", strlen("r600")) == 0;
}

// Fills in the address of the socket whose name starts here, and returns the address's length.
static inline socklen_t capture_address(const char *name, struct sockaddr_un *address) {
  size_t length = strcspn(name, " ");
  length = length < sizeof address->sun_path ? length : sizeof address->sun_path - 1;
  *address = (struct sockaddr_un){.sun_family = AF_UNIX};
  memcpy(address->sun_path + 1, name, length);
  return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
}
