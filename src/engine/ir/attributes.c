#include "engine/ir/attributes.h"
#include "support/memory.h"

#include <string.h>

// LLVM's attribute index is -1 for the function, 0 for the result, and 1 for the first argument.
static LLVMAttributeIndex index_of(unsigned slot) {
  return slot - 1;
}

static unsigned kind_of(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static LLVMContextRef context_of(LLVMValueRef holder) {
  return LLVMGetTypeContext(LLVMTypeOf(holder));
}

unsigned attribute_slots(LLVMValueRef holder) {
  return SLOT_ARGUMENTS +
         (LLVMIsAFunction(holder) ? LLVMCountParams(holder) : LLVMGetNumArgOperands(holder));
}

struct attributes attributes_at(LLVMValueRef holder, unsigned slot) {
  bool is_function = LLVMIsAFunction(holder);
  struct attributes all = {.count = (is_function
                                         ? LLVMGetAttributeCountAtIndex
                                         : LLVMGetCallSiteAttributeCount)(holder, index_of(slot))};
  all.items = xcalloc(all.count, sizeof *all.items);
  (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, index_of(slot),
                                                                       all.items);
  return all;
}

LLVMAttributeRef attribute_find(LLVMValueRef holder, unsigned slot, const char *name) {
  unsigned kind = kind_of(name);
  if (!kind)
    return NULL;
  return (LLVMIsAFunction(holder) ? LLVMGetEnumAttributeAtIndex
                                  : LLVMGetCallSiteEnumAttribute)(holder, index_of(slot), kind);
}

bool attribute_is(LLVMAttributeRef attribute, const char *name) {
  if (!LLVMIsStringAttribute(attribute))
    return LLVMGetEnumAttributeKind(attribute) == kind_of(name);
  unsigned length;
  const char *key = LLVMGetStringAttributeKind(attribute, &length);
  return length == strlen(name) && memcmp(key, name, length) == 0;
}

void attribute_add(LLVMValueRef holder, unsigned slot, LLVMAttributeRef attribute) {
  (LLVMIsAFunction(holder) ? LLVMAddAttributeAtIndex
                           : LLVMAddCallSiteAttribute)(holder, index_of(slot), attribute);
}

void attribute_add_keyword(LLVMValueRef holder, unsigned slot, const char *name) {
  attribute_add(holder, slot, LLVMCreateEnumAttribute(context_of(holder), kind_of(name), 0));
}

void attribute_remove(LLVMValueRef holder, unsigned slot, LLVMAttributeRef attribute) {
  bool is_function = LLVMIsAFunction(holder);
  if (LLVMIsStringAttribute(attribute)) {
    unsigned length;
    const char *key = LLVMGetStringAttributeKind(attribute, &length);
    (is_function ? LLVMRemoveStringAttributeAtIndex
                 : LLVMRemoveCallSiteStringAttribute)(holder, index_of(slot), key, length);
  } else {
    (is_function ? LLVMRemoveEnumAttributeAtIndex : LLVMRemoveCallSiteEnumAttribute)(
        holder, index_of(slot), LLVMGetEnumAttributeKind(attribute));
  }
}

void attribute_remove_keyword(LLVMValueRef holder, unsigned slot, const char *name) {
  LLVMAttributeRef attribute = attribute_find(holder, slot, name);
  if (attribute)
    attribute_remove(holder, slot, attribute);
}

const char *function_string_attribute(LLVMValueRef function, const char *key) {
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, index_of(SLOT_FUNCTION), key, (unsigned)strlen(key));
  if (!attribute)
    return NULL;
  unsigned length;
  const char *value = LLVMGetStringAttributeValue(attribute, &length);
  return length ? value : "";
}

void function_set_string_attribute(LLVMValueRef function, const char *key, const char *value) {
  attribute_add(function, SLOT_FUNCTION,
                LLVMCreateStringAttribute(context_of(function), key, (unsigned)strlen(key), value,
                                          (unsigned)strlen(value)));
}
