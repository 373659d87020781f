// Four parts of a program that look one of LLVM's functions up with dlsym(). A macro chooses the
// part: the library that has the function, a plugin that links it, a tracer, or the main program.
#include <dlfcn.h>
#include <stdio.h>

typedef int emit_function(void *machine, void *module, int type, char **error, void **buffer);
#define NAME "LLVMTargetMachineEmitToMemoryBuffer"

#if defined(REAL)
int LLVMTargetMachineEmitToMemoryBuffer(void) {
  return 7;
}
#elif defined(TRACER)
int LLVMTargetMachineEmitToMemoryBuffer(void) {
  return 100 + ((emit_function *)dlsym(RTLD_NEXT, NAME))(NULL, NULL, 0, NULL, NULL);
}
#elif defined(PLUGIN)
void plugin_look_up(void **found) {
  *found = dlsym(RTLD_DEFAULT, NAME);
}
#else
static void call(const char *label, emit_function *function) {
  if (function)
    printf("%s: %d\n", label, function(NULL, NULL, 0, NULL, NULL));
  else
    printf("%s: none, %s a cause\n", label, dlerror() ? "with" : "without");
}

int main(void) {
  call("default", dlsym(RTLD_DEFAULT, NAME));
  call("next", dlsym(RTLD_NEXT, NAME));
  void (*look_up)(void **) =
      dlsym(dlopen("./libplugin.so", RTLD_NOW | RTLD_LOCAL), "plugin_look_up");
  void *found = NULL;
  look_up(&found);
  call("plugin", found);
  return 0;
}
#endif
