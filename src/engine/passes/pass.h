// The contract of a pass. list_NAME finds its sites without changing the module, most promising
// first; apply_NAME edits any chosen set of them, and should leave valid IR.
#pragma once

#include "engine/edit/edit_context.h"
#include "protocol/guards.h"
#include "syntax/tokens.h"

struct site {
  uint32_t weight; // about how much goes with it; 0 counts as 1
  LLVMValueRef value, other;
  LLVMAttributeRef attribute;
  unsigned index;                        // of an operand, a slot or a member
  unsigned kind;                         // the pass's own, where it has several edits
  unsigned amount;                       // an alignment, a radius
  const char *begin, *end, *replacement; // a span of the printed module, and its new text
  const char *name;                      // of a type, a feature or a pipeline
  const char *label;                     // for the driver, on all of a pass's sites or none
};

struct sites {
  struct site *items;
  size_t count;
};

typedef void list_function(struct edit *edit, struct sites *sites);
typedef void apply_function(struct edit *edit, const struct sites *chosen);

#define PASS(id, apply, ...) \
  list_function list_##id;   \
  apply_function apply;
#define MIR_PASS(...)
#include "protocol/passes.def"
#undef MIR_PASS
#undef PASS
list_function list_alone, list_variants, list_operations;
apply_function apply_without_operations;
apply_function apply_variants;

extern const struct pass {
  list_function *list;
  apply_function *apply;
} passes[EDIT_COUNT];

#define ADD_SITE(sites, ...) ARRAY_PUSH(*(sites), (struct site){__VA_ARGS__})
#define FOR_SITES(name, sites)                     \
  for (const struct site *(name) = (sites)->items; \
       (name) && (name) < (sites)->items + (sites)->count; (name)++)

// The definition that the diagnostics name, or else the only one; or NULL.
LLVMValueRef failing_function(const struct edit *edit);

struct values sites_values(const struct sites *sites);
// Reverses the sites from number `first` on, so that uses come before definitions.
void sites_reverse(struct sites *sites, size_t first);

void sites_add_span(struct sites *sites, const char *begin, const char *end,
                    const char *replacement);
void sites_add_token(struct sites *sites, struct token token, const char *replacement);
// Of spans that overlap, the one that starts first counts.
char *spans_replace(const char *text, const struct sites *spans);
// Whether a whole new text differs from the module's, and is valid IR.
bool rewrite_is_valid(const struct edit *edit, const char *text);
// Whether trying texts that way is cheap and safe for this module.
bool can_try_rewrites(const struct edit *edit);

// Turns a kernel or shader into a plain function; arguments that were uniform may stay so.
void make_plain_function(struct edit *edit, LLVMValueRef function, bool keeps_uniform);
bool may_change_convention(const struct edit *edit, LLVMValueRef function);
