#include "engine/candidate.h"

#include "engine/edit/call_repair.h"
#include "engine/edit/finish.h"
#include "engine/edit/kernel_contract.h"
#include "engine/ir/naming.h"
#include "engine/size.h"

#include <stdlib.h>
#include <string.h>

static bool edits_text(size_t pass) {
  return passes[pass].apply == apply_spans;
}

static bool is_part_of_tidy(const struct edit *edit, size_t pass) {
  return pass_infos[pass].properties & COSMETIC && edit_allows(edit, pass);
}

struct ranked_text {
  uintptr_t rank;
  const char *begin, *end;
};

static int compare_ranks(const void *left, const void *right) {
  const struct ranked_text *one = left, *other = right;
  return one->rank != other->rank ? COMPARE(one->rank, other->rank)
                                  : COMPARE(one->begin, other->begin);
}

// A rebuilt function lands at the end of the module, and the C API cannot move it. But the order of
// functions decides which failure comes first, so it is restored in the text. NULL if it is right.
static char *restore_function_order(const struct edit *edit, const char *text) {
  FREED_ITEMS ARRAY(struct ranked_text) pieces = {0};
  bool is_sorted = true;
  const char *line = text;
  FOR_FUNCTIONS(function, edit->parsed->module) {
    while (!starts_with(line, "define ") && !starts_with(line, "declare "))
      line = line_after(line);
    const char *end = LLVMIsDeclaration(function) ? line : strstr(line, "\n}\n") + 1;
    uintptr_t rank = map_get(&edit->rank, function);
    bool goes_last = !rank || (edit->declarations_last && LLVMIsDeclaration(function));
    struct ranked_text piece = {goes_last ? UINTPTR_MAX : rank, line, line_after(end)};
    is_sorted &= !pieces.count || pieces.items[pieces.count - 1].rank <= piece.rank;
    ARRAY_PUSH(pieces, piece);
    line = piece.end;
  }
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

static void fold_casts(LLVMModuleRef module) {
  FOR_CODE(cast, module) {
    if (LLVMIsABitCastInst(cast) && LLVMTypeOf(cast) == LLVMTypeOf(LLVMGetOperand(cast, 0)) &&
        cast != LLVMGetOperand(cast, 0)) {
      LLVMReplaceAllUsesWith(cast, LLVMGetOperand(cast, 0));
      instruction_erase(cast);
    }
  }
}

static void rename_all(const struct edit *edit) {
  FREED_ITEMS struct renamings renamings = naming_irregular(edit->parsed->module);
  edit_keep_names(edit, &renamings);
  naming_apply(&renamings);
}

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

static void tidy_text(struct edit *edit, const char *text) {
  struct sites all = {0};
  edit->parsed->text = text;
  for (size_t pass = 0; pass < PASS_COUNT; pass++)
    if (is_part_of_tidy(edit, pass) && edits_text(pass))
      passes[pass].list(edit, &all);
  if (all.count)
    apply_spans(edit, &all);
}

// The verifier names one fault of a call at a time.
static bool verify_and_repair(struct edit *edit, struct problem *problem) {
  enum { MAX_REPAIRS = 4 };
  for (int repairs = 0; !parsed_module_verify(edit->parsed, problem); repairs++) {
    if (repairs == MAX_REPAIRS || !call_repair(edit, problem->text))
      return false;
    edit_finish(edit);
  }
  return true;
}

// Ends an edit of the module. If the text then needs another reading, it is left in `edit->text`.
static bool print_edited(struct edit *edit, struct problem *problem) {
  struct parsed_module *parsed = edit->parsed;
  edit_finish(edit);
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

static bool has_regular_names(const struct edit *edit, const struct module_facts *facts) {
  if (!facts->size.names || !edit_guards(edit, GUARD_KERNEL_NAMES))
    return !facts->size.names;
  FREED_ITEMS struct renamings renamings = naming_irregular(edit->parsed->module);
  edit_keep_names(edit, &renamings);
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
  // Regular names are known not to matter, so they are kept regular at no cost in tests.
  edit.keeps_names_regular = edit.declarations_last =
      parsed->text && has_regular_names(&edit, &loaded->facts) && edit_allows(&edit, PASS_names);
  struct kernel_contract contract =
      kernel_contract_of(parsed->module, loaded->settings.policy.guards);
  passes[pass].apply(&edit, &chosen);

  if (!edit.text && !print_edited(&edit, problem))
    return false;
  bool is_sound = kernel_contract_holds_in_place(&contract, &edit);
  if (edit.text) {
    if (!parsed_module_read_printed(parsed, &loaded->target, edit.text, problem) ||
        !parsed_module_verify(parsed, problem))
      return false;
    if (edit.folds_casts)
      fold_casts(parsed->module);
    if (edit.keeps_names_regular || (edit.tidies && edit_allows(&edit, PASS_names)))
      rename_all(&edit);
    parsed->text = parsed_module_print(parsed);
  }
  if (!parsed_module_read_printed(parsed, &loaded->target, parsed->text, problem))
    return false;
  loaded->facts = size_measure(parsed);
  if (!kernel_contract_holds(&contract, parsed->module) || !is_sound)
    loaded->facts.size.code = UINT64_MAX; // so it is no smaller
  return true;
}
