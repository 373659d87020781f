// Reduces and repairs the YAML around a MIR function's body: its properties, tables and stack
// objects, and their fields.
#include "format/mir/repair.h"
#include "protocol/guards.h"

#include <string.h>

// These keys must stay, as they say which of the verifier's rules apply.
static const char *const verifier_keys[] = {"tracksRegLiveness: true", "legalized: true",
                                            "regBankSelected: true", "selected: true"};
// These keys set the register budget, and stay under GUARD_OCCUPANCY.
static const char *const occupancy_keys[] = {"occupancy:*", "dynamicVGPRBlockSize: [1-9]*"};
// These keys name the registers of the stack frame. Their defaults are placeholders, which end in
// "_reg" and through which nothing can be spilled.
static const char *const frame_keys[] = {"scratchRSrcReg:*", "frameOffsetReg:*",
                                         "stackPtrOffsetReg:*"};
// An entry of a table cannot do without these fields.
static const char *const needed_fields[] = {"id:*", "class:*", "reg:*", "size:*"};

// Each row has the YAML key of a table, and the prefix with which code refers to the table's
// entries.
static const struct {
  const char *key, *prefix;
} tables[] = {{"stack:", "%stack."}, {"fixedStack:", "%fixed-stack."}, {"constants:", "%const."}};

// Returns a map's key for the entry of a table whose number begins at `id`. The key is never zero.
static uintptr_t object_key(size_t table, const char *id) {
  return 1 + table + COUNT_OF(tables) * strtoul(id, NULL, 10) % UINT32_MAX;
}

// Adds to `named` the stack objects and constants that the text refers to.
static void note_objects(const char *text, struct map *named) {
  for (size_t i = 0; text && i < COUNT_OF(tables); i++)
    for (const char *at = text; (at = strstr(at, tables[i].prefix)); at++)
      map_put_word(named, object_key(i, at + strlen(tables[i].prefix)), true);
}

// Whether the key is an entry of `table` that the function's code refers to.
static bool is_named_object(const struct mir_key *table, const struct mir_key *key,
                            const struct map *named) {
  const char *id = key->head[0] == '-' ? mir_key_field(key, "id") : NULL;
  id = id ? id : after_prefix(key->head, "- id: ");
  for (size_t i = 0; id && i < COUNT_OF(tables); i++)
    if (strcmp(table->head, tables[i].key) == 0)
      return map_get_word(named, object_key(i, id));
  return false;
}

// Whether the key names a register of the stack frame that must stay. The result must compile once
// LLVM's bug is fixed, and llc then runs on past the failure and may spill or lower the frame.
static bool is_needed_frame_register(const struct mir_edit *edit, const struct mir_key *key) {
  static const char *const using_frame[] = {"-start-*", "*regalloc*", "*greedy*",
                                            "*spill*",  "*prolog*",   "*frame*"};
  if (!(edit->policy->guards & GUARD_MEANING) || !MATCHES_ANY(frame_keys, key->head) ||
      strstr(key->head, "_reg"))
    return false;
  FOR_ITEMS(flag, edit->testcase->command->flags)
    if (MATCHES_ANY(using_frame, *flag))
      return true;
  return false;
}

// A key that only groups its members is not a site. The repair removes it with its last member.
static void list_keys_of(const struct mir_edit *edit, struct mir_function *function,
                         struct mir_sites *sites) {
  FREED_BY(map_free) struct map named = {0};
  FOR_MIR_CODE(instruction, function) {
    note_objects(instruction->memory, &named);
    FOR_ITEMS(operand, instruction->operands)
      note_objects(operand->text, &named);
  }
  // `table` is the top-level key that the current key is under, and `used_entry` is the entry that
  // it is part of, if the code refers to that entry. Such an entry stays, and only its optional
  // fields are sites.
  const struct mir_key *table = function->keys.items, *used_entry = NULL;
  FOR_ITEMS(key, function->keys) {
    table = key->depth ? table : key;
    if (!used_entry || key->depth <= used_entry->depth)
      used_entry = is_named_object(table, key, &named) ? key : NULL;
    bool is_group = key->has_members && ends_with(key->head, ":");
    if (!key->is_gone && !used_entry && !is_group && !MATCHES_ANY(verifier_keys, key->head) &&
        !is_needed_frame_register(edit, key) &&
        !(edit->policy->guards & GUARD_OCCUPANCY && MATCHES_ANY(occupancy_keys, key->head)))
      ADD_MIR_SITE(sites, function, .key = key);
    FOR_ITEMS(field, key->fields)
      if (!key->is_gone && *field && used_entry && !MATCHES_ANY(needed_fields, *field))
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

// Drops the fields of register hints and liveins that name a virtual register that is gone.
static void drop_stale_registers(struct mir_function *function) {
  // A register is known if the code names it or the `registers:` table declares it. The low bit of
  // each hash is set because a map's key must not be zero.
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
  // The members of a removed key go with it.
  const struct mir_key *gone = NULL;
  FOR_ITEMS(key, function->keys) {
    key->is_gone |= gone && key->depth > gone->depth;
    gone = gone && key->depth > gone->depth ? gone : key->is_gone ? key : NULL;
  }
  // A key that only groups others goes with its last member. The walk is backwards, so that nested
  // groups go too.
  const struct mir_key *next = NULL; // This is the next key that stays.
  for (size_t i = function->keys.count; i--;) {
    struct mir_key *key = &function->keys.items[i];
    key->is_gone |=
        key->has_members && ends_with(key->head, ":") && (!next || next->depth <= key->depth);
    next = key->is_gone ? next : key;
  }
  drop_stale_registers(function);
}
