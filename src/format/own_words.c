#include "format/own_words.h"

#include "syntax/command_flags.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

static bool is_numbered(struct token token, const char *stem) {
  const char *number = after_prefix(token.begin, stem);
  return number && number + strspn(number, "0123456789") == token.end;
}

// LLVM's own names are listed one by one, because users may start their names with "llvm." too.
static const char llvm_names[] =
    " !dbg !llvm.loop !llvm.access.group !llvm.dbg.cu !llvm.module.flags !llvm.ident "
    "!llvm.commandline !llvm.linker.options !llvm.amdgcn.lds.kernel.id @llvm.used "
    "@llvm.compiler.used @llvm.global_ctors @llvm.global_dtors ";
// These strings are LLVM's own, or are what a blanked string becomes.
static const char plain_strings[] =
    " \"\" \"x\" \"target-cpu\" \"llvm.metadata\" \"amdgpu.xnack\" \"amdgpu.sramecc\" "
    "\"amdgpu.buffer.oob.mode\" \"amdgpu.tbuffer.oob.mode\" ";

// Whether a token of IR may tell something about the user's code. `before` is the previous token
// other than `=`, which for an attribute's value is the attribute's name.
static bool is_users_word(const char *line, struct token token, struct token before) {
  if (token.kind == TOKEN_STRING)
    return !token_in(token, plain_strings) && !starts_with(line, "target ") &&
           !token_is(before, "\"target-cpu\"");
  if (token_in(token, llvm_names))
    return false;
  // A metadata kind or named metadata may be the user's. A number or a debug node is not.
  if (token.kind == TOKEN_METADATA)
    return *token.begin == '!' && !isdigit((unsigned char)token.begin[1]) && *token.end != '(';
  // Such a name is the user's if the module defines it, or if a structure's name is mangled into
  // it.
  if (starts_with(token.begin, "@llvm."))
    return token.begin == line || starts_with(line, "define ") ||
           memmem(token.begin, token_length(token), ".s_", 3);
  // The editor has listed the names of values and symbols, so only types and comdats remain.
  return token.begin == line && (*line == '%' || *line == '$') && !is_numbered(token, "%struct") &&
         !is_numbered(token, "%") && !is_numbered(token, "$comdat");
}

// Whether the token names an intrinsic that is declared but never used. Only its name can be the
// reason why the reduction has kept such a declaration.
static bool is_unused_intrinsic(const char *module, const char *line, struct token token) {
  FREED char *name = token_copy(token);
  if (!starts_with(line, "declare ") || !starts_with(name, "@llvm."))
    return false;
  for (const char *at = module; (at = strstr(at, name)); at++)
    if (at != token.begin && token_is(token_at(at), name))
      return false;
  return true;
}

// Whether some parameter of a pass has a word as its value, as in internalize<preserve-gv=main>.
static bool has_named_parameter(const char *pipeline) {
  for (const char *at = pipeline; (at = strchr(at, '=')); at++)
    if (!isdigit((unsigned char)at[1]))
      return true;
  return false;
}

// Adds the flags whose values may be names, as a test's RUN line repeats the flags.
static void add_flags(const struct list *flags, struct list *words) {
  static const char *const harmless[] = {
      "mtriple",          "march",    "mcpu",         "mattr",       "filetype",    "passes",
      "relocation-model", "run-pass", "start-before", "start-after", "stop-before", "stop-after"};
  for (size_t i = 0; i < flags->count; i++) {
    const char *value = strchr(flags->items[i], '=');
    // A number or a truth value names nothing.
    bool may_name = value && value[1 + strspn(value + 1, "0123456789")] &&
                    strcmp(value, "=true") != 0 && strcmp(value, "=false") != 0;
    for (size_t h = 0; h < COUNT_OF(harmless); h++)
      may_name &= !flag_value(flags->items[i], harmless[h]);
    if (may_name || (value && has_named_parameter(value + 1)))
      list_adopt_once(words, xstrdup(flags->items[i]));
  }
}

void own_words_list(const struct editor *editor, const struct testcase *result,
                    struct list *words) {
  FREED char *module = editor->kind->list_own_names(editor, result, words);
  add_flags(&result->command->flags, words);
  FOR_LINES(line, module) {
    struct token before = token_at(line);
    FOR_LINE_TOKENS(token, line) {
      if (is_users_word(line, token, before) || is_unused_intrinsic(module, line, token))
        list_adopt_once(words, token_copy(token));
      before = token_is(token, "=") ? before : token;
    }
  }
}
