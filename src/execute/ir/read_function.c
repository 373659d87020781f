// Reads a function's parameters and instructions. The reader checks the types that the evaluator
// relies on, as the text need not have passed LLVM's verifier.
#include "execute/ir/operations.h"
#include "execute/ir/reader.h"

#include <stdlib.h>
#include <string.h>

// A constant expression has no line, and has room for its operands already.
static const struct type *add(struct reader *reader, struct instruction *instruction,
                              struct operand operand) {
  if (instruction->line) {
    ARRAY_PUSH(instruction->operands, operand);
  } else {
    require(reader, instruction->operands.count < MAX_EXPRESSION_OPERANDS);
    instruction->operands.items[instruction->operands.count++] = operand;
  }
  return operand.type;
}

// Reads the next operand with its type, after a comma unless it is the first.
static const struct type *add_next(struct reader *reader, struct instruction *instruction) {
  require(reader, !instruction->operands.count || accept(reader, ","));
  return add(reader, instruction, read_operand(reader));
}

static bool has_next_operand(const struct reader *reader) {
  return token_is(reader->token, ",") && starts_type(token_after(reader->token));
}

static void read_gep(struct reader *reader, struct instruction *gep) {
  const struct type *indexed = gep->subject = read_type(reader);
  expect(reader, ",");
  gep->result.type = add_next(reader, gep);
  require(reader, gep->result.type->kind == TYPE_POINTER);
  while (has_next_operand(reader)) {
    require(reader, add_next(reader, gep)->kind == TYPE_INTEGER);
    const struct scalar *index = gep->operands.items[gep->operands.count - 1].constant;
    if (gep->operands.count == 2)
      continue;
    require(reader, !indexed->members || (index && index->bits < indexed->count));
    indexed = indexed->members && index ? indexed->members[index->bits].type : indexed->element;
  }
}

// Reads the indices of extractvalue or insertvalue, and returns the member's type.
static const struct type *read_member(struct reader *reader, struct instruction *instruction) {
  const struct type *type = instruction->operands.items[0].type;
  while (token_after(reader->token).kind == TOKEN_NUMBER && accept(reader, ",")) {
    uint64_t index = read_count(reader);
    require(reader, index < type->count && type->kind > TYPE_VECTOR);
    instruction->number +=
        type->members ? type->members[index].first_scalar : index * type->element->scalars;
    type = type->members ? type->members[index].type : type->element;
  }
  return type;
}

static void read_elementwise(struct reader *reader, struct instruction *instruction) {
  const struct operation *operation = instruction->operation;
  if (operation->result == RESULT_TRUTH)
    require(reader, relations_of(take(reader), &instruction->number));
  const struct type *type = instruction->result.type = add_next(reader, instruction);
  if (operation->operands == 2 && accept(reader, ","))
    add(reader, instruction, instruction->line ? read_value(reader, type) : read_operand(reader));
  if (operation->result == RESULT_TRUTH)
    instruction->result.type = type_like(reader, type, integer_type(reader, 1));
  else if (accept(reader, "to"))
    instruction->result.type = read_type(reader);
}

// Whether an operation on each element has the operands that it needs.
static bool is_well_formed(const struct instruction *instruction, size_t elements) {
  const struct type *result = instruction->result.type;
  bool is_fine =
      instruction->operands.count == instruction->operation->operands &&
      operation_takes(instruction->operation, instruction->operands.items[0].type, result);
  FOR_ITEMS(operand, instruction->operands)
    is_fine = is_fine && operand->type->element->bits && operand->type->kind <= TYPE_VECTOR &&
              (operand->type->scalars == elements || operand->type->scalars == 1);
  return is_fine;
}

static size_t bits_in(const struct type *type) {
  return type->kind <= TYPE_VECTOR ? type->scalars * type->element->bits : 0;
}

bool read_pure(struct reader *reader, struct token opcode, struct instruction *instruction) {
  const struct type **result = &instruction->result.type, *first, *second;
  if ((instruction->operation = operation_named(opcode.begin, token_length(opcode)))) {
    instruction->opcode = OP_ELEMENTWISE;
    read_elementwise(reader, instruction);
    require(reader, is_well_formed(instruction, (*result)->scalars));
  } else if (token_is(opcode, "getelementptr")) {
    instruction->opcode = OP_GEP;
    read_gep(reader, instruction);
  } else if (token_is(opcode, "select")) {
    instruction->opcode = OP_SELECT;
    first = add_next(reader, instruction);
    *result = add_next(reader, instruction);
    require(reader, types_equal(*result, add_next(reader, instruction)) &&
                        (first->scalars == 1 || first->scalars == (*result)->scalars));
  } else if (token_is(opcode, "freeze")) {
    instruction->opcode = OP_FREEZE;
    *result = add_next(reader, instruction);
  } else if (token_is(opcode, "bitcast")) {
    instruction->opcode = OP_BITCAST;
    first = add_next(reader, instruction);
    expect(reader, "to");
    *result = read_type(reader);
    require(reader, bits_in(first) && bits_in(first) == bits_in(*result));
  } else if (token_in(opcode, " extractelement insertelement ")) {
    instruction->opcode = *opcode.begin == 'e' ? OP_EXTRACT_ELEMENT : OP_INSERT_ELEMENT;
    first = add_next(reader, instruction);
    *result = *opcode.begin == 'e' ? first->element : first;
    require(reader, first->kind == TYPE_VECTOR &&
                        (*opcode.begin == 'e' || add_next(reader, instruction) == first->element) &&
                        add_next(reader, instruction)->kind == TYPE_INTEGER);
  } else if (token_is(opcode, "shufflevector")) {
    instruction->opcode = OP_SHUFFLE;
    first = add_next(reader, instruction);
    require(reader,
            first->kind == TYPE_VECTOR && types_equal(first, add_next(reader, instruction)));
    *result = type_like(reader, add_next(reader, instruction), first->element);
    require(reader, (*result)->kind == TYPE_VECTOR);
  } else if (token_in(opcode, " extractvalue insertvalue ")) {
    instruction->opcode = *opcode.begin == 'e' ? OP_EXTRACT_VALUE : OP_INSERT_VALUE;
    first = add_next(reader, instruction);
    second = *opcode.begin == 'e' ? NULL : add_next(reader, instruction);
    const struct type *member = read_member(reader, instruction);
    require(reader, !second || types_equal(second, member));
    *result = second ? first : member;
  } else {
    return false;
  }
  return true;
}

// The intrinsics that are no operation on each element. `operands` has a letter for each operand
// that the evaluator uses: p for a pointer, and i for an integer. A name is a prefix.
static const struct intrinsic {
  const char *name;
  enum opcode opcode;
  unsigned number;
  const char *operands;
} intrinsics[] = {
    {"amdgcn.workitem.id.x", OP_WORK_ITEM, 0, ""},
    {"amdgcn.workitem.id.y", OP_WORK_ITEM, 1, ""},
    {"amdgcn.workitem.id.z", OP_WORK_ITEM, 2, ""},
    {"amdgcn.workgroup.id.x", OP_WORKGROUP, 0, ""},
    {"amdgcn.workgroup.id.y", OP_WORKGROUP, 1, ""},
    {"amdgcn.workgroup.id.z", OP_WORKGROUP, 2, ""},
    {"amdgcn.dispatch.ptr", OP_POINTER, PACKET_ZONE, ""},
    {"amdgcn.implicitarg.ptr", OP_POINTER, IMPLICIT_ZONE, ""},
    {"amdgcn.s.barrier(", OP_BARRIER, 0, ""},
    {"memcpy.", OP_COPY, 0, "ppi"},
    {"memmove.", OP_COPY, 1, "ppi"},
    {"memset.", OP_SET, 0, "pii"},
    {"assume", OP_ASSUME, 0, "i"},
    {"lifetime.start", OP_LIFE_START, 0, "p"},
    {"lifetime.end", OP_LIFE_END, 0, "p"},
};

static void resolve_intrinsic(struct reader *reader, struct instruction *call, const char *name) {
  const struct type *result = call->result.type;
  for (const struct intrinsic *row = intrinsics; row < intrinsics + COUNT_OF(intrinsics); row++) {
    if (!starts_with(name, row->name))
      continue;
    if (starts_with(name, "lifetime.") && call->operands.count == 2)
      call->operands.items[0] = call->operands.items[1]; // Older releases give a size first.
    for (size_t i = 0; row->operands[i]; i++)
      require(reader, i < call->operands.count &&
                          call->operands.items[i].type->kind ==
                              (row->operands[i] == 'p' ? TYPE_POINTER : TYPE_INTEGER));
    require(reader, result->scalars == (row->opcode >= OP_WORK_ITEM));
    call->opcode = row->opcode;
    call->number = row->number;
    return;
  }
  const char *reduced = after_prefix(name, "vector.reduce.");
  call->operation = operation_of_intrinsic(reduced ? reduced : name, /*is_reduction=*/reduced);
  require(reader, call->operation && call->operands.count);
  const struct type *first = call->operands.items[0].type;
  bool has_overflow = call->operation->result == RESULT_WITH_OVERFLOW;
  call->opcode = reduced ? OP_REDUCE : has_overflow ? OP_WITH_OVERFLOW : OP_ELEMENTWISE;
  require(reader, reduced ? first->kind == TYPE_VECTOR && result == first->element &&
                                result->kind == TYPE_INTEGER
                          : is_well_formed(call, result->scalars / (has_overflow ? 2 : 1)) &&
                                (!has_overflow || result->scalars == 2 * first->scalars));
}

static void read_call(struct reader *reader, struct instruction *call) {
  static const char *const without_effect[] = {"@llvm.dbg.",
                                               "@llvm.experimental.noalias.",
                                               "@llvm.donothing",
                                               "@llvm.sideeffect",
                                               "@llvm.amdgcn.sched.",
                                               "@llvm.amdgcn.wave.barrier",
                                               "@llvm.amdgcn.s.waitcnt",
                                               "@llvm.amdgcn.s.setprio",
                                               "@llvm.amdgcn.s.sleep",
                                               "@llvm.amdgcn.iglp.opt"};
  call->result.promises = read_promises(reader);
  call->result.type = read_type(reader);
  call->callee = take(reader);
  call->opcode = STARTS_WITH_ANY(call->callee.begin, without_effect) ? OP_NOTHING : OP_CALL;
  if (call->opcode == OP_NOTHING)
    return;
  require(reader, *call->callee.begin == '@' && accept(reader, "("));
  while (!accept(reader, ")"))
    add_next(reader, call);
  if (starts_with(call->callee.begin, "@llvm."))
    resolve_intrinsic(reader, call, call->callee.begin + strlen("@llvm."));
}

// Until the function has been read, a block is known by the key of its name.
static void add_block(struct reader *reader, struct instruction *instruction) {
  accept(reader, "label");
  struct token name = take(reader);
  name.begin++;
  ARRAY_PUSH(instruction->blocks, key_of_token(name));
}

static void skip_line_ends(struct reader *reader) {
  while (reader->token.kind == TOKEN_NEWLINE)
    reader->token = token_after(reader->token);
}

static void read_branch(struct reader *reader, struct instruction *branch, bool is_switch) {
  branch->opcode = is_switch ? OP_SWITCH : OP_BRANCH;
  if (is_switch || !token_is(reader->token, "label"))
    require(reader, add_next(reader, branch)->kind == TYPE_INTEGER && accept(reader, ","));
  add_block(reader, branch);
  if (!is_switch && branch->operands.count) {
    expect(reader, ",");
    add_block(reader, branch);
  }
  if (!is_switch)
    return;
  expect(reader, "[");
  for (skip_line_ends(reader); !accept(reader, "]"); skip_line_ends(reader)) {
    require(reader, add(reader, branch, read_operand(reader))->bits && accept(reader, ","));
    add_block(reader, branch);
  }
}

static void read_phi(struct reader *reader, struct instruction *phi) {
  phi->opcode = OP_PHI;
  phi->result.type = read_type(reader);
  do {
    expect(reader, "[");
    add(reader, phi, read_value(reader, phi->result.type));
    expect(reader, ",");
    add_block(reader, phi);
    expect(reader, "]");
  } while (token_is(token_after(reader->token), "[") && accept(reader, ","));
}

static void read_with_effect(struct reader *reader, struct token opcode,
                             struct instruction *instruction) {
  if (token_is(opcode, "load")) {
    instruction->opcode = OP_LOAD;
    instruction->result.type = read_type(reader);
    require(reader, accept(reader, ",") && add_next(reader, instruction)->kind == TYPE_POINTER);
  } else if (token_is(opcode, "store")) {
    instruction->opcode = OP_STORE;
    add_next(reader, instruction);
    require(reader, add_next(reader, instruction)->kind == TYPE_POINTER);
  } else if (token_is(opcode, "alloca")) {
    instruction->opcode = OP_ALLOCA;
    instruction->subject = read_type(reader);
    require(reader, !has_next_operand(reader) && line_has(reader->token.begin, " addrspace "));
    struct token resumption = reader->token;
    reader->token = token_at("ptr addrspace(5)");
    instruction->result.type = read_type(reader);
    reader->token = resumption;
  } else if (token_in(opcode, " br switch ")) {
    read_branch(reader, instruction, /*is_switch=*/*opcode.begin == 's');
  } else if (token_is(opcode, "ret")) {
    instruction->opcode = OP_RETURN;
    require(reader, accept(reader, "void") ? !reader->function->result.type->scalars
                                           : types_equal(add_next(reader, instruction),
                                                         reader->function->result.type));
  } else if (token_in(opcode, " phi call ")) {
    (*opcode.begin == 'p' ? read_phi : read_call)(reader, instruction);
  } else {
    require(reader, token_in(opcode, " fence unreachable "));
    instruction->opcode = *opcode.begin == 'f' ? OP_NOTHING : OP_UNREACHABLE;
  }
}

// Returns the member of a type such as !{!"S", !1, i64 0, !2, i64 4} that holds the step's offset.
// A scalar type has its parent as its only member, and a root has none.
static struct tag_step member_at(const struct module *module, struct tag_step step) {
  struct tag_step member = {0};
  FOR_LINE_TOKENS(token, line_find(step.type, " { ").end) {
    const char *type = token.kind == TOKEN_METADATA ? module_line(module, token) : NULL;
    uint64_t start = type ? strtoull(line_find(token.end, " i64 ").end, NULL, 10) : 0;
    if (type && start <= step.offset)
      member = (struct tag_step){type, step.offset - start};
  }
  return member;
}

// Reads a tag such as !{!5, !2, i64 4} on first use, and returns its number.
static uint16_t read_tag(struct reader *reader, struct token name) {
  struct module *module = reader->module;
  const char *line = module_line(module, name);
  require(reader, line && module->tags.count < UINT16_MAX);
  if (!map_get_word(&module->tag_of, key_of_token(name))) {
    struct access_tag tag = {0};
    for (struct tag_step step = {module_line(module, token_after(line_find(line, " { "))),
                                 strtoull(line_find(line, " i64 ").end, NULL, 10)};
         step.type && tag.length < MAX_TAG_STEPS; step = member_at(module, step))
      tag.path[tag.length++] = step;
    ARRAY_PUSH(module->tags, tag);
    map_put_word(&module->tag_of, key_of_token(name), module->tags.count);
  }
  return (uint16_t)map_get_word(&module->tag_of, key_of_token(name));
}

// Reads the alignment and the metadata at the end of an instruction.
static void read_trailer(struct reader *reader, struct instruction *instruction) {
  struct promises *promises = &instruction->result.promises;
  while (!token_ends_line(reader->token)) {
    struct token word = take(reader);
    if (token_is(word, "align") &&
        (instruction->opcode == OP_LOAD || instruction->opcode == OP_STORE))
      instruction->number = read_count(reader);
    if (token_is(word, "!tbaa"))
      instruction->tag = read_tag(reader, take(reader));
    if (token_is(word, "!range"))
      read_range_node(reader, take(reader), promises);
    promises->flags |= token_is(word, "!noundef") * NOUNDEF;
    instruction->flags |= token_is(word, "!fpmath") * AFN |
                          token_in(word, " !invariant.load !amdgpu.noclobber ") * READ_ONLY;
  }
}

static void read_instruction(struct reader *reader, struct instruction *instruction) {
  struct token name = reader->token;
  bool has_name = name.kind == TOKEN_NAME;
  require(reader, !has_name || (take(reader).kind && accept(reader, "=")));
  if (token_in(reader->token, " tail musttail notail "))
    take(reader);
  struct token opcode = take(reader);
  instruction->flags |= read_flags(reader);
  if (!read_pure(reader, opcode, instruction))
    read_with_effect(reader, opcode, instruction);
  read_trailer(reader, instruction);
  struct operand *result = &instruction->result;
  require(reader, !result->type || result->type->scalars <= MAX_SCALARS);
  // A result without a name gets slots too, under the text of its line.
  if (result->type)
    result->slot =
        local_operand(reader,
                      has_name ? name : (struct token){TOKEN_NAME, name.begin, reader->token.begin},
                      result->type)
            .slot;
}

// Returns the flags that the function's attributes give each of its instructions.
static unsigned flags_of_attributes(const char *attributes) {
  static const struct {
    const char *text;
    unsigned flags;
  } known[] = {{"\"unsafe-fp-math\"=\"true\"", FAST},
               {"\"no-nans-fp-math\"=\"true\"", NNAN},
               {"\"no-infs-fp-math\"=\"true\"", NINF},
               {"\"approx-func-fp-math\"=\"true\"", AFN},
               {"\"no-signed-zeros-fp-math\"=\"true\"", NSZ},
               {"preserve", FLUSHES},
               {"positive", FLUSHES},
               {"dynamic,", FLUSHES},
               {"dynamic)", FLUSHES}};
  unsigned flags = 0;
  for (size_t i = 0; i < COUNT_OF(known); i++)
    flags |= strstr(attributes, known[i].text) ? known[i].flags : 0;
  return flags;
}

static void read_header(struct reader *reader) {
  struct function *function = reader->function;
  expect(reader, "define");
  function->result.promises = read_promises(reader);
  function->result.type = read_type(reader);
  take(reader);
  expect(reader, "(");
  while (!accept(reader, ")")) {
    require(reader, !function->parameters.count || accept(reader, ","));
    const struct type *type = read_type(reader);
    struct promises promises = read_promises(reader);
    require(reader, reader->token.kind == TOKEN_NAME && type->scalars <= MAX_SCALARS);
    struct operand parameter = local_operand(reader, take(reader), type);
    parameter.promises = promises;
    ARRAY_PUSH(function->parameters, parameter);
  }
  struct text attributes = {0};
  FOR_LINE_TOKENS(token, reader->token.begin) {
    const char *group = token.kind == TOKEN_METADATA ? module_line(reader->module, token) : NULL;
    const char *start = group ? group : token.begin;
    text_append(&attributes, start, group ? strcspn(group, "\n") : token_length(token));
  }
  replace_string(&function->attributes, text_take(&attributes));
  function->is_norecurse = strstr(function->attributes, "norecurse");
}

// Reads an instruction, or the function's header if `instruction` is NULL. Returns false if the
// text has something that is not modelled.
static bool attempt(struct reader *reader, struct instruction *instruction) {
  reader->depth = 0;
  if (setjmp(reader->refusal))
    return false;
  if (instruction)
    read_instruction(reader, instruction);
  else
    read_header(reader);
  return true;
}

static void read_function(struct module *module, struct function *function) {
  struct reader reader = {module, function, .token = token_at(function->line)};
  FREED_BY(map_free) struct map blocks = {0};
  function->is_read = true;
  function->attributes = xstrdup("");
  function->refusal = attempt(&reader, NULL) ? NULL : function->line;
  unsigned flags = module->flags | flags_of_attributes(function->attributes);
  for (const char *line = line_after(function->line); *line && !function->refusal;
       line = line_after(line)) {
    struct token first = reader.token = token_at(line);
    if (token_is(first, "}"))
      break;
    if (first.kind == TOKEN_LABEL) {
      first.end--;
      map_put_word(&blocks, key_of_token(first), function->code.count);
    } else if (!token_ends_line(first) && *first.begin != '#') {
      ARRAY_PUSH(function->code, (struct instruction){.line = first.begin, .flags = flags});
      struct instruction *instruction = &function->code.items[function->code.count - 1];
      if (attempt(&reader, instruction))
        line = reader.token.begin; // A switch has several lines.
      else
        instruction->opcode = OP_NOT_MODELLED;
    }
  }
  // Nothing runs past the end. Only the entry block can be without a label, and its index is 0.
  ARRAY_PUSH(function->code, (struct instruction){OP_NOT_MODELLED, .line = function->line});
  FOR_ITEMS(instruction, function->code)
    FOR_ITEMS(block, instruction->blocks)
      *block = map_get_word(&blocks, *block);
  map_free(&reader.slots);
}

const struct function *module_function(struct module *module, struct token name) {
  struct function *function = map_get_word_as_pointer(&module->function_of, key_of_token(name));
  if (function && !function->is_read)
    read_function(module, function);
  return function;
}
