#include "execute/ir/module.h"

#include <stdlib.h>

static void add_function(struct module *module, const char *line) {
  struct function *function = module_allocate(module, 1, sizeof *function);
  *function = (struct function){.name = token_at(line), .line = line};
  for (; !token_ends_line(function->name) && *function->name.begin != '@';
       function->name = token_after(function->name))
    function->is_kernel |= token_in(function->name, " amdgpu_kernel spir_kernel ");
  ARRAY_PUSH(module->functions, function);
  map_put_word(&module->function_of, key_of_token(function->name), (uintptr_t)function);
}

struct module *module_read(const char *text, unsigned flags) {
  struct module *module = xcalloc(1, sizeof *module);
  *module = (struct module){text, .flags = flags};
  bool is_in_body = false;
  FOR_LINES(line, text) {
    struct token first = token_at(line);
    if (token_is(first, "define"))
      add_function(module, line);
    is_in_body = token_is(first, "define") || (is_in_body && !token_is(first, "}"));
    struct token name = token_is(first, "attributes") ? token_after(first) : first;
    if (!is_in_body && (name.kind == TOKEN_NAME || name.kind == TOKEN_METADATA))
      map_put_word(&module->lines, key_of_token(name), (uintptr_t)name.begin);
  }
  return module;
}

const char *module_line(const struct module *module, struct token name) {
  return map_get_word_as_pointer(&module->lines, key_of_token(name));
}

void *module_allocate(struct module *module, size_t count, size_t size) {
  ARRAY_PUSH(module->allocations, xcalloc(count + 1, size));
  return module->allocations.items[module->allocations.count - 1];
}

void module_free(struct module **place) {
  struct module *module = *place;
  FOR_ITEMS(function, module->functions) {
    FOR_ITEMS(instruction, (*function)->code) {
      free(instruction->operands.items);
      free(instruction->blocks.items);
    }
    free((*function)->code.items);
    free((*function)->parameters.items);
    free((*function)->attributes);
  }
  ARRAY_FREE(module->allocations, free_pointer_at);
  map_free(&module->lines);
  map_free(&module->types);
  map_free(&module->function_of);
  map_free(&module->variable_of);
  map_free(&module->tag_of);
  free(module->tags.items);
  free(module->functions.items);
  free(module->variables.items);
  free(module->constants.items);
  free(module);
}

char *name_of_token(struct token name) {
  size_t is_quoted = token_length(name) > 2 && name.begin[1] == '"';
  return token_ends_line(name)
             ? xstrdup("")
             : xstrndup(name.begin + 1 + is_quoted, token_length(name) - 1 - 2 * is_quoted);
}
