#include "execute/isa/assembly.h"

#include "syntax/gpus.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DATA_BYTES = 16 << 20 };

void assembly_choose_gpu(struct assembly *assembly, const char *kernel_attributes) {
  static const char attribute[] = "\"target-cpu\"=\"";
  const char *target = strstr(assembly->text, ".amdgcn_target \""),
             *of_header = target ? strstr(target, "-gfx") : NULL,
             *of_kernel =
                 assembly->is_target_stripped ? NULL : strstr(kernel_attributes, attribute),
             *gpu = !of_header  ? ""
                    : of_kernel ? of_kernel + strlen(attribute)
                                : of_header + 1;
  snprintf(assembly->gpu, sizeof assembly->gpu, "%.*s", (int)strcspn(gpu, ":\"\n"), gpu);
  int generation = gpu_generation(assembly->gpu);
  // gfx1250 and its kin have other registers and other rules for memory.
  bool is_known = generation >= 9 && generation <= 12 && !starts_with(assembly->gpu, "gfx125") &&
                  !starts_with(assembly->gpu, "gfx12-5");
  assembly->generation = is_known ? generation : 0;
}

static void append_string(struct text *data, const char *at) {
  static const char escapes[] = "b\bf\fn\nr\rt\t";
  for (at += strcspn(at, "\"\n"); *at && *at != '\n' && *++at && *at != '"';) {
    char byte = *at;
    if (byte == '\\' && strspn(at + 1, DIGITS) >= 3) {
      byte = (char)strtoul((char[]){at[1], at[2], at[3], 0}, NULL, 8);
      at += 3;
    } else if (byte == '\\' && at[1]) {
      const char *escape = strchr(escapes, *++at);
      byte = *(escape ? escape + 1 : at);
    }
    text_append(data, &byte, 1);
  }
}

// Appends the bytes of a directive. One that names a symbol gives zeros; see relocate().
static void read_data(struct text *data, const char *directive) {
  static const char *const numbers[] = {".byte", ".short", ".long", ".quad"};
  const char *value = directive + strcspn(directive, " \t\n");
  uint64_t number = strtoull(value + (*value != '\n' && *value), NULL, 0);
  for (size_t i = 0; i < COUNT_OF(numbers); i++)
    if (after_prefix(directive, numbers[i]) == value)
      text_append(data, (const char *)&number, (size_t)1 << i);
  if (starts_with(directive, ".ascii") || starts_with(directive, ".asciz"))
    append_string(data, value);
  size_t padding = starts_with(directive, ".asciz")                             ? 1
                   : starts_with(directive, ".zero") && number < MAX_DATA_BYTES ? number
                   : starts_with(directive, ".p2align") && number < 16
                       ? -data->length % (1U << number)
                       : 0;
  const char *filler = starts_with(directive, ".zero") ? value + strcspn(value, ",\n") : "";
  if (data->length < MAX_DATA_BYTES)
    memset(text_extend(data, padding), *filler == ',' ? atoi(filler + 1) : 0, padding);
}

// Bytes of the data that a linker would fill in. Their value is known only when all labels have
// been read.
struct relocation {
  size_t offset, size;
  const char *expression;
};

// Whether a directive for numbers has an expression with a symbol in place of a number.
static bool needs_relocation(const char *directive, const char *value) {
  return !starts_with(directive, ".asci") && !isdigit((unsigned char)value[*value == '-']);
}

// Fills in a pointer of 64 bits: a symbol and any numbers that are added to it, as in
// "(table+8)-4". The bytes of any other expression are marked as unknown.
static void relocate(struct assembly *assembly, const struct relocation *relocation) {
  const char *name = relocation->expression + strspn(relocation->expression, "("),
             *quote = *name == '"' ? strchr(name + 1, '"') : NULL;
  size_t length = quote ? (size_t)(quote + 1 - name) : strcspn(name, "+-) \t\n");
  uint64_t symbol = assembly_symbol(assembly, name, length), address = symbol;
  char *at = (char *)name + length;
  while (*at == '+' || *at == '-' || *at == ')') {
    char sign = *at++;
    uint64_t number = sign == ')' ? 0 : strtoull(at, &at, 0);
    address += sign == '-' ? -number : number;
  }
  if (symbol && relocation->size == sizeof address && strchr(" \t\n", *at))
    memcpy(assembly->data.data + relocation->offset, &address, sizeof address);
  else
    for (size_t i = 0; i < relocation->size; i++)
      map_put_word(&assembly->unknown_data, zone_address(DATA_ZONE) + relocation->offset + i, true);
}

struct assembly *assembly_read(const char *text, bool is_target_stripped) {
  struct assembly *assembly = xcalloc(1, sizeof *assembly);
  assembly->text = text;
  assembly->is_target_stripped = is_target_stripped;
  FREED_ITEMS ARRAY(struct relocation) relocations = {0};
  bool is_code = true;
  uint64_t address = zone_address(CODE_ZONE);
  FOR_LINES(line, text) {
    const char *first = line + strspn(line, " \t");
    size_t length = strcspn(first, " \t\n;");
    if (starts_with(first, ".amdgpu_metadata"))
      break;
    if (length && first[length - 1] == ':') {
      size_t is_quoted = length > 2 && *first == '"';
      map_put_word(&assembly->symbols,
                   hash_bytes(first + is_quoted, length - 1 - 2 * is_quoted) | 1,
                   is_code ? address : zone_address(DATA_ZONE) + assembly->data.length);
    } else if (starts_with(first, ".text") || starts_with(first, ".data") ||
               starts_with(first, ".section")) {
      is_code = starts_with(first, ".text") || starts_with(first, ".section\t.text");
    } else if (!is_code) {
      size_t offset = assembly->data.length;
      const char *value = first + length + strspn(first + length, " \t");
      read_data(&assembly->data, first);
      if (assembly->data.length > offset && needs_relocation(first, value))
        ARRAY_PUSH(relocations, (struct relocation){offset, assembly->data.length - offset, value});
    } else if (isalpha((unsigned char)*first)) {
      ARRAY_PUSH(assembly->code, (struct code_line){first, .address = address});
      // Only the distance from s_getpc_b64 to a relocation has to be the true one.
      address += first[strcspn(first, "@;\n")] == '@' ? 8 : 4;
    }
  }
  FOR_ITEMS(relocation, relocations)
    relocate(assembly, relocation);
  return assembly;
}

void assembly_free(struct assembly **assembly) {
  FOR_ITEMS(line, (*assembly)->code) {
    free(line->decoded ? line->decoded->partner : NULL);
    free(line->decoded);
  }
  free((*assembly)->code.items);
  text_free(&(*assembly)->data);
  map_free(&(*assembly)->symbols);
  map_free(&(*assembly)->unknown_data);
  free(*assembly);
}

uint64_t assembly_symbol(const struct assembly *assembly, const char *name, size_t length) {
  size_t is_quoted = length > 1 && *name == '"';
  return map_get_word(&assembly->symbols, hash_bytes(name + is_quoted, length - 2 * is_quoted) | 1);
}

static int compare_with_line(const void *address, const void *line) {
  return COMPARE(*(const uint64_t *)address, ((const struct code_line *)line)->address);
}

size_t assembly_line_at(const struct assembly *assembly, uint64_t address) {
  const struct code_line *line = assembly->code.count
                                     ? bsearch(&address, assembly->code.items, assembly->code.count,
                                               sizeof *line, compare_with_line)
                                     : NULL;
  return line ? (size_t)(line - assembly->code.items) : assembly->code.count;
}

char *assembly_spell(const struct code_line *line) {
  size_t length = strcspn(line->text, ";\n");
  while (isspace((unsigned char)line->text[length - 1]))
    length--;
  return xstrndup(line->text, length);
}
