// Derives a module without certain kinds of operation. This is not a reduction pass: the control
// test in reduce/control.h uses it to check that the failure disappears with those operations.
#include "syntax/operations.h"
#include "engine/edit/instruction_removal.h"
#include "engine/passes/pass.h"

#include <string.h>

// Returns the first line at or after `line` that starts an instruction. An instruction's
// continuation lines are indented further, or start with the bracket that closes a switch.
static const char *next_instruction_line(const char *line) {
  while (*line && !(starts_with(line, "  ") && !strchr(" ]", line[2]) &&
                    !starts_with(line, "  uselistorder")))
    line = line_after(line);
  return line;
}

// Walks the instructions and their printed lines in step, and labels each site with the shape of
// its operation (see syntax/operations.h). The driver picks the operations to remove by these
// labels.
void list_operations(struct edit *edit, struct sites *sites) {
  const char *line = edit->parsed->text;
  FOR_CODE(instruction, edit->parsed->module) {
    line = next_instruction_line(line);
    FREED char *operation = operation_of(line);
    if (operation && is_removable(instruction))
      ADD_SITE(sites, .value = instruction, .label = operation_shape(operation));
    line = line_after(line);
  }
}

// Removes the chosen operations. Triage removes all of them to test whether the global variables
// alone cause the failure. Each variable then gets a new use, because the compiler would drop an
// unused one.
void apply_without_operations(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct sites all = {0};
  FREED_BY(map_free) struct map is_kept = {0};
  FREED_ITEMS struct values uses = {0};
  list_operations(edit, &all);
  FOR_SITES(site, chosen) {
    for (unsigned i = 0; chosen->count == all.count && i < operand_count(site->value); i++) {
      LLVMValueRef variable = LLVMGetOperand(site->value, i);
      // The variable may be wrapped in constant casts and offsets.
      while (LLVMIsAConstantExpr(variable))
        variable = LLVMGetOperand(variable, 0);
      if (!LLVMIsAGlobalVariable(variable) || LLVMIsAPHINode(site->value) ||
          map_get(&is_kept, variable))
        continue;
      map_put(&is_kept, variable, true);
      // A freeze uses the variable's address without accessing memory. It cannot stand before a
      // phi, which is why phis are skipped.
      ARRAY_PUSH(uses, LLVMBuildFreeze(edit_builder_at(edit, NULL, site->value), variable, ""));
    }
  }
  // The `cuts` pass removes the operations but keeps the code around them alive. The new uses are
  // then returned or stored, or the compiler would drop them as dead.
  apply_cuts(edit, chosen);
  FOR_ITEMS(use, uses)
    removal_keep_alive(edit, *use);
}
