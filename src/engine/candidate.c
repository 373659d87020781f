#include "engine/candidate.h"

#include "engine/edit/call_repair.h"
#include "engine/edit/finish.h"
#include "engine/edit/kernel_contract.h"
#include "engine/ir/naming.h"
#include "engine/size.h"

#include <stdlib.h>
#include <string.h>

// Whether the pass replaces spans of the printed text, instead of editing the module in memory.
static bool edits_text(size_t pass) {
  return passes[pass].apply == apply_spans;
}

static bool is_part_of_tidy(const struct edit *edit, size_t pass) {
  return pass_infos[pass].properties & COSMETIC && edit_allows(edit, pass);
}

// The printed text of one function, with the position that the function should have in the module.
struct function_text {
  uintptr_t rank;
  const char *begin, *end;
};

static int compare_ranks(const void *left, const void *right) {
  const struct function_text *one = left, *other = right;
  return one->rank != other->rank ? COMPARE(one->rank, other->rank)
                                  : COMPARE(one->begin, other->begin);
}

// A rebuilt function lands at the end of the module, and the C API cannot move it. But the order of
// functions decides which failure comes first, so the order is restored in the printed text.
// Returns the reordered text, or NULL if the functions are already in order.
static char *restore_function_order(const struct edit *edit, const char *text) {
  FREED_ITEMS ARRAY(struct function_text) pieces = {0};
  bool is_sorted = true;
  const char *line = text;
  FOR_FUNCTIONS(function, edit->parsed->module) {
    while (!starts_with(line, "define ") && !starts_with(line, "declare "))
      line = line_after(line);
    const char *end = LLVMIsDeclaration(function) ? line : strstr(line, "\n}\n") + 1;
    // A function that the edit has created has no original position, and goes last.
    uintptr_t rank = map_get(&edit->original_position, function);
    bool goes_last = !rank || (edit->declarations_last && LLVMIsDeclaration(function));
    struct function_text piece = {goes_last ? UINTPTR_MAX : rank, line, line_after(end)};
    is_sorted &= !pieces.count || pieces.items[pieces.count - 1].rank <= piece.rank;
    ARRAY_PUSH(pieces, piece);
    line = piece.end;
  }
  // The text before the first function and after the last one stays where it is.
  struct text sorted = {0};
  if (!is_sorted) {
    text_append(&sorted, text, (size_t)(pieces.items[0].begin - text));
    qsort(pieces.items, pieces.count, sizeof *pieces.items, compare_ranks);
    for (size_t i = 0; i < pieces.count; i++)
      text_append(&sorted, pieces.items[i].begin,
                  (size_t)(pieces.items[i].end - pieces.items[i].begin));
    text_add(&sorted, line);
  }
  return sorted.data;
}

// Removes the bitcasts from a type to the same type, which an edit of the text can leave behind.
static void remove_noop_bitcasts(LLVMModuleRef module) {
  FOR_CODE(cast, module) {
    if (LLVMIsABitCastInst(cast) && LLVMTypeOf(cast) == LLVMTypeOf(LLVMGetOperand(cast, 0)) &&
        cast != LLVMGetOperand(cast, 0)) {
      LLVMReplaceAllUsesWith(cast, LLVMGetOperand(cast, 0));
      instruction_erase(cast);
    }
  }
}

// Gives every value its regular name, except for the names that a guard protects.
static void rename_all(const struct edit *edit) {
  FREED_ITEMS struct renamings renamings = naming_irregular(edit->parsed->module);
  edit_drop_guarded_renamings(edit, &renamings);
  naming_apply(&renamings);
}

// Applies every allowed cosmetic pass that edits the module in memory, at all of its sites.
static void tidy_module(struct edit *edit) {
  for (size_t pass = 0; pass < PASS_COUNT; pass++) {
    if (is_part_of_tidy(edit, pass) && !edits_text(pass)) {
      struct sites all = {0};
      passes[pass].list(edit, &all);
      if (all.count)
        passes[pass].apply(edit, &all);
      edit_finish(edit);
    }
  }
}

// Applies every allowed cosmetic pass that edits the printed text, at all of its sites.
static void tidy_text(struct edit *edit, const char *text) {
  struct sites all = {0};
  edit->parsed->text = text;
  for (size_t pass = 0; pass < PASS_COUNT; pass++)
    if (is_part_of_tidy(edit, pass) && edits_text(pass))
      passes[pass].list(edit, &all);
  if (all.count)
    apply_spans(edit, &all);
}

// Verifies the module, and repairs the calls that the verifier complains of. The verifier reports
// only one fault of a call at a time, so several rounds may be needed.
static bool verify_and_repair(struct edit *edit, struct problem *problem) {
  enum { MAX_REPAIRS = 4 };
  for (int repairs = 0; !parsed_module_verify(edit->parsed, problem); repairs++) {
    if (repairs == MAX_REPAIRS || !call_repair(edit, problem->text))
      return false;
    edit_finish(edit);
  }
  return true;
}

// Finishes an edit of the module in memory, then verifies and prints the module. If the printed
// text is changed afterwards and must be parsed again, the changed text is left in `edit->text`.
static bool print_edited(struct edit *edit, struct problem *problem) {
  struct parsed_module *parsed = edit->parsed;
  edit_finish(edit);
  // The passes `tidy` and `suspects` set `tidies`, to run all cosmetic passes in one candidate.
  if (edit->tidies)
    tidy_module(edit);
  if (!verify_and_repair(edit, problem))
    return false;
  if (edit->keeps_names_regular)
    rename_all(edit);
  parsed->text = parsed_module_print(parsed);
  edit->text = restore_function_order(edit, parsed->text);
  if (edit->tidies)
    tidy_text(edit, edit->text ? edit->text : parsed->text);
  return true;
}

// Whether every name in the module is regular, not counting the kernel names that a guard protects.
static bool has_regular_names(const struct edit *edit, const struct module_facts *facts) {
  // The size already counts the irregular names. But that count includes guarded kernel names, so
  // under that guard the names must be looked at again.
  if (!facts->size.names || !edit_guards(edit, GUARD_KERNEL_NAMES))
    return !facts->size.names;
  FREED_ITEMS struct renamings renamings = naming_irregular(edit->parsed->module);
  edit_drop_guarded_renamings(edit, &renamings);
  return !renamings.count;
}

bool candidate_make(struct loaded_module *loaded, unsigned pass, const struct site_range *ranges,
                    size_t range_count, struct problem *problem) {
  struct parsed_module *parsed = &loaded->parsed;
  const struct sites *all = loaded_module_sites(loaded, pass);
  FREED_ITEMS struct sites chosen = {0};
  for (size_t r = 0; r < range_count; r++)
    for (size_t i = ranges[r].begin; i < ranges[r].end && i < all->count; i++)
      ARRAY_PUSH(chosen, all->items[i]);
  if (!chosen.count)
    return problem_set(problem, PROBLEM_UNREADABLE, xstrdup("the pass has no such site"));

  struct edit edit = loaded_module_edit(loaded);
  edit_start(&edit);
  // If the failure survives with regular names, names do not matter to it. The candidate's names
  // are then kept regular too, which saves the tests of renaming them later.
  edit.keeps_names_regular = edit.declarations_last =
      parsed->text && has_regular_names(&edit, &loaded->facts) && edit_allows(&edit, PASS_names);
  // The contract records what the guards promise about kernels, to check the edit against it below.
  struct kernel_contract contract =
      kernel_contract_of(parsed->module, loaded->settings.policy.guards);
  passes[pass].apply(&edit, &chosen);

  // A pass that edits the text has left its result in `edit.text`. Any other pass has changed the
  // module in memory, which must be printed.
  if (!edit.text && !print_edited(&edit, problem))
    return false;
  // This check compares instructions by identity, so it must come before any text is parsed again.
  bool adds_no_undefined_behaviour = kernel_contract_holds_in_place(&contract, &edit);
  // Edited text may be invalid, or spelled in another way than LLVM prints it. So it is parsed,
  // verified and printed once more.
  if (edit.text) {
    if (!parsed_module_read_printed(parsed, &loaded->target, edit.text, problem) ||
        !parsed_module_verify(parsed, problem))
      return false;
    if (edit.folds_casts)
      remove_noop_bitcasts(parsed->module);
    if (edit.keeps_names_regular || (edit.tidies && edit_allows(&edit, PASS_names)))
      rename_all(&edit);
    parsed->text = parsed_module_print(parsed);
  }
  // The final text is parsed again, so that the module that is measured and compiled is exactly the
  // one that the user would get.
  if (!parsed_module_read_printed(parsed, &loaded->target, parsed->text, problem))
    return false;
  loaded->facts = size_measure(parsed);
  if (!kernel_contract_finish(&contract, parsed->module) || !adds_no_undefined_behaviour)
    // A candidate that breaks the kernel contract gets the largest size, so the driver drops it.
    loaded->facts.size.code = UINT64_MAX;
  return true;
}
