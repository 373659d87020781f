// Any text as IR for the reference, and as assembly for the executor.
#include "execute/generator.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static const char usual[] = "{\"grid\": 2, \"arguments\": [{\"size\": 128}]}";
  FREED char *text = xstrndup((const char *)bytes, length), *error = NULL;
  FREED_BY(module_free) struct module *module = module_read(text, 0);
  uint64_t steps = 0;
  if (module->functions.count) {
    const struct function *first = module_function(module, module->functions.items[0]->name);
    FREED_BY(launch_free) struct launch generated = launch_generate(module, first, 0, &steps);
  }
  FREED_BY(launch_free) struct launch launch = {0};
  launch_from_text(usual, strlen(usual), &launch, &error);
  FREED_BY(assembly_free)
  struct assembly *assembly = assembly_read(text, /*is_target_stripped=*/false);
  FREED_BY(execution_free)
  struct execution execution = executor_run(
      assembly, "k", &launch,
      &(struct executor_options){2000, .watched_address = zone_address(FIRST_ARGUMENT_ZONE)});
  return 0;
}
