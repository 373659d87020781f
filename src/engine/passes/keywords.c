// The passes that drop or change single keywords in the printed module: `linkage`, `flags`,
// `atomics`, `opcodes`, `masks` and `assembly`. They edit the text because, for many of these
// keywords, the C API has no setter or one that differs between releases.
#include "engine/passes/pass.h"
#include "syntax/token_weights.h"

#include <string.h>

// LLVM indents instructions, and prints labels and symbols at the start of the line.
static bool is_instruction_line(const char *line) {
  return *line == ' ';
}

// Adds a site that deletes the tokens from `first` to `last`, and `before` too if that is a comma.
static void add_with_comma(struct sites *sites, struct token before, struct token first,
                           struct token last) {
  sites_add_span(sites, token_is(before, ",") ? before.begin : first.begin, last.end, "");
}

// Returns the parenthesis that closes the keyword's argument, or the keyword itself if it has no
// argument.
static struct token keyword_end(struct token keyword) {
  return *keyword.end == '(' ? token_closing(token_after(keyword)) : keyword;
}

// Adds a site that deletes a function's `prefix`, `prologue` or `personality` with its value.
static void list_function_data(struct sites *sites, struct token keyword) {
  struct token last = keyword;
  for (struct token next = token_after(last);
       !token_in(next, " prefix prologue personality ") && next.kind != TOKEN_METADATA &&
       !token_ends_line(next) && !(token_is(next, "{") && *next.end == '\n');
       next = token_after(last))
    last = next;
  sites_add_span(sites, keyword.begin, last.end, "");
}

// Lists the optional keywords in the headers of functions and global variables.
void list_linkage(struct edit *edit, struct sites *sites) {
  static const char droppable[] =
      " private internal available_externally linkonce linkonce_odr weak weak_odr common "
      "dso_local hidden protected dllimport dllexport unnamed_addr local_unnamed_addr "
      "externally_initialized thread_local comdat prefalign ";
  const char *text = edit->parsed->text;
  // A function with a landingpad, catchpad, cleanuppad or resume must keep its personality.
  bool unwinds = strstr(text, "pad ") || strstr(text, " resume ");
  FOR_LINES(line, text) {
    bool is_function = starts_with(line, "define ") || starts_with(line, "declare ");
    // Variables such as @llvm.used are valid only with the linkage that they have.
    if ((!is_function && *line != '@') || starts_with(line, "@llvm."))
      continue;
    struct token before = token_at(line);
    for (struct token token = before; !token_ends_line(token); token = token_after(token)) {
      // Brackets are skipped, because a keyword in them belongs to a parameter or a constant.
      if (token_in(token, " ( [ "))
        token = token_closing(token);
      else if (token_in(token, droppable))
        add_with_comma(sites, before, token, keyword_end(token));
      else if (token_is(token, "extern_weak"))
        // A variable without an initializer must still be marked as a declaration.
        sites_add_token(sites, token, is_function ? "" : "external");
      // These keywords go with the value after them. An `align` before the parameter list is an
      // attribute of the result, which the `attributes` pass removes.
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
    FOR_LINE_TOKENS(token, is_instruction_line(line) ? line : "") {
      if (token.kind == TOKEN_WORD && token_in(token, flags))
        sites_add_token(sites, token, "");
      // Elsewhere `nonnull` is an attribute, which the `attributes` pass removes.
      else if (token_is(token, "addrspacecast") && token_is(token_after(token), "nonnull"))
        sites_add_token(sites, token_after(token), "");
    }
}

// Adds a site that turns an atomic load or store into a plain one.
static void list_non_atomic_access(struct sites *sites, struct token atomic,
                                   struct token ordering) {
  // The span runs from `atomic` to the ordering. Its replacement is the part in between that a
  // plain access has too: the types and the operands.
  struct token tail = line_find(atomic.end, " syncscope ");
  tail = token_ends_line(tail) ? ordering : tail;
  struct token elementwise = line_find(atomic.end, " elementwise ");
  const char *access = token_ends_line(elementwise) ? atomic.end : elementwise.end;
  sites_add_span(sites, atomic.begin, ordering.end,
                 xstrndup(access, (size_t)(tail.begin - access)));
}

// Lists the edits that make an access plain, drop its scope, or weaken its ordering.
void list_atomics(struct edit *edit, struct sites *sites) {
  FOR_LINES(line, edit->parsed->text) {
    if (!is_instruction_line(line))
      continue;
    struct token atomic = line_find(line, " atomic ");
    // A plain access is another operation, so GUARD_OPERATIONS forbids that edit.
    if (!token_ends_line(atomic) && !edit_guards(edit, GUARD_OPERATIONS))
      list_non_atomic_access(sites, atomic,
                             line_find(line, " unordered monotonic acquire release seq_cst "));
    FOR_LINE_TOKENS(token, line) {
      if (token_in(token, " syncscope elementwise "))
        sites_add_span(sites, token.begin, keyword_end(token).end, "");
      // A fence cannot be monotonic.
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
    // The plainest opcode would be invalid with one of these flags, so `flags` must drop it first.
    if (plainest && !token_in(token_after(token), " exact disjoint "))
      sites_add_token(sites, token, plainest);
    // The operation of an atomicrmw is known by the opcode before it, so the keywords that may
    // stand between the two are passed over.
    before = token_in(token, " volatile elementwise ") ? before : token;
  }
}

// A shufflevector's mask is not an operand, so the `undefined` pass cannot reach its lanes.
void list_masks(struct edit *edit, struct sites *sites) {
  FOR_LINES(line, edit->parsed->text) {
    struct token token = line_find(line, " shufflevector ");
    // The mask is the third operand. Commas inside brackets do not count.
    for (int commas = 0; commas < 2 && !token_ends_line(token); token = token_after(token)) {
      commas += token_is(token, ",");
      token = token_closing(token);
    }
    for (struct token before = token; !token_ends_line(token); token = token_after(token)) {
      if (token_in(token, " undef poison "))
        // After the vector's type, the word stands for the whole mask, and otherwise for one lane.
        sites_add_token(sites, token, token_is(before, ">") ? "zeroinitializer" : "0");
      before = token;
    }
  }
}

// Splits a string at `separator`, and adds a site for each piece that starts with `prefix`. The
// site deletes the piece and the separator before it.
static void list_pieces(struct sites *sites, struct token string, const char *separator,
                        const char *prefix) {
  const char *end = string.end - 1;
  for (const char *piece = string.begin + 1; piece < end;) {
    const char *next = memmem(piece + 1, (size_t)(end - piece - 1), separator, strlen(separator));
    next = next ? next : end;
    const char *body = starts_with(piece, separator) ? piece + strlen(separator) : piece;
    // Deleting the first constraint would leave its comma behind, so offer that only if it is the
    // sole constraint.
    if (starts_with(body, prefix) && (body != piece || !*prefix || next == end))
      sites_add_span(sites, piece, next, "");
    piece = next;
  }
}

// Lists the edits of inline assembly, which LLVM prints as `asm KEYWORDS "CODE", "CONSTRAINTS"`.
void list_assembly(struct edit *edit, struct sites *sites) {
  FOR_LINES(line, edit->parsed->text) {
    struct token token = line_find(is_instruction_line(line) ? line : "", " asm ");
    while (token.kind == TOKEN_WORD)
      token = token_after(token);
    if (token.kind != TOKEN_STRING)
      continue;
    // Each line of the code may go. LLVM prints a newline as \0A, and a tab as \09.
    list_pieces(sites, token, /*separator=*/"\\0A", /*prefix=*/"");
    // A tab may become a space, and a comment may go up to the end of its line.
    for (const char *at = token.begin + 1; at < token.end - 1; at++) {
      if (starts_with(at, "\\09")) {
        sites_add_span(sites, at, at + strlen("\\09"), " ");
      } else if (*at == ';' || starts_with(at, "//")) {
        const char *newline = memmem(at, (size_t)(token.end - at), "\\0A", strlen("\\0A"));
        sites_add_span(sites, at, newline ? newline : token.end - 1, "");
      }
    }
    // Of the constraints, only the clobbers, which start with ~, can go without changing the call.
    list_pieces(sites, token_after(token_after(token)), /*separator=*/",", /*prefix=*/"~");
  }
}
