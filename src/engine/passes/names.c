// The passes that remove the user's own words from a module: `names`, `type-names` and `strings`.
#include "engine/ir/naming.h"
#include "engine/passes/pass.h"

#include <stdlib.h>
#include <string.h>

// Lists each value, block and symbol that lacks its regular name, such as %load. The label tells
// the driver the present name.
void list_names(struct edit *edit, struct sites *sites) {
  FREED_ITEMS struct renamings irregular = naming_irregular(edit->parsed->module);
  edit_drop_guarded_renamings(edit, &irregular);
  for (size_t i = 0; i < irregular.count; i++) {
    LLVMValueRef value = irregular.items[i].value;
    ADD_SITE(sites, .value = value, .replacement = xstrdup(irregular.items[i].name),
             .label = xstrdup(value_name(value)));
  }
  // A site without a value moves the declarations to the end of the module.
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

// Lists a single site that rewrites the whole text, because each name occurs in many places.
void list_type_names(struct edit *edit, struct sites *sites) {
  const char *text = edit->parsed->text;
  // This maps the hash of each structure's or comdat's name to its regular name.
  FREED_BY(map_free) struct map regular = {0};
  // Structures and comdats are numbered separately.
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
  // Every token that spells one of the old names is replaced.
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

// Whether the string is one that LLVM interprets, and that reveals nothing about the user.
// `key` is the token before the string, not counting an equals sign. A string of only digits and
// commas counts as LLVM's too.
static bool is_llvm_string(struct token string, struct token key) {
  static const char *const keys[] = {"\"amdgpu", "\"target-", "\"frame-pointer", "\"denormal-"};
  return STARTS_WITH_ANY(key.begin, keys) || token_is(key, "checksum:") ||
         starts_with(string.begin, "\"llvm.") ||
         token_in(string,
                  " \"true\" \"false\" \"branch_weights\" \"function_entry_count\" \"VP\" ") ||
         string.begin + 1 + strspn(string.begin + 1, "0123456789,") == string.end - 1;
}

// Returns the set of metadata nodes that are passed to target intrinsics, as hashes of their
// numbers. Such a node names a scope or a register, and no GPU would accept the call with another
// string.
static struct map operands_of_target_intrinsics(const char *text) {
  static const char *const callees[] = {"@llvm.amdgcn.", "@llvm.read_", "@llvm.write_register"};
  struct map nodes = {0};
  FOR_LINES(line, text) {
    bool is_target_call = false;
    FOR_LINE_TOKENS(token, *line == ' ' ? line : "") {
      struct token node = token_after(token);
      is_target_call |= STARTS_WITH_ANY(token.begin, callees);
      if (is_target_call && token_is(token, "metadata"))
        // The lowest bit is set because a map cannot hold the key 0.
        map_put_word(&nodes, hash_bytes(node.begin, token_length(node)) | 1, true);
    }
  }
  return nodes;
}

// Lists the strings of metadata nodes and attribute values that could be replaced with "x".
void list_strings(struct edit *edit, struct sites *sites) {
  // Under GUARD_MEANING, calls of target intrinsics must stay valid, so the nodes that they use
  // keep their strings. Without the guard, the empty text gives an empty set.
  FREED_BY(map_free)
  struct map meaningful =
      operands_of_target_intrinsics(edit_guards(edit, GUARD_MEANING) ? edit->parsed->text : "");
  // The runtime reads the type names of a kernel's parameters from metadata. If the parameters are
  // guarded and the module has such metadata, all strings stay.
  FOR_LINES(line, edit_guards(edit, GUARD_PARAMETERS) && strstr(edit->parsed->text, "!kernel_arg_")
                      ? ""
                      : edit->parsed->text) {
    if (map_get_word(&meaningful, hash_bytes(line, strcspn(line, " \n")) | 1))
      continue;
    // Skip module flags: a flag is identified by its string, and two flags may not share one.
    bool is_metadata_node =
        *line == '!' && !starts_with(token_after(token_at(line)).end, " !{i32 ");
    // Attribute values are blanked only for --anonymize. Otherwise it is enough that the
    // `attributes` pass tries to remove them.
    bool is_attribute_group = starts_with(line, "attributes ") && edit->settings->policy.anonymizes;
    struct token before = token_at(line), key = before;
    FOR_LINE_TOKENS(token, is_metadata_node || is_attribute_group ? line : "") {
      if (token.kind == TOKEN_STRING && token_length(token) > strlen("\"x\"") &&
          (is_metadata_node || token_is(before, "=")) && !is_llvm_string(token, key))
        sites_add_token(sites, token, "\"x\"");
      key = token_is(token, "=") ? key : token;
      before = token;
    }
  }
}
