// The interface of the engine's reduction passes, and the helpers that they share.
//
// A pass is a pair of functions, named in protocol/engine_passes.def. The list function finds the
// pass's sites, the places where it could edit, most promising first. It must not change the
// module. The apply function edits the sites that the search has chosen, and should leave valid IR.
// A pass of mode SETS (see protocol/passes.def) must accept any set of its sites; other passes get
// one site at a time.
#pragma once

#include "engine/edit/edit_context.h"
#include "protocol/guards.h"
#include "syntax/tokens.h"

// One place where a pass can edit. Each pass uses only the members that it needs.
struct site {
  // The weight estimates how much code the edit removes. A weight of 0 counts as 1.
  uint32_t weight;
  LLVMValueRef value, other;
  LLVMAttributeRef attribute;
  // This is the index of an operand, a successor, an attribute slot or a member.
  unsigned index;
  // A pass with several kinds of edit numbers them as it likes, and stores the number here.
  unsigned kind;
  // The amount is an alignment, or the radius of a slice.
  unsigned amount;
  // These give a span of the printed module, and the text that replaces the span.
  const char *begin, *end, *replacement;
  // This names a type, a target feature or a pass pipeline.
  const char *name;
  // The label describes the site to the driver. A pass labels either all its sites or none.
  const char *label;
};

struct sites {
  struct site *items;
  size_t count;
};

typedef void list_function(struct edit *edit, struct sites *sites);
typedef void apply_function(struct edit *edit, const struct sites *chosen);

#define ENGINE_PASS(id, apply) \
  list_function list_##id;     \
  apply_function apply;
#include "protocol/engine_passes.def"
#undef ENGINE_PASS
list_function list_isolated_functions, list_variants, list_operations;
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

// Returns the function definition that the diagnostics name, or else the module's only definition.
// Returns NULL if there is neither.
LLVMValueRef failing_function(const struct edit *edit);

// Returns the `value` member of each site.
struct values sites_values(const struct sites *sites);
// Reverses the sites from index `first` on. Passes use this to list uses before definitions.
void sites_reverse(struct sites *sites, size_t first);

void sites_add_span(struct sites *sites, const char *begin, const char *end,
                    const char *replacement);
void sites_add_token(struct sites *sites, struct token token, const char *replacement);
// Returns a copy of `text` with each span replaced. If spans overlap, only the one that starts
// first is replaced.
char *spans_replace(const char *text, const struct sites *spans);
// Whether `text`, a rewrite of the whole module, differs from the module's text and is valid IR.
bool rewrite_is_valid(const struct edit *edit, const char *text);
// Whether calling rewrite_is_valid() is cheap and safe for this module.
bool can_try_rewrites(const struct edit *edit);

// Gives a function, such as a kernel or shader, the C calling convention. With `keeps_uniform`, a
// kernel's arguments get inreg so that they stay uniform.
void make_plain_function(struct edit *edit, LLVMValueRef function, bool keeps_uniform);
// Whether the guards allow the function's calling convention to change.
bool may_change_convention(const struct edit *edit, LLVMValueRef function, bool keeps_uniform);
