#include "input/release_hint.h"

#include <ctype.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

// Whether the number at the start of the text goes on as a size does. The language models opt-13b
// and opt-6.7b, which a log may name, are no releases of opt.
static bool is_size(const char *text) {
  text += strspn(text, "0123456789.");
  return *text && strchr("bBmM", *text) && !isalnum((unsigned char)text[1]);
}

char *release_from_log(const char *log) {
  // The markers of a program that ran come first, before those of a version that is merely
  // mentioned.
  static const char *const markers[] = {"libLLVM.so.", "libLLVM-",      "/llvm-",        "/llc-",
                                        "/opt-",       "LLVM version ", "clang version "};
  char *release = NULL;
  for (size_t i = 0; i < COUNT_OF(markers); i++)
    for (const char *at = log; !release && (at = strstr(at, markers[i])); at++)
      release = is_size(at + strlen(markers[i])) ? NULL : leading_number(at + strlen(markers[i]));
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

// Reads a fixed-width field of the bitstream. Bits past the end read as zeros.
static size_t read_fixed(struct bits *bits, size_t width) {
  size_t value = 0;
  for (size_t i = 0; i < width; i++, bits->position++)
    if (bits->position / 8 < bits->bytes->length)
      value |= (size_t)(bits->bytes->data[bits->position / 8] >> bits->position % 8 & 1) << i;
  return value;
}

// Reads a variable-width (VBR) field of the bitstream, whose chunks have `width` bits.
static size_t read_vbr(struct bits *bits, size_t width) {
  size_t value = 0, more = 1;
  for (size_t shift = 0; more && shift < 32; shift += width - 1) {
    value |= read_fixed(bits, width - 1) << shift;
    more = read_fixed(bits, 1);
  }
  return value;
}

// Bitcode starts with the identification block. That block defines an abbreviation for 6-bit
// characters, and then holds the producer, such as "LLVM19.1.7". The producer is a plain record if
// it has other characters.
char *release_from_bitcode(const struct text *bitcode) {
  enum { WRAPPER_MAGIC = 0x0b17c0de, IDENTIFICATION_BLOCK = 13, CODE_WIDTH = 5 };
  enum { ENTER_BLOCK = 1, DEFINE_ABBREVIATION = 2, PLAIN_RECORD = 3, ABBREVIATION_BITS = 22 };
  static const char alphabet[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
  struct bits bits = {bitcode, 0};
  if (read_fixed(&bits, 32) == WRAPPER_MAGIC) {
    // A wrapper's third word is the offset of the real bitcode, whose magic number is skipped too.
    bits.position = 64;
    size_t offset = read_fixed(&bits, 32);
    bits.position = offset * 8 + 32;
  }
  // A block's header is padded to 32 bits, and is followed by the block's length in 32 more.
  size_t block_start = bits.position + 64;
  if (read_fixed(&bits, 2) != ENTER_BLOCK || read_vbr(&bits, 8) != IDENTIFICATION_BLOCK)
    return NULL;
  bits.position = block_start;
  if (read_fixed(&bits, CODE_WIDTH) != DEFINE_ABBREVIATION)
    return NULL;
  bits.position += ABBREVIATION_BITS;
  bool is_plain = read_fixed(&bits, CODE_WIDTH) == PLAIN_RECORD;
  // A plain record spells out its code, which is skipped. The number of characters comes next.
  if (is_plain)
    read_vbr(&bits, 6);
  char name[32] = "";
  for (size_t i = 0, length = read_vbr(&bits, 6); i < length && i + 1 < sizeof name; i++)
    name[i] = (char)(is_plain ? (int)read_vbr(&bits, 6) : alphabet[read_fixed(&bits, 6)]);
  return leading_number(after_prefix(name, "LLVM"));
}

char *release_from_program_file(const char *path) {
  static const char ending[] = ".0.0git";
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return NULL;
  size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
  char *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (file == MAP_FAILED)
    return NULL;
  const char *found = memmem(file, size, ending, strlen(ending));
  char *release = found && found - file >= 2 ? leading_number(found - 2) : NULL;
  munmap(file, size);
  return release;
}
