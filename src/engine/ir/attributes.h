// Reads and changes attributes, with one interface for functions and calls. A `holder` is a
// function or a call, and a keyword is an attribute that LLVM knows by an enum, such as `inreg`.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// A slot says what an attribute is attached to: the function or call itself, its result, or an
// argument. Argument i has the slot SLOT_ARGUMENTS + i.
enum { SLOT_FUNCTION, SLOT_RESULT, SLOT_ARGUMENTS };
struct attributes {
  LLVMAttributeRef *items;
  size_t count;
};

// Returns the number of slots that the function or call has.
unsigned attribute_slots(LLVMValueRef holder);
struct attributes attributes_at(LLVMValueRef holder, unsigned slot);
// Returns the keyword attribute of this name, or NULL if the slot or this release lacks it.
LLVMAttributeRef attribute_find(LLVMValueRef holder, unsigned slot, const char *name);
// Whether the attribute is the keyword or string attribute of this name.
bool attribute_is(LLVMAttributeRef attribute, const char *name);
void attribute_add(LLVMValueRef holder, unsigned slot, LLVMAttributeRef attribute);
void attribute_add_keyword(LLVMValueRef holder, unsigned slot, const char *name);
void attribute_remove(LLVMValueRef holder, unsigned slot, LLVMAttributeRef attribute);
void attribute_remove_keyword(LLVMValueRef holder, unsigned slot, const char *name);
// Returns the value of a function's string attribute, or NULL if the function lacks the attribute.
const char *function_string_attribute(LLVMValueRef function, const char *key);
void function_set_string_attribute(LLVMValueRef function, const char *key, const char *value);
