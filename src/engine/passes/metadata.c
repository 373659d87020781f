// Passes over the module's header and its metadata. The C API can add most of this but not remove
// it, so they edit the text; reading that drops the nodes that nothing refers to any more.
#include "engine/passes/pass.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void list_header(struct edit *edit, struct sites *sites) {
  bool needs_no_triple = target_flags_name_triple(edit->target) || edit->target->tool == TOOL_NONE;
  // -march alone would take the operating system from the host.
  char *without = target_triple(edit->target, "");
  needs_no_triple &= edit->target->tool == TOOL_NONE || strcmp(without, edit->unit->triple) == 0;
  free(without);
  FOR_LINES(line, edit->unit->text)
    if (starts_with(line, "source_filename ") || starts_with(line, "target datalayout ") ||
        starts_with(line, "module asm ") ||
        (needs_no_triple && starts_with(line, "target triple ")))
      sites_add_span(sites, line, line_after(line), "");
}

static bool is_node_number(struct token token) {
  return token.kind == TOKEN_METADATA && *token.begin == '!' &&
         isdigit((unsigned char)token.begin[1]);
}

// `!kind !12`, with the comma before it.
static void list_attachments(struct sites *sites, const char *line, bool locations) {
  struct token before = token_at(line);
  FOR_LINE_TOKENS(kind, line) {
    if (kind.kind == TOKEN_METADATA && !is_node_number(kind) && is_node_number(token_after(kind)) &&
        token_is(kind, "!dbg") == locations)
      sites_add_span(sites, token_is(before, ",") ? before.begin : kind.begin,
                     token_after(kind).end, "");
    before = kind;
  }
}

static void list_members(struct sites *sites, const char *line) {
  struct token before = line_find(line, " { ");
  FOR_LINE_TOKENS(member, before.end) {
    if (is_node_number(member))
      sites_add_span(sites, token_is(before, ",") ? before.begin : member.begin, member.end, "");
    before = member;
  }
}

void list_metadata(struct edit *edit, struct sites *sites) {
  bool has_debug_info = strstr(edit->unit->text, "\n!llvm.dbg.cu = ");
  FOR_LINES(line, edit->unit->text) {
    if (*line != '!') {
      list_attachments(sites, line, false);
    } else if (!is_node_number(token_at(line)) && !starts_with(line, "!llvm.dbg.cu ")) {
      if (!has_debug_info || !starts_with(line, "!llvm.module.flags "))
        sites_add_span(sites, line, line_after(line), "");
      if (line_has(line, " , "))
        list_members(sites, line);
    }
  }
}

static void list_optional_fields(struct sites *sites, const char *line) {
  static const char optional[] =
      " retainedNodes: retainedTypes: enums: globals: imports: macros: elements: templateParams: "
      "declaration: producer: linkageName: identifier: flags: scopeLine: ";
  struct token before = token_at(line);
  FOR_LINE_TOKENS(field, line) {
    struct token value = token_after(field);
    if (token_is(before, ",") && token_in(field, optional) && token_in(token_after(value), " , ) "))
      sites_add_span(sites, before.begin, value.end, "");
    before = field;
  }
}

void list_debug_detail(struct edit *edit, struct sites *sites) {
  FOR_LINES(line, edit->unit->text) {
    if (*line == '!' && line_has(line, " ( "))
      list_optional_fields(sites, line);
    else if (starts_with(token_at(line).begin, "#dbg_"))
      sites_add_span(sites, line, line_after(line), "");
    else if (*line == '@' || (*line == ' ' && !line_has(line, " call invoke ")))
      list_attachments(sites, line, true); // calls need their locations
  }
}
