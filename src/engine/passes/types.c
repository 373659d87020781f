// The pass that simplifies types. i32 and float are where narrowing ends: they are the target's own
// types, and a narrower one would only make a reader wonder whether it matters.
#include "engine/passes/pass.h"
#include "engine/passes/retype.h"

#include <stdlib.h>
#include <string.h>

// Each GPU has a target intrinsic in a few shapes only, and fails on any other.
static bool shapes_target_intrinsic(const char *text, const char *type) {
  for (const char *line = text; (line = strstr(line, "\ndeclare ")); line++) {
    FREED char *declaration = xstrndup(line + 1, strcspn(line + 1, "\n"));
    if (!strstr(declaration, "@llvm.amdgcn.") && !strstr(declaration, "@llvm.r600."))
      continue;
    FREED char *changed = retype(declaration, type, "");
    if (strcmp(changed, declaration) != 0)
      return true;
  }
  return false;
}

static void offer(struct edit *edit, struct sites *sites, const char *from, const char *to) {
  if (!edit_guards(edit, GUARD_MEANING) || !shapes_target_intrinsic(edit->parsed->text, from))
    ADD_SITE(sites, .name = xstrdup(from), .replacement = xstrdup(to));
}

static void offer_narrower(struct edit *edit, struct sites *sites, const char *scalar) {
  bool is_byte = *scalar == 'b' && strcmp(scalar, "bfloat") != 0;
  unsigned long width = *scalar == 'i' || is_byte ? strtoul(scalar + 1, NULL, 10) : 0;
  bool is_huge_float = strstr(scalar, "fp") != NULL;
  FREED char *integer = xformat("i%lu", width);
  if (is_byte)
    offer(edit, sites, scalar, integer);
  if (width > 32)
    offer(edit, sites, scalar, is_byte ? "b32" : "i32");
  if (width > 64)
    offer(edit, sites, scalar, is_byte ? "b64" : "i64");
  if (is_huge_float || strcmp(scalar, "double") == 0)
    offer(edit, sites, scalar, "float");
  if (is_huge_float)
    offer(edit, sites, scalar, "double");
}

static void offer_shorter(struct edit *edit, struct sites *sites, const char *sequence) {
  FREED char *element = NULL;
  unsigned long length = sequence_parts(sequence, &element);
  bool is_vector = *sequence == '<';
  if (!is_vector || !edit_guards(edit, GUARD_OPERATIONS))
    offer(edit, sites, sequence, element);
  unsigned long shortest = is_vector ? 2 : 1, below = 1;
  while (2 * below < length)
    below *= 2;
  const unsigned long lengths[] = {shortest, is_vector ? 3 : 0, below};
  for (size_t i = 0, last = 0; i < COUNT_OF(lengths); i++) {
    if (lengths[i] <= last || lengths[i] < shortest || lengths[i] >= length)
      continue;
    FREED char *shorter = sequence_with_length(sequence, last = lengths[i]);
    offer(edit, sites, sequence, shorter);
  }
}

// A string fits no other type, and LLVM's parser asserts that it is an array.
static bool is_type_of_string(const char *text, const char *type) {
  FREED char *opening = xformat("%s c\"", type);
  return strstr(text, opening);
}

static void offer_members(struct edit *edit, struct sites *sites, const char *structure) {
  const char *body = structure;
  FOR_LINES(line, edit->parsed->text)
    if (token_is(token_at(line), structure))
      body = line;
  FREED_BY(list_free) struct list members = {0};
  struct token token = line_find(body, " { ");
  while (token_in(token, " { , ")) {
    struct token first = token_after(token), last = first;
    for (token = first; !token_ends_line(token) && !token_in(token, " , } ");
         token = token_after(last))
      last = token_closing(token);
    char *member = xstrndup(first.begin, (size_t)(last.end - first.begin));
    if (!list_contains(&members, member))
      offer(edit, sites, structure, member);
    list_adopt(&members, member);
  }
}

// A variable or an alloca outside its usual address space is a bug of its own.
static bool has_objects_in(const char *text, const char *space) {
  FOR_LINES(line, text) {
    const char *found = strstr(line, space);
    if (found && found < line_after(line) && (*line == '@' || line_has(line, " alloca ")))
      return true;
  }
  return false;
}

// Where a cast joins two types, either may take the other's place, and the cast then goes.
static void offer_across_casts(struct edit *edit, struct sites *sites) {
  FREED_BY(map_free) struct map offered = {0};
  FOR_CODE(cast, edit->parsed->module) {
    if (!LLVMIsAZExtInst(cast) && !LLVMIsASExtInst(cast) && !LLVMIsATruncInst(cast) &&
        !LLVMIsAFPExtInst(cast) && !LLVMIsAFPTruncInst(cast))
      continue;
    LLVMTypeRef types[] = {LLVMTypeOf(cast), LLVMTypeOf(LLVMGetOperand(cast, 0))};
    uintptr_t key = hash_bytes(types, sizeof types);
    char *result = LLVMPrintTypeToString(types[0]), *source = LLVMPrintTypeToString(types[1]);
    if (!map_get_word(&offered, key) && strcmp(result, "i1") != 0 && strcmp(source, "i1") != 0) {
      offer(edit, sites, result, source);
      offer(edit, sites, source, result);
    }
    map_put_word(&offered, key, true);
    LLVMDisposeMessage(result);
    LLVMDisposeMessage(source);
  }
}

void list_types(struct edit *edit, struct sites *sites) {
  if (!can_try_rewrites(edit))
    return;
  FREED_BY(spellings_free) struct spellings found = spellings_find(edit->parsed->text);
  // Flat and private loads are divergent, and an aggregate's members may differ in uniformity.
  bool is_free = !edit_guards(edit, GUARD_OPERATIONS | GUARD_UNIFORMITY);
  for (size_t i = 0; !edit_guards(edit, GUARD_UNIFORMITY) && i < found.structures.count; i++)
    offer_members(edit, sites, found.structures.items[i]);
  for (size_t i = 0; i < found.sequences.count; i++)
    if (!is_type_of_string(edit->parsed->text, found.sequences.items[i]))
      offer_shorter(edit, sites, found.sequences.items[i]);
  for (size_t i = 0; !edit_guards(edit, GUARD_OPERATIONS) && i < found.scalars.count; i++)
    offer_narrower(edit, sites, found.scalars.items[i]);
  for (size_t i = 0; is_free && !triple_is_r600(edit->parsed->triple) && i < found.spaces.count;
       i++)
    if (!has_objects_in(edit->parsed->text, found.spaces.items[i]))
      offer(edit, sites, found.spaces.items[i], "");
  if (!edit_guards(edit, GUARD_OPERATIONS))
    offer_across_casts(edit, sites);
}

// Whether a type can change everywhere shows only once it has. If not, the module stays as it is.
void apply_types(struct edit *edit, const struct sites *chosen) {
  char *text = retype(edit->parsed->text, chosen->items[0].name, chosen->items[0].replacement);
  edit->folds_casts = rewrite_is_valid(edit, text);
  edit->text = edit->folds_casts ? text : NULL;
}
