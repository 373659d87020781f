// What passes share that rewrite spans of the printed module.
#include "engine/crash.h"
#include "engine/passes/pass.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REWRITTEN_BYTES = 1 << 18 };

void sites_add_span(struct sites *sites, const char *begin, const char *end,
                    const char *replacement) {
  ADD_SITE(sites, .begin = begin, .end = end, .replacement = replacement);
}

void sites_add_token(struct sites *sites, struct token token, const char *replacement) {
  sites_add_span(sites, token.begin, token.end, replacement);
}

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
  struct text result = {0};
  FOR_SITES(site, &sorted) {
    if (site->begin < text)
      continue;
    text_append(&result, text, (size_t)(site->begin - text));
    text_add(&result, site->replacement);
    text = site->end;
  }
  text_add(&result, text);
  return text_take(&result);
}

// Removing a list's first members leaves the comma of the one that is first now.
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
  // With that flag, the parser itself verifies, and aborts on invalid IR.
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

// LLVM's parser and verifier take some types for granted, such as those of llvm.vector.extract.
bool rewrite_is_valid(const struct edit *edit, const char *text) {
  return strcmp(text, edit->parsed->text) != 0 &&
         crash_survive(is_valid, &(struct rewrite){*edit->target, text});
}
