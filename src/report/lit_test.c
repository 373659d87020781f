// test.ll, in the manner of llvm/test/CodeGen/AMDGPU.
#include "report/report_data.h"

#include "report/lit.h"
#include "report/matrix_summary.h"
#include "report/prose.h"
#include "report/result_file.h"
#include "syntax/command_flags.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VARIANTS = 8 };

// Where a module's only function lies.
struct definition {
  const char *begin, *end;
  struct token name;
};

static struct token defined_name(const char *line) {
  struct token token = token_at(line);
  while (!token_ends_line(token) && !(token.kind == TOKEN_NAME && *token.begin == '@'))
    token = token_after(token);
  return token;
}

static bool is_plain(struct token name) {
  size_t length =
      strspn(name.begin + 1, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
  return length + 1 == token_length(name) && !isdigit((unsigned char)name.begin[1]);
}

static bool find_only_definition(const char *module, struct definition *definition) {
  size_t count = 0;
  *definition = (struct definition){0};
  FOR_LINES(line, module) {
    if (starts_with(line, "define ") && !count++)
      *definition = (struct definition){line, NULL, defined_name(line)};
    if (*line == '}')
      definition->end = line_after(line);
  }
  return count == 1 && definition->end && is_plain(definition->name);
}

// "_addrspace_3" for addrspace(3).
static char *name_suffix(const char *value) {
  struct text suffix = {0};
  for (const char *at = value; *at; at++)
    if (isalnum((unsigned char)*at))
      text_format(&suffix, "%s%c", at > value && isalnum((unsigned char)at[-1]) ? "" : "_", *at);
  return text_take(&suffix);
}

// A variant that a later, fixed release still fails on is another bug, and would keep the test
// from passing.
static bool shares_the_bug(const struct report_data *data, const struct variant *variant) {
  const struct shortest_command *shortest = &data->shortest;
  if (variant->outcome != OUTCOME_SAME ||
      strcmp(variant->testcase.failure.family, shortest->probe.failure->family) != 0)
    return false;
  const struct matrix_release *fixed = matrix_fixed_in(&data->matrix);
  return !fixed || probe_run(&fixed->probe, &shortest->command, variant->testcase.module.data,
                             NULL) == OUTCOME_COMPILES;
}

// The variant's function under a new name, if nothing else in its module differs.
static void append_variant(struct text *text, const struct report_data *data,
                           const struct definition *base, const struct variant *variant,
                           struct list *suffixes) {
  if (variant->outcome != OUTCOME_SAME)
    return;
  const char *module = data->shortest.module;
  FREED char *changed = result_module(data->baseline, &variant->testcase);
  struct definition renamed;
  if (find_only_definition(changed, &renamed) && renamed.begin - changed == base->begin - module &&
      strncmp(changed, module, (size_t)(base->begin - module)) == 0 &&
      strcmp(renamed.end, base->end) == 0 && shares_the_bug(data, variant) &&
      list_adopt_once(suffixes, name_suffix(variant->to)))
    text_format(text, "\n%.*s%s%.*s", (int)(renamed.name.end - renamed.begin), renamed.begin,
                suffixes->items[suffixes->count - 1], (int)(renamed.end - renamed.name.end),
                renamed.name.end);
}

// Properties take turns, so that the few variants differ as much as they can.
static char *with_variants(const struct report_data *data) {
  const char *module = data->shortest.module;
  const struct variants *variants = &data->variants;
  struct definition base;
  if (!find_only_definition(module, &base))
    return xstrdup(module);
  struct text text = {0};
  FREED_BY(list_free) struct list suffixes = {0};
  text_append(&text, module, (size_t)(base.end - module));
  for (size_t turn = 0; turn < MAX_VARIANTS; turn++) {
    for (size_t i = 0; i < variants->count && suffixes.count < MAX_VARIANTS; i++) {
      size_t earlier = 0;
      for (size_t before = 0; before < i; before++)
        earlier += variants->items[before].outcome == OUTCOME_SAME &&
                   strcmp(variants->items[before].property, variants->items[i].property) == 0;
      if (earlier == turn)
        append_variant(&text, data, &base, &variants->items[i], &suffixes);
    }
  }
  text_add(&text, base.end);
  return text_take(&text);
}

// Returns how many checks there are. A function that the compiler may delete or rename gets none.
static size_t append_checked(struct text *text, const char *module, enum tool tool) {
  static const char discardable[] = " internal private linkonce linkonce_odr available_externally ";
  size_t checks = 0;
  FOR_LINES(line, module) {
    struct token name = defined_name(line);
    if (starts_with(line, "define ") && is_plain(name) && !line_has(line, discardable)) {
      int length = (int)token_length(name) - 1;
      text_format(text,
                  tool == TOOL_OPT ? "; CHECK-LABEL: define {{.*}}@%.*s(\n"
                                   : "; CHECK-LABEL: {{^}}%.*s:\n",
                  length, name.begin + 1);
      checks++;
    }
    text_append(text, line, (size_t)(line_after(line) - line));
  }
  return checks;
}

char *lit_test(const struct report_data *data) {
  const struct shortest_command *shortest = &data->shortest;
  const struct list *flags = &shortest->command.flags;
  const char *type = flags_get(flags, "filetype");
  FREED char *module = with_variants(data);
  // Functions can affect each other.
  if (strcmp(module, shortest->module) != 0 &&
      probe_run(&shortest->probe, &shortest->command, module, NULL) != OUTCOME_SAME) {
    replace_string(&module, xstrdup(shortest->module));
  }
  FREED_BY(text_free) struct text body = {0};
  bool is_checked = (!type || strcmp(type, "asm") == 0) && !flags_get(flags, "stop-after") &&
                    !flags_get(flags, "stop-before") &&
                    append_checked(&body, module, shortest->command.tool);
  FREED char *run = lit_public_run_line(&shortest->command),
             *signature = prose_without_paths(shortest->probe.failure->signature);
  FREED char *comment = lit_comment(signature);
  char *test = xformat("%s %s\n\n; This used to fail with\n;   %s\n\n%s", run,
                       is_checked ? "| FileCheck %s" : "-o /dev/null", comment,
                       is_checked ? body.data : module);
  return test;
}
