#include "format/mir/text.h"

#include "support/memory.h"
#include "support/text.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

bool text_is_mir(const char *text) {
  const char *line = text + strspn(text, " \n");
  while (*line == '#')
    line = line_after(line) + strspn(line_after(line), " \n");
  if (!starts_with(line, "---") && !starts_with(line, "...") && !starts_with(line, "name:"))
    return false;
  // A bug report may start with a Markdown rule or with YAML of its own, so look for a body or an
  // IR section before the first code fence.
  FOR_LINES(at, line) {
    const char *first = at + strspn(at, " ");
    if (starts_with(first, "```"))
      return false;
    if (starts_with(first, "body:") || starts_with(first, "--- |"))
      return true;
  }
  return false;
}

const char *mir_text_find(const char *at, const char *stops) {
  for (int depth = 0; *at && *at != '\n'; at++) {
    if (isalnum((unsigned char)*at))
      continue;
    if (!depth && strchr(stops, *at))
      break;
    depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
    if (depth < 0)
      break;
    // A string or a comment is skipped if it closes on the same line.
    const char *close = starts_with(at, "/*") ? "*/" : (char[]){*at, '\0'};
    const char *end = strchr("\"'`", *at) || close[1] ? strchrnul(at, '\n') : at;
    const char *found =
        end > at ? memmem(at + 1, (size_t)(end - at - 1), close, strlen(close)) : NULL;
    at = found ? found : at;
  }
  return at;
}

bool mir_opcode_is_phi(const char *opcode) {
  return strcmp(opcode, "PHI") == 0 || strcmp(opcode, "G_PHI") == 0;
}

bool mir_opcode_is_implicit_def(const char *opcode) {
  return strcmp(opcode, "IMPLICIT_DEF") == 0 || strcmp(opcode, "G_IMPLICIT_DEF") == 0;
}

bool mir_opcode_is_return(const char *opcode) {
  static const char *const starts[] = {"S_ENDPGM",
                                       "SI_RETURN",
                                       "SI_TCRETURN",
                                       "S_SETPC",
                                       "S_SET_PC",
                                       "SI_CS_CHAIN",
                                       "SI_WHOLE_WAVE_FUNC_RETURN",
                                       "G_AMDGPU_WHOLE_WAVE_FUNC_RETURN",
                                       "RETURN"};
  return STARTS_WITH_ANY(opcode, starts);
}

bool mir_opcode_is_barrier(const char *opcode) {
  static const char *const branches[] = {"S_BRANCH", "G_BR", "G_BRINDIRECT",
                                         "G_BRJT",   "JUMP", "S_ADD_PC_I64"};
  return MATCHES_ANY(branches, opcode) || mir_opcode_is_return(opcode);
}

bool mir_opcode_is_filler(const char *opcode) {
  return mir_opcode_is_implicit_def(opcode) || strcmp(opcode, "S_NOP") == 0;
}

char *mir_operation_of(const char *line) {
  static const char intrinsic[] = "intrinsic(@";
  const char *end = mir_text_find(line, ";"), *at = mir_text_find(line, "=;");
  for (at = *at == '=' ? at + 1 : line; at += strspn(at, " "), islower((unsigned char)*at);)
    at += strcspn(at, " \n"); // Skip an instruction flag, such as `nsw`.
  FREED char *opcode = xstrndup(at, strcspn(at, " \n"));
  // An instruction other than a phi that names a block is a branch.
  if (!isupper((unsigned char)*opcode) || at >= end || mir_opcode_is_filler(opcode) ||
      mir_opcode_is_barrier(opcode) || starts_with(opcode, "DBG_") ||
      (memmem(at, (size_t)(end - at), "%bb.", strlen("%bb.")) && !mir_opcode_is_phi(opcode)))
    return NULL;
  const char *name = memmem(at, (size_t)(end - at), intrinsic, strlen(intrinsic));
  name = name ? name + strlen(intrinsic) : "";
  return xformat("%s%s%.*s", opcode, *name ? " " : "", (int)strcspn(name, ")\n"), name);
}

static bool names_function(const char *line, const char *function) {
  const char *name = after_prefix(line, "name:");
  const char *rest = name ? after_prefix(name + strspn(name, " '\""), function) : NULL;
  return rest && *function && strchr(" '\"\n", *rest);
}

void mir_operations_in(const char *text, const char *function, struct list *operations) {
  const char *start = text;
  while (*start && !names_function(start, function))
    start = line_after(start);
  // If the function was found, `start` is its `name:` line and the scan ends with its document.
  // Otherwise the whole text is scanned.
  bool is_in_body = false;
  FOR_LINES(line, *start ? start : text) {
    if (*start && starts_with(line, "---"))
      break;
    char *operation = is_in_body && *line == ' ' ? mir_operation_of(line) : NULL;
    if (operation)
      list_adopt_once(operations, operation);
    is_in_body = strchr(" \n", *line) ? is_in_body : starts_with(line, "body:");
  }
}
