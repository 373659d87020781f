#include "input/release_hint.h"

#include <string.h>

static const char digits[] = "0123456789";

static char *leading_number(const char *string) {
  size_t length = string ? strspn(string, digits) : 0;
  return length && length <= 3 ? xstrndup(string, length) : NULL;
}

char *release_from_header(const char *ir) {
  for (ir += strspn(ir, " \t\n"); *ir == ';' || *ir == '#'; ir += strspn(ir, " \t\n")) {
    const char *version = after_prefix(ir + 1, " LLVM ");
    if (version && version[strcspn(version, ": \n")] == ':')
      return leading_number(version);
    ir = strchrnul(ir, '\n');
  }
  return NULL;
}

char *release_from_log(const char *log) {
  // What ran comes before what is merely mentioned.
  static const char *const markers[] = {"libLLVM.so.", "libLLVM-",      "/llvm-",        "/llc-",
                                        "/opt-",       "LLVM version ", "clang version "};
  char *release = NULL;
  for (size_t i = 0; i < COUNT_OF(markers); i++)
    for (const char *at = log; !release && (at = strstr(at, markers[i])); at++)
      release = leading_number(at + strlen(markers[i]));
  return release;
}

char *release_from_ident(const char *ir) {
  static const char list[] = "!llvm.ident = !{!";
  const char *found = strstr(ir, list);
  if (!found)
    return NULL;
  const char *number = found + strlen(list);
  FREED char *start = xformat("!%.*s = !{!\"", (int)strspn(number, digits), number);
  const char *node = strstr(ir, start);
  if (!node)
    return NULL;
  FREED char *line = xstrndup(node, strcspn(node, "\n"));
  return release_from_log(line);
}

struct bits {
  const struct text *bytes;
  size_t position;
};

// Past the end there are only zeros.
static size_t read_fixed(struct bits *bits, size_t width) {
  size_t value = 0;
  for (size_t i = 0; i < width; i++, bits->position++)
    if (bits->position / 8 < bits->bytes->length)
      value |= (size_t)(bits->bytes->data[bits->position / 8] >> bits->position % 8 & 1) << i;
  return value;
}

static size_t read_variable(struct bits *bits, size_t width) {
  size_t value = 0, more = 1;
  for (size_t shift = 0; more && shift < 32; shift += width - 1) {
    value |= read_fixed(bits, width - 1) << shift;
    more = read_fixed(bits, 1);
  }
  return value;
}

// The first block defines an abbreviation for 6-bit characters, then holds "LLVM19.1.7": in that
// form if it can, else as a plain record.
char *release_from_bitcode(const struct text *bitcode) {
  enum { WRAPPER_MAGIC = 0x0b17c0de, IDENTIFICATION_BLOCK = 13, CODE_WIDTH = 5 };
  enum { ENTER_BLOCK = 1, DEFINE_ABBREVIATION = 2, PLAIN_RECORD = 3, ABBREVIATION_BITS = 22 };
  static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
  struct bits bits = {bitcode, 0};
  if (read_fixed(&bits, 32) == WRAPPER_MAGIC) {
    bits.position = 64;
    size_t offset = read_fixed(&bits, 32);
    bits.position = offset * 8 + 32;
  }
  size_t block_start = bits.position + 64;
  if (read_fixed(&bits, 2) != ENTER_BLOCK || read_variable(&bits, 8) != IDENTIFICATION_BLOCK)
    return NULL;
  bits.position = block_start;
  if (read_fixed(&bits, CODE_WIDTH) != DEFINE_ABBREVIATION)
    return NULL;
  bits.position += ABBREVIATION_BITS;
  bool is_plain = read_fixed(&bits, CODE_WIDTH) == PLAIN_RECORD;
  if (is_plain)
    read_variable(&bits, 6);
  char name[32] = "";
  for (size_t i = 0, length = read_variable(&bits, 6); i < length && i + 1 < sizeof name; i++)
    name[i] = (char)(is_plain ? (int)read_variable(&bits, 6) : alphabet[read_fixed(&bits, 6)]);
  return leading_number(after_prefix(name, "LLVM"));
}
