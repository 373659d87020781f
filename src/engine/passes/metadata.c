// The `header`, `metadata` and `debug-detail` passes, which remove the module's header lines and
// its metadata. The C API can add most of these but cannot remove them, so the passes edit the
// text. Parsing the new text drops the nodes that nothing refers to any more.
#include "engine/passes/pass.h"
#include "syntax/command_flags.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void list_header(struct edit *edit, struct sites *sites) {
  // With TOOL_NONE, a script runs the compiler, and only its verdict can tell whether the triple is
  // needed.
  bool needs_no_triple =
      flags_specify_triple(&edit->target->flags) || edit->target->tool == TOOL_NONE;
  // With -march alone, LLVM would take the operating system from the host. The triple may go only
  // if the flags lead to the same triple. The empty argument asks for the triple that a module
  // without one would get.
  FREED char *default_triple = target_triple(edit->target, "");
  needs_no_triple &=
      edit->target->tool == TOOL_NONE || strcmp(default_triple, edit->parsed->triple) == 0;
  FOR_LINES(line, edit->parsed->text) {
    if (starts_with(line, "source_filename ") || starts_with(line, "target datalayout ") ||
        starts_with(line, "module asm") || (needs_no_triple && starts_with(line, "target triple ")))
      sites_add_span(sites, line, line_after(line), "");
    // The parentheses hold a GPU and features that apply only to the module's assembly.
    if (starts_with(line, "module asm(")) {
      const char *open = strchr(line, '(');
      sites_add_span(sites, open, token_closing(token_at(open)).end, "");
    }
  }
}

static bool is_node_number(struct token token) {
  return token.kind == TOKEN_METADATA && *token.begin == '!' &&
         isdigit((unsigned char)token.begin[1]);
}

// Adds a site for each attachment on the line, such as `!kind !12`, with the comma before it. Lists
// only the !dbg attachments if `locations` is set, and only the others if not.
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

// Adds a site for a whole named metadata list, and one for each member if there are several.
static void list_named_metadata(struct edit *edit, struct sites *sites, const char *line) {
  bool is_flags = starts_with(line, "!llvm.module.flags ");
  bool is_guarded = is_flags && edit_guards(edit, GUARD_FEATURES);
  // Without the flag "Debug Info Version", LLVM discards debug information, so the list of flags
  // must stay while the module has any.
  bool must_stay = is_flags && strstr(edit->parsed->text, "\n!llvm.dbg.cu = ");
  FREED_ITEMS struct sites members = {0};
  struct token before = line_find(line, " { ");
  FOR_LINE_TOKENS(member, before.end) {
    if (is_node_number(member) && is_guarded && is_feature_flag(line, member))
      must_stay = true;
    // The list has several members if it has a comma.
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
    // A line that starts with a name is named metadata. The list !llvm.dbg.cu stays, because the
    // verifier wants every compile unit in it; the `debug-info` pass removes it.
    else if (!is_node_number(token_at(line)) && !starts_with(line, "!llvm.dbg.cu ") &&
             !edit_guards(edit, guard_of_metadata(line)))
      list_named_metadata(edit, sites, line);
  }
}

// Returns the last token of the value of a debug node's field.
static struct token field_end(struct token field) {
  struct token last = field;
  for (struct token next = token_after(field); !token_in(next, " , ) ") && !token_ends_line(next);
       next = token_after(last))
    last = token_closing(next);
  return last;
}

// Adds a site for each field that the debug node on this line is valid without.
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
      // The checksum kind can only be removed together with the checksum that follows it.
      if (token_is(field, "checksumkind:"))
        last = field_end(token_after(token_after(last)));
      sites_add_span(sites, token_is(before, ",") ? before.begin : field.begin, last.end, "");
    } else if (token_is(field, "types:") && is_node_number(token_after(field))) {
      // A subroutine type must have this field, but the list may be empty.
      sites_add_token(sites, token_after(field), "!{}");
    }
    before = field;
  }
}

// Adds sites that delete a debug record, empty its DIExpression, or zero its vector constant.
static void list_debug_record(struct sites *sites, const char *line) {
  sites_add_span(sites, line, line_after(line), "");
  struct token open = token_after(line_find(line, " !DIExpression "));
  if (token_is(open, "(") && !token_is(token_after(open), ")"))
    sites_add_span(sites, open.begin, token_closing(open).end, "()");
  // A record starts with `#dbg_KIND(TYPE VALUE`.
  struct token type = token_after(token_after(token_at(line)));
  struct token value = token_after(token_closing(type));
  if (token_is(type, "<") && token_is(value, "<"))
    sites_add_span(sites, value.begin, token_closing(value).end, "zeroinitializer");
}

// If only one function with debug information is left, adds a site that moves every location,
// variable and label to that function's outermost scope.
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
    // Only debug nodes, such as !DILocation(...), have their fields in parentheses.
    if (*line == '!' && line_has(line, " ( "))
      list_optional_fields(sites, line);
    else if (starts_with(token_at(line).begin, "#dbg_"))
      list_debug_record(sites, line);
    else if (*line == '@' || (*line == ' ' && !line_has(line, " call invoke ")))
      // This skips calls, because the verifier may require their debug locations.
      list_attachments(edit, sites, line, /*locations=*/true);
  }
  list_flat_scopes(sites, edit->parsed->text);
}
