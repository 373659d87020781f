// test.ll, in the manner of llvm/test/CodeGen/AMDGPU.
#include "report/report_data.h"

#include "report/callees_first.h"
#include "report/lit.h"
#include "report/matrix_summary.h"
#include "report/prose.h"
#include "report/result_file.h"
#include "report/test_names.h"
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

// The variant's function under a name of its own, if nothing else in its module differs.
static void append_variant(struct text *text, const struct report_data *data,
                           const struct definition *base, const struct variant *variant,
                           struct list *names) {
  if (variant->outcome != OUTCOME_SAME)
    return;
  const char *module = data->shortest.module;
  FREED char *changed = result_module(data->baseline, &variant->testcase);
  struct definition renamed;
  if (!find_only_definition(changed, &renamed) || renamed.begin - changed != base->begin - module ||
      strncmp(changed, module, (size_t)(base->begin - module)) != 0 ||
      strcmp(renamed.end, base->end) != 0 || !shares_the_bug(data, variant))
    return;
  FREED char *name = test_name(changed, "", data->shortest.probe.failure),
             *suffix = test_name_of_words(variant->to);
  if (list_adopt_once(names, xstrdup(name)) ||
      list_adopt_once(names, xformat("%s_%s", name, suffix)))
    text_format(text, "\n%.*s@%s%.*s", (int)(renamed.name.begin - renamed.begin), renamed.begin,
                names->items[names->count - 1], (int)(renamed.end - renamed.name.end),
                renamed.name.end);
}

// The function that fails, where the result has more than one.
static char *with_telling_name(const char *module, const struct failure *failure) {
  struct definition only;
  FREED char *old = find_only_definition(module, &only)
                        ? xstrndup(only.name.begin + 1, token_length(only.name) - 1)
                        : xstrdup(failure->function);
  FREED char *name = test_name(module, old, failure), *taken = xformat("@%s(", name);
  return *old && !strstr(module, taken) ? test_rename(module, old, name) : xstrdup(module);
}

// Properties take turns, so that the few variants differ as much as they can.
static char *with_variants(const struct report_data *data) {
  const char *module = data->shortest.module;
  const struct variants *variants = &data->variants;
  struct definition base;
  if (!find_only_definition(module, &base))
    return with_telling_name(module, data->shortest.probe.failure);
  FREED char *first = xstrndup(module, (size_t)(base.end - module)),
             *named = with_telling_name(first, data->shortest.probe.failure);
  FREED_BY(list_free) struct list names = {0};
  list_adopt(&names, test_name(module, "", data->shortest.probe.failure));
  struct text text = {0};
  text_add(&text, named);
  for (size_t turn = 0; turn < MAX_VARIANTS; turn++) {
    for (size_t i = 0; i < variants->count && names.count <= MAX_VARIANTS; i++) {
      size_t earlier = 0;
      for (size_t before = 0; before < i; before++)
        earlier += variants->items[before].outcome == OUTCOME_SAME &&
                   strcmp(variants->items[before].property, variants->items[i].property) == 0;
      if (earlier == turn)
        append_variant(&text, data, &base, &variants->items[i], &names);
    }
  }
  text_add(&text, base.end);
  return text_take(&text);
}

// Functions can affect each other, and a name or an order can matter.
static char *fullest_module(const struct report_data *data) {
  const struct shortest_command *shortest = &data->shortest;
  char *choices[] = {with_variants(data),
                     with_telling_name(shortest->module, shortest->probe.failure),
                     xstrdup(shortest->module)},
       *module = NULL;
  for (size_t i = 0; i < COUNT_OF(choices); i++) {
    if (!module && shortest->command.tool == TOOL_LLC)
      replace_string(&choices[i], callees_first(choices[i]));
    if (!module &&
        (strcmp(choices[i], shortest->module) == 0 ||
         probe_run(&shortest->probe, &shortest->command, choices[i], NULL) == OUTCOME_SAME))
      module = xstrdup(choices[i]);
    free(choices[i]);
  }
  return module ? module : xstrdup(shortest->module);
}

// Returns how many checks there are. A function that the compiler may delete or rename gets none.
// Each stands in its function, where the update scripts replace it.
static size_t append_checked(struct text *text, const char *module, enum tool tool) {
  static const char discardable[] = " internal private linkonce linkonce_odr available_externally ";
  size_t checks = 0;
  FOR_LINES(line, module) {
    struct token name = defined_name(line);
    text_append(text, line, (size_t)(line_after(line) - line));
    if (starts_with(line, "define ") && is_plain(name) && !line_has(line, discardable)) {
      int length = (int)token_length(name) - 1;
      text_format(text,
                  tool == TOOL_OPT ? "; CHECK-LABEL: define {{.*}}@%.*s(\n"
                                   : "; CHECK-LABEL: {{^}}%.*s:\n",
                  length, name.begin + 1);
      checks++;
    }
  }
  return checks;
}

char *lit_test(const struct report_data *data) {
  const struct shortest_command *shortest = &data->shortest;
  const struct list *flags = &shortest->command.flags;
  const char *type = flags_get(flags, "filetype");
  FREED char *module = fullest_module(data);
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

// The failure itself if it is one, or that of a newer release which refuses the module in good
// order.
static const struct failure *diagnostic_for(const struct report_data *data) {
  const struct failure *own = data->shortest.probe.failure;
  FOR_CELLS(cell, &data->matrix)
    if (cell->row->is_own && cell->column->is_own && data->matrix.home &&
        cell->release->number > data->matrix.home->number && cell->outcome == OUTCOME_OTHER &&
        cell->failure.kind == FAILURE_ERROR)
      return &cell->failure;
  return data->advice.cause == CAUSE_PROGRAM ? own : NULL;
}

// The longest run of plain words in a diagnostic, as its numbers and names may change.
static char *steady_words(const char *message) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyz ";
  const char *end = strchrnul(message, '\n'), *best = "";
  size_t most = 0;
  for (const char *at = message; (at = strchr(at + 1, ' ')) && at < end;) {
    size_t length = strspn(at + 1, plain);
    if (length > most && !starts_with(at, " in function")) {
      best = at + 1;
      most = length;
    }
  }
  while (most && best[most - 1] == ' ')
    most--;
  return xstrndup(best, most);
}

char *lit_test_of_diagnostic(const struct report_data *data) {
  const struct failure *diagnostic = diagnostic_for(data);
  if (!diagnostic)
    return NULL;
  const char *mark = command_form(&data->shortest.command)->comment;
  FREED char *run = lit_public_run_line(&data->shortest.command),
             *words = diagnostic->kind == FAILURE_ERROR && *diagnostic->message
                          ? steady_words(diagnostic->message)
                          : xstrdup("");
  return xformat("%s RUN: not%s 2>&1 | FileCheck %%s\n%s CHECK: error: %s%s\n", mark,
                 strchr(run, ':') + 1, mark, "{{.*}}", words);
}
