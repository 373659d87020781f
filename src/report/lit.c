// test.ll, in the manner of llvm/test/CodeGen/AMDGPU.
#include "report/dossier.h"

#include "report/extent.h"
#include "report/prose.h"
#include "report/result.h"
#include "support/flags.h"
#include "support/tokens.h"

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

// A neighbour that a later, fixed release still fails on is another bug, and would keep the test
// from passing.
static bool shares_the_bug(const struct dossier *dossier, const struct neighbour *neighbour) {
  const struct recipe *recipe = &dossier->recipe;
  if (neighbour->outcome != OUTCOME_SAME ||
      strcmp(neighbour->specimen.failure.family, recipe->probe.failure->family) != 0)
    return false;
  const struct matrix_release *fixed = extent_fixed_in(&dossier->matrix);
  return !fixed || probe_run(&fixed->probe, &recipe->command, neighbour->specimen.text.data,
                             NULL) == OUTCOME_COMPILES;
}

// The neighbour's function under a new name, if nothing else in its module differs.
static void append_variant(struct text *text, const struct dossier *dossier,
                           const struct definition *base, const struct neighbour *neighbour,
                           struct list *suffixes) {
  if (neighbour->outcome != OUTCOME_SAME)
    return;
  const char *module = dossier->recipe.module;
  char *changed = result_module(dossier->finding, &neighbour->specimen);
  struct definition variant;
  if (find_only_definition(changed, &variant) && variant.begin - changed == base->begin - module &&
      strncmp(changed, module, (size_t)(base->begin - module)) == 0 &&
      strcmp(variant.end, base->end) == 0 && shares_the_bug(dossier, neighbour) &&
      prose_add_once(suffixes, name_suffix(neighbour->to)))
    text_format(text, "\n%.*s%s%.*s", (int)(variant.name.end - variant.begin), variant.begin,
                suffixes->items[suffixes->count - 1], (int)(variant.end - variant.name.end),
                variant.name.end);
  free(changed);
}

// Properties take turns, so that the few variants differ as much as they can.
static char *with_variants(const struct dossier *dossier) {
  const char *module = dossier->recipe.module;
  const struct triggers *triggers = &dossier->triggers;
  struct definition base;
  if (!find_only_definition(module, &base))
    return xstrdup(module);
  struct text text = {0};
  struct list suffixes = {0};
  text_append(&text, module, (size_t)(base.end - module));
  for (size_t turn = 0; turn < MAX_VARIANTS; turn++) {
    for (size_t i = 0; i < triggers->count && suffixes.count < MAX_VARIANTS; i++) {
      size_t earlier = 0;
      for (size_t before = 0; before < i; before++)
        earlier += triggers->items[before].outcome == OUTCOME_SAME &&
                   strcmp(triggers->items[before].property, triggers->items[i].property) == 0;
      if (earlier == turn)
        append_variant(&text, dossier, &base, &triggers->items[i], &suffixes);
    }
  }
  text_add(&text, base.end);
  list_free(&suffixes);
  return text_take(&text);
}

// Returns how many checks there are. A function that the compiler may delete or rename gets none.
static size_t append_checked(struct text *text, const char *module, bool is_opt) {
  static const char discardable[] = " internal private linkonce linkonce_odr available_externally ";
  size_t checks = 0;
  FOR_LINES(line, module) {
    struct token name = defined_name(line);
    if (starts_with(line, "define ") && is_plain(name) && !line_has(line, discardable)) {
      int length = (int)token_length(name) - 1;
      text_format(text,
                  is_opt ? "; CHECK-LABEL: define {{.*}}@%.*s(\n" : "; CHECK-LABEL: {{^}}%.*s:\n",
                  length, name.begin + 1);
      checks++;
    }
    text_append(text, line, (size_t)(line_after(line) - line));
  }
  return checks;
}

char *lit_test(const struct dossier *dossier) {
  const struct recipe *recipe = &dossier->recipe;
  const struct list *flags = &recipe->command.flags;
  const char *type = flags_get(flags, "filetype");
  char *module = with_variants(dossier);
  // Functions can affect each other.
  if (strcmp(module, recipe->module) != 0 &&
      probe_run(&recipe->probe, &recipe->command, module, NULL) != OUTCOME_SAME) {
    free(module);
    module = xstrdup(recipe->module);
  }
  struct text body = {0};
  bool is_checked = (!type || strcmp(type, "asm") == 0) && !flags_get(flags, "stop-after") &&
                    !flags_get(flags, "stop-before") &&
                    append_checked(&body, module, recipe->command.is_opt);
  char *run = draft_run_line(&recipe->command),
       *signature = prose_without_paths(recipe->probe.failure->signature);
  char *comment = prose_lit_comment(signature);
  char *test = xformat("%.*s %s\n\n; This used to fail with\n;   %s\n\n%s", (int)strlen(run) - 1,
                       run, is_checked ? "| FileCheck %s" : "-o /dev/null", comment,
                       is_checked ? body.data : module);
  free(comment);
  free(signature);
  free(run);
  text_free(&body);
  free(module);
  return test;
}
