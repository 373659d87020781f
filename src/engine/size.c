#include "engine/size.h"

#include "engine/ir/invalid_accesses.h"
#include "engine/ir/lds_reach.h"
#include "engine/ir/misuses.h"
#include "engine/ir/naming.h"
#include "engine/ir/trivial.h"
#include "engine/ir/values.h"
#include "syntax/token_weights.h"

#include <stdlib.h>

// The extra size of a line that has undef, poison or null. With this weight, using an argument
// instead is smaller, even at the cost of one more instruction.
enum { UNDEFINED_WEIGHT = 2 };
// The extra complexity of an operand that makes its instruction trivial; see ir/trivial.h. This
// weight exceeds that of the tokens of an argument of any plain type.
enum { TRIVIAL_WEIGHT = 32 };

// Whether a global's initializer has null inside a constant expression. Such a cast of null, or
// offset from null, is left where a removed variable's address was.
static bool computes_with_null(const char *line) {
  int depth = 0;
  FOR_LINE_TOKENS(token, line) {
    depth += token_is(token, "(") - token_is(token, ")");
    if (depth > 0 && token_is(token, "null"))
      return true;
  }
  return false;
}

// Adds the weights of a line's tokens to the size, and the penalty for undef, poison or null. Debug
// records and calls with metadata operands get no penalty.
static void measure_line(const char *line, struct size *size) {
  bool is_undefined = false;
  struct token previous = {TOKEN_END, line, line};
  FOR_LINE_TOKENS(token, line) {
    size->complexity += token_weight(token, previous);
    is_undefined |= token.kind == TOKEN_WORD && token_in(token, " undef poison null ");
    previous = token;
  }
  // A global's line starts with '@', an instruction is indented, and a debug record starts with
  // '#'.
  if (is_undefined && (*line == '@' ? computes_with_null(line)
                                    : *line == ' ' && *token_at(line).begin != '#' &&
                                          !line_has(line, " metadata ")))
    size->code += UNDEFINED_WEIGHT;
}

unsigned natural_alignment(const struct parsed_module *parsed, LLVMValueRef instruction) {
  LLVMTypeRef type = accessed_type(instruction);
  if (!type || !type_has_fixed_size(type))
    return 0;
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(parsed->module);
  return LLVMIsAAllocaInst(instruction) ? LLVMPreferredAlignmentOfType(layout, type)
                                        : LLVMABIAlignmentOfType(layout, type);
}

// Adds the parts of the size that need the printed text: the penalties, the complexity and the
// irregular names.
static void measure_printed(const struct parsed_module *parsed, struct size *size) {
  // These counters number the structure types and the comdats, whose names are read from the text.
  unsigned counts[2] = {0};
  FOR_LINES(line, parsed->text) {
    measure_line(line, size);
    FREED char *regular = naming_of_definition(line, counts);
    size->names += regular && !token_is(token_at(line), regular);
  }
  FOR_CODE(instruction, parsed->module) {
    // An unusual alignment and a trivial operand each add complexity, so the search prefers a
    // module without them.
    unsigned natural = natural_alignment(parsed, instruction);
    size->complexity += natural && natural != LLVMGetAlignment(instruction);
    for (unsigned i = 0; i < operand_count(instruction); i++)
      size->complexity += operand_makes_trivial(instruction, i, LLVMGetOperand(instruction, i))
                              ? TRIVIAL_WEIGHT
                              : 0;
  }
  FREED_ITEMS struct renamings irregular = naming_irregular(parsed->module);
  size->names += irregular.count + naming_has_early_declaration(parsed->module);
}

struct module_facts size_measure(const struct parsed_module *parsed) {
  struct module_facts facts = {0};
  FOR_FUNCTIONS(function, parsed->module) {
    facts.functions += !LLVMIsDeclaration(function);
    facts.instructions += body_size(function);
  }
  facts.size.code = facts.instructions;
  facts.hazards = (struct hazards){
      invalid_accesses_count(parsed->module), misuses_count_divergent_scalars(parsed->module),
      misuses_count_false_returns(parsed->module), lds_most_reached(parsed->module)};
  if (parsed->text)
    measure_printed(parsed, &facts.size);
  else
    facts.size.code = UINT64_MAX;
  return facts;
}
