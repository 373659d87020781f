#include "engine/candidate.h"

#include "engine/ir/naming.h"
#include "support/error.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_INPUT_BYTES = 1 << 16 };

static const struct pass {
  void (*list)(struct edit *edit, struct sites *sites);
  void (*apply)(struct edit *edit, const struct sites *chosen);
} passes[PASS_COUNT] = {
#define PASS(id, ...) {list_##id, apply_##id},
#define TEXT_PASS(id, ...) {list_##id, apply_spans},
#include "support/passes.def"
};

// What `tidy` does, with all sites. Those that edit the module come before those that edit text.
static const enum pass_id cosmetic_passes[] = {
    PASS_debug_info, PASS_arguments, PASS_attributes, PASS_features, PASS_alignments, PASS_names,
    PASS_header,     PASS_metadata,  PASS_linkage,    PASS_flags,    PASS_type_names};

static struct edit edit_of(struct subject *subject) {
  return (struct edit){
      .unit = &subject->unit, .target = &subject->target, .settings = &subject->settings};
}

static bool edits_text(enum pass_id pass) {
  return passes[pass].apply == apply_spans;
}

const struct sites *candidate_sites(struct subject *subject, enum pass_id pass) {
  if (!(subject->listed & PASS_BIT(pass)) &&
      (subject->unit.text || pass <= PASS_reprint || pass == PASS_alone)) {
    struct edit edit = edit_of(subject);
    passes[pass].list(&edit, &subject->sites[pass]);
    uniformity_free(&edit.uniformity);
  }
  subject->listed |= PASS_BIT(pass);
  return &subject->sites[pass];
}

void candidate_forget_sites(struct subject *subject) {
  for (size_t pass = 0; pass < PASS_COUNT; pass++) {
    free(subject->sites[pass].items);
    subject->sites[pass] = (struct sites){0};
  }
  subject->listed = 0;
}

struct ranked_text {
  uintptr_t rank;
  const char *begin, *end;
};

static int compare_ranks(const void *left, const void *right) {
  const struct ranked_text *one = left, *other = right;
  if (one->rank != other->rank)
    return one->rank < other->rank ? -1 : 1;
  return one->begin < other->begin ? -1 : 1;
}

// A rebuilt function lands at the end of the module, and the C API cannot move it. But the order of
// functions decides which failure comes first, so it is restored in the text. NULL if it is right.
static char *restore_function_order(const struct edit *edit, const char *text) {
  ARRAY(struct ranked_text) pieces = {0};
  bool is_sorted = true;
  const char *line = text;
  FOR_FUNCTIONS(function, edit->unit->module) {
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
  free(pieces.items);
  return sorted.data;
}

static bool read_unit(struct subject *subject, const char *text, char **error) {
  return unit_read(&subject->unit, &subject->target, text, strlen(text), true, error);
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

static void rename_all(LLVMModuleRef module) {
  struct renamings renamings = naming_irregular(module);
  naming_apply(&renamings);
  free(renamings.items);
}

static bool is_enabled(const struct subject *subject, enum pass_id pass) {
  return (subject->settings.is.policy.passes & PASS_BIT(pass)) != 0;
}

static void tidy_module(struct subject *subject, struct edit *edit) {
  for (size_t i = 0; i < COUNT_OF(cosmetic_passes); i++) {
    enum pass_id pass = cosmetic_passes[i];
    if (is_enabled(subject, pass) && !edits_text(pass)) {
      struct sites all = {0};
      passes[pass].list(edit, &all);
      if (all.count)
        passes[pass].apply(edit, &all);
      edit_finish(edit);
    }
  }
}

static void tidy_text(struct subject *subject, struct edit *edit, const char *text) {
  struct sites all = {0};
  subject->unit.text = text;
  for (size_t i = 0; i < COUNT_OF(cosmetic_passes); i++)
    if (is_enabled(subject, cosmetic_passes[i]) && edits_text(cosmetic_passes[i]))
      passes[cosmetic_passes[i]].list(edit, &all);
  if (all.count)
    apply_spans(edit, &all);
}

// Ends an edit of the module. If the text then needs another reading, it is left in `edit->text`.
static bool print_edited(struct subject *subject, struct edit *edit, bool renames, char **error) {
  edit_finish(edit);
  if (edit->tidies)
    tidy_module(subject, edit);
  if (renames)
    rename_all(subject->unit.module);
  if (!unit_verify(&subject->unit, error))
    return false;
  subject->unit.text = unit_print(&subject->unit);
  edit->text = restore_function_order(edit, subject->unit.text);
  if (edit->tidies)
    tidy_text(subject, edit, edit->text ? edit->text : subject->unit.text);
  return true;
}

bool candidate_make(struct subject *subject, enum pass_id pass, const struct site_range *ranges,
                    size_t range_count, char **error) {
  const struct sites *all = candidate_sites(subject, pass);
  struct sites chosen = {0};
  for (size_t r = 0; r < range_count; r++)
    for (size_t i = ranges[r].begin; i < ranges[r].end && i < all->count; i++)
      ARRAY_PUSH(chosen, all->items[i]);
  if (!chosen.count)
    return FAIL(error, "the pass has no such site");

  // Regular names are known not to matter, so they are kept regular at no cost in tests.
  bool renames =
      subject->unit.text && !subject->facts.size.names && is_enabled(subject, PASS_names);
  struct edit edit = edit_of(subject);
  edit_start(&edit);
  edit.declarations_last = renames;
  passes[pass].apply(&edit, &chosen);
  free(chosen.items);
  if (!edit.text && !print_edited(subject, &edit, renames, error))
    return false;
  if (edit.text) {
    if (!read_unit(subject, edit.text, error) || !unit_verify(&subject->unit, error))
      return false;
    if (edit.folds_casts)
      fold_casts(subject->unit.module);
    if (renames || (edit.tidies && is_enabled(subject, PASS_names)))
      rename_all(subject->unit.module);
    subject->unit.text = unit_print(&subject->unit);
  }
  if (!read_unit(subject, subject->unit.text, error))
    return false;
  subject->facts = size_measure(&subject->unit);
  return true;
}

void candidate_measure(struct subject *subject) {
  subject->facts = size_measure(&subject->unit);
  const struct text *input = &subject->settings.module;
  if (subject->unit.text || input->length > SMALL_INPUT_BYTES)
    return;
  // A small input may be a result already, and then no other module of its size may replace it.
  struct unit copy, printed;
  char *error = NULL;
  if (unit_read(&copy, &subject->target, input->data, input->length, false, &error)) {
    char *text = unit_print(&copy);
    if (unit_read(&printed, &subject->target, text, strlen(text), true, &error))
      subject->facts.size = size_measure(&printed).size;
    unit_free(&printed);
    free(text);
  }
  unit_free(&copy);
  free(error);
}
