// The `types` pass, which replaces one type with a simpler one throughout the module. Scalars are
// narrowed only as far as i32 and float: those are the target's native types, and a narrower type
// would make a reader wonder whether it matters.
#include "engine/passes/pass.h"
#include "engine/passes/retype.h"
#include "syntax/definition.h"

#include <stdlib.h>
#include <string.h>

// Whether the line fixes the types that it mentions. A GPU supports a target intrinsic for only a
// few types, and assembly is written for registers of certain sizes. An intrinsic that this release
// does not know has types too, but nothing here would check them.
static bool fixes_types(const struct edit *edit, const char *line) {
  if (!starts_with(line, "declare "))
    return *line == ' ' && line_has(line, " asm ");
  struct token name = definition_name(line);
  FREED char *function = xstrndup(name.begin + 1, token_length(name) - 1);
  LLVMValueRef declared = LLVMGetNamedFunction(edit->parsed->module, function);
  return starts_with(function, "llvm.amdgcn.") || starts_with(function, "llvm.r600.") ||
         (declared && is_unknown_intrinsic(declared));
}

static bool is_fixed_type(const struct edit *edit, const char *type) {
  FOR_LINES(line, edit->parsed->text) {
    size_t length = strcspn(line, "\n");
    if (!memmem(line, length, type, strlen(type)) || !fixes_types(edit, line))
      continue;
    // Deleting the type changes the line only if the type occurs in it as whole tokens.
    FREED char *original = xstrndup(line, length), *changed = retype(original, type, "");
    if (strcmp(changed, original) != 0)
      return true;
  }
  return false;
}

// Adds a site that replaces the type `from` with `to`, unless a guard forbids that.
static void offer(struct edit *edit, struct sites *sites, const char *from, const char *to) {
  if (!edit_guards(edit, GUARD_MEANING) || !is_fixed_type(edit, from))
    ADD_SITE(sites, .name = xstrdup(from), .replacement = xstrdup(to));
}

// Offers to narrow a scalar type. A byte type, such as b64, may also become the integer type of its
// width.
static void offer_narrower(struct edit *edit, struct sites *sites, const char *scalar) {
  bool is_byte = *scalar == 'b' && strcmp(scalar, "bfloat") != 0;
  unsigned long width = *scalar == 'i' || is_byte ? strtoul(scalar + 1, NULL, 10) : 0;
  // The types with "fp" in their names are fp128, x86_fp80 and ppc_fp128.
  bool is_wider_than_double = strstr(scalar, "fp") != NULL;
  FREED char *integer = xformat("i%lu", width);
  if (is_byte)
    offer(edit, sites, scalar, integer);
  if (width > 32)
    offer(edit, sites, scalar, is_byte ? "b32" : "i32");
  if (width > 64)
    offer(edit, sites, scalar, is_byte ? "b64" : "i64");
  if (is_wider_than_double || strcmp(scalar, "double") == 0)
    offer(edit, sites, scalar, "float");
  if (is_wider_than_double)
    offer(edit, sites, scalar, "double");
}

// Offers to replace a vector or array type with its element type, or with a shorter type.
static void offer_shorter(struct edit *edit, struct sites *sites, const char *sequence) {
  FREED char *element = NULL;
  unsigned long length = sequence_parts(sequence, &element);
  bool is_vector = *sequence == '<';
  // A scalar operation is another operation than its vector form, so the guard keeps vectors.
  if (!is_vector || !edit_guards(edit, GUARD_OPERATIONS))
    offer(edit, sites, sequence, element);
  unsigned long shortest = is_vector ? 2 : 1, power_of_two = 1;
  while (2 * power_of_two < length)
    power_of_two *= 2;
  // The lengths to try are the shortest, 3 for a vector, and the largest power of two below the
  // present length. The loop skips those that repeat or are not shorter.
  const unsigned long lengths[] = {shortest, is_vector ? 3 : 0, power_of_two};
  for (size_t i = 0, last = 0; i < COUNT_OF(lengths); i++) {
    if (lengths[i] <= last || lengths[i] < shortest || lengths[i] >= length)
      continue;
    FREED char *shorter = sequence_with_length(sequence, last = lengths[i]);
    offer(edit, sites, sequence, shorter);
  }
}

// Whether a string constant has this type. A string fits no other type, and LLVM's parser asserts
// that its type is an array.
static bool is_type_of_string(const char *text, const char *type) {
  FREED char *opening = xformat("%s c\"", type);
  return strstr(text, opening);
}

// Offers to replace a structure type with the type of each of its members.
static void offer_members(struct edit *edit, struct sites *sites, const char *structure) {
  // The members of a named structure are on the line that defines it. A literal structure spells
  // them out itself.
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

// Whether a global variable or an alloca mentions this address space. Moving such an object out of
// its usual address space would be a bug of its own.
static bool has_objects_in(const char *text, const char *space) {
  FOR_LINES(line, text) {
    const char *found = strstr(line, space);
    if (found && found < line_after(line) && (*line == '@' || line_has(line, " alloca ")))
      return true;
  }
  return false;
}

// Offers to replace each of the two types of a cast with the other, which makes the cast disappear.
static void offer_across_casts(struct edit *edit, struct sites *sites) {
  FREED_BY(map_free) struct map offered = {0};
  FOR_CODE(cast, edit->parsed->module) {
    if (!LLVMIsAZExtInst(cast) && !LLVMIsASExtInst(cast) && !LLVMIsATruncInst(cast) &&
        !LLVMIsAFPExtInst(cast) && !LLVMIsAFPTruncInst(cast))
      continue;
    LLVMTypeRef types[] = {LLVMTypeOf(cast), LLVMTypeOf(LLVMGetOperand(cast, 0))};
    uintptr_t key = hash_bytes(types, sizeof types);
    char *result = LLVMPrintTypeToString(types[0]), *source = LLVMPrintTypeToString(types[1]);
    // Each pair of types is offered once. Conditions must be i1, so that type is left alone.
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
  // GUARD_UNIFORMITY keeps address spaces, because flat and private loads are divergent. It also
  // keeps structures, because their members may differ in uniformity.
  bool may_drop_address_spaces = !edit_guards(edit, GUARD_OPERATIONS | GUARD_UNIFORMITY);
  for (size_t i = 0; !edit_guards(edit, GUARD_UNIFORMITY) && i < found.structures.count; i++)
    offer_members(edit, sites, found.structures.items[i]);
  for (size_t i = 0; i < found.sequences.count; i++)
    if (!is_type_of_string(edit->parsed->text, found.sequences.items[i]))
      offer_shorter(edit, sites, found.sequences.items[i]);
  for (size_t i = 0; !edit_guards(edit, GUARD_OPERATIONS) && i < found.scalars.count; i++)
    offer_narrower(edit, sites, found.scalars.items[i]);
  for (size_t i = 0;
       may_drop_address_spaces && !triple_is_r600(edit->parsed->triple) && i < found.spaces.count;
       i++)
    if (!has_objects_in(edit->parsed->text, found.spaces.items[i]))
      offer(edit, sites, found.spaces.items[i], "");
  if (!edit_guards(edit, GUARD_OPERATIONS))
    offer_across_casts(edit, sites);
}

// Only parsing the rewritten text shows whether a type can change everywhere. If that text is
// invalid, the module stays as it is.
void apply_types(struct edit *edit, const struct sites *chosen) {
  char *text = retype(edit->parsed->text, chosen->items[0].name, chosen->items[0].replacement);
  // retype() has turned the casts between equal types into bitcasts, which are to be folded away.
  edit->folds_casts = rewrite_is_valid(edit, text);
  edit->text = edit->folds_casts ? text : NULL;
}
