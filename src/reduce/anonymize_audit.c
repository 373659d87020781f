#include "reduce/anonymize_audit.h"

#include "domain/mir_domain.h"
#include "domain/plain_ir_domain.h"
#include "syntax/command_flags.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

static void add_irregular_names(const struct engine_setup *setup, const struct text *module,
                                struct list *words) {
  FREED_BY(session_close) struct session session = {.setup = *setup};
  FREED_BY(site_listing_free) struct site_listing listing = {0};
  FREED_BY(list_free) struct list names = {0};
  if (session_load(&session, &(struct session_module){*module, .load.is_printed = true}, NULL) &&
      session_list(&session, PASS_names, &listing))
    site_listing_labels(&listing, &names);
  list_add_split(&names, module_detail(&session.details, DETAIL_UNKNOWN_INTRINSICS), ", ");
  for (size_t i = 0; i < names.count; i++)
    if (*names.items[i])
      list_adopt_once(words, xstrdup(names.items[i]));
}

static void add_irregular_plain_names(const struct testcase *result, struct list *words) {
  FREED_BY(domain_free) struct domain *domain = domain_of_plain_ir(&no_edit_policy);
  domain->set_current(domain, result, NULL);
  domain_count_sites(domain, PASS_names, words);
}

static bool is_numbered(struct token token, const char *stem) {
  const char *number = after_prefix(token.begin, stem);
  return number && number + strspn(number, "0123456789") == token.end;
}

// Users may start their own names with "llvm." too.
static const char llvms_own[] =
    " !dbg !llvm.loop !llvm.access.group !llvm.dbg.cu !llvm.module.flags !llvm.ident "
    "!llvm.commandline !llvm.linker.options !llvm.amdgcn.lds.kernel.id @llvm.used "
    "@llvm.compiler.used @llvm.global_ctors @llvm.global_dtors ";
static const char plain_strings[] =
    " \"\" \"x\" \"target-cpu\" \"llvm.metadata\" \"amdgpu.xnack\" \"amdgpu.sramecc\" "
    "\"amdgpu.buffer.oob.mode\" \"amdgpu.tbuffer.oob.mode\" ";

static bool is_users_word(const char *line, struct token token, struct token before) {
  if (token.kind == TOKEN_STRING)
    return !token_in(token, plain_strings) && !starts_with(line, "target ") &&
           !token_is(before, "\"target-cpu\"");
  if (token_in(token, llvms_own))
    return false;
  if (token.kind == TOKEN_METADATA) // a kind or a named list, not a number or a debug node
    return *token.begin == '!' && !isdigit((unsigned char)token.begin[1]) && *token.end != '(';
  if (starts_with(token.begin,
                  "@llvm.")) // a variable, or an intrinsic with a structure's name in its own
    return token.begin == line || starts_with(line, "define ") ||
           memmem(token.begin, token_length(token), ".s_", 3);
  return token.begin == line && (*line == '%' || *line == '$') && !is_numbered(token, "%struct") &&
         !is_numbered(token, "%") && !is_numbered(token, "$comdat");
}

// Only its name can be why it is still declared.
static bool is_idle_intrinsic(const char *module, const char *line, struct token token) {
  FREED char *name = token_copy(token);
  return starts_with(line, "declare ") && starts_with(name, "@llvm.") &&
         strstr(module, name) == token.begin && !strstr(token.end, name);
}

// The RUN line repeats the flags, and a value there may be a name.
static void add_flags(const struct list *flags, struct list *words) {
  static const char *const harmless[] = {
      "mtriple",          "march",    "mcpu",         "mattr",       "filetype",    "passes",
      "relocation-model", "run-pass", "start-before", "start-after", "stop-before", "stop-after"};
  for (size_t i = 0; i < flags->count; i++) {
    const char *value = strchr(flags->items[i], '=');
    bool may_name = value && value[1 + strspn(value + 1, "0123456789")] &&
                    strcmp(value, "=true") != 0 && strcmp(value, "=false") != 0;
    for (size_t h = 0; h < COUNT_OF(harmless); h++)
      may_name &= !flag_value(flags->items[i], harmless[h]);
    if (may_name)
      list_adopt_once(words, xstrdup(flags->items[i]));
  }
}

void anonymize_audit(const struct engine_setup *setup, const struct testcase *result,
                     struct list *words) {
  FREED char *ir_section = NULL;
  if (result->command->tool == TOOL_LLC_ON_MIR)
    ir_section = mir_list_own_words(result, words);
  else if (result->is_edited_as_text)
    add_irregular_plain_names(result, words);
  else
    add_irregular_names(setup, &result->module, words);
  const char *module = ir_section ? ir_section : result->module.data;
  add_flags(setup->flags, words);
  FOR_LINES(line, module) {
    struct token before = token_at(line);
    FOR_LINE_TOKENS(token, line) {
      if (is_users_word(line, token, before) || is_idle_intrinsic(module, line, token))
        list_adopt_once(words, token_copy(token));
      before = token_is(token, "=") ? before : token;
    }
  }
}
