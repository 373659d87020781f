// The YAML around a MIR function's body: properties, tables, stack objects and their fields.
#include "domain/mir/repair.h"
#include "protocol/guards.h"

#include <string.h>

// They say which of the verifier's rules hold.
static const char *const rules[] = {"tracksRegLiveness: true", "legalized: true",
                                    "regBankSelected: true", "selected: true"};
// A register budget, under GUARD_OCCUPANCY.
static const char *const budgets[] = {"occupancy:*", "dynamicVGPRBlockSize: [1-9]*"};
// What makes an entry of a table what it is.
static const char *const needed_fields[] = {"id:*", "class:*", "reg:*", "size:*"};

static const struct {
  const char *key, *prefix;
} tables[] = {{"stack:", "%stack."}, {"fixedStack:", "%fixed-stack."}, {"constants:", "%const."}};

static void note_objects(const char *text, struct map *named) {
  for (size_t i = 0; text && i < COUNT_OF(tables); i++)
    for (const char *at = text; (at = strstr(at, tables[i].prefix)); at++)
      map_put_word(
          named,
          1 + i + COUNT_OF(tables) * strtoul(at + strlen(tables[i].prefix), NULL, 10) % UINT32_MAX,
          true);
}

static bool is_named_object(const struct mir_key *table, const struct mir_key *key,
                            const struct map *named) {
  const char *id = key->head[0] == '-' ? mir_key_field(key, "id") : NULL;
  id = id ? id : after_prefix(key->head, "- id: ");
  for (size_t i = 0; id && i < COUNT_OF(tables); i++)
    if (strcmp(table->head, tables[i].key) == 0)
      return map_get_word(named, 1 + i + COUNT_OF(tables) * strtoul(id, NULL, 10) % UINT32_MAX);
  return false;
}

// A key with members goes with the last of them.
static void list_keys_of(const struct mir_edit *edit, struct mir_function *function,
                         struct mir_sites *sites) {
  FREED_BY(map_free) struct map named = {0};
  FOR_MIR_CODE(instruction, function) {
    note_objects(instruction->memory, &named);
    FOR_ITEMS(operand, instruction->operands)
      note_objects(operand->text, &named);
  }
  const struct mir_key *table = function->keys.items, *needed = NULL;
  FOR_ITEMS(key, function->keys) {
    table = key->depth ? table : key;
    needed = needed && key->depth > needed->depth  ? needed
             : is_named_object(table, key, &named) ? key
                                                   : NULL;
    bool is_group = key->has_members && ends_with(key->head, ":");
    if (!key->is_gone && !needed && !is_group && !MATCHES_ANY(rules, key->head) &&
        !(edit->policy->guards & GUARD_OCCUPANCY && MATCHES_ANY(budgets, key->head)))
      ADD_MIR_SITE(sites, function, .key = key);
    FOR_ITEMS(field, key->fields)
      if (!key->is_gone && *field && needed && !MATCHES_ANY(needed_fields, *field))
        ADD_MIR_SITE(sites, function, .key = key, .field = field);
  }
}

void mir_list_keys(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    list_keys_of(edit, function, sites);
}

void mir_drop_key(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  if (site->field)
    *site->field = NULL;
  else
    site->key->is_gone = true;
}

// A hint or a livein may name a virtual register that is no more.
static void drop_stale_registers(struct mir_function *function) {
  FREED_BY(map_free) struct map known = {0};
  FOR_MIR_CODE(instruction, function)
    FOR_ITEMS(operand, instruction->operands)
      if (mir_is_virtual(operand->reg))
        map_put_word(&known, hash_string(operand->reg->name + 1) | 1, true);
  FOR_ITEMS(key, function->keys)
    if (!key->is_gone && mir_key_field(key, "id") && mir_key_field(key, "class"))
      map_put_word(&known, hash_string(mir_key_field(key, "id")) | 1, true);
  FOR_ITEMS(key, function->keys) {
    FOR_ITEMS(field, key->fields) {
      const char *name = *field && (starts_with(*field, "virtual-reg:") ||
                                    starts_with(*field, "preferred-register:"))
                             ? strchr(*field, '%')
                             : NULL;
      if (name && !map_get_word(&known, hash_bytes(name + 1, strcspn(name + 1, "'\"")) | 1))
        *field = NULL;
    }
  }
}

void mir_repair_keys(struct mir_function *function) {
  const struct mir_key *gone = NULL;
  FOR_ITEMS(key, function->keys) {
    key->is_gone |= gone && key->depth > gone->depth;
    gone = gone && key->depth > gone->depth ? gone : key->is_gone ? key : NULL;
  }
  const struct mir_key *next = NULL; // that stays
  for (size_t i = function->keys.count; i--;) {
    struct mir_key *key = &function->keys.items[i];
    key->is_gone |=
        key->has_members && ends_with(key->head, ":") && (!next || next->depth <= key->depth);
    next = key->is_gone ? next : key;
  }
  drop_stale_registers(function);
}
