// No pass, but what reduce/control.h asks for: the module without certain kinds of operation.
#include "syntax/operations.h"
#include "engine/edit/instruction_removal.h"
#include "engine/passes/pass.h"

#include <string.h>

// The further lines of an instruction are indented more, or close a switch.
static const char *next_instruction_line(const char *line) {
  while (*line && !(starts_with(line, "  ") && !strchr(" ]", line[2]) &&
                    !starts_with(line, "  uselistorder")))
    line = line_after(line);
  return line;
}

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

// With the last operation, a variable would lose its last use, and so its part in the failure.
void apply_without_operations(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct sites all = {0};
  FREED_BY(map_free) struct map is_kept = {0};
  FREED_ITEMS struct values uses = {0};
  list_operations(edit, &all);
  FOR_SITES(site, chosen) {
    for (unsigned i = 0; chosen->count == all.count && i < operand_count(site->value); i++) {
      LLVMValueRef variable = LLVMGetOperand(site->value, i);
      while (LLVMIsAConstantExpr(variable))
        variable = LLVMGetOperand(variable, 0);
      if (!LLVMIsAGlobalVariable(variable) || LLVMIsAPHINode(site->value) ||
          map_get(&is_kept, variable))
        continue;
      map_put(&is_kept, variable, true);
      ARRAY_PUSH(uses, LLVMBuildFreeze(edit_builder_at(edit, NULL, site->value), variable, ""));
    }
  }
  apply_cuts(edit, chosen);
  FOR_ITEMS(use, uses)
    removal_keep_alive(edit, *use);
}
