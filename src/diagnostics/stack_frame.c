#include "diagnostics/stack_frame.h"

#include "diagnostics/cxx_name.h"
#include "diagnostics/stable_wording.h"
#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append_name(struct frame *frame, const char *prefix, const char *name, size_t length) {
  size_t used = strlen(frame->name);
  snprintf(frame->name + used, sizeof frame->name - used, "%s%.*s", prefix, (int)length, name);
}

// Sets the frame's name from a demangled symbol. The name is the last word before the parameters,
// because a template's return type stands before it.
static void read_demangled(struct frame *frame, const char *symbol) {
  const char *name = symbol, *next = symbol;
  for (int depth = 0; *next; next++) {
    if (depth == 0 && (*next == '(' || starts_with(next, "::operator")))
      break;
    depth += (*next == '<') - (*next == '>');
    if (depth == 0 && *next == ' ' && (isalpha((unsigned char)next[1]) || next[1] == '('))
      name = next + 1;
  }
  if (!starts_with(name, "llvm::") || name >= next)
    return;
  size_t length = strspn(name, WORD_CHARACTERS ":~");
  append_name(frame, "", name, name + length < next ? length : (size_t)(next - name));
}

// Sets the frame's name from a mangled symbol such as _ZNK4llvm9LiveRange4findE. This decodes just
// enough of the Itanium ABI to agree with read_demangled().
static void read_mangled(struct frame *frame, const char *symbol) {
  // This also skips the prefixes of thunks and local names.
  const char *next = symbol + strspn(symbol, "_ZThn" DIGITS);
  if (*next != 'N')
    return;
  next += strspn(next, "NKVRO");
  if (!starts_with(next, "4llvm"))
    return;
  const char *part = "";
  size_t length = 0;
  // Each part of the qualified name is spelled as its length followed by its letters.
  while (isdigit((unsigned char)*next)) {
    char *after_number;
    size_t wanted = strtoul(next, &after_number, 10);
    part = after_number;
    length = strnlen(part, wanted < sizeof frame->name ? wanted : sizeof frame->name);
    append_name(frame, *frame->name ? "::" : "", part, length);
    next = part + length;
  }
  // C1 and the like stand for a constructor, and D1 for a destructor. Both repeat the class's name.
  if ((*next == 'C' || *next == 'D') && isdigit((unsigned char)next[1]))
    append_name(frame, *next == 'C' ? "::" : "::~", part, length);
}

// Sets both names of the frame: `name`, which only functions in namespace llvm get, and `function`.
// A frame without a symbol has an offset or a path in its place, and gets neither.
static void read_symbol(struct frame *frame, const char *symbol) {
  frame->named = isalpha((unsigned char)*symbol) || *symbol == '_' ||
                 starts_with(symbol, "(anonymous namespace)");
  if (starts_with(symbol, "_Z"))
    read_mangled(frame, symbol);
  else
    read_demangled(frame, symbol);
  // A name without parameters is followed by an offset or a source file.
  FREED char *bare = xstrndup(symbol, strchr(symbol, '(') ? strlen(symbol) : strcspn(symbol, " "));
  FREED char *function = starts_with(symbol, "_Z") ? xstrdup(frame->name) : symbol_name(bare);
  snprintf(frame->function, sizeof frame->function, "%s", frame->named ? function : "");
}

static bool is_system(const char *line) {
  static const char *const marks[] = {
      "libc.so",  "libc-2.",    "libpthread", "libstdc++.so", "libc++.so",   "libgcc_s.so",
      "libm.so",  "linux-vdso", "ld-musl",    "__restore_rt", "sigaction.c", " ./stdlib/",
      " ./nptl/", " ./signal/", " ./assert/", " ./malloc/",   " ./string/"};
  return CONTAINS_ANY(line, marks);
}

// Reads a numbered frame. Without a symbolizer its form is "4  libLLVM.so.19.1 0x00007fa0ea3ffbd7
// symbol + 23", and with a symbolizer " #4 0x00007fa0ea3ffbd7 [in] symbol place".
static bool read_numbered(const char *line, struct frame *frame) {
  line += strspn(line, " ");
  frame->symbolized = *line == '#';
  line += frame->symbolized;
  size_t digits = strspn(line, DIGITS);
  if (!digits || line[digits] != ' ')
    return false;
  const char *address = line + digits + strspn(line + digits, " ");
  if (!starts_with(address, "0x")) {
    address += strcspn(address, " ");
    address += strspn(address, " ");
  }
  if (!starts_with(address, "0x"))
    return false;
  char *symbol;
  frame->address = strtoull(address, &symbol, 16);
  symbol += strspn(symbol, " ");
  read_symbol(frame, starts_with(symbol, "in ") ? symbol + strlen("in ") : symbol);
  return true;
}

// Reads a frame in glibc's form, which LLVM 14 uses:
// "libLLVM-14.so.1(_ZN4llvm...+0x31)[0x7ff84e2a5291]".
static bool read_bracketed(const char *line, struct frame *frame) {
  const char *address = ends_with(line, "]") ? strrchr(line, '[') : NULL;
  if (!address || !starts_with(address, "[0x"))
    return false;
  frame->address = strtoull(address + 1, NULL, 16);
  const char *symbol = strrchr(line, '(');
  read_symbol(frame, symbol ? symbol + 1 : "");
  return true;
}

bool frame_read(const char *line, struct frame *frame) {
  *frame = (struct frame){0};
  if (!read_numbered(line, frame) && !read_bracketed(line, frame))
    return false;
  // A damaged stack leads outside every library, to addresses that differ from run to run.
  frame->system = is_system(line) || strstr(line, " (error) ");
  return true;
}
