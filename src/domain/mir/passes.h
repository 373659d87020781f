// The passes over MIR. One whose name is also that of a pass over IR does the like of it.
#pragma once

#include "domain/mir/module.h"
#include "protocol/messages.h"
#include "testcase/testcase.h"

// What a pass looks at and changes.
struct mir_edit {
  struct mir_module module;
  const struct testcase *testcase;
  const struct edit_policy *policy;
};

// Each pass sets those that it needs.
struct mir_site {
  struct mir_function *function;
  struct mir_block *block, *successor;
  struct mir_instruction *instruction;
  struct mir_operand *operand;
  struct mir_livein *livein;
  struct mir_key *key;
  const char **field;
  const char *label, *replacement; // the module keeps them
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

// code.c
mir_list mir_list_instructions, mir_list_readers, mir_list_operations, mir_list_forward,
    mir_list_equal_fillers, mir_list_bundles, mir_list_debug_info;
mir_apply mir_remove, mir_cut, mir_forward, mir_unbundle, mir_strip_debug_info;
// Leaves only its result, or nothing.
void mir_remove_instruction(struct mir_function *function, struct mir_block *block,
                            struct mir_instruction *instruction, enum mir_fate fate);

// suspects.c: the likeliest first.
mir_list mir_list_suspects;
mir_apply mir_keep_suspect;

// control_flow.c
mir_list mir_list_flatten, mir_list_blocks, mir_list_branches, mir_list_exits, mir_list_merge;
mir_apply mir_flatten, mir_bypass, mir_go_one_way, mir_merge;

// details.c
mir_list mir_list_operands, mir_list_liveins, mir_list_memory_operands, mir_list_flags,
    mir_list_assembly;
mir_apply mir_drop_operand, mir_drop_livein, mir_drop_memory_operands, mir_drop_flags,
    mir_blank_assembly;

// keys.c
mir_list mir_list_keys;
mir_apply mir_drop_key;

// names.c
mir_list mir_list_names;
mir_apply mir_rename;

// functions.c
mir_list mir_list_functions, mir_list_spare_functions, mir_list_focus;
mir_apply mir_drop_function, mir_keep_alone;

// ir_section.c
mir_list mir_list_ir_section, mir_list_bodies;
mir_apply mir_drop_ir_section;
void mir_empty_bodies(struct mir_edit *edit, const struct mir_sites *chosen);

// references.c
mir_list mir_list_references;
mir_apply mir_drop_references;
