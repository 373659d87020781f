// Passes that take the user's words out: names and strings.
#include "engine/ir/naming.h"
#include "engine/passes/pass.h"

#include <stdlib.h>
#include <string.h>

void list_names(struct edit *edit, struct sites *sites) {
  FREED_ITEMS struct renamings irregular = naming_irregular(edit->parsed->module);
  edit_keep_names(edit, &irregular);
  for (size_t i = 0; i < irregular.count; i++) {
    LLVMValueRef value = irregular.items[i].value;
    ADD_SITE(sites, .value = value, .replacement = xstrdup(irregular.items[i].name),
             .label = xstrdup(value_name(value)));
  }
  if (naming_has_early_declaration(edit->parsed->module))
    ADD_SITE(sites, .label = "");
}

void apply_names(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct renamings renamings = {0};
  FOR_SITES(site, chosen) {
    edit->declarations_last |= !site->value;
    if (!site->value)
      continue;
    struct renaming renaming = {.value = site->value};
    strncpy(renaming.name, site->replacement, sizeof renaming.name - 1);
    ARRAY_PUSH(renamings, renaming);
  }
  naming_apply(&renamings);
}

// One site, because each name stands in many places.
void list_type_names(struct edit *edit, struct sites *sites) {
  const char *text = edit->parsed->text;
  FREED_BY(map_free) struct map regular = {0};
  unsigned counts[2] = {0};
  bool differs = false;
  FOR_LINES(line, text) {
    char *name = naming_of_definition(line, counts);
    if (name) {
      struct token old = token_at(line);
      map_put_word(&regular, hash_bytes(old.begin, token_length(old)), (uintptr_t)name);
      differs |= !token_is(old, name);
    }
  }
  FREED_ITEMS struct sites spans = {0};
  for (struct token token = token_at(text); differs && token.kind != TOKEN_END;
       token = token_after(token)) {
    uintptr_t name = map_get_word(&regular, hash_bytes(token.begin, token_length(token)));
    if (name)
      sites_add_token(&spans, token, (const char *)name); // NOLINT(performance-no-int-to-ptr)
  }
  if (differs)
    ADD_SITE(sites, .begin = text, .end = text + strlen(text),
             .replacement = spans_replace(text, &spans));
}

// Strings that LLVM reads, and that say nothing about the user.
static bool is_llvms_own(struct token string, struct token key) {
  static const char *const keys[] = {"\"amdgpu", "\"target-", "\"frame-pointer", "\"denormal-"};
  return STARTS_WITH_ANY(key.begin, keys) || token_is(key, "checksum:") ||
         starts_with(string.begin, "\"llvm.") ||
         token_in(string,
                  " \"true\" \"false\" \"branch_weights\" \"function_entry_count\" \"VP\" ") ||
         string.begin + 1 + strspn(string.begin + 1, "0123456789,") == string.end - 1;
}

// Such a node names a scope or a register, and with another string no GPU would take the call.
static struct map operands_of_target_intrinsics(const char *text) {
  static const char *const callees[] = {"@llvm.amdgcn.", "@llvm.read_", "@llvm.write_register"};
  struct map nodes = {0};
  FOR_LINES(line, text) {
    bool is_target_call = false;
    FOR_LINE_TOKENS(token, *line == ' ' ? line : "") {
      struct token node = token_after(token);
      is_target_call |= STARTS_WITH_ANY(token.begin, callees);
      if (is_target_call && token_is(token, "metadata"))
        map_put_word(&nodes, hash_bytes(node.begin, token_length(node)) | 1, true);
    }
  }
  return nodes;
}

void list_strings(struct edit *edit, struct sites *sites) {
  FREED_BY(map_free)
  struct map meaningful =
      operands_of_target_intrinsics(edit_guards(edit, GUARD_MEANING) ? edit->parsed->text : "");
  // The runtime reads the names of the types of a kernel's parameters.
  FOR_LINES(line, edit_guards(edit, GUARD_PARAMETERS) && strstr(edit->parsed->text, "!kernel_arg_")
                      ? ""
                      : edit->parsed->text) {
    if (map_get_word(&meaningful, hash_bytes(line, strcspn(line, " \n")) | 1))
      continue;
    // A module flag is known by its string, and two may not have the same.
    bool is_node = *line == '!' && !starts_with(token_after(token_at(line)).end, " !{i32 ");
    bool is_group = starts_with(line, "attributes ") && edit->settings->policy.anonymizes;
    struct token before = token_at(line), key = before;
    FOR_LINE_TOKENS(token, is_node || is_group ? line : "") {
      if (token.kind == TOKEN_STRING && token_length(token) > strlen("\"x\"") &&
          (is_node || token_is(before, "=")) && !is_llvms_own(token, key))
        sites_add_token(sites, token, "\"x\"");
      key = token_is(token, "=") ? key : token;
      before = token;
    }
  }
}
