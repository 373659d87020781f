#include "report/result_file.h"

#include "report/json_values.h"
#include "report/result_wording.h"
#include "syntax/lit.h"

#include <string.h>

// Appends the RUN line of the compile command. If only scripts judge, each script gets a RUN line
// instead.
static void append_run_lines(struct text *text, const struct baseline *baseline,
                             const struct command *command) {
  const struct interest *first = interests_main(baseline->interests);
  if (baseline_has(baseline, TRAIT_COMPILES)) {
    FREED char *line = lit_run_line(command);
    text_format(text, "%s\n", line);
    return;
  }
  FOR_ITEMS(script, baseline->settings->anonymizes ? first->anonymous_commands : first->commands)
    text_format(text, "%s RUN: %s %%s\n", command_form(command)->comment, *script);
}

// JSON's escapes keep the options from looking like a directive of lit or a command of a CI log.
static void append_keep_line(struct text *text, const struct baseline *baseline, const char *mark) {
  FREED_BY(list_free) struct list words = {0};
  FOR_ITEMS(interest, baseline->interests->all)
    if ((*interest)->add_options)
      (*interest)->add_options(*interest, &baseline->testcase, baseline->settings->anonymizes,
                               &words);
  if (!words.count)
    return;
  json_t *json = json_of_list(&words);
  FREED char *dump = memory_require(json_dumps(json, JSON_ENSURE_ASCII));
  json_decref(json);
  const char *escaped = lit_sees_directive(dump) ? "#:." : "#:";
  text_format(text, "%s" KEEP_COMMENT, mark);
  for (const char *at = dump; *at; at++)
    text_format(text, strchr(escaped, *at) ? "\\u%04x" : "%c", *at);
  text_add(text, "\n");
}

char *result_text(const struct baseline *baseline, const struct testcase *testcase,
                  const struct printed_result *printed) {
  const struct toolchain *good = baseline->compilers->good;
  const char *mark = command_form(&printed->command)->comment;
  struct text text = {0};
  append_run_lines(&text, baseline, &printed->command);
  FREED char *summary = result_summary(baseline, testcase), *comment = lit_comment(summary);
  text_format(&text, "%s LLVM %s: %s\n", mark, baseline->toolchain->version, comment);
  const struct result_wording *wording = wording_of(testcase);
  if (good && wording->of_good) {
    FREED char *version = lit_comment(good->version);
    text_format(&text, "%s LLVM %s %s.\n", mark, version, wording->of_good);
  }
  FREED char *more = wording->header_comment ? wording->header_comment(baseline, testcase) : NULL;
  append_keep_line(&text, baseline, mark);
  if (more)
    text_format(&text, "%s %s\n", mark, more);
  // A module that had to keep its spelling may hold directives, but lit reads no further than END.
  if (!printed->is_disarmed && lit_sees_directive(printed->module))
    text_format(&text, "%s END.\n", mark);
  text_format(&text, "\n%s", printed->module);
  return text_take(&text);
}
