// Declares the passes over MIR. A pass that shares its name with a pass over IR makes the same kind
// of edit. Each pass has a function that lists its sites and a function that applies its edit;
// pass_table.c pairs them.
#pragma once

#include "format/mir/module.h"
#include "protocol/messages.h"
#include "toolchain/testcase.h"

// This is the module that a pass looks at and changes, with its test case and the policy for edits.
struct mir_edit {
  struct mir_module module;
  const struct testcase *testcase;
  const struct edit_policy *policy;
};

// A site is one place where a pass can edit. Each pass sets only the members that it needs.
struct mir_site {
  struct mir_function *function;
  struct mir_block *block, *successor;
  struct mir_instruction *instruction;
  struct mir_operand *operand;
  struct mir_livein *livein;
  struct mir_key *key;
  const char **field;
  const char *label, *replacement; // The module owns these strings.
  unsigned variant;
  uint32_t weight;
};

struct mir_sites {
  struct mir_site *items;
  size_t count;
};

#define ADD_MIR_SITE(sites, ...) ARRAY_PUSH(*(sites), (struct mir_site){.function = __VA_ARGS__})

typedef void mir_list(struct mir_edit *edit, struct mir_sites *sites);
typedef void mir_apply(struct mir_edit *edit, const struct mir_site *site);

// code.c has the passes that remove instructions.
mir_list mir_list_instructions, mir_list_removable_instructions, mir_list_operations,
    mir_list_forward, mir_list_equal_fillers, mir_list_bundles, mir_list_debug_info;
mir_apply mir_remove, mir_cut, mir_forward, mir_unbundle, mir_strip_debug_info;
// Marks an instruction for removal. The repair leaves fillers in its place, as `fate` says.
void mir_remove_instruction(struct mir_function *function, struct mir_block *block,
                            struct mir_instruction *instruction, enum mir_fate fate);

// suspects.c guesses which instruction fails, and lists the likeliest first.
mir_list mir_list_suspects;
mir_apply mir_keep_suspect;

// control_flow.c has the passes over blocks and edges.
mir_list mir_list_flatten, mir_list_blocks, mir_list_branches, mir_list_exits, mir_list_merge;
mir_apply mir_flatten, mir_bypass, mir_keep_one_successor, mir_merge;

// details.c has the passes over operands, liveins, flags and inline assembly.
mir_list mir_list_operands, mir_list_liveins, mir_list_memory_operands, mir_list_flags,
    mir_list_assembly;
mir_apply mir_drop_operand, mir_drop_livein, mir_drop_memory_operands, mir_drop_flags,
    mir_blank_assembly;

// keys.c has the pass over the YAML keys.
mir_list mir_list_keys;
mir_apply mir_drop_key;

// names.c has the pass that gives regular names.
mir_list mir_list_names;
mir_apply mir_rename;

// functions.c has the passes that remove whole functions.
mir_list mir_list_functions, mir_list_removable_functions, mir_list_focus;
mir_apply mir_drop_function, mir_keep_alone;

// ir_section.c has the passes that remove the IR section or empty its functions.
mir_list mir_list_ir_section, mir_list_bodies;
mir_apply mir_drop_ir_section;
void mir_empty_bodies(struct mir_edit *edit, const struct mir_sites *chosen);

// references.c has the pass that removes references to IR values and metadata.
mir_list mir_list_references;
mir_apply mir_drop_references;
