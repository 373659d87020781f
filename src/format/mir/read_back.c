#include "format/mir/read_back.h"

#include "format/mir/ir_section.h"
#include "format/mir/references.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// In wave32, llc prints an opcode's implicit $vcc as $vcc_lo, but its parser accepts only $vcc.
static bool widen_vcc(struct mir_module *module, const char *complaint) {
  static const char *const vcc_opcodes[] = {"V_*", "S_CBRANCH_VCC*", "SI_KILL_*", "SI_DEMOTE*"};
  bool has_changed = false;
  if (!strstr(complaint, "missing implicit register operand") || !strstr(complaint, " $vcc'"))
    return false;
  FOR_MIR_FUNCTIONS(function, module) {
    FOR_MIR_CODE(instruction, function) {
      FOR_ITEMS(operand, instruction->operands) {
        if (operand->reg && operand->flags & (MIR_IMPLICIT | MIR_IMPLICIT_DEF) &&
            strcmp(operand->reg->name, "$vcc_lo") == 0 &&
            MATCHES_ANY(vcc_opcodes, instruction->opcode)) {
          operand->reg = mir_register_named(function, "$vcc");
          has_changed = true;
        }
      }
    }
  }
  return has_changed;
}

// LLVM's printer may learn an instruction flag before its parser does, as with `nusw` in LLVM 19.
static bool drop_new_flags(struct mir_module *module, const char *complaint) {
  static const char *const complaints[] = {"*: expected a machine instruction*",
                                           "*: unknown machine instruction name '[a-z]*"};
  static const char old_flags[] = " frame-setup frame-destroy nnan ninf nsz arcp contract afn "
                                  "reassoc nuw nsw exact nofpexcept ";
  if (!MATCHES_ANY(complaints, complaint))
    return false;
  FOR_MIR_FUNCTIONS(function, module) {
    FOR_MIR_CODE(instruction, function) {
      struct text kept = {0};
      FOR_TOKENS(flag, instruction->flags)
        if (token_in(flag, old_flags))
          text_format(&kept, "%.*s ", (int)token_length(flag), flag.begin);
      instruction->flags = mir_adopt_string(module, text_take(&kept));
    }
  }
  return true;
}

// Keeps references to symbols and to the metadata that the outline in `context` defines.
static char *keep_symbols_and_defined_metadata(void *context, const char *name) {
  return *name == '@' || (*name == '!' && outline_find(context, token_at(name))) ? xstrdup(name)
                                                                                 : NULL;
}

// LLVM's passes create metadata and delete values, so the printed MIR may refer to things that its
// IR section does not define.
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
    mir_resolve_references(module, function, keep_symbols_and_defined_metadata, &outline);
    mir_compact(function);
  }
  return true;
}

static const struct {
  bool (*mend)(struct mir_module *module, const char *complaint);
  const char *change;
} mends[] = {
    {widen_vcc, "an implicit $vcc_lo became $vcc"},
    {drop_new_flags, "the newer flags of instructions were dropped"},
    {drop_dangling_references, "references to the IR's values and missing metadata were dropped"}};

// Prints are compared before and after the mend, so that one that changes nothing is not reported
// and tried again.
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
