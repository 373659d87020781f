// Derives variants: modules that differ from this one in a single property, such as a type or an
// address space. This is not a reduction pass. Each site's label is "PROPERTY<tab>OLD<tab>NEW",
// which a bug report turns into a sentence.
#include "engine/compat.h"
#include "engine/passes/pass.h"
#include "engine/passes/retype.h"
#include "engine/size.h"

#include <stdlib.h>
#include <string.h>

// Adds the rewritten module `text` as a variant if it is valid IR and differs from the module.
// Takes ownership of `text`.
static void offer(struct edit *edit, struct sites *sites, const char *property, const char *from,
                  const char *to, char *text) {
  if (rewrite_is_valid(edit, text))
    ADD_SITE(sites, .replacement = text, .label = xformat("%s\t%s\t%s", property, from, to));
  else
    free(text);
}

// A family is a set of words that can replace each other. The words are replaced only on lines that
// hold one of the keywords in `lines`. If `lines` is NULL, the words are types, and are replaced
// everywhere.
static const struct family {
  const char *property, *lines, *words;
} families[] = {
    {"type", NULL, " i8 i16 i32 i64 i128 "},
    {"type", NULL, " b8 b16 b32 b64 b128 "},
    {"type", NULL, " half bfloat float double fp128 "},
    {"atomic operation", " atomicrmw ", " add sub xchg and or xor max umin "},
    {"atomic operation", " atomicrmw ", " fadd fsub fmax fmin "},
    {"ordering", " load store atomicrmw cmpxchg fence ", " monotonic acquire release seq_cst "},
    {"extension", " zext sext ", " zext sext "},
};

// Returns a copy of `text` in which, on each line, the first `from` at or after one of the keywords
// in `lines` is replaced with `to`.
static char *replace_word(const char *text, const char *lines, const char *from, const char *to) {
  FREED_ITEMS struct sites spans = {0};
  FOR_LINES(line, text) {
    struct token token = line_find(line, lines);
    while (!token_ends_line(token) && !token_is(token, from))
      token = token_after(token);
    if (!token_ends_line(token))
      sites_add_token(&spans, token, to);
  }
  return spans_replace(text, &spans);
}

// Returns the natural alignment clause for an atomic load or store, which must state its alignment.
static const char *atomic_alignment(const char *line) {
  static const struct {
    const char *types, *alignment;
  } sizes[] = {{" i8 b8 ", ", align 1"},
               {" i16 b16 half bfloat ", ", align 2"},
               {" i32 b32 float ", ", align 4"},
               {" i64 b64 double ptr ", ", align 8"}};
  struct token type = token_after(line_find(line, " atomic "));
  type = token_is(type, "volatile") ? token_after(type) : type;
  for (size_t i = 0; i < COUNT_OF(sizes); i++)
    if (token_in(type, sizes[i].types) && !token_in(token_after(type), " * "))
      return sizes[i].alignment;
  return ", align 16";
}

// Whether the line is an instruction with an alignment of its own, which follows a comma. Any other
// `align` is an attribute.
static bool has_own_alignment(const char *line) {
  struct token align = line_find(line, " align ");
  return *line == ' ' && !token_ends_line(align) && align.begin[-2] == ',';
}

// Returns a copy of `retyped`, the module's text with one type replaced, in which each access that
// was aligned for its old type is aligned for its new type. Any other alignment stays, because the
// failure may depend on it. Frees `retyped`.
static char *realign(const struct edit *edit, char *retyped) {
  FREED_ITEMS struct sites spans = {0};
  // The instructions that have an alignment are walked in step with their lines in both texts.
  const char *old = edit->parsed->text, *line = retyped;
  FOR_CODE(access, edit->parsed->module) {
    if (!accessed_type(access))
      continue;
    for (; *old && !has_own_alignment(old); old = line_after(old))
      line = line_after(line);
    struct token align = line_find(line, " align ");
    if (strncmp(old, line, (size_t)(line_after(old) - old)) != 0 &&
        LLVMGetAlignment(access) == natural_alignment(edit->parsed, access))
      sites_add_span(&spans, align.begin - strlen(", "), token_after(align).end,
                     line_has(line, " atomic ") ? atomic_alignment(line) : "");
    old = line_after(old);
    line = line_after(line);
  }
  char *result = spans_replace(retyped, &spans);
  free(retyped);
  return result;
}

// Whether a line with inline assembly or a mangled name differs between the two texts. A constraint
// fits one size of register, and a mangled name spells its function's types, so another type there
// would be an error of its own.
static bool changes_fixed_types(const char *text, const char *changed) {
  for (; *text && *changed; text = line_after(text), changed = line_after(changed)) {
    size_t length = (size_t)(line_after(text) - text);
    bool is_fixed = line_has(text, " asm ") ||
                    (starts_with(text, "declare ") && memmem(text, length, "@_Z", strlen("@_Z")));
    if (is_fixed && strncmp(text, changed, length) != 0)
      return true;
  }
  return false;
}

static void offer_type(struct edit *edit, struct sites *sites, const char *property,
                       const char *from, const char *to) {
  char *changed = retype(edit->parsed->text, from, to);
  if (changes_fixed_types(edit->parsed->text, changed))
    free(changed);
  else
    offer(edit, sites, property, from, to, realign(edit, changed));
}

// Offers to replace each word of the family with each other word. A word that the module lacks
// leaves the text unchanged, so offer() drops that variant.
static void offer_family(struct edit *edit, struct sites *sites, const struct family *family,
                         const struct spellings *found) {
  FREED_BY(list_free) struct list words = list_split(family->words, " ");
  for (size_t from = 0; from < words.count; from++) {
    const char *old = words.items[from];
    for (size_t to = 0; to < words.count; to++) {
      if (family->lines)
        offer(edit, sites, family->property, old, words.items[to],
              replace_word(edit->parsed->text, family->lines, old, words.items[to]));
      else if (to != from && list_contains(&found->scalars, old))
        offer_type(edit, sites, family->property, old, words.items[to]);
    }
  }
}

// Offers the vector type as a scalar, and with each of the other common widths.
static void offer_widths(struct edit *edit, struct sites *sites, const char *vector) {
  static const unsigned long widths[] = {2, 3, 4, 8, 16};
  FREED char *element = NULL;
  unsigned long width = sequence_parts(vector, &element);
  offer_type(edit, sites, "vector width", vector, element);
  for (size_t i = 0; i < COUNT_OF(widths); i++) {
    FREED char *other = sequence_with_length(vector, widths[i]);
    if (widths[i] != width)
      offer_type(edit, sites, "vector width", vector, other);
  }
}

// Returns a copy of `text` with addrspace(0) written out. LLVM does not print the generic address
// space, so retype() could not find it otherwise.
static char *spell_generic_space(const char *text) {
  FREED_ITEMS struct sites spans = {0};
  FOR_LINES(line, text) {
    struct token before = token_at(line);
    FOR_LINE_TOKENS(token, line) {
      if (token_is(token, "ptr") && !token_is(token_after(token), "addrspace"))
        sites_add_token(&spans, token, "ptr addrspace(0)");
      // This is a typed pointer, which has an address space already if a parenthesis precedes it.
      else if (token_is(token, "*") && !token_is(before, ")"))
        sites_add_token(&spans, token, " addrspace(0)*");
      else if (token_is(before, "align") && line_has(line, " alloca ") &&
               token_ends_line(token_after(token)))
        sites_add_span(&spans, token.end, token.end, ", addrspace(0)");
      before = token;
    }
  }
  return spans_replace(text, &spans);
}

// Whether an alloca is in this address space. Allocas belong in addrspace(5), so a variant that
// moves them elsewhere is no workaround.
static bool holds_stack_objects(const char *text, const char *space) {
  FOR_LINES(line, text) {
    const char *end = strchrnul(line, '\n');
    if (line_has(line, " alloca ") && (size_t)(end - line) > strlen(space) &&
        starts_with(end - strlen(space), space))
      return true;
  }
  return false;
}

// Offers to replace each address space in the module with the flat, global, LDS and private one.
// The private space must be last in `spaces`, as it is the only one that allocas may move to.
static void offer_spaces(struct edit *edit, struct sites *sites) {
  static const char *const spaces[] = {"addrspace(0)", "addrspace(1)", "addrspace(3)",
                                       "addrspace(5)"};
  FREED char *spelled = spell_generic_space(edit->parsed->text);
  FREED_BY(spellings_free) struct spellings found = spellings_find(spelled);
  for (size_t from = 0; from < found.spaces.count; from++)
    for (size_t to = 0; to < COUNT_OF(spaces); to++)
      if (strcmp(found.spaces.items[from], spaces[to]) != 0 &&
          (to + 1 == COUNT_OF(spaces) || !holds_stack_objects(spelled, found.spaces.items[from])))
        offer(edit, sites, "address space", found.spaces.items[from], spaces[to],
              retype(spelled, found.spaces.items[from], spaces[to]));
}

// Offers, for each scope, a variant in which all atomic operations have that scope. The label gives
// the scope of the first such operation as the old one.
static void offer_scopes(struct edit *edit, struct sites *sites) {
  static const char *const scopes[] = {"system", "agent", "workgroup", "wavefront"};
  for (size_t i = 0; i < COUNT_OF(scopes); i++) {
    FREED_ITEMS struct sites spans = {0};
    // The system scope is the default, and is written without `syncscope`.
    FREED char *spelling = i ? xformat("syncscope(\"%s\") ", scopes[i]) : xstrdup(""), *old = NULL;
    FOR_LINES(line, edit->parsed->text) {
      struct token ordering =
          line_find(line, " unordered monotonic acquire release acq_rel seq_cst ");
      struct token scope = line_find(line, " syncscope ");
      if (token_ends_line(ordering))
        continue;
      sites_add_span(&spans, token_ends_line(scope) ? ordering.begin : scope.begin, ordering.begin,
                     spelling);
      struct token name = token_after(token_after(scope));
      if (!old)
        old = token_ends_line(scope) ? xstrdup("system")
                                     : xstrndup(name.begin + 1, token_length(name) - 2);
    }
    if (old)
      offer(edit, sites, "scope", old, scopes[i], spans_replace(edit->parsed->text, &spans));
  }
}

static void offer_span(struct edit *edit, struct sites *sites, const char *property,
                       const char *from, const char *to, struct site span) {
  offer(edit, sites, property, from, to,
        spans_replace(edit->parsed->text, &(struct sites){&span, 1}));
}

// Offers, for each parameter on the `define` line, a variant that adds or removes inreg.
static void offer_uniformity(struct edit *edit, struct sites *sites, const char *line) {
  // The parameter list opens after the function's name.
  struct token open = token_at(line);
  while (!token_ends_line(open) && *open.begin != '@')
    open = token_after(open);
  open = token_after(open);
  struct token inreg = token_at("");
  for (struct token token = token_after(open); !token_ends_line(token) && !token_is(token, ")");
       token = token_after(token_closing(token))) {
    if (token_is(token, "inreg"))
      inreg = token;
    // A parameter ends with its name. By then, `inreg` holds its keyword if it has one.
    if (token.kind != TOKEN_NAME || !token_in(token_after(token), " , ) "))
      continue;
    bool is_uniform = inreg.kind != TOKEN_END;
    int length = (int)token_length(token);
    FREED char *uniform = xformat("uniform %.*s", length, token.begin);
    FREED char *divergent = xformat("divergent %.*s", length, token.begin);
    offer_span(edit, sites, "uniformity", is_uniform ? uniform : divergent,
               is_uniform ? divergent : uniform,
               is_uniform ? (struct site){.begin = inreg.begin, .end = inreg.end, .replacement = ""}
                          : (struct site){
                                .begin = token.begin, .end = token.begin, .replacement = "inreg "});
    inreg = token_at("");
  }
}

// Offers the other calling conventions for the function that this `define` line starts.
static void offer_conventions(struct edit *edit, struct sites *sites, const char *line) {
  static const char *const conventions[] = {"", "amdgpu_kernel", "amdgpu_gfx", "amdgpu_ps"};
  struct token old = token_after(token_at(line));
  while (token_in(old, " weak weak_odr linkonce linkonce_odr dso_local hidden protected "))
    old = token_after(old);
  // The default convention is not printed, so an empty token marks where a new one goes.
  if (!starts_with(old.begin, "amdgpu_"))
    old.end = old.begin;
  FREED char *name = token_copy(old);
  // The HSA operating system does not support the graphics calling conventions.
  bool is_hsa = strstr(edit->parsed->triple, "amdhsa");
  for (size_t i = 0; i < (is_hsa ? 2 : COUNT_OF(conventions)); i++) {
    FREED char *spelling = xformat("%s ", conventions[i]);
    if (strcmp(name, conventions[i]) != 0)
      offer_span(edit, sites, "calling convention", *name ? name : "default",
                 i ? conventions[i] : "default",
                 (struct site){.begin = old.begin, .end = old.end, .replacement = spelling});
  }
}

// Offers the variants of one function's header. R600 has neither inreg arguments nor plain
// functions, and a kernel's arguments are uniform with or without inreg.
static void offer_for_function(struct edit *edit, struct sites *sites, LLVMValueRef function,
                               const char *line) {
  if (triple_is_r600(edit->parsed->triple))
    return;
  if (is_shader(function) || (!is_kernel(function) && compat_functions_honour_inreg()))
    offer_uniformity(edit, sites, line);
  offer_conventions(edit, sites, line);
}

void list_variants(struct edit *edit, struct sites *sites) {
  if (!can_try_rewrites(edit))
    return;
  struct spellings found = spellings_find(edit->parsed->text);
  offer_spaces(edit, sites);
  for (size_t i = 0; i < COUNT_OF(families); i++)
    offer_family(edit, sites, &families[i], &found);
  for (size_t i = 0; i < found.sequences.count; i++)
    if (found.sequences.items[i][0] == '<')
      offer_widths(edit, sites, found.sequences.items[i]);
  offer_scopes(edit, sites);
  spellings_free(&found);

  // Only the first definition that nothing uses gets variants of its header, because the calls of a
  // used function would have to change with it. The loop walks the functions and their `define`
  // lines in step.
  const char *line = edit->parsed->text;
  bool is_first = true;
  FOR_FUNCTIONS(function, edit->parsed->module) {
    if (LLVMIsDeclaration(function))
      continue;
    while (!starts_with(line, "define "))
      line = line_after(line);
    if (is_first && !LLVMGetFirstUse(function)) {
      offer_for_function(edit, sites, function, line);
      is_first = false;
    }
    line = line_after(line);
  }
}

void apply_variants(struct edit *edit, const struct sites *chosen) {
  edit->text = xstrdup(chosen->items[0].replacement);
}
