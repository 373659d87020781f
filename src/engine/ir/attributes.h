// Attributes, alike for functions and calls.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Slot 0 is the whole, 1 the result, 2 the first argument.
enum { SLOT_FUNCTION, SLOT_RESULT, SLOT_ARGUMENTS };
struct attributes {
  LLVMAttributeRef *items;
  size_t count;
};

unsigned attribute_slots(LLVMValueRef holder);
struct attributes attributes_at(LLVMValueRef holder, unsigned slot);
LLVMAttributeRef attribute_find(LLVMValueRef holder, unsigned slot, const char *name);
// Whether it is the keyword or string attribute of this name.
bool attribute_is(LLVMAttributeRef attribute, const char *name);
void attribute_add(LLVMValueRef holder, unsigned slot, LLVMAttributeRef attribute);
void attribute_add_keyword(LLVMValueRef holder, unsigned slot, const char *name);
void attribute_remove(LLVMValueRef holder, unsigned slot, LLVMAttributeRef attribute);
void attribute_remove_keyword(LLVMValueRef holder, unsigned slot, const char *name);
// The value of a string attribute, or NULL.
const char *function_string(LLVMValueRef function, const char *key);
void function_set_string(LLVMValueRef function, const char *key, const char *value);
