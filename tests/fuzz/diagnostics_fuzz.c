// Any bytes as a compiler's standard error, under each way to end. Seeds: tests/data/diagnostics.
#include "diagnostics/classify.h"
#include "diagnostics/failure.h"
#include "protocol/guards.h"
#include "support/memory.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static bool is_sound(const struct failure *failure) {
  struct failure copy;
  copy = failure_copy(failure);
  bool sound = failure_same(failure, &copy) && failure_alike(failure, &copy) &&
               strlen(copy.id) == sizeof copy.id - 1 && !strchr(copy.signature, '\n') &&
               copy.title && copy.family && copy.message && copy.pass && copy.function &&
               copy.operation && copy.subject && copy.weak == !!(copy.guards & GUARD_OPERATIONS);
  failure_free(&copy);
  return sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static const struct process_result endings[] = {
      {.kind = PROCESS_EXITED, .code = 1},
      {.kind = PROCESS_SIGNALLED, .code = SIGABRT},
      {.kind = PROCESS_SIGNALLED, .code = SIGSEGV},
      {.kind = PROCESS_TIMED_OUT},
  };
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    struct process_result result = endings[i];
    text_append(&result.diagnostics, (const char *)bytes, length);
    struct failure failure;
    if (failure_read(&result, &failure) ? !is_sound(&failure) : failure.signature != NULL)
      abort();
    failure_free(&failure);
    process_result_free(&result);
  }
  return 0;
}
