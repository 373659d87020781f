// The passes that remove instructions: `cuts`, `instructions`, `tails`, `forward` and `values`.
// These passes differ in what replaces a removed instruction's result, and in what happens to its
// operands. The `bundles` pass, which removes operand bundles, is here too.
#include "engine/edit/convergence.h"
#include "engine/edit/function_type.h"
#include "engine/edit/instruction_removal.h"
#include "engine/passes/pass.h"

// Adds a site for each removable instruction that `wanted` accepts. The last instruction comes
// first, so that uses are tried before their definitions.
static void list_removable_if(struct edit *edit, struct sites *sites,
                              bool (*wanted)(LLVMValueRef)) {
  FOR_CODE(instruction, edit->parsed->module)
    if (is_removable(instruction) && wanted(instruction))
      ADD_SITE(sites, .value = instruction);
  sites_reverse(sites, 0);
}

static void remove_chosen(struct edit *edit, const struct sites *chosen, enum inputs inputs) {
  FREED_ITEMS struct values instructions = sites_values(chosen);
  remove_instructions(edit, &instructions, inputs);
}

void list_cuts(struct edit *edit, struct sites *sites) {
  list_removable_if(edit, sites, is_removable);
}

void apply_cuts(struct edit *edit, const struct sites *chosen) {
  // The operands are returned or stored, because the failure may lie in the code that computes
  // them, and the compiler would drop that code if it were dead.
  remove_chosen(edit, chosen, INPUTS_KEPT_ALIVE);
}

static bool has_instruction_operand(LLVMValueRef instruction) {
  for (unsigned i = 0; i < operand_count(instruction); i++)
    if (is_instruction(LLVMGetOperand(instruction, i)))
      return true;
  return false;
}

// If no operand of an instruction is an instruction, `cuts` makes almost the same edit, so this
// pass leaves such instructions to `cuts`.
void list_instructions(struct edit *edit, struct sites *sites) {
  bool cuts_do_the_rest = edit_allows(edit, PASS_cuts);
  list_removable_if(edit, sites, cuts_do_the_rest ? has_instruction_operand : is_removable);
}

void apply_instructions(struct edit *edit, const struct sites *chosen) {
  // The code that only the chosen instructions used goes with them.
  remove_chosen(edit, chosen, INPUTS_SWEPT);
}

// Whether the instruction is worth a site of `tails`, which removes it with all that depends on it.
// Without a removable user, `cuts` makes the same edit. An instruction that uses no other
// instruction counts only if its first removable user has side effects.
static bool has_removable_user(LLVMValueRef instruction) {
  FOR_USES(use, instruction)
    if (is_removable(LLVMGetUser(use)))
      return has_instruction_operand(instruction) || !is_pure(LLVMGetUser(use));
  return false;
}

void list_tails(struct edit *edit, struct sites *sites) {
  list_removable_if(edit, sites, has_removable_user);
}

void apply_tails(struct edit *edit, const struct sites *chosen) {
  FREED_ITEMS struct values to_remove = sites_values(chosen);
  FREED_BY(map_free) struct map seen = {0};
  // The array grows while it is walked, so the users of users are removed too.
  for (size_t i = 0; i < to_remove.count; i++) {
    FOR_USES(use, to_remove.items[i]) {
      LLVMValueRef user = LLVMGetUser(use);
      if (is_removable(user) && !map_get(&seen, user)) {
        map_put(&seen, user, true);
        ARRAY_PUSH(to_remove, user);
      }
    }
  }
  remove_instructions(edit, &to_remove, INPUTS_KEPT_ALIVE);
}

enum { MAX_FORWARDED_OPERANDS = 3 };

// Whether the instruction can be replaced with its operand number `index`.
static bool can_forward(struct edit *edit, LLVMValueRef instruction, unsigned index) {
  if (index >= operand_count(instruction) || !is_removable(instruction) ||
      !LLVMGetFirstUse(instruction))
    return false;
  LLVMValueRef operand = LLVMGetOperand(instruction, index);
  // An incoming value need not dominate the phi's users, unless the entry block defines it.
  if (LLVMIsAPHINode(instruction) && is_instruction(operand) &&
      LLVMGetInstructionParent(operand) != LLVMGetFirstBasicBlock(function_of(operand)))
    return false;
  // A callee is no input of the computation, and the `values` pass is the one that tries constants.
  // The result of an invoke exists on only one of its edges.
  return !LLVMIsAFunction(operand) && !LLVMIsAInlineAsm(operand) &&
         (!LLVMIsAConstant(operand) || LLVMIsAGlobalValue(operand)) &&
         !LLVMIsATerminatorInst(operand) && edit_may_replace(edit, instruction, operand);
}

// Lists all first operands before all second ones, so that a set of sites rarely holds two for one
// instruction.
void list_forward(struct edit *edit, struct sites *sites) {
  for (unsigned index = 0; index < MAX_FORWARDED_OPERANDS; index++) {
    size_t first = sites->count;
    FOR_CODE(instruction, edit->parsed->module)
      if (can_forward(edit, instruction, index))
        ADD_SITE(sites, .value = instruction, .index = index);
    sites_reverse(sites, first);
  }
}

void apply_forward(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen)
    // An earlier site may have removed the instruction or changed its operand, so check again.
    if (is_instruction(site->value) && can_forward(edit, site->value, site->index))
      removal_replace(edit, site->value, LLVMGetOperand(site->value, site->index));
}

// Returns a value that could replace the instruction: the nearest earlier instruction of its block,
// or else an argument. Returns NULL if there is none.
static LLVMValueRef earlier_value(struct edit *edit, LLVMValueRef instruction) {
  enum { MAX_DISTANCE = 16 };
  LLVMValueRef other = instruction;
  for (int i = 0; i < MAX_DISTANCE && (other = LLVMGetPreviousInstruction(other)); i++)
    if (edit_may_replace(edit, instruction, other))
      return other;
  FOR_ARGUMENTS(argument, function_of(instruction))
    if (edit_may_replace(edit, instruction, argument))
      return argument;
  return NULL;
}

enum { EARLIER, ZERO, ONE, REPLACEMENT_KINDS };

static LLVMValueRef find_replacement(struct edit *edit, LLVMValueRef instruction, unsigned kind) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  if (kind == EARLIER)
    return earlier_value(edit, instruction);
  if (!may_be_constant(instruction, /*is_zero=*/kind == ZERO))
    return NULL;
  return kind == ONE ? constant_one(type) : LLVMConstNull(type);
}

// Lists the instructions once for each kind of replacement, so that an existing value is tried
// before a constant. An instruction whose first use is a `ret` gets no site.
void list_values(struct edit *edit, struct sites *sites) {
  for (unsigned kind = 0; kind < REPLACEMENT_KINDS; kind++)
    FOR_CODE(instruction, edit->parsed->module)
      if (is_removable(instruction) && LLVMGetFirstUse(instruction) &&
          !LLVMIsAReturnInst(LLVMGetUser(LLVMGetFirstUse(instruction))) &&
          find_replacement(edit, instruction, kind))
        ADD_SITE(sites, .value = instruction, .kind = kind);
}

void apply_values(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen) {
    // The replacement is looked up anew, because an earlier site may have removed it or the
    // instruction itself.
    LLVMValueRef value =
        is_instruction(site->value) ? find_replacement(edit, site->value, site->kind) : NULL;
    if (value)
      removal_replace(edit, site->value, value);
  }
}

// Lists each call that has operand bundles. Convergence tokens get one site for the whole function,
// because a function must control all its convergent calls or none.
void list_bundles(struct edit *edit, struct sites *sites) {
  FOR_FUNCTIONS(function, edit->parsed->module) {
    bool has_convergence_tokens = false;
    FOR_BODY(instruction, function) {
      if (convergence_involves(instruction))
        has_convergence_tokens = true;
      else if (LLVMIsACallInst(instruction) && has_bundles(instruction))
        ADD_SITE(sites, .value = instruction);
    }
    if (has_convergence_tokens)
      ADD_SITE(sites, .value = function);
  }
}

void apply_bundles(struct edit *edit, const struct sites *chosen) {
  FOR_SITES(site, chosen) {
    if (LLVMIsAFunction(site->value))
      convergence_remove(edit, site->value);
    else
      call_strip_bundles(edit, site->value);
  }
}
