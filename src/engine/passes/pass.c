#include "engine/passes/pass.h"

#include "engine/crash.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REWRITTEN_BYTES = 1 << 18 };

const struct pass passes[EDIT_COUNT] = {
#define PASS(id, apply, ...) [PASS_##id] = {list_##id, apply},
#define MIR_PASS(...)
#include "protocol/passes.def"
#undef MIR_PASS
    [DERIVE_FUNCTION_ALONE] = {list_alone, apply_focus},
    [DERIVE_VARIANT] = {list_variants, apply_variants},
    [DERIVE_WITHOUT_OPERATIONS] = {list_operations, apply_without_operations},
};

LLVMValueRef failing_function(const struct edit *edit) {
  LLVMValueRef found = LLVMGetNamedFunction(edit->parsed->module, edit->settings->function);
  if (found && !LLVMIsDeclaration(found))
    return found;
  size_t definitions = 0;
  FOR_FUNCTIONS(function, edit->parsed->module) {
    definitions += !LLVMIsDeclaration(function);
    found = LLVMIsDeclaration(function) ? found : function;
  }
  return definitions == 1 ? found : NULL;
}

struct values sites_values(const struct sites *sites) {
  struct values values = {0};
  FOR_SITES(site, sites)
    ARRAY_PUSH(values, site->value);
  return values;
}

void sites_reverse(struct sites *sites, size_t first) {
  for (size_t last = sites->count; first + 1 < last; first++, last--) {
    struct site site = sites->items[first];
    sites->items[first] = sites->items[last - 1];
    sites->items[last - 1] = site;
  }
}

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
