#include "diagnostics/assertion.h"

#include "diagnostics/cxx_name.h"
#include "diagnostics/stable_wording.h"
#include "protocol/guards.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

// These folders hold casts, containers and accessors. Their assertions check what a caller asks of
// them, so the bug is the caller's, and many bugs share one assertion.
static const char *const shared_folders[] = {"include/llvm/", "lib/Support/", "/c++/"};

// The names of casts, containers and accessors start with these prefixes.
static const char *const helper_prefixes[] = {
    "std::",           "llvm::cast",       "llvm::dyn_cast",        "llvm::isa",
    "llvm::Cast",      "llvm::simplify_",  "llvm::SmallVector",     "llvm::ArrayRef",
    "llvm::Dense",     "llvm::SmallDense", "llvm::MutableArrayRef", "llvm::IndexedMap",
    "llvm::SmallPtr",  "llvm::BitVector",  "llvm::SmallBitVector",  "llvm::StringRef",
    "llvm::ilist",     "llvm::SetVector",  "llvm::MapVector",       "llvm::PointerUnion",
    "llvm::APInt",     "llvm::Optional",   "llvm::Expected",        "llvm::detail::",
    "llvm::iterator_", "llvm::StringMap"};

bool assertion_is_helper(const char *function) {
  return STARTS_WITH_ANY(function, helper_prefixes);
}

// Returns the colon before the line number in "FILE:LINE", or else the end of the text.
static const char *find_line_number(const char *text) {
  const char *colon = text;
  while (*(colon = strchrnul(colon, ':')) && !strspn(colon + 1, DIGITS))
    colon++;
  return colon;
}

// Returns the file's name without its folder, and stores the line number in `failure->detail`. The
// line moves with every commit of LLVM, so it is compared only between runs of one binary.
static char *read_file_and_line(const char *text, struct failure *failure) {
  const char *end = find_line_number(text), *name = end;
  while (name > text && !strchr("/ ", name[-1]))
    name--;
  failure->detail = *end ? strtoul(end + 1, NULL, 10) : 0;
  return xstrndup(name, strcspn(name, ":!"));
}

// Returns the name of the asserting function. A cast or container keeps its first template
// argument, which tells one use from another: "llvm::cast<llvm::ConstantSDNode>".
static char *read_function(const char *declaration) {
  FREED char *name = symbol_name(declaration), *argument = symbol_first_argument(declaration);
  return *argument && assertion_is_helper(name) ? xformat("%s<%s>", name, argument) : xstrdup(name);
}

static bool is_shared(const char *line) {
  FREED char *path = xstrndup(line, (size_t)(find_line_number(line) - line));
  return CONTAINS_ANY(path, shared_folders);
}

const char *assertion_find_unshared(const char *printed) {
  const char *mark = strstr(printed, ": Assertion ");
  if (!mark)
    return strstr(printed, "UNREACHABLE executed");
  const char *before = memrchr(printed, '\n', (size_t)(mark - printed));
  return is_shared(before ? before + 1 : printed) ? NULL : mark;
}

// The condition is LLVM's source text, so the signature keeps its numbers and quotes.
bool assertion_read(const char *line, struct failure *failure) {
  const char *mark = strstr(line, ": Assertion "), *number = find_line_number(line);
  const char *condition = mark ? mark + strlen(": Assertion ") : "";
  const char *end =
      *condition && strchr("`'", *condition++) ? strstr(condition, "' failed.") : NULL;
  if (!end)
    return false;
  // The function's declaration stands between the line number and the mark. A line without
  // "FILE:LINE" gives neither a file nor a function.
  const char *start = number < mark ? strchr(number, ' ') : mark;
  FREED char *declaration = xstrndup(start, start < mark ? (size_t)(mark - start) : 0);
  FREED char *file = read_file_and_line(number < mark ? line : "", failure);
  FREED char *function = read_function(declaration);
  int length = (int)(end - condition);
  failure->kind = FAILURE_ASSERTION;
  // A shared assertion does not identify the bug, so the guard keeps edits from changing the
  // module's operations. That guard also marks the signature as weak.
  failure->guards = is_shared(line) ? GUARD_OPERATIONS : 0;
  failure->signature =
      xformat("assertion failed in %s (%s): %.*s", function, file, length, condition);
  failure->title = xformat("assertion failed in %s: %.*s", function, length, condition);
  return true;
}

void assertion_read_unreachable(const char *reason, const char *place, struct failure *failure) {
  FREED char *general = wording_generalize(reason), *file = read_file_and_line(place, failure);
  failure->kind = FAILURE_ASSERTION;
  failure->signature = xformat("unreachable in %s%s%s", file, *general ? ": " : "", general);
  failure->title = *general ? xformat("unreachable: %s", general) : xstrdup(failure->signature);
}
