#include "engine/loaded_module.h"

#include "engine/compile.h"
#include "engine/ir/attributes.h"
#include "engine/library_options.h"
#include "engine/size.h"

#include <stdlib.h>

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
  forget_sites(loaded);
  if (policy->keeps_use_order && !loaded->settings.policy.keeps_use_order)
    library_options_set("-preserve-ll-uselistorder");
  loaded->settings = clues->count ? (struct edit_settings){*policy, clues->items[0],
                                                           clues->items[1], clues->items[2]}
                                  : (struct edit_settings){*policy, "", "", ""};
}

// A small input may be a result already, and then no other module of its size may replace it.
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
