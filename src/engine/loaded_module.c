#include "engine/loaded_module.h"

#include "engine/compile.h"
#include "engine/ir/attributes.h"
#include "engine/library_options.h"
#include "engine/size.h"

#include <stdlib.h>

// Only an input up to this size is worth the two more parses of measure_as_printed().
enum { SMALL_INPUT_BYTES = 1 << 16 };

static void forget_sites(struct loaded_module *loaded) {
  for (size_t edit = 0; edit < EDIT_COUNT; edit++) {
    free(loaded->sites[edit].items);
    loaded->sites[edit] = (struct sites){0};
    loaded->is_listed[edit] = false;
  }
}

void loaded_module_set_policy(struct loaded_module *loaded, const struct edit_policy *policy,
                              const struct list *clues) {
  // The sites of a pass depend on the policy, so they must be listed again.
  forget_sites(loaded);
  // Some failures depend on the order of a value's uses, which printing loses without this option.
  // LLVM accepts an option only once, so it is set only when the policy first asks for it.
  if (policy->keeps_use_order && !loaded->settings.policy.keeps_use_order)
    library_options_set("-preserve-ll-uselistorder");
  loaded->settings = (struct edit_settings){.policy = *policy,
                                            .function = clues->count ? clues->items[0] : "",
                                            .operation = clues->count ? clues->items[1] : "",
                                            .subject = clues->count ? clues->items[2] : ""};
}

// Gives the input the size that it has once printed, instead of the largest size. A small input may
// already be the result of a reduction, and then no other module of the same size may replace it.
static void measure_as_printed(struct loaded_module *loaded, const struct text *input) {
  struct parsed_module copy, printed;
  if (parsed_module_read(&copy, &loaded->target, input, NULL)) {
    FREED char *text = parsed_module_print(&copy);
    if (parsed_module_read_printed(&printed, &loaded->target, text, NULL))
      loaded->facts.size = size_measure(&printed).size;
    parsed_module_free(&printed);
  }
  parsed_module_free(&copy);
}

bool loaded_module_read(struct loaded_module *loaded, const struct text *bytes,
                        const struct load_message *load, struct problem *problem) {
  struct parsed_module *parsed = &loaded->parsed;
  forget_sites(loaded);
  // A module that an engine has printed was verified when it was made. Only the user's own input
  // needs the verifier, and the check of opt's pipeline.
  if (load->is_printed ? !parsed_module_read_printed(parsed, &loaded->target, bytes->data, problem)
                       : !parsed_module_read(parsed, &loaded->target, bytes, problem) ||
                             !parsed_module_verify(parsed, problem) ||
                             !compile_check_pipeline(&loaded->target, problem))
    return false;
  loaded->facts = load->is_measured ? load->facts : size_measure(parsed);
  if (!load->is_measured && !load->is_printed && !load->only_compiles &&
      bytes->length <= SMALL_INPUT_BYTES)
    measure_as_printed(loaded, bytes);
  return true;
}

struct edit loaded_module_edit(struct loaded_module *loaded) {
  return (struct edit){
      .parsed = &loaded->parsed, .target = &loaded->target, .settings = &loaded->settings};
}

const struct sites *loaded_module_sites(struct loaded_module *loaded, unsigned edit) {
  // Most passes need the module as an engine prints it. Until there is such a text, they have no
  // sites. A pass that the engine does not implement has no `list`, and never has sites.
  bool needs_print = edit < PASS_COUNT ? !(pass_infos[edit].properties & NEEDS_NO_PRINT)
                                       : edit != DERIVE_FUNCTION_ALONE;
  if (!loaded->is_listed[edit] && passes[edit].list && (loaded->parsed.text || !needs_print)) {
    struct edit listing = loaded_module_edit(loaded);
    passes[edit].list(&listing, &loaded->sites[edit]);
    uniformity_free(&listing.uniformity);
  }
  loaded->is_listed[edit] = true;
  return &loaded->sites[edit];
}
