#include "domain/mir_read_back.h"

#include "domain/mir/ir_section.h"
#include "domain/mir/references.h"
#include "domain/mir/repair.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// With 32 lanes, llc narrows the $vcc that an opcode implies, but reads only the wide one.
static bool widen_vcc(struct mir_module *module, const char *complaint) {
  static const char *const implying[] = {"V_*", "S_CBRANCH_VCC*", "SI_KILL_*", "SI_DEMOTE*"};
  bool has_changed = false;
  if (!strstr(complaint, "missing implicit register operand") || !strstr(complaint, " $vcc'"))
    return false;
  FOR_MIR_FUNCTIONS(function, module) {
    FOR_MIR_CODE(instruction, function) {
      FOR_ITEMS(operand, instruction->operands) {
        if (operand->reg && operand->flags & (MIR_IMPLICIT | MIR_IMPLICIT_DEF) &&
            strcmp(operand->reg->name, "$vcc_lo") == 0 &&
            MATCHES_ANY(implying, instruction->opcode)) {
          operand->reg = mir_register_named(function, "$vcc");
          has_changed = true;
        }
      }
    }
  }
  return has_changed;
}

// The printer has learned a flag before the parser, as with `nusw` in LLVM 19.
static bool drop_unknown_flag(struct mir_module *module, const char *complaint) {
  static const char lead[] = "unknown machine instruction name '";
  const char *name = strstr(complaint, lead);
  FREED char *flag = name ? xstrndup(name + strlen(lead), strcspn(name + strlen(lead), "'")) : NULL;
  bool has_changed = false;
  FOR_MIR_FUNCTIONS(function, module) {
    FOR_MIR_CODE(instruction, function) {
      FREED_BY(list_free) struct list flags = list_split(instruction->flags, " ");
      if (!flag || !list_contains(&flags, flag))
        continue;
      struct text others = {0};
      FOR_ITEMS(word, flags)
        if (strcmp(*word, flag) != 0)
          text_format(&others, "%s ", *word);
      instruction->flags = mir_keep(module, text_take(&others));
      has_changed = true;
    }
  }
  return has_changed;
}

static char *resolve_in_print(void *context, const char *name) {
  return *name == '@' || (*name == '!' && outline_find(context, token_at(name))) ? xstrdup(name)
                                                                                 : NULL;
}

// Passes make metadata and delete values, and the IR section is printed without regard to either.
static bool drop_dangling_references(struct mir_module *module, const char *complaint) {
  static const char *const complaints[] = {
      "use of undefined metadata",     "use of undefined IR",  "is not defined in the function",
      "isn't defined in the function", "expected metadata id", "expected a metadata node",
      "expected an IR value reference"};
  if (!CONTAINS_ANY(complaint, complaints))
    return false;
  FREED_BY(outline_free)
  struct outline outline = outline_read(module->ir.data ? module->ir.data : "");
  FOR_MIR_FUNCTIONS(function, module) {
    mir_resolve_references(module, function, resolve_in_print, &outline);
    mir_compact(function);
  }
  return true;
}

static const struct {
  bool (*mend)(struct mir_module *module, const char *complaint);
  const char *change;
} mends[] = {
    {widen_vcc, "an implicit $vcc_lo became $vcc"},
    {drop_unknown_flag, "a flag that it does not know was dropped"},
    {drop_dangling_references, "references to the IR's values and missing metadata were dropped"}};

char *mir_mend_print(const char *text, const char *complaint, const char **change) {
  FREED_BY(mir_free) struct mir_module module = mir_read(text);
  FREED_BY(text_free) struct text before = mir_print(&module);
  for (size_t i = 0; i < COUNT_OF(mends); i++) {
    if (!mends[i].mend(&module, complaint))
      continue;
    FREED_BY(text_free) struct text after = mir_print(&module);
    *change = mends[i].change;
    return strcmp(before.data, after.data) != 0 ? text_take(&after) : NULL;
  }
  return NULL;
}
