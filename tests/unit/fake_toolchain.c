#include "fake_toolchain.h"

#include <signal.h>
#include <string.h>

static void compile(struct toolchain *toolchain, struct candidate *candidate,
                    const struct run_request *request, const struct cancel *cancel,
                    struct compilation *compilation) {
  (void)cancel;
  struct fake_toolchain *fake = (struct fake_toolchain *)toolchain;
  const char *module = candidate->module->data;
  struct process_result *result = &compilation->result;
  fake->runs++;
  fake->last_request = *request;
  compilation->fidelity = request->fidelity;
  const char *message = strstr(module, "bug") && !fake->has_fixed_bug ? "LLVM ERROR: the bug\n"
                        : strstr(module, "other") ? "LLVM ERROR: something else\n"
                                                  : "";
  text_add(&result->diagnostics, message);
  result->kind = strstr(module, "hang") ? PROCESS_TIMED_OUT
                 : *message             ? PROCESS_SIGNALLED
                                        : PROCESS_EXITED;
  result->code = result->kind == PROCESS_SIGNALLED ? SIGABRT : 0;
  const char *place = after_prefix(module, "segfault in ");
  if (place) {
    text_format(&result->diagnostics,
                "Stack dump:\n0.\tRunning pass '%.*s' on function '@f'\n"
                "0  libLLVM.so 0x0000000000001000 llvm::%s() + 1\n",
                (int)strcspn(place, ":"), place, strchr(place, ':') + 1);
    result->kind = PROCESS_SIGNALLED;
    result->code = SIGSEGV;
  }
  if (strstr(module, "invalid"))
    problem_set(&compilation->problem, PROBLEM_INVALID_IR, xstrdup("no such value"));
}

void fake_toolchain_init(struct fake_toolchain *fake, const char *version) {
  *fake = (struct fake_toolchain){
      {version, version, (int)strtol(version, NULL, 10), NULL, &fake->base, &fake->installation,
       .is_built_for = true, compile},
      .installation = {.prefix = "/nowhere", .tool_folder = "/nowhere/bin"}};
}
