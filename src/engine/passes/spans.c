// Helpers for the passes that edit the printed module, because LLVM's C API has no call for their
// edits.
#include "engine/crash.h"
#include "engine/passes/pass.h"
#include "syntax/splice.h"

#include <stdlib.h>
#include <string.h>

// Trying a rewrite parses the whole text once more, which is too slow for a larger module.
enum { MAX_REWRITTEN_BYTES = 1 << 18 };

void sites_add_span(struct sites *sites, const char *begin, const char *end,
                    const char *replacement) {
  ADD_SITE(sites, .begin = begin, .end = end, .replacement = replacement);
}

void sites_add_token(struct sites *sites, struct token token, const char *replacement) {
  sites_add_span(sites, token.begin, token.end, replacement);
}

// Of two spans that start at one place, the longer comes first, so that it is the one that counts.
static int compare_spans(const void *left, const void *right) {
  const struct site *one = left, *other = right;
  int order = one->begin != other->begin ? COMPARE(one->begin, other->begin)
                                         : COMPARE(other->end, one->end);
  return order ? order : strcmp(one->replacement, other->replacement);
}

char *spans_replace(const char *text, const struct sites *spans) {
  FREED_ITEMS struct sites sorted = {0};
  FOR_SITES(site, spans)
    ARRAY_PUSH(sorted, *site);
  ARRAY_SORT(sorted, compare_spans);
  struct splices splices = {0};
  FOR_SITES(site, &sorted)
    splices_add(&splices, site->begin, site->end, xstrdup(site->replacement));
  struct text result = {0};
  splices_apply(&splices, text, &result);
  return text_take(&result);
}

// Removing the first members of a list leaves a comma before the member that has become the first.
static void drop_leading_commas(char *text) {
  struct token previous = {TOKEN_END, text, text};
  FOR_TOKENS(token, text) {
    if (token_is(token, ",") && token_in(previous, " { ( "))
      text[token.begin - text] = ' ';
    previous = token;
  }
}

void apply_spans(struct edit *edit, const struct sites *chosen) {
  edit->text = spans_replace(edit->parsed->text, chosen);
  drop_leading_commas(edit->text);
}

bool can_try_rewrites(const struct edit *edit) {
  // With the module flag "Debug Info Version", the parser itself verifies, and aborts on invalid
  // IR.
  const char *text = edit->parsed->text;
  return text && strlen(text) <= MAX_REWRITTEN_BYTES && !strstr(text, "Debug Info Version");
}

struct rewrite {
  struct target target;
  const char *text;
};

static bool is_valid(void *context) {
  struct rewrite *rewrite = context;
  struct parsed_module parsed = {0};
  bool valid = parsed_module_read_printed(&parsed, &rewrite->target, rewrite->text, NULL) &&
               parsed_module_verify(&parsed, NULL);
  parsed_module_free(&parsed);
  return valid;
}

// LLVM's parser and verifier take some types for granted, such as those of llvm.vector.extract, and
// may crash on others. crash_try() makes such a crash count as invalid IR.
bool rewrite_is_valid(const struct edit *edit, const char *text) {
  return strcmp(text, edit->parsed->text) != 0 &&
         crash_try(is_valid, &(struct rewrite){*edit->target, text});
}
