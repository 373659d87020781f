#include "format/mir/references.h"

#include "format/mir/body_reader.h"
#include "format/mir/passes.h"
#include "format/mir/text.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

struct resolution {
  struct mir_module *module;
  reference_resolver *resolve;
  void *context;
};

static const char *after_ir_prefix(const char *at) {
  return starts_with(at, "%ir.") ? at + strlen("%ir.") : after_prefix(at, "%ir-block.");
}

// Returns the text with each name resolved. Returns NULL if a named thing is gone, or if the text
// holds an address that llc has printed for want of a name.
static char *resolve_text(const struct resolution *resolution, const char *text) {
  struct text result = {0};
  for (const char *at = text; *at;) {
    const char *local = after_ir_prefix(at), *begin = local ? local : at + 1;
    bool is_name = local || (*at == '@' && !starts_with(at, "@llvm.")) ||
                   (*at == '!' && isdigit((unsigned char)at[1]));
    if (!is_name && !starts_with(at, "<0x")) {
      // A string is copied whole, as nothing in it is a reference.
      size_t length = *at == '"' ? token_length(token_at(at)) : 1;
      text_append(&result, at, length);
      at += length;
      continue;
    }
    // The resolver takes the name as IR spells it, so `%ir.p` becomes `%p`. MIR's prefix is put
    // back afterwards.
    FREED char *rest = xformat("%c%s", local ? '%' : *at, begin),
               *name = token_copy(token_at(rest)),
               *resolved = is_name ? resolution->resolve(resolution->context, name) : NULL;
    if (!resolved) {
      text_free(&result);
      return NULL;
    }
    text_format(&result, "%.*s%s", (int)(begin - at), at, resolved + 1);
    at = begin + strlen(name) - 1;
  }
  return text_take(&result);
}

// Shortens `%stack.0.buffer` to `%stack.0`. The stack object loses its `name` field too, as no pass
// depends on the name.
static void strip_object_names(char *text) {
  for (char *at = text; (at = strstr(at, "%stack."));) {
    at += strlen("%stack.");
    at += strspn(at, "0123456789");
    const char *end = *at == '.' ? at + strcspn(at, " ,)'") : at;
    memmove(at, end, strlen(end) + 1);
  }
}

// Resolves one memory operand, such as `load (s32) from %ir.p + 4, align 4, !range !5`. The operand
// stays valid without its pointer or its metadata, so those are dropped if they are gone.
static void resolve_access(const struct resolution *resolution, char *pieces, struct text *text) {
  static const char *const keywords[] = {" from ", " into ", " on "};
  for (char *piece, *first = NULL; (piece = mir_next_item(&pieces));) {
    FREED char *resolved = resolve_text(resolution, piece);
    first = first ? first : piece;
    for (size_t i = 0; !resolved && piece == first && i < COUNT_OF(keywords); i++)
      if (strstr(piece, keywords[i]))
        resolved = xstrndup(piece, (size_t)(strstr(piece, keywords[i]) - piece));
    if (resolved)
      text_format(text, "%s%s", piece == first ? "" : ", ", resolved);
  }
}

// Resolves an instruction's memory operands, each of which stands in parentheses.
static const char *resolve_memory(const struct resolution *resolution, const char *memory) {
  FREED char *copy = xstrdup(memory);
  struct text text = {0};
  for (char *rest = copy, *access; (access = mir_next_item(&rest));) {
    access[strlen(access) - ends_with(access, ")")] = '\0';
    text_add(&text, text.length ? ", (" : "(");
    resolve_access(resolution, access + (*access == '('), &text);
    text_add(&text, ")");
  }
  char *resolved = text_take(&text);
  strip_object_names(resolved);
  return mir_adopt_string(resolution->module, resolved);
}

static bool resolve_instruction(const struct resolution *resolution,
                                struct mir_instruction *instruction) {
  bool is_valid = true;
  if (instruction->memory)
    instruction->memory = resolve_memory(resolution, instruction->memory);
  FOR_ITEMS(operand, instruction->operands) {
    if (operand->reg || operand->block || !strpbrk(operand->text, "%@!<"))
      continue;
    char *resolved = resolve_text(resolution, operand->text);
    if (resolved) {
      strip_object_names(resolved);
      operand->text = mir_adopt_string(resolution->module, resolved);
    } else if (strchr(operand->text, '@') || (starts_with(instruction->opcode, "DBG_"))) {
      is_valid = false;
    } else {
      operand->is_gone = true;
    }
  }
  return is_valid;
}

bool mir_resolve_references(struct mir_module *module, struct mir_function *function,
                            reference_resolver *resolve, void *context) {
  struct resolution resolution = {module, resolve, context};
  bool is_valid = true;
  FOR_MIR_BLOCKS(block, function) {
    char *attributes = resolve_text(&resolution, block->attributes);
    block->attributes = attributes ? mir_adopt_string(module, attributes) : "";
    // A block's label need not name its IR block, so that name is dropped instead of resolved.
    block->ir_name = "";
    FOR_ITEMS(instruction, block->code)
      is_valid &= resolve_instruction(&resolution, instruction);
  }
  // A field is dropped if what it refers to is gone. A stack object's `name` always goes; see
  // strip_object_names().
  FOR_ITEMS(key, function->keys) {
    FOR_ITEMS(field, key->fields) {
      char *resolved =
          *field && !starts_with(*field, "name:") ? resolve_text(&resolution, *field) : NULL;
      *field = resolved ? mir_adopt_string(module, resolved) : NULL;
    }
  }
  return is_valid;
}

// This is the resolver of the pass `metadata`, for which everything but a symbol is gone.
static char *keep_symbols(void *context, const char *name) {
  (void)context;
  return *name == '@' ? xstrdup(name) : NULL;
}

static bool names_value_or_metadata(const char *text) {
  return text && (strstr(text, "%ir") || strchr(text, '!'));
}

// Whether an item is an attachment, which follows an instruction's operands but is no real operand.
static bool is_attachment(const struct mir_operand *operand) {
  static const char *const keywords[] = {"pre-instr-symbol ", "post-instr-symbol ", "cfi-type ",
                                         "debug-instr-number ", "deactivation-symbol "};
  return !operand->reg && !operand->block && STARTS_WITH_ANY(operand->text, keywords);
}

void mir_list_references(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    FOR_MIR_CODE(instruction, function) {
      bool has_any = names_value_or_metadata(instruction->memory);
      FOR_ITEMS(operand, instruction->operands)
        has_any |= is_attachment(operand) ||
                   (names_value_or_metadata(operand->text) && !strchr(operand->text, '"'));
      // A debug instruction cannot do without its metadata.
      if (has_any && !starts_with(instruction->opcode, "DBG_"))
        ADD_MIR_SITE(sites, function, .instruction = instruction);
    }
  }
}

void mir_drop_references(struct mir_edit *edit, const struct mir_site *site) {
  resolve_instruction(&(struct resolution){&edit->module, keep_symbols, NULL}, site->instruction);
  FOR_ITEMS(operand, site->instruction->operands)
    operand->is_gone |= is_attachment(operand);
  // `has_new_ir` makes the repair remove the metadata that only this instruction used.
  site->function->has_new_code = edit->module.has_new_ir = true;
}
