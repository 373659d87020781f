// Passes that drop or change single keywords in the printed module. For many of these the C API has
// no setter, or one that differs from release to release.
#include "engine/passes/pass.h"
#include "syntax/token_weights.h"

#include <string.h>

static bool is_code(const char *line) {
  return *line == ' ';
}

static void add_with_comma(struct sites *sites, struct token before, struct token first,
                           struct token last) {
  sites_add_span(sites, token_is(before, ",") ? before.begin : first.begin, last.end, "");
}

// The keyword, or the bracket that ends its argument.
static struct token with_argument(struct token keyword) {
  return *keyword.end == '(' ? token_closing(token_after(keyword)) : keyword;
}

static void list_function_data(struct sites *sites, struct token keyword) {
  struct token last = keyword;
  for (struct token next = token_after(last);
       !token_in(next, " prefix prologue personality ") && next.kind != TOKEN_METADATA &&
       !token_ends_line(next) && !(token_is(next, "{") && *next.end == '\n');
       next = token_after(last))
    last = next;
  sites_add_span(sites, keyword.begin, last.end, "");
}

void list_linkage(struct edit *edit, struct sites *sites) {
  static const char droppable[] =
      " private internal available_externally linkonce linkonce_odr weak weak_odr common "
      "dso_local hidden protected dllimport dllexport unnamed_addr local_unnamed_addr "
      "externally_initialized thread_local comdat prefalign ";
  const char *text = edit->parsed->text;
  bool unwinds = strstr(text, "pad ") || strstr(text, " resume ");
  FOR_LINES(line, text) {
    bool is_function = starts_with(line, "define ") || starts_with(line, "declare ");
    if ((!is_function && *line != '@') || starts_with(line, "@llvm."))
      continue;
    struct token before = token_at(line);
    for (struct token token = before; !token_ends_line(token); token = token_after(token)) {
      if (token_in(token, " ( [ "))
        token = token_closing(token);
      else if (token_in(token, droppable))
        add_with_comma(sites, before, token, with_argument(token));
      else if (token_is(token, "extern_weak"))
        sites_add_token(sites, token, is_function ? "" : "external");
      else if (token_in(token, " section partition gc code_model ") ||
               (token_is(token, "align") && !line_has(token.end, " ( ")))
        add_with_comma(sites, before, token, token_after(token));
      else if (token_in(token, unwinds ? " prefix prologue " : " prefix prologue personality "))
        list_function_data(sites, token);
      before = token;
    }
  }
}

void list_flags(struct edit *edit, struct sites *sites) {
  static const char flags[] = " nsw nuw nusw exact inbounds nneg disjoint samesign fast nnan ninf "
                              "nsz arcp contract afn reassoc tail musttail notail volatile weak "
                              "sideeffect alignstack inteldialect ";
  FOR_LINES(line, edit->parsed->text)
    FOR_LINE_TOKENS(token, is_code(line) ? line : "") {
      if (token.kind == TOKEN_WORD && token_in(token, flags))
        sites_add_token(sites, token, "");
      else if (token_is(token, "addrspacecast") && token_is(token_after(token), "nonnull"))
        sites_add_token(sites, token_after(token), "");
    }
}

static void list_plain_access(struct sites *sites, struct token atomic, struct token ordering) {
  struct token tail = line_find(atomic.end, " syncscope ");
  tail = token_ends_line(tail) ? ordering : tail;
  struct token elementwise = line_find(atomic.end, " elementwise ");
  const char *access = token_ends_line(elementwise) ? atomic.end : elementwise.end;
  sites_add_span(sites, atomic.begin, ordering.end,
                 xstrndup(access, (size_t)(tail.begin - access)));
}

void list_atomics(struct edit *edit, struct sites *sites) {
  FOR_LINES(line, edit->parsed->text) {
    if (!is_code(line))
      continue;
    struct token atomic = line_find(line, " atomic ");
    if (!token_ends_line(atomic) && !edit_guards(edit, GUARD_OPERATIONS))
      list_plain_access(sites, atomic,
                        line_find(line, " unordered monotonic acquire release seq_cst "));
    FOR_LINE_TOKENS(token, line) {
      if (token_in(token, " syncscope elementwise "))
        sites_add_span(sites, token.begin, with_argument(token).end, "");
      else if (token_in(token, " acquire release acq_rel seq_cst ") && !line_has(line, " fence "))
        sites_add_token(sites, token, "monotonic");
    }
  }
}

void list_opcodes(struct edit *edit, struct sites *sites) {
  if (edit_guards(edit, GUARD_OPERATIONS))
    return;
  struct token before = token_at("");
  FOR_TOKENS(token, edit->parsed->text) {
    const char *plainest = plainest_operation(token, before);
    if (plainest && !token_in(token_after(token), " exact disjoint "))
      sites_add_token(sites, token, plainest);
    before = token_in(token, " volatile elementwise ") ? before : token;
  }
}

// A mask is no operand, so the `undefined` pass cannot reach it.
void list_masks(struct edit *edit, struct sites *sites) {
  FOR_LINES(line, edit->parsed->text) {
    struct token token = line_find(line, " shufflevector ");
    for (int commas = 0; commas < 2 && !token_ends_line(token); token = token_after(token)) {
      commas += token_is(token, ",");
      token = token_closing(token);
    }
    for (struct token before = token; !token_ends_line(token); token = token_after(token)) {
      if (token_in(token, " undef poison "))
        sites_add_token(sites, token, token_is(before, ">") ? "zeroinitializer" : "0");
      before = token;
    }
  }
}

// Pieces of a string, each with the separator before it; only those that start with `wanted`.
static void list_pieces(struct sites *sites, struct token string, const char *separator,
                        const char *wanted) {
  const char *end = string.end - 1;
  for (const char *piece = string.begin + 1; piece < end;) {
    const char *next = memmem(piece + 1, (size_t)(end - piece - 1), separator, strlen(separator));
    next = next ? next : end;
    const char *body = starts_with(piece, separator) ? piece + strlen(separator) : piece;
    // A first constraint can only go with the comma after it, or alone.
    if (starts_with(body, wanted) && (body != piece || !*wanted || next == end))
      sites_add_span(sites, piece, next, "");
    piece = next;
  }
}

void list_assembly(struct edit *edit, struct sites *sites) {
  FOR_LINES(line, edit->parsed->text) {
    struct token token = line_find(is_code(line) ? line : "", " asm ");
    while (token.kind == TOKEN_WORD)
      token = token_after(token);
    if (token.kind != TOKEN_STRING)
      continue;
    list_pieces(sites, token, "\\0A", "");
    for (const char *at = token.begin + 1; at < token.end - 1; at++) {
      if (starts_with(at, "\\09")) {
        sites_add_span(sites, at, at + strlen("\\09"), " ");
      } else if (*at == ';' || starts_with(at, "//")) {
        const char *newline = memmem(at, (size_t)(token.end - at), "\\0A", strlen("\\0A"));
        sites_add_span(sites, at, newline ? newline : token.end - 1, "");
      }
    }
    list_pieces(sites, token_after(token_after(token)), ",", "~");
  }
}
