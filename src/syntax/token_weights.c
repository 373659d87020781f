#include "syntax/token_weights.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// An ordinary token weighs 2, so that a word can weigh more than another word and yet less than two
// words.
enum { TOKEN_WEIGHT = 2 };

// Each row lists opcodes or predicates that follow the token `after`, and the plainest word that
// can replace them.
static const struct {
  const char *after, *words, *plainest;
} opcode_groups[] = {
    {" = ", " sub mul udiv sdiv urem srem shl lshr ashr and or xor ", "add"},
    {" = ", " fsub fmul fdiv frem ", "fadd"},
    {" icmp ", " ne ugt uge ult ule sgt sge slt sle ", "eq"},
    {" fcmp ", " ogt oge olt ole one ord ueq ugt uge ult ule une uno ", "oeq"},
    {" atomicrmw ", " sub and nand or xor max min umax umin ", "add"},
    {" atomicrmw ", " fsub fmax fmin fmaximum fminimum fmaximumnum fminimumnum ", "fadd"},
};

static const struct {
  const char *words;
  unsigned weight;
} word_weights[] = {
    {" external ", 0}, // Dropping an initializer adds this word.
    {" true seq_cst acq_rel acquire release extern_weak ", 3}, // Each has a plainer counterpart.
    {" double ", 4},                                           // A float is plainer.
    {" fp128 x86_fp80 ppc_fp128 ", 6},                         // A double is plainer.
    {" undef poison unreachable ", 30}, // Reviewers prefer an argument or a `ret` to these.
};

static unsigned bit_length(unsigned long long number) {
  return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

// A word weighs more than the plainer word that a pass may put in its place, so that the edit
// counts as progress. An integer type of more than 32 bits weighs more the wider it is.
static unsigned word_weight(struct token word) {
  if (strchr("ib", *word.begin) && isdigit((unsigned char)word.begin[1])) {
    unsigned long width = strtoul(word.begin + 1, NULL, 10);
    bool is_byte = *word.begin == 'b'; // An integer type is more familiar than a byte type.
    return TOKEN_WEIGHT + is_byte + (width > 32 ? bit_length(width - 1) : 0);
  }
  // A calling convention must outweigh the `inreg` on each argument that may take its place.
  if (starts_with(word.begin, "amdgpu_") || token_is(word, "spir_kernel"))
    return 100;
  for (size_t i = 0; i < COUNT_OF(word_weights); i++)
    if (token_in(word, word_weights[i].words))
      return word_weights[i].weight;
  for (size_t i = 0; i < COUNT_OF(opcode_groups); i++)
    if (token_in(word, opcode_groups[i].words))
      return TOKEN_WEIGHT + 1;
  return TOKEN_WEIGHT;
}

// The number 0 weighs least, then 1, then any other number. Longer integers weigh more.
static unsigned number_weight(struct token number) {
  if (token_in(number, " 0 0.000000e+00 0xH0000 0xR0000 0xL00000000000000000000000000000000 "))
    return TOKEN_WEIGHT;
  if (token_in(number, " 1 1.000000e+00 0xH3C00 0xR3F80 0xL00000000000000003FFF000000000000 "))
    return TOKEN_WEIGHT + 1;
  char *end;
  unsigned long long magnitude = strtoull(number.begin + (*number.begin == '-'), &end, 10);
  return TOKEN_WEIGHT + 1 + (end == number.end ? bit_length(magnitude) : 4);
}

unsigned token_weight(struct token token, struct token previous) {
  if (token.kind == TOKEN_WORD)
    return word_weight(token);
  // An alignment weighs the same whatever its value, so that a lower one does not count as smaller.
  if (token.kind == TOKEN_NUMBER && !token_is(previous, "align"))
    return number_weight(token);
  if (token.kind == TOKEN_STRING)
    return (unsigned)token_length(token);
  // A block's label weighs nothing, because the entry block gains a label when it gets a name.
  return token.kind == TOKEN_LABEL && *token_after(token).begin == '\n' ? 0 : TOKEN_WEIGHT;
}

const char *plainest_operation(struct token token, struct token previous) {
  for (size_t i = 0; token.kind == TOKEN_WORD && i < COUNT_OF(opcode_groups); i++)
    if (token_in(previous, opcode_groups[i].after) && token_in(token, opcode_groups[i].words))
      return opcode_groups[i].plainest;
  return NULL;
}
