#include "preload/capture/back_end_hooks.h"

#include "preload/capture/driver_socket.h"
#include "preload/capture/real_functions.h"
#include "protocol/front_ends.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdatomic.h>
#include <stdio.h>

#define CALLER __builtin_return_address(0)

static atomic_int entered_threads;
// What the calling thread has entered the back end with: a pass manager, a module, or a row of
// protocol/front_ends.h.
static _Thread_local const void *entered_with;
static _Thread_local bool is_thread_ignored;

void back_end_set_ignored(bool is_ignored) {
  is_thread_ignored = is_ignored;
}

bool back_end_is_entered(void) {
  return entered_threads > 0;
}

void back_end_forget(void) {
  entered_threads = 0;
  entered_with = NULL;
}

static void note_entry(const void *owner) {
  entered_threads += !entered_with;
  entered_with = owner;
}

static void leave(const void *owner) {
  if (!entered_with || entered_with != owner)
    return;
  int saved_errno = errno;
  entered_with = NULL;
  entered_threads--;
  struct driver_event event = driver_begin_event(CAPTURE_LEAVES_BACK_END, 0);
  driver_end_event(&event);
  errno = saved_errno;
}

// In a build of many shared libraries, only the caller may have loaded the one with the function.
static void *llvm_function(const char *name, const void *real, const void *caller) {
  void *function = real_function_beside(name, real);
  return function ? function : real_function(name, caller);
}

// Sends a string that the C API returns for the target machine. Returns whether the string is the
// triple of an AMD GPU. An event without a connection sends nothing, and so only asks that.
static bool send_setting(const struct driver_event *event, enum back_end_tag tag,
                         const char *getter_name, void *machine, const void *real) {
  char *(*get)(void *) = real_function_beside(getter_name, real);
  void (*dispose)(char *) = real_function_beside("LLVMDisposeMessage", real);
  char *value = get && dispose ? get(machine) : NULL;
  bool is_gpu = value && capture_is_gpu_triple(value);
  if (value) {
    driver_send_field(event, tag, 0, value, strlen(value));
    dispose(value);
  }
  return is_gpu;
}

static void send_module(const struct driver_event *event, void *module, const void *real,
                        const void *caller) {
  void *(*write)(void *) = llvm_function("LLVMWriteBitcodeToMemoryBuffer", real, caller);
  const char *(*get_start)(void *) = llvm_function("LLVMGetBufferStart", real, caller);
  size_t (*get_size)(void *) = llvm_function("LLVMGetBufferSize", real, caller);
  void (*dispose)(void *) = llvm_function("LLVMDisposeMemoryBuffer", real, caller);
  void *buffer = event->count && write && get_start && get_size && dispose ? write(module) : NULL;
  if (!buffer)
    return;
  driver_send_field(event, BACK_END_MODULE, 0, get_start(buffer), get_size(buffer));
  dispose(buffer);
}

// Sends the module to the driver, if it is one for an AMD GPU. `machine` is NULL if the caller has
// not passed its target machine. `real` is the function of LLVM's that is about to run.
static void enter(const void *owner, void *module, void *machine, int file_type, const void *real,
                  const void *caller) {
  static const char triple_getter[] = "LLVMGetTargetMachineTriple";
  if (!driver_is_known() || is_thread_ignored)
    return;
  int saved_errno = errno;
  const char *(*get_triple)(void *) = llvm_function("LLVMGetTarget", real, caller);
  Dl_info library;
  if ((machine
           ? send_setting(&(struct driver_event){0}, BACK_END_TRIPLE, triple_getter, machine, real)
           : get_triple && capture_is_gpu_triple(get_triple(module))) &&
      dladdr(real, &library)) {
    note_entry(owner);
    struct driver_event event = driver_begin_event(CAPTURE_ENTERS_BACK_END, 0);
    driver_send_field(&event, BACK_END_LIBRARY, 0, library.dli_fname, strlen(library.dli_fname));
    if (machine) {
      send_setting(&event, BACK_END_TRIPLE, triple_getter, machine, real);
      send_setting(&event, BACK_END_GPU, "LLVMGetTargetMachineCPU", machine, real);
      send_setting(&event, BACK_END_FEATURES, "LLVMGetTargetMachineFeatureString", machine, real);
      driver_send_field(&event, BACK_END_FILE_TYPE, file_type, NULL, 0);
    }
    send_module(&event, module, real, caller);
    driver_end_event(&event);
  }
  errno = saved_errno;
}

// The hooks of the C++ API end in a tail call, so that a stack dump has no frame of this library.
// So the back end counts as left when its pass manager is destroyed.
#define RUN_PASSES "_ZN4llvm6legacy11PassManager3runERNS_6ModuleE"
#define DESTROY_PASSES "_ZN4llvm6legacy11PassManagerD1Ev"

// This function keeps the variables of enter() out of the hook, where they would prevent the tail
// call.
__attribute__((noinline)) static void *enter_passes(void *passes, void *module,
                                                    const void *caller) {
  void *real = real_function(RUN_PASSES, caller);
  enter(passes, module, /*machine=*/NULL, /*file_type=*/0, real, caller);
  return real;
}

__attribute__((noinline)) static void *leave_passes(void *passes, const char *name,
                                                    const void *caller) {
  leave(passes);
  return real_function(name, caller);
}

INTERPOSED bool run_passes(void *passes, void *module) __asm__(RUN_PASSES);
bool run_passes(void *passes, void *module) {
  return ((bool (*)(void *, void *))enter_passes(passes, module, CALLER))(passes, module);
}

INTERPOSED void destroy_passes(void *passes) __asm__(DESTROY_PASSES);
void destroy_passes(void *passes) {
  ((void (*)(void *))leave_passes(passes, DESTROY_PASSES, CALLER))(passes);
}

INTERPOSED void LLVMDisposePassManager(void *passes) {
  ((void (*)(void *))leave_passes(passes, __func__, CALLER))(passes);
}

typedef int emit_to_buffer(void *machine, void *module, int type, char **error, void **buffer);
typedef int emit_to_file(void *machine, void *module, const char *path, int type, char **error);
enum { TO_BUFFER, TO_FILE };

static int watch_to_buffer(emit_to_buffer *real, void *machine, void *module, int type,
                           char **error, void **buffer) {
  enter(module, module, machine, type, real, real);
  int status = real(machine, module, type, error, buffer);
  leave(module);
  return status;
}

static int watch_to_file(emit_to_file *real, void *machine, void *module, const char *path,
                         int type, char **error) {
  enter(module, module, machine, type, real, real);
  int status = real(machine, module, path, type, error);
  leave(module);
  return status;
}

INTERPOSED int LLVMTargetMachineEmitToMemoryBuffer(void *machine, void *module, int type,
                                                   char **error, void **buffer) {
  return watch_to_buffer(real_function(__func__, CALLER), machine, module, type, error, buffer);
}

INTERPOSED int LLVMTargetMachineEmitToFile(void *machine, void *module, const char *path, int type,
                                           char **error) {
  return watch_to_file(real_function(__func__, CALLER), machine, module, path, type, error);
}

static int to_buffer_looked_up(void *machine, void *module, int type, char **error, void **buffer) {
  return watch_to_buffer(back_end_functions[TO_BUFFER].real, machine, module, type, error, buffer);
}

static int to_file_looked_up(void *machine, void *module, const char *path, int type,
                             char **error) {
  return watch_to_file(back_end_functions[TO_FILE].real, machine, module, path, type, error);
}

struct wrapped_function back_end_functions[] = {
    [TO_BUFFER] = {"LLVMTargetMachineEmitToMemoryBuffer", .wrapper = to_buffer_looked_up},
    [TO_FILE] = {"LLVMTargetMachineEmitToFile", .wrapper = to_file_looked_up},
    {.name = NULL}};

// A front end with a static LLVM moves each stage of a kernel into its cache; see
// protocol/front_ends.h.
static void note_kept_file(const char *path) {
  for (size_t i = 0; i < CACHING_FRONT_END_COUNT; i++) {
    const struct caching_front_end *row = &caching_front_ends[i];
    if (fnmatch(row->finished_files, path, 0) == 0)
      leave(row);
    if (fnmatch(row->module_files, path, 0) != 0)
      continue;
    note_entry(row);
    struct driver_event event = driver_begin_event(CAPTURE_ENTERS_BACK_END, 0);
    driver_send_field(&event, BACK_END_KEPT_MODULE, (int)i, path, strlen(path));
    driver_end_event(&event);
  }
}

static int (*_Atomic next_rename)(const char *from, const char *to);

void back_end_hooks_start(void) {
  next_rename = real_dlsym()(RTLD_NEXT, "rename");
}

INTERPOSED int rename(const char *from, const char *to) {
  if (!next_rename) // The constructor of another library may rename a file before ours has run.
    back_end_hooks_start();
  int status = next_rename(from, to), saved_errno = errno;
  if (status == 0 && driver_is_known())
    note_kept_file(to);
  errno = saved_errno;
  return status;
}
