#include "engine/size.h"

#include "engine/ir/naming.h"
#include "engine/ir/values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { TOKEN_WEIGHT = 2, UNDEFINED_WEIGHT = 2 };

// Words that a reviewer minds more, or less, than others.
static const struct {
  const char *words;
  unsigned weight;
} word_weights[] = {
    {" external ", 0},
    {" true seq_cst acq_rel acquire release extern_weak ", 3},
    {" sub mul udiv sdiv urem srem shl lshr ashr and or xor fsub fmul fdiv frem ", 3},
    {" ne ugt uge ult ule sgt sge slt sle ogt oge olt ole one ord ueq une uno ", 3},
    {" nand max min umax umin fmax fmin fmaximum fminimum fmaximumnum fminimumnum ", 3},
    {" double ", 4},
    {" fp128 x86_fp80 ppc_fp128 ", 6},
    {" undef poison unreachable ", 30},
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
  return TOKEN_WEIGHT;
}

static unsigned number_weight(struct token number) {
  if (token_in(number, " 0 0.000000e+00 0xH0000 0xR0000 0xL00000000000000000000000000000000 "))
    return TOKEN_WEIGHT;
  if (token_in(number, " 1 1.000000e+00 0xH3C00 0xR3F80 0xL00000000000000003FFF000000000000 "))
    return TOKEN_WEIGHT + 1;
  char *end;
  unsigned long long magnitude = strtoull(number.begin + (*number.begin == '-'), &end, 10);
  return TOKEN_WEIGHT + 1 + (end == number.end ? bit_length(magnitude) : 4);
}

// In an initializer, a cast of null or an offset from it stands where a variable's address was.
static bool computes_with_null(const char *line) {
  int depth = 0;
  FOR_LINE_TOKENS(token, line) {
    depth += token_is(token, "(") - token_is(token, ")");
    if (depth > 0 && token_is(token, "null"))
      return true;
  }
  return false;
}

static void measure_line(const char *line, struct size *size) {
  bool is_undefined = false;
  struct token previous = {TOKEN_END, line, line};
  FOR_LINE_TOKENS(token, line) {
    if (token.kind == TOKEN_WORD) {
      size->complexity += word_weight(token);
      is_undefined |= token_in(token, " undef poison null ");
    } else if (token.kind == TOKEN_NUMBER && !token_is(previous, "align")) {
      size->complexity += number_weight(token);
    } else if (token.kind == TOKEN_STRING) {
      size->complexity += token_length(token);
    } else if (token.kind != TOKEN_LABEL || *token_after(token).begin != '\n') {
      size->complexity += TOKEN_WEIGHT; // a block's label is free: the entry's comes with its name
    }
    previous = token;
  }
  if (is_undefined && (*line == '@' ? computes_with_null(line)
                                    : *line == ' ' && *token_at(line).begin != '#' &&
                                          !line_has(line, " metadata ")))
    size->code += UNDEFINED_WEIGHT;
}

unsigned natural_alignment(const struct unit *unit, LLVMValueRef instruction) {
  LLVMTypeRef type = accessed_type(instruction);
  if (!type || !type_is_data(type) || LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
    return 0;
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
  return LLVMIsAAllocaInst(instruction) ? LLVMPreferredAlignmentOfType(layout, type)
                                        : LLVMABIAlignmentOfType(layout, type);
}

static void measure_printed(const struct unit *unit, struct size *size) {
  unsigned counts[2] = {0};
  FOR_LINES(line, unit->text) {
    measure_line(line, size);
    char *regular = naming_of_definition(line, counts);
    size->names += regular && !token_is(token_at(line), regular);
    free(regular);
  }
  FOR_CODE(instruction, unit->module) {
    unsigned natural = natural_alignment(unit, instruction);
    size->complexity += natural && natural != LLVMGetAlignment(instruction);
  }
  struct renamings irregular = naming_irregular(unit->module);
  size->names += irregular.count + naming_has_early_declaration(unit->module);
  free(irregular.items);
}

struct module_facts size_measure(const struct unit *unit) {
  struct module_facts facts = {0};
  FOR_FUNCTIONS(function, unit->module) {
    facts.functions += !LLVMIsDeclaration(function);
    facts.instructions += body_size(function);
  }
  facts.size.code = facts.instructions;
  if (unit->text)
    measure_printed(unit, &facts.size);
  else
    facts.size.code = UINT64_MAX;
  return facts;
}
