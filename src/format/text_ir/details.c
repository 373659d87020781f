// Holds the passes over the attributes, metadata, header lines and keywords of plain IR. Most
// keywords are recognized by where they stand, not by their names.
#include "format/text_ir/passes.h"
#include "syntax/command_flags.h"
#include "syntax/triple.h"

#include <string.h>

static void add_token(struct plain_sites *sites, const struct line *line, struct token token) {
  ADD_PLAIN_SITE(sites, line, token.begin, token.end);
}

static void add_line(struct plain_sites *sites, const struct line *line) {
  ADD_PLAIN_SITE(sites, line, line->begin, line->end);
}

// Whether an attribute must stay: a guard holds it, it is the mandatory `elementtype`, or it is a
// "target-cpu" that differs from the command's GPU.
static bool must_stay(const struct plain_module *module, struct token attribute) {
  const char *begin = attribute.begin + (*attribute.begin == '"');
  FREED char *name = xstrndup(begin, strcspn(begin, "\"( ,)=\n"));
  if (strcmp(name, "target-cpu") != 0)
    return module->policy->guards & guard_of_attribute(name) || strcmp(name, "elementtype") == 0;
  const char *value = token_after(token_after(token_at(attribute.begin))).begin;
  value += *value == '"';
  const struct command *command = module->testcase->command;
  const char *flag = flags_get(&command->flags, "mcpu");
  FREED char *function_gpu = xstrndup(value, strcspn(value, "\"\n")),
             *gpu_of_triple = triple_gpu(command->triple ? command->triple : "");
  return !gpu_same(function_gpu, flag ? flag : gpu_of_triple);
}

bool plain_has_guarded_attribute(const struct plain_module *module) {
  FOR_OUTLINE(line, &module->outline)
    if (line->kind == LINE_ATTRIBUTES || line->kind == LINE_DEFINITION)
      FOR_LINE_TOKENS(token, line->begin)
        if (token.kind == TOKEN_STRING && must_stay(module, attribute_at(token)))
          return true;
  return false;
}

static void list_attributes_between(const struct plain_module *module, struct plain_sites *sites,
                                    const struct line *line, const char *begin, const char *end) {
  for (struct token token = token_at(begin); token.begin < end; token = token_after(token)) {
    token = attribute_at(token);
    if (!is_calling_convention(token) && (token.kind == TOKEN_WORD || token.kind == TOKEN_STRING) &&
        !must_stay(module, token))
      add_token(sites, line, token);
  }
}

// The repair removes an attribute group once its last attribute is gone.
void plain_list_attributes(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline) {
    if (line->kind == LINE_ATTRIBUTES) {
      list_attributes_between(module, sites, line, line_find(line->begin, " { ").end,
                              line->end - 1);
    } else if (line->kind == LINE_DEFINITION || line->kind == LINE_DECLARATION) {
      FREED_ITEMS struct parameters parameters = line_parameters(line);
      FOR_ITEMS(at, parameters)
        list_attributes_between(module, sites, line, at->type.end, at->end);
      // The function's own attributes end where a constant such as its personality begins.
      struct token personality = line_find(parameters.close.end, " personality prefix prologue ");
      list_attributes_between(module, sites, line, parameters.close.end, personality.begin);
    } else if (line->kind == LINE_INSTRUCTION && token_in(line_opcode(line), " call invoke ")) {
      FREED_ITEMS struct operands operands = outline_operands(&module->outline, line);
      FOR_ITEMS(use, operands)
        // An argument's attributes stand between its type and its value.
        if (use->type.end > line->begin && use->type.end < use->value.begin)
          list_attributes_between(module, sites, line, use->type.end, use->value.begin);
    }
  }
}

// Lists a line's metadata attachments, such as `, !kind !12`, each with its comma if it has one. If
// `kind` is not NULL, only attachments of that kind are listed.
static void list_attachments(const struct plain_module *module, struct plain_sites *sites,
                             const struct line *line, const char *kind) {
  struct token before = token_at(line->begin);
  if (line->kind == LINE_NODE || line->kind == LINE_NAMED_METADATA || line->kind == LINE_RECORD)
    return;
  FOR_LINE_TOKENS(token, line->begin) {
    struct token node = token_after(token);
    if (*token.begin == '!' && token.kind == TOKEN_METADATA && *node.begin == '!' &&
        (!kind || token_is(token, kind)) &&
        !(module->policy->guards & guard_of_metadata(token.begin)))
      ADD_PLAIN_SITE(sites, line, token_is(before, ",") ? before.begin : token.begin,
                     strchr("{(", *node.end) ? token_closing(token_after(node)).end : node.end);
    before = token;
  }
}

void plain_list_debug_info(const struct plain_module *module, struct plain_sites *sites) {
  // Older releases call these intrinsics where newer ones have debug records.
  static const char call[] = "@llvm.dbg.";
  FOR_OUTLINE(line, &module->outline) {
    if (line->kind == LINE_RECORD || token_is(line->name, "!llvm.dbg.cu") ||
        (line->kind == LINE_INSTRUCTION &&
         memmem(line->begin, (size_t)(line->end - line->begin), call, strlen(call))))
      add_line(sites, line);
    else
      list_attachments(module, sites, line, "!dbg");
  }
}

// A guard on features keeps the module flags, as some of them stand for target features.
void plain_list_metadata(const struct plain_module *module, struct plain_sites *sites) {
  bool keeps_flags =
      module->policy->guards & GUARD_FEATURES && strstr(module->text.data, "!\"amdgpu.");
  FOR_OUTLINE(line, &module->outline) {
    if (line->kind == LINE_NAMED_METADATA &&
        !(module->policy->guards & guard_of_metadata(line->begin)) &&
        !(keeps_flags && token_is(line->name, "!llvm.module.flags")))
      add_line(sites, line);
    list_attachments(module, sites, line, /*kind=*/NULL);
  }
}

void plain_list_header(const struct plain_module *module, struct plain_sites *sites) {
  // Without -mtriple, only the module's own triple names the target.
  bool needs_triple = !flags_get(&module->testcase->command->flags, "mtriple");
  FOR_OUTLINE(line, &module->outline)
    if (line->kind == LINE_HEADER && !(needs_triple && starts_with(line->begin, "target triple")))
      add_line(sites, line);
}

// Lists the keywords from `word` up to the first type. `keeps_last` spares the last keyword, such
// as the predicate of a comparison.
static void list_leading_words(struct plain_sites *sites, const struct line *line,
                               struct token word, bool keeps_last) {
  struct token type = type_find(word);
  for (; word.begin < type.begin; word = token_after(word)) {
    word = attribute_at(word);
    if (word.kind == TOKEN_WORD && !is_calling_convention(word) && !token_is(word, "atomic") &&
        !(keeps_last && token_after(word).begin == type.begin))
      add_token(sites, line, word);
  }
}

void plain_list_linkage(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline)
    if (line->kind == LINE_DEFINITION || line->kind == LINE_DECLARATION)
      list_leading_words(sites, line, token_after(token_at(line->begin)), /*keeps_last=*/false);
}

void plain_list_flags(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline) {
    struct token opcode = line_opcode(line), tail = line_find(line->begin, " tail ");
    // A fence has no type, so its ordering would be taken for a flag.
    if (line->kind != LINE_INSTRUCTION || token_is(opcode, "fence"))
      continue;
    if (tail.begin < opcode.begin)
      add_token(sites, line, tail);
    bool ends_with_operator = token_in(opcode, " icmp fcmp atomicrmw ");
    list_leading_words(sites, line, token_after(opcode), /*keeps_last=*/ends_with_operator);
  }
}

// An atomic load or store must state its alignment.
void plain_list_alignments(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline) {
    struct token word = line_find(line->begin, " align ");
    if (line->kind == LINE_INSTRUCTION && !token_ends_line(word) && word.begin[-2] == ',' &&
        !line_has(line->begin, " atomic "))
      ADD_PLAIN_SITE(sites, line, word.begin - 2, token_after(word).end);
  }
}
