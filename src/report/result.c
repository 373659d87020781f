#include "report/result.h"

#include "input/target_flags.h"
#include "input/words.h"
#include "report/recipe.h"
#include "support/error.h"
#include "support/file.h"
#include "support/flags.h"
#include "support/tokens.h"
#include "support/triple.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// A larger module could hold up the end of an interrupted run.
enum { MAX_RECHECKED = 500 };

static bool can_recheck(const struct finding *finding, const struct specimen *specimen) {
  return specimen->has_failure && specimen->failure.kind != FAILURE_HANG && specimen->is_printed &&
         !finding->judge.settings->scripts.count && specimen->facts.instructions <= MAX_RECHECKED;
}

static enum verdict recheck(struct judge judge, const struct specimen *specimen,
                            const struct text *module) {
  judge.wanted = &specimen->failure;
  struct test test;
  judge_module(&judge, module, &test, NULL);
  test_free(&test);
  return test.verdict;
}

static bool ends_directive(const char *at) {
  return (*at == ':' && isupper((unsigned char)at[-1])) ||
         (*at == '.' && starts_with(at - 3, "END."));
}

static void append_disarmed(struct text *text, const char *module) {
  const char *copied = module;
  FOR_TOKENS(token, module) {
    if (token.kind == TOKEN_LABEL && *token.begin != '"' && ends_directive(token.end - 1) &&
        token.begin[-1] == '\n') {
      text_append(text, copied, (size_t)(token.begin - copied));
      text_format(text, "\"%.*s\"", (int)token_length(token) - 1, token.begin);
      copied = token.end - 1;
    }
    const char *quote = memchr(token.begin, '"', token_length(token));
    for (const char *at = quote; at && at + 1 < token.end; at++) {
      if (at - quote >= 3 && ends_directive(at)) {
        text_append(text, copied, (size_t)(at - copied));
        text_format(text, "\\%02X", *at);
        copied = at + 1;
      }
    }
  }
  text_add(text, copied);
}

char *result_module(const struct finding *finding, const struct specimen *specimen) {
  struct text printed = {0}, text = {0};
  const char *module = specimen->text.data;
  if (!specimen->is_printed && finding->input->is_bitcode)
    module = judge_convert(&finding->judge, &specimen->text, false, &printed) ? printed.data : "";
  // A script may look for the very spelling that it was shown.
  if (finding->judge.settings->scripts.count || !specimen->is_printed)
    text_add(&text, module);
  else
    append_disarmed(&text, module);
  text_free(&printed);
  return text_take(&text);
}

char *result_summary(const struct finding *finding, const struct specimen *specimen) {
  const struct settings *settings = finding->judge.settings;
  if (specimen->has_failure)
    return xstrdup(specimen->failure.signature);
  if (!settings->output_patterns.count)
    return xstrdup("the test script accepts it");
  char *patterns = list_join(&settings->output_patterns, " and ");
  for (char *at = patterns; *at; at++)
    if (!isprint((unsigned char)*at) ||
        (at > patterns && *at == ':' && isupper((unsigned char)at[-1])))
      *at = '.';
  char *summary = xformat("the output matches %s", settings->anonymizes ? "the pattern" : patterns);
  free(patterns);
  return summary;
}

static void append_script_line(struct text *text, const struct settings *settings,
                               const char *script) {
  struct list words = {0};
  list_adopt(&words, words_quote(settings->anonymizes ? "./test.sh" : script));
  for (size_t i = 0; !settings->anonymizes && i < settings->script_arguments.count; i++)
    list_adopt(&words, words_quote(settings->script_arguments.items[i]));
  char *line = list_join(&words, " ");
  text_format(text, "; RUN: %s %%s\n", line);
  free(line);
  list_free(&words);
}

// The user's command; but with the GPU in the triple for a release that warns without it, if the
// result is seen to fail that way too.
static struct command run_command(const struct finding *finding, const struct specimen *specimen) {
  struct command given = judge_full_command(&finding->judge), styled;
  const char *triple = finding->judge.triple;
  int release = (int)strtol(finding->version, NULL, 10);
  if (release < FIRST_RELEASE_WANTING_GPU_TRIPLES || triple_has_version(triple) ||
      !can_recheck(finding, specimen))
    return given;
  styled = recipe_command(&given, triple, "");
  target_flags_set_gpu(&styled.flags, finding->gpu, release);
  struct judge judge = finding->judge;
  judge.command = &styled;
  bool holds = recheck(judge, specimen, &specimen->text) == VERDICT_KEEPS;
  command_free(holds ? &given : &styled);
  return holds ? styled : given;
}

char *result_text(const struct finding *finding, const struct specimen *specimen) {
  const struct settings *settings = finding->judge.settings;
  struct text text = {0};
  if (settings_compile(settings)) {
    struct command command = run_command(finding, specimen);
    char *line = command_line(&command);
    text_format(&text, "; RUN: %s < %%s\n", line);
    free(line);
    command_free(&command);
  } else {
    for (size_t i = 0; i < settings->scripts.count; i++)
      append_script_line(&text, settings, settings->scripts.items[i]);
  }
  char *summary = result_summary(finding, specimen), *module = result_module(finding, specimen);
  text_format(&text, "; LLVM %s: %s\n\n%s", finding->version, summary, module);
  free(summary);
  free(module);
  return text_take(&text);
}

bool result_path_is_bitcode(const char *path) {
  return ends_with(path, ".bc") || ends_with(path, ".bc.gz");
}

// Some modules that are valid as text do not read back from bitcode, or no longer fail.
static bool make_bitcode(const struct finding *finding, const struct specimen *specimen,
                         const char *path, struct text *bitcode, char **error) {
  if (!judge_convert(&finding->judge, &specimen->text, true, bitcode))
    return FAIL(error, "cannot write %s: the engine could not make bitcode", path);
  if (!can_recheck(finding, specimen))
    return true;
  enum verdict verdict = recheck(finding->judge, specimen, bitcode);
  bool is_lost = verdict != VERDICT_KEEPS && verdict != VERDICT_NOT_RUN;
  return !is_lost || FAIL(error,
                          "cannot write %s: the module fails only as text; choose a name "
                          "that ends in .ll",
                          path);
}

bool result_write(const struct finding *finding, const struct specimen *specimen, const char *path,
                  size_t *bytes, char **error) {
  struct text content = {0};
  bool ok = true;
  if (result_path_is_bitcode(path)) {
    ok = make_bitcode(finding, specimen, path, &content, error);
  } else {
    content.data = result_text(finding, specimen);
    content.length = strlen(content.data);
  }
  ok = ok && file_deliver(path, content.data, content.length, error);
  if (bytes)
    *bytes = content.length;
  text_free(&content);
  return ok;
}
