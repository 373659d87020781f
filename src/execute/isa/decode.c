// Decodes one line of assembly: its mnemonic, its operands and its modifiers.
#include "execute/isa/rows.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct decoder {
  struct assembly *assembly;
  uint64_t address;
  struct machine_instruction *instruction;
  size_t sources; // The index of the first source among the operands.
};

// Cuts off the next operand or modifier. Blanks and commas inside brackets do not end it.
static char *next_word(char **rest) {
  char *word = *rest + strspn(*rest, " \t,"), *end = word;
  for (int depth = 0; *end && (depth || !strchr(" \t,", *end)); end++)
    depth += !!strchr("[(", *end) - !!strchr("])", *end);
  *rest = end + (*end != '\0');
  *end = '\0';
  return *word ? word : NULL;
}

// If the word lies between `opening` and `closing`, this takes them off.
static bool unwrap(char **word, const char *opening, const char *closing) {
  if (!starts_with(*word, opening) || !ends_with(*word + strlen(opening), closing))
    return false;
  *word += strlen(opening);
  (*word)[strlen(*word) - strlen(closing)] = '\0';
  return true;
}

static bool read_register(char *word, struct machine_operand *operand) {
  static const struct {
    const char *name;
    enum operand_kind kind;
    unsigned first, count; // A count of 0 is for a register without a number.
  } files[] = {{"vcc", OPERAND_SGPR, VCC, 0},       {"exec", OPERAND_SGPR, EXEC, 0},
               {"m0", OPERAND_SGPR, M0, 0},         {"null", OPERAND_SGPR, NULL_REGISTER, 0},
               {"src_scc", OPERAND_SCC, 0, 0},      {"off", OPERAND_OFF, 0, 0},
               {"ttmp", OPERAND_SGPR, TTMP, 16},    {"flat_scratch", OPERAND_SGPR, FLAT_SCRATCH, 0},
               {"s", OPERAND_SGPR, 0, VCC},         {"v", OPERAND_VGPR, 0, FIRST_AGPR},
               {"a", OPERAND_VGPR, FIRST_AGPR, 256}};
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    const char *rest = after_prefix(word, files[i].name);
    if (!rest ||
        (files[i].count ? !isdigit((unsigned char)rest[*rest == '[']) : *rest && *rest != '_'))
      continue;
    char *end;
    unsigned long number = strtoul(rest + (*rest == '['), &end, 10);
    operand->kind = files[i].kind;
    operand->index =
        files[i].first + (files[i].count ? (unsigned)number : strcmp(rest, "_hi") == 0);
    operand->width = *end == '.' ? 16 : 0;
    operand->shift = strcmp(end, ".h") == 0 ? 16 : 0;
    return !files[i].count || (number < files[i].count && (!*end || strchr(".:", *end)));
  }
  return false;
}

// A relocation is relative to the literal, which follows the instruction's first word. An entry of
// the global offset table is added to the data.
static bool read_symbol(const struct decoder *decoder, const char *word, uint64_t *value) {
  struct text *data = &decoder->assembly->data;
  const char *kind = strchrnul(word, '@');
  *value = assembly_symbol(decoder->assembly, word, (size_t)(kind - word));
  if (!*value || !*kind)
    return *value;
  if (starts_with(kind, "@gotpcrel32@")) {
    uintptr_t key = hash_bytes(value, sizeof *value) & ~(uintptr_t)1;
    if (!map_get_word(&decoder->assembly->symbols, key)) {
      size_t padding = -data->length % 8;
      text_append(data, (char[8]){0}, padding);
      map_put_word(&decoder->assembly->symbols, key, zone_address(DATA_ZONE) + data->length);
      text_append(data, (const char *)value, sizeof *value);
    }
    *value = map_get_word(&decoder->assembly->symbols, key);
  }
  *value += (uint64_t)strtoll(kind + strcspn(kind, "+-"), NULL, 0) - (decoder->address + 4);
  *value = (uint32_t)(strstr(kind, "@hi") ? *value >> 32 : *value);
  return strstr(kind, "rel32@");
}

// Packs a field of a hardware register, such as hwreg(HW_REG_MODE, 4, 2), as the hardware does.
static bool read_hardware_register(char *fields, uint64_t *value) {
  const char *name = next_word(&fields), *offset = next_word(&fields), *size = next_word(&fields);
  uint64_t number = !name                        ? 0
                    : ends_with(name, "_MODE")   ? 1
                    : strstr(name, "_MEM_BASES") ? 15
                    : strstr(name, "_FLAT_SCR")  ? 20
                                                 : 0;
  *value = number | (offset ? strtoull(offset, NULL, 0) % 32 : 0) << 6 |
           ((size ? strtoull(size, NULL, 0) : 32) - 1) % 32 << 11;
  return number;
}

static bool read_operand(const struct decoder *decoder, char *word,
                         struct machine_operand *operand) {
  operand->negates =
      unwrap(&word, "neg(", ")") || (!isdigit((unsigned char)word[1]) && unwrap(&word, "-", ""));
  operand->is_absolute = unwrap(&word, "|", "|") || unwrap(&word, "abs(", ")");
  operand->extends_sign = unwrap(&word, "sext(", ")");
  if (unwrap(&word, "lit(", ")"))
    return false;
  char *end = word;
  if (read_register(word, operand))
    return true;
  operand->kind = strstr(word, "0x") ? OPERAND_LITERAL : OPERAND_INTEGER;
  if (isdigit((unsigned char)word[*word == '-']) && strchr(word, '.')) {
    operand->kind = OPERAND_REAL;
    operand->real = starts_with(word, "0.159") ? 0x1.45f306dc9c882p-3 : strtod(word, &end);
    return true;
  }
  if (isdigit((unsigned char)word[*word == '-'])) {
    operand->value = strtoull(word, &end, 0);
    return !*end;
  }
  if (unwrap(&word, "hwreg(", ")"))
    return read_hardware_register(word, &operand->value);
  if (unwrap(&word, "gpr_idx(", ")")) {
    operand->value = (strstr(word, "SRC0") ? 1U : 0) + (strstr(word, "DST") ? 8U : 0);
    return !strstr(word, "SRC1") && !strstr(word, "SRC2");
  }
  if (strcmp(word, "src_shared_base") == 0 || strcmp(word, "src_private_base") == 0)
    return (operand->value = zone_address(word[strlen("src_")] == 's' ? LDS_ZONE : SCRATCH_ZONE));
  return read_symbol(decoder, word, &operand->value);
}

// Reads a list such as [0,1,0] as bits.
static unsigned read_bits(const char *list) {
  unsigned bits = 0;
  for (unsigned i = 0; i < 4 && list[0] && list[1]; i++, list += 2)
    bits |= (unsigned)(list[1] == '1') << i;
  return bits;
}

static bool select_part(const char *name, struct machine_operand *operand) {
  operand->width = starts_with(name, "BYTE_") ? 8 : starts_with(name, "WORD_") ? 16 : 32;
  operand->shift = operand->width * (unsigned)(*name ? name[strlen(name) - 1] - '0' : 0) % 32;
  return true;
}

static bool read_modifier(const struct decoder *decoder, const char *word) {
  static const char *const without_effect[] = {"glc",    "slc",     "dlc",  "nt",
                                               "sc[01]", "scope:*", "th:*", "offen"};
  struct machine_instruction *own = decoder->instruction;
  const char *value = strchr(word, ':') ? strchr(word, ':') + 1 : "";
  unsigned *bits = starts_with(word, "op_sel:")      ? &own->op_sel
                   : starts_with(word, "op_sel_hi:") ? &own->op_sel_hi
                   : starts_with(word, "neg_lo:")    ? &own->neg_lo
                   : starts_with(word, "neg_hi:")    ? &own->neg_hi
                                                     : NULL;
  if (bits)
    *bits = read_bits(value);
  else if (starts_with(word, "offset") && *value)
    own->offsets[word[strlen("offset")] == '1'] = strtoll(value, NULL, 0);
  else if (starts_with(word, "bitop3:"))
    own->truth_table = (unsigned)strtoul(value, NULL, 0);
  else if (starts_with(word, "mul:") || starts_with(word, "div:"))
    own->output_factor = *word == 'm' ? strtod(value, NULL) : 0.5;
  else if (strcmp(word, "clamp") == 0)
    own->clamps = true;
  else if (starts_with(word, "dst_unused:"))
    own->unused = ends_with(value, "PAD")    ? UNUSED_PAD
                  : ends_with(value, "SEXT") ? UNUSED_SEXT
                                             : UNUSED_PRESERVE;
  else if (starts_with(word, "dst_sel:"))
    return own->is_sdwa = select_part(value, own->operands);
  else if (starts_with(word, "src0_sel:") || starts_with(word, "src1_sel:"))
    return select_part(value, &own->operands[decoder->sources + (word[3] == '1')]);
  else
    return MATCHES_ANY(without_effect, word);
  return true;
}

static void insert_operand(struct machine_instruction *own, size_t place,
                           struct machine_operand operand) {
  memmove(own->operands + place + 1, own->operands + place,
          (MAX_OPERANDS - 1 - place) * sizeof operand);
  own->operands[place] = operand;
  own->count++;
}

// Turns op_sel into parts of registers, and decides what happens to the other half of a short
// result.
static void select_halves(const struct decoder *decoder) {
  struct machine_instruction *own = decoder->instruction;
  struct machine_operand *result = own->operands;
  unsigned options = own->row->options, sources = (unsigned)strlen(own->signature) - 1;
  if (own->form == FORM_PACKED || strpbrk(own->signature, "pP"))
    return;
  for (unsigned i = 0; i < sources; i++) {
    struct machine_operand *source = &own->operands[decoder->sources + i];
    if (options & MIXES)
      own->signature[1 + i] = own->op_sel_hi >> i & 1 ? 'e' : 'f';
    if (letter_bits(own->signature[1 + i]) == 16 && own->op_sel >> i & 1)
      source->shift = source->width = 16;
  }
  if (letter_bits(*own->signature) > 16 || own->is_sdwa)
    return;
  // The bit for the result follows those of the sources, and an accumulator has the result's half.
  if (options & TO_HIGH || (!(options & MIXES) && own->op_sel >> sources & 1))
    result->shift = 16;
  own->unused = result->kind == OPERAND_VGPR &&
                        (decoder->assembly->generation > 9 || options & KEEPS_HIGH || result->shift)
                    ? UNUSED_PRESERVE
                    : UNUSED_PAD;
  result->width = 16;
  if (options & ACCUMULATES)
    own->operands[decoder->sources + sources - 1] = *result;
}

// Adds the operands that the assembly leaves out. Returns whether the instruction then has all.
static bool complete_arithmetic(struct decoder *decoder, bool is_dual) {
  struct machine_instruction *own = decoder->instruction;
  unsigned options = own->row->options;
  if (*own->signature == 'm' && own->form == FORM_SCALAR)
    insert_operand(own, 0, (struct machine_operand){.kind = OPERAND_SCC});
  if (own->form == FORM_CMPX && decoder->assembly->generation > 9)
    insert_operand(own, 0, (struct machine_operand){OPERAND_SGPR, .index = NULL_REGISTER});
  if (own->form == FORM_SAVEEXEC)
    insert_operand(own, 2, (struct machine_operand){OPERAND_SGPR, .index = EXEC});
  if (is_dual && strchr(own->signature, 'm'))
    insert_operand(own, 3, (struct machine_operand){OPERAND_SGPR, .index = VCC});
  decoder->sources = options & (CARRIES | FLAGS) ? 2 : 1;
  if (options & ACCUMULATES && own->count < MAX_OPERANDS)
    insert_operand(own, own->count, *own->operands);
  return own->count == decoder->sources + strlen(own->signature) - 1 &&
         own->operands->kind <= OPERAND_SCC;
}

// LLVM's two selectors disagree on what the upper half of a constant is in v_pk_add_f32 and its
// like.
static bool reads_above_constant(const struct machine_instruction *own) {
  for (size_t i = 1; own->form == FORM_PACKED && *own->signature == 'f' && i < own->count; i++)
    if (own->operands[i].kind >= OPERAND_INTEGER &&
        (own->operands[i].value || own->operands[i].real != 0) &&
        (own->op_sel | own->op_sel_hi) >> (i - 1) & 1)
      return true;
  return false;
}

static bool decode(struct decoder *decoder, char *rest) {
  static const char *const encodings[] = {"_e32", "_e64", "_sdwa"};
  struct machine_instruction *own = decoder->instruction;
  char *mnemonic = next_word(&rest), *word;
  for (size_t i = 0; mnemonic && i < COUNT_OF(encodings); i++)
    unwrap(&mnemonic, "", encodings[i]);
  if (!mnemonic || !row_find(mnemonic, own))
    return false;
  if (own->row->execute == execute_nothing)
    return true;
  // Each operand but the first follows a comma, and no modifier does.
  for (bool has_operand = true; has_operand && own->count < MAX_OPERANDS;) {
    rest += strspn(rest, " \t");
    const char *start = rest;
    FREED char *before = xstrdup(rest);
    if (!(word = next_word(&rest)))
      break;
    has_operand = before[word - start + (ptrdiff_t)strlen(word)] == ',';
    if (!read_operand(decoder, word, &own->operands[own->count++]))
      return false;
  }
  bool is_arithmetic = own->row->execute == execute_arithmetic;
  if (is_arithmetic && !complete_arithmetic(decoder, starts_with(mnemonic, "v_dual_")))
    return false;
  own->op_sel_hi = own->row->options & MIXES ? 0 : 7;
  while ((word = next_word(&rest)))
    if (!read_modifier(decoder, word))
      return false;
  if (is_arithmetic)
    select_halves(decoder);
  for (size_t i = 0; !is_arithmetic && i < own->count; i++)
    if (own->operands[i].kind == OPERAND_REAL)
      own->operands[i].value = bits_of_real(own->operands[i].real, letter_bits(*own->signature));
  // The constant of s_cmpk has a sign if the comparison has.
  bool has_short_constant = own->row->options & SHORT_CONSTANT ||
                            (starts_with(mnemonic, "s_cmpk_") && *own->variant == 'i');
  for (size_t i = 1; has_short_constant && i < own->count; i++)
    own->operands[i].value = (uint64_t)(int16_t)own->operands[i].value;
  return !reads_above_constant(own);
}

static struct machine_instruction *decode_half(struct assembly *assembly, uint64_t address,
                                               char *text) {
  struct decoder decoder = {assembly, address,
                            .instruction = xcalloc(1, sizeof *decoder.instruction)};
  decoder.instruction->output_factor = 1;
  if (decode(&decoder, text))
    return decoder.instruction;
  free(decoder.instruction);
  return NULL;
}

const struct machine_instruction *instruction_decode(struct assembly *assembly,
                                                     struct code_line *line) {
  if (line->decoded)
    return line->decoded;
  FREED char *text = assembly_spell(line);
  char *second = strstr(text, " :: ");
  if (second)
    *second = '\0';
  struct machine_instruction *first = decode_half(assembly, line->address, text),
                             *partner = second ? decode_half(assembly, line->address,
                                                             second + strlen(" :: "))
                                               : NULL;
  if (first && (!second || (partner && partner->row->execute == execute_arithmetic))) {
    first->partner = partner;
    return line->decoded = first;
  }
  free(first);
  free(partner);
  return NULL;
}
