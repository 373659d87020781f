#include "analysis/test_module.h"

#include "analysis/printed_result.h"
#include "analysis/test_names.h"
#include "format/formats.h"
#include "format/rename_function.h"
#include "syntax/definition.h"

#include <string.h>

enum { MAX_VARIANTS = 8 };

struct test_source {
  const struct probe *probe;
  const struct command *command;
  const struct format *format;
  const char *module;
  const struct releases *fixed;
};

// A variant on which a fixed release still fails is another bug, and would keep the test from
// passing.
static bool shares_the_bug(const struct test_source *source, const struct variant *variant) {
  return strcmp(variant->testcase.failure.family, source->probe->failure->family) == 0 &&
         probe_compiles_in_all(source->probe, source->fixed, source->command,
                               variant->testcase.module.data);
}

// Whether the variant changes an operation that the test is about, or how that gets its operands.
// A variant of any other instruction would only repeat the test.
static bool varies_tested_operation(const struct test_source *source, const struct variant *variant,
                                    const char *changed) {
  FREED_BY(list_free)
  struct list before = test_lines_under_test(source->module, source->probe->failure),
              after = test_lines_under_test(changed, source->probe->failure);
  return !lists_equal(&before, &after) || strcmp(variant->property, "uniformity") == 0 ||
         strcmp(variant->property, "calling convention") == 0;
}

// Appends the variant's function under a name of its own, if nothing else in its module differs.
static void append_variant(struct text *text, const struct test_source *source,
                           const struct definition *base, const struct variant *variant,
                           struct list *names) {
  if (variant->outcome != OUTCOME_SAME)
    return;
  const struct probe *probe = source->probe;
  FREED char *changed = printed_module(probe->baseline, &variant->testcase, probe->cancel);
  size_t header_length = (size_t)(base->begin - source->module);
  struct definition renamed;
  if (!definition_find_only(changed, &renamed) || renamed.begin != changed + header_length ||
      strncmp(changed, source->module, header_length) != 0 || strcmp(renamed.end, base->end) != 0 ||
      !varies_tested_operation(source, variant, changed) || !shares_the_bug(source, variant))
    return;
  FREED char *name = test_name(source->format, changed, "", probe->failure),
             *suffix = test_name_of_words(variant->to);
  // If the name is taken, the variant's new value tells the two apart. If that name is taken too,
  // the variant is left out.
  if (list_adopt_once(names, xstrdup(name)) ||
      list_adopt_once(names, xformat("%s_%s", name, suffix)))
    text_format(text, "\n%.*s@%s%.*s", (int)(renamed.name.begin - renamed.begin), renamed.begin,
                names->items[names->count - 1], (int)(renamed.end - renamed.name.end),
                renamed.name.end);
}

// Returns the module with the function under test named for what it tests, unless that name is
// taken.
static char *with_descriptive_name(const struct test_source *source, const char *module) {
  const struct failure *failure = source->probe->failure;
  FREED char *old = source->format->function_under_test(module, failure);
  FREED char *name = test_name(source->format, module, old, failure),
             *taken = xformat("@%s(", name);
  return *old && !strstr(module, taken) ? rename_function(module, old, name) : xstrdup(module);
}

// Returns the module with the functions of some variants appended. The varied properties take
// turns, so that the few variants differ as much as they can.
static char *with_variants(const struct test_source *source, const struct variants *variants) {
  const char *module = source->module;
  struct definition base;
  if (!definition_find_only(module, &base))
    return with_descriptive_name(source, module);
  FREED char *first = xstrndup(module, (size_t)(base.end - module)),
             *named = with_descriptive_name(source, first);
  FREED_BY(list_free) struct list names = {0};
  list_adopt(&names, test_name(source->format, module, "", source->probe->failure));
  struct text text = {0};
  text_add(&text, named);
  for (size_t turn = 0; turn < MAX_VARIANTS; turn++) {
    for (size_t i = 0; i < variants->count && names.count <= MAX_VARIANTS; i++) {
      size_t earlier = 0;
      for (size_t before = 0; before < i; before++)
        earlier += variants->items[before].outcome == OUTCOME_SAME &&
                   strcmp(variants->items[before].property, variants->items[i].property) == 0;
      if (earlier == turn)
        append_variant(&text, source, &base, &variants->items[i], &names);
    }
  }
  text_add(&text, base.end);
  return text_take(&text);
}

// Functions can affect each other, and a name or an order can matter. So each form of the module is
// tested, and the fullest one that still fails is returned.
char *test_module_make(const struct probe *probe, const struct command *command, const char *module,
                       const struct variants *variants, const struct releases *fixed) {
  struct test_source source = {probe, command, format_of(command), module, fixed};
  FREED_BY(list_free) struct list choices = {0};
  list_adopt(&choices, with_variants(&source, variants));
  list_adopt_once(&choices, with_descriptive_name(&source, module));
  list_adopt_once(&choices, xstrdup(module));
  FOR_ITEMS(choice, choices) {
    if (source.format->order_for_test)
      replace_string(choice, source.format->order_for_test(*choice, command));
    if (strcmp(*choice, module) == 0 || (probe_run(probe, command, *choice, NULL) == OUTCOME_SAME &&
                                         probe_compiles_in_all(probe, fixed, command, *choice)))
      return xstrdup(*choice);
  }
  return xstrdup(module);
}
