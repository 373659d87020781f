// Passes over the module's header and its metadata. The C API can add most of this but not remove
// it, so they edit the text; reading that drops the nodes that nothing refers to any more.
#include "engine/passes/pass.h"
#include "syntax/command_flags.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void list_header(struct edit *edit, struct sites *sites) {
  bool needs_no_triple =
      flags_specify_triple(&edit->target->flags) || edit->target->tool == TOOL_NONE;
  // -march alone would take the operating system from the host.
  FREED char *without = target_triple(edit->target, "");
  needs_no_triple &= edit->target->tool == TOOL_NONE || strcmp(without, edit->parsed->triple) == 0;
  FOR_LINES(line, edit->parsed->text) {
    if (starts_with(line, "source_filename ") || starts_with(line, "target datalayout ") ||
        starts_with(line, "module asm") || (needs_no_triple && starts_with(line, "target triple ")))
      sites_add_span(sites, line, line_after(line), "");
    if (starts_with(line, "module asm(")) { // a GPU and features for the assembler alone
      const char *open = strchr(line, '(');
      sites_add_span(sites, open, token_closing(token_at(open)).end, "");
    }
  }
}

static bool is_node_number(struct token token) {
  return token.kind == TOKEN_METADATA && *token.begin == '!' &&
         isdigit((unsigned char)token.begin[1]);
}

// `!kind !12`, with the comma before it.
static void list_attachments(const struct edit *edit, struct sites *sites, const char *line,
                             bool locations) {
  struct token before = token_at(line);
  FOR_LINE_TOKENS(kind, line) {
    if (kind.kind == TOKEN_METADATA && !is_node_number(kind) && is_node_number(token_after(kind)) &&
        token_is(kind, "!dbg") == locations && !edit_guards(edit, guard_of_metadata(kind.begin)))
      sites_add_span(sites, token_is(before, ",") ? before.begin : kind.begin,
                     token_after(kind).end, "");
    before = kind;
  }
}

// Whether the node is a module flag that sets what a target feature set in older releases.
static bool is_feature_flag(const char *text, struct token node) {
  static const char flags[] = " \"amdgpu.xnack\" \"amdgpu.sramecc\" \"amdgpu.buffer.oob.mode\" "
                              "\"amdgpu.tbuffer.oob.mode\" ";
  FREED char *start = xformat("\n%.*s = ", (int)token_length(node), node.begin);
  const char *definition = strstr(text, start);
  return definition && line_has(definition + 1, flags);
}

// The whole list, and each member if there are several.
static void list_named_metadata(struct edit *edit, struct sites *sites, const char *line) {
  bool is_flags = starts_with(line, "!llvm.module.flags ");
  bool is_guarded = is_flags && edit_guards(edit, GUARD_FEATURES);
  bool must_stay = is_flags && strstr(edit->parsed->text, "\n!llvm.dbg.cu = ");
  FREED_ITEMS struct sites members = {0};
  struct token before = line_find(line, " { ");
  FOR_LINE_TOKENS(member, before.end) {
    if (is_node_number(member) && is_guarded && is_feature_flag(line, member))
      must_stay = true;
    else if (is_node_number(member) && line_has(line, " , "))
      sites_add_span(&members, token_is(before, ",") ? before.begin : member.begin, member.end, "");
    before = member;
  }
  if (!must_stay)
    sites_add_span(sites, line, line_after(line), "");
  FOR_SITES(member, &members)
    ARRAY_PUSH(*sites, *member);
}

void list_metadata(struct edit *edit, struct sites *sites) {
  FOR_LINES(line, edit->parsed->text) {
    if (*line != '!')
      list_attachments(edit, sites, line, /*locations=*/false);
    else if (!is_node_number(token_at(line)) && !starts_with(line, "!llvm.dbg.cu ") &&
             !edit_guards(edit, guard_of_metadata(line)))
      list_named_metadata(edit, sites, line);
  }
}

// The last token of a field's value.
static struct token field_end(struct token field) {
  struct token last = field;
  for (struct token next = token_after(field); !token_in(next, " , ) ") && !token_ends_line(next);
       next = token_after(last))
    last = token_closing(next);
  return last;
}

static void list_optional_fields(struct sites *sites, const char *line) {
  static const char optional[] =
      " retainedNodes: retainedTypes: enums: globals: imports: macros: elements: templateParams: "
      "declaration: producer: linkageName: identifier: flags: scopeLine: column: cc: "
      "nameTableKind: "
      "splitDebugInlining: checksumkind: ";
  bool is_variable = line_has(line, " !DILocalVariable ");
  struct token before = token_at(line);
  FOR_LINE_TOKENS(field, line) {
    if (token_in(field, optional) || (is_variable && token_in(field, " type: arg: "))) {
      struct token last = field_end(field);
      if (token_is(field, "checksumkind:")) // which goes only with the checksum
        last = field_end(token_after(token_after(last)));
      sites_add_span(sites, token_is(before, ",") ? before.begin : field.begin, last.end, "");
    } else if (token_is(field, "types:") && is_node_number(token_after(field))) {
      sites_add_token(sites, token_after(field), "!{}");
    }
    before = field;
  }
}

static void list_record(struct sites *sites, const char *line) {
  sites_add_span(sites, line, line_after(line), "");
  struct token open = token_after(line_find(line, " !DIExpression "));
  if (token_is(open, "(") && !token_is(token_after(open), ")"))
    sites_add_span(sites, open.begin, token_closing(open).end, "()");
  struct token type = token_after(token_after(token_at(line)));
  struct token value = token_after(token_closing(type));
  if (token_is(type, "<") && token_is(value, "<"))
    sites_add_span(sites, value.begin, token_closing(value).end, "zeroinitializer");
}

// In a module with one subprogram left, every place and variable may move to its outermost scope.
static void list_flat_scopes(struct sites *sites, const char *text) {
  FREED char *subprogram = NULL;
  size_t count = 0;
  FOR_LINES(line, text)
    if (starts_with(line, "define ") && line_has(line, " !dbg ") && !count++)
      subprogram = token_copy(token_after(line_find(line, " !dbg ")));
  FREED_ITEMS struct sites spans = {0};
  FOR_LINES(line, count == 1 ? text : "") {
    if (!line_has(line, " !DILocation !DILocalVariable !DILabel "))
      continue;
    struct token scope = token_after(line_find(line, " scope: ")),
                 inlined = line_find(line, " inlinedAt: ");
    if (!token_is(scope, subprogram))
      sites_add_token(&spans, scope, subprogram);
    if (!token_ends_line(inlined))
      sites_add_span(&spans, inlined.begin - strlen(", "), field_end(inlined).end, "");
  }
  if (spans.count)
    sites_add_span(sites, text, text + strlen(text), spans_replace(text, &spans));
}

void list_debug_detail(struct edit *edit, struct sites *sites) {
  FOR_LINES(line, edit->parsed->text) {
    if (*line == '!' && line_has(line, " ( "))
      list_optional_fields(sites, line);
    else if (starts_with(token_at(line).begin, "#dbg_"))
      list_record(sites, line);
    else if (*line == '@' || (*line == ' ' && !line_has(line, " call invoke ")))
      list_attachments(edit, sites, line, /*locations=*/true); // calls need their locations
  }
  list_flat_scopes(sites, edit->parsed->text);
}
