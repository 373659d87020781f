// Implements the interest of --output-regex: the module compiles, and each pattern matches the
// compiler's output or remarks, but does not match the module itself.
#include "diagnostics/failure.h"
#include "interest/interest.h"
#include "process/cancel.h"
#include "search/search_host.h"
#include "support/regex.h"
#include "syntax/tokens.h"
#include "toolchain/run.h"
#include "toolchain/toolchain.h"

#include <stdlib.h>

struct output_interest {
  struct interest base;
  const struct list *given;
  ARRAY(regex_t) patterns;
};

// Returns the lines of the diagnostics that are remarks. `diagnostics` may be NULL.
static char *remarks_in(const char *diagnostics) {
  struct text remarks = {0};
  FOR_LINES(line, diagnostics ? diagnostics : "")
    if (starts_with(line, "remark: "))
      text_append(&remarks, line, (size_t)(line_after(line) - line));
  return text_take(&remarks);
}

static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  const struct output_interest *own = (const struct output_interest *)interest;
  test->compilation = toolchain_run(setup->toolchain, &test->candidate, &setup->run, cancel);
  const struct compilation *compilation = &test->compilation;
  if (compilation->has_failure)
    return compilation->failure.kind == FAILURE_HANG ? VERDICT_TIMED_OUT : VERDICT_OTHER_FAILURE;
  const char *output = compilation->result.output.data ? compilation->result.output.data : "";
  FREED char *remarks = remarks_in(compilation->result.diagnostics.data);
  // A pattern that the module itself matches is rejected, as the compiler may just have copied a
  // name or inline assembly to its output.
  for (size_t i = 0; i < own->patterns.count; i++)
    if ((regexec(&own->patterns.items[i], output, 0, NULL, 0) != 0 &&
         regexec(&own->patterns.items[i], remarks, 0, NULL, 0) != 0) ||
        regexec(&own->patterns.items[i], test->candidate.module->data, 0, NULL, 0) == 0)
      return VERDICT_COMPILES;
  return VERDICT_INTERESTING;
}

static char *explain(const struct interest *interest, const struct test *test) {
  (void)interest;
  return test->compilation.has_failure
             ? xformat("fails in another way\n%s", test->compilation.failure.message)
             : xstrdup("compiles, but the pattern is not in the output, or is in the IR already");
}

// An anonymous result does not list the patterns, as they may hold names of the user's.
static void add_options(const struct interest *interest, const struct testcase *start,
                        bool is_anonymous, struct list *words) {
  (void)start;
  const struct list *given = ((const struct output_interest *)interest)->given;
  for (size_t i = 0; !is_anonymous && i < given->count; i++) {
    list_add(words, "--output-regex");
    list_add(words, given->items[i]);
  }
}

static void free_patterns(struct interest *interest) {
  struct output_interest *own = (struct output_interest *)interest;
  ARRAY_FREE(own->patterns, regfree);
  free(own);
}

struct interest *interest_in_output(const struct list *patterns, char **error) {
  struct output_interest *own = xcalloc(1, sizeof *own);
  for (size_t i = 0; i < patterns->count; i++) {
    regex_t regex;
    if (!regex_compile(&regex, patterns->items[i], error)) {
      free_patterns(&own->base);
      return NULL;
    }
    ARRAY_PUSH(own->patterns, regex);
  }
  own->given = patterns;
  FREED char *all = list_join(patterns, " and ");
  own->base = (struct interest){TRAIT_COMPILES | TRAIT_READS_OUTPUT | TRAIT_READS_MODULE,
                                check,
                                explain,
                                .add_options = add_options,
                                .free = free_patterns,
                                .summary = xformat("the output matches %s", all),
                                .anonymous_summary = xstrdup("the output matches the pattern")};
  return &own->base;
}
