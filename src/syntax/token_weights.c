#include "syntax/token_weights.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// That of a usual token. It is 2 so that a word can be worse than another, yet better than two.
enum { TOKEN_WEIGHT = 2 };

static const struct {
  const char *after, *words, *plainest;
} kinds[] = {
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
    {" external ", 0},                                         // dropping an initializer adds it
    {" true seq_cst acq_rel acquire release extern_weak ", 3}, // each has a plainer counterpart
    {" double ", 4},                                           // float would do
    {" fp128 x86_fp80 ppc_fp128 ", 6},                         // double would do
    {" undef poison unreachable ", 30}, // reviewers ask for an argument or a `ret` in their place
};

static unsigned bit_length(unsigned long long number) {
  return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

static unsigned word_weight(struct token word) {
  if (strchr("ib", *word.begin) && isdigit((unsigned char)word.begin[1])) {
    unsigned long width = strtoul(word.begin + 1, NULL, 10);
    bool is_byte = *word.begin == 'b'; // an integer is more familiar
    return TOKEN_WEIGHT + is_byte + (width > 32 ? bit_length(width - 1) : 0);
  }
  // More than the `inreg` on each argument that may take its place.
  if (starts_with(word.begin, "amdgpu_") || token_is(word, "spir_kernel"))
    return 100;
  for (size_t i = 0; i < COUNT_OF(word_weights); i++)
    if (token_in(word, word_weights[i].words))
      return word_weights[i].weight;
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (token_in(word, kinds[i].words))
      return TOKEN_WEIGHT + 1;
  return TOKEN_WEIGHT;
}

// 0 is plainer than 1, and 1 than any other number; longer integers weigh more.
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
  if (token.kind == TOKEN_NUMBER && !token_is(previous, "align"))
    return number_weight(token);
  if (token.kind == TOKEN_STRING)
    return (unsigned)token_length(token);
  // A block's label is free: the entry's comes with its name.
  return token.kind == TOKEN_LABEL && *token_after(token).begin == '\n' ? 0 : TOKEN_WEIGHT;
}

const char *plainest_operation(struct token token, struct token previous) {
  for (size_t i = 0; token.kind == TOKEN_WORD && i < COUNT_OF(kinds); i++)
    if (token_in(previous, kinds[i].after) && token_in(token, kinds[i].words))
      return kinds[i].plainest;
  return NULL;
}
