#include "engine/passes/suspect_ranking.h"

#include "engine/compat.h"
#include "syntax/operation_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// An instruction's score is the sum of the points for each piece of evidence against it.
enum {
  // The diagnostics print the instruction's callee, or blame inline assembly and it is such a call.
  CERTAIN = 60,
  // The diagnostics name the instruction's opcode, or the pointer that it accesses.
  NAMED = 40,
  // The diagnostics name an operation that the instruction is often lowered to.
  RELATED = 15,
  // A matching type, address space or atomicity decides among instructions of one opcode.
  SAME_TYPE = 12,
  SAME_SPACE = 10,
  SAME_ATOMICITY = 10,
  // Without any evidence, a rare type is the best guess. This is the most that it can score.
  MOST_UNUSUAL = 12,
};

// For each IR opcode, this table gives its names in SelectionDAG and GlobalISel, in lower case
// without underscores, and the operations that the opcode is often lowered to.
// clang-format off
static const struct opcode_words {
  const char *names, *related;
} opcode_words[] = {
    [LLVMFNeg] = {"fneg", ""}, [LLVMAdd] = {"add", ""}, [LLVMFAdd] = {"fadd", "fma fmad"},
    [LLVMSub] = {"sub", ""}, [LLVMFSub] = {"fsub", "fadd"}, [LLVMMul] = {"mul", "mad"},
    [LLVMFMul] = {"fmul", "fma fmad"}, [LLVMUDiv] = {"udiv", "mul"}, [LLVMSDiv] = {"sdiv", "mul"},
    [LLVMFDiv] = {"fdiv", "rcp div"}, [LLVMURem] = {"urem", "mul"}, [LLVMSRem] = {"srem", "mul"},
    [LLVMFRem] = {"frem", ""}, [LLVMShl] = {"shl", ""}, [LLVMLShr] = {"srl lshr", "bfe"},
    [LLVMAShr] = {"sra ashr", "bfe"}, [LLVMAnd] = {"and", "bfe"}, [LLVMOr] = {"or", ""},
    [LLVMXor] = {"xor", ""}, [LLVMAlloca] = {"frameindex stackalloc", "alloca"},
    [LLVMLoad] = {"load", ""}, [LLVMStore] = {"store", ""},
    [LLVMGetElementPtr] = {"ptradd", "mul add shl"}, [LLVMTrunc] = {"trunc", ""},
    [LLVMZExt] = {"zext zeroextend anyext", ""}, [LLVMSExt] = {"sext signextend", ""},
    [LLVMFPToUI] = {"fptoui", ""}, [LLVMFPToSI] = {"fptosi", ""},
    [LLVMUIToFP] = {"uitofp uinttofp", ""}, [LLVMSIToFP] = {"sitofp sinttofp", ""},
    [LLVMFPTrunc] = {"fptrunc fpround fptofp16 fptobf16", ""},
    [LLVMFPExt] = {"fpext fp16tofp bf16tofp", ""}, [LLVMPtrToInt] = {"ptrtoint", ""},
    [LLVMIntToPtr] = {"inttoptr", ""}, [LLVMBitCast] = {"bitcast", "merge"},
    [LLVMAddrSpaceCast] = {"addrspacecast", ""}, [LLVMICmp] = {"icmp setcc", "cmp"},
    [LLVMFCmp] = {"fcmp setcc", "cmp"}, [LLVMPHI] = {"phi", ""}, [LLVMCall] = {"call", ""},
    [LLVMSelect] = {"select cndmask", ""}, [LLVMVAArg] = {"vaarg", ""},
    [LLVMExtractElement] = {"extractvectorelt", "extract"},
    [LLVMInsertElement] = {"insertvectorelt", "buildvector scalartovector"},
    [LLVMShuffleVector] = {"shuffle", "subvector concat buildvector"},
    [LLVMFreeze] = {"freeze", ""}, [LLVMFence] = {"fence", ""},
    [LLVMAtomicCmpXchg] = {"cmpswap cmpxchg", ""},
    [LLVMAtomicRMW] = {"atomicrmw atomicswap atomicload", "atomic"},
};
// clang-format on

// What the diagnostics say about the failing operation.
struct clues {
  // This is the operation's name in lower case, with only its letters and digits.
  char *operation;
  // This is the text of the node or instruction that the diagnostics print.
  const char *subject;
  // These say whether the subject describes a memory access, and in which address space.
  bool shows_memory_operand;
  unsigned space;
  bool blames_assembly;
};

// Scores how well the instruction's opcode or callee matches the failing operation. A longer match
// scores more: "fptoui" is better evidence than "or".
static int score_operation(const struct clues *clues, LLVMValueRef instruction) {
  const char *callee = callee_name(instruction);
  if ((*callee && strstr(clues->subject, callee)) ||
      (clues->blames_assembly && LLVMIsACallInst(instruction) &&
       LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))))
    return CERTAIN;
  size_t opcode = LLVMGetInstructionOpcode(instruction);
  struct opcode_words words =
      opcode < COUNT_OF(opcode_words) ? opcode_words[opcode] : (struct opcode_words){0};
  // An intrinsic is matched by the parts of its name, and anything else by its opcode's names.
  int letters = operation_intrinsic_letters(clues->operation, callee);
  letters = letters ? letters : operation_longest_word(clues->operation, words.names);
  return letters                                                   ? NAMED + letters
         : operation_longest_word(clues->operation, words.related) ? RELATED
                                                                   : 0;
}

// Returns the width of a scalar type, or 0 for a type without one, such as a pointer.
static unsigned scalar_bits(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type);
  case LLVMHalfTypeKind:
  case LLVMBFloatTypeKind:
    return 16;
  case LLVMFloatTypeKind:
    return 32;
  case LLVMDoubleTypeKind:
    return 64;
  default:
    return type_is_float(type) ? 128 : compat_byte_type_bits(type);
  }
}

static unsigned lanes_of(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 0;
}

// Whether the subject shows the type: as v3f32 in SelectionDAG; in GlobalISel as <3 x s32>, or from
// LLVM 23 on as <3 x f32>.
static bool shows_type(const struct clues *clues, LLVMTypeRef type) {
  unsigned bits = scalar_bits(type_scalar(type)), lanes = lanes_of(type);
  char letter = type_is_float(type_scalar(type)) ? 'f' : 'i', spellings[3][32];
  if (lanes) {
    snprintf(spellings[0], sizeof *spellings, "v%u%c%u", lanes, letter, bits);
    snprintf(spellings[1], sizeof *spellings, "<%u x s%u>", lanes, bits);
    snprintf(spellings[2], sizeof *spellings, "<%u x %c%u>", lanes, letter, bits);
  } else {
    snprintf(spellings[0], sizeof *spellings, "%c%u =", letter, bits);
    snprintf(spellings[1], sizeof *spellings, "(s%u)", bits);
    snprintf(spellings[2], sizeof *spellings, "(%c%u)", letter, bits);
  }
  for (size_t i = 0; bits && i < COUNT_OF(spellings); i++)
    if (strstr(clues->subject, spellings[i]))
      return true;
  return false;
}

// Scores how far a type is from the common types that every kernel has.
static int type_rarity(LLVMTypeRef type) {
  enum { LAST_COMMON_SPACE = 5 };
  LLVMTypeRef scalar = type_scalar(type);
  unsigned bits = scalar_bits(scalar), lanes = lanes_of(type);
  if (LLVMGetTypeKind(scalar) == LLVMPointerTypeKind)
    return 2 * (LLVMGetPointerAddressSpace(scalar) > LAST_COMMON_SPACE) + 2 * (lanes > 0);
  // Widths and lane counts are rare if they are large or no power of two. So are integers below a
  // byte, except i1, and vectors of narrow elements.
  return 2 * (bits > 64 || (bits & (bits - 1)) || (bits > 1 && bits < 8)) +
         2 * (lanes > 4 || (lanes & (lanes - 1))) + (lanes && bits < 32);
}

// Any access other than a load or store is an atomicrmw or a cmpxchg, and so is always atomic.
static bool is_atomic(LLVMValueRef instruction) {
  return accessed_pointer(instruction) &&
         (!(LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) ||
          LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic);
}

// Scores how well a memory access matches the memory operand that the diagnostics print.
static int score_memory(const struct clues *clues, LLVMValueRef instruction) {
  LLVMValueRef pointer = accessed_pointer(instruction);
  if (!pointer || !clues->shows_memory_operand)
    return 0;
  char name[64];
  // A memory operand names its IR pointer as %ir.NAME, followed by a comma or a parenthesis.
  snprintf(name, sizeof name, "%%ir.%s", value_name(pointer));
  const char *found = *value_name(pointer) ? strstr(clues->subject, name) : NULL;
  bool says_atomic = strstr(clues->operation, "atomic") || strstr(clues->subject, " monotonic ") ||
                     strstr(clues->subject, "acq") || strstr(clues->subject, " seq_cst ");
  return (found && strchr(",)", found[strlen(name)]) ? NAMED : 0) +
         (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == clues->space ? SAME_SPACE : 0) +
         (says_atomic == is_atomic(instruction) ? SAME_ATOMICITY : 0);
}

// Scores how unusual the instruction is, whatever the diagnostics say.
static int score_unusual(LLVMValueRef instruction) {
  int result_rarity = type_rarity(LLVMTypeOf(instruction)), operand_rarity = 0;
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    int other = type_rarity(LLVMTypeOf(LLVMGetOperand(instruction, i)));
    operand_rarity = other > operand_rarity ? other : operand_rarity;
  }
  // Computing with a value of a rare type fails more often than merely moving the value.
  bool computes = LLVMIsABinaryOperator(instruction) || LLVMIsACallInst(instruction);
  bool is_non_intrinsic_call =
      LLVMIsACallInst(instruction) && !starts_with(callee_name(instruction), "llvm.");
  if (LLVMIsAPHINode(instruction) || LLVMIsAGetElementPtrInst(instruction))
    return 0;
  return (result_rarity + operand_rarity) * (computes ? 2 : 1) +
         (is_atomic(instruction) || is_non_intrinsic_call ? 3 : 0);
}

// Returns the instruction's score. Types and memory operands count only if the operation matches,
// and being unusual then only breaks ties.
static int score(const struct clues *clues, LLVMValueRef instruction) {
  int named = score_operation(clues, instruction), unusual = score_unusual(instruction);
  if (!named)
    return unusual < MOST_UNUSUAL ? unusual : MOST_UNUSUAL;
  LLVMTypeRef type = accessed_type(instruction);
  return named + score_memory(clues, instruction) + (unusual ? 1 : 0) +
         (shows_type(clues, type ? type : LLVMTypeOf(instruction)) ? SAME_TYPE : 0);
}

// Hashes the instruction's opcode, type and callee, and the types and uniformity of its operands.
// Instructions of the same shape would give the same slice.
static uintptr_t shape_of(struct edit *edit, LLVMValueRef instruction) {
  enum { OPERANDS = 4 };
  uintptr_t traits[3 + 2 * OPERANDS] = {
      LLVMGetInstructionOpcode(instruction), (uintptr_t)LLVMTypeOf(instruction),
      *callee_name(instruction) ? (uintptr_t)LLVMGetCalledValue(instruction)
                                : is_atomic(instruction)};
  for (size_t i = 0; i < OPERANDS && i < operand_count(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
    traits[3 + 2 * i] = (uintptr_t)LLVMTypeOf(operand);
    // A constant is a third class, besides uniform (0) and divergent (1).
    traits[4 + 2 * i] = LLVMIsAConstant(operand) ? 2 : is_divergent(&edit->uniformity, operand);
  }
  return hash_bytes(traits, sizeof traits);
}

struct scored {
  LLVMValueRef instruction;
  int score;
  size_t position;
};

static int compare_scores(const void *left, const void *right) {
  const struct scored *one = left, *other = right;
  return one->score != other->score ? other->score - one->score
                                    : COMPARE(one->position, other->position);
}

struct values suspects_rank(struct edit *edit, LLVMValueRef function, size_t limit) {
  const char *subject = edit->settings->subject, *space = strstr(subject, "addrspace ");
  struct clues clues = {
      .operation = operation_normalize(edit->settings->operation),
      .subject = subject,
      .shows_memory_operand = strstr(subject, "(load") || strstr(subject, "(store") ||
                              strstr(subject, " load ") || strstr(subject, " store "),
      .space = space ? (unsigned)strtoul(space + strlen("addrspace "), NULL, 10) : 0,
      .blames_assembly = edit->settings->policy.suspicion == SUSPECT_ASSEMBLY};
  FREED_ITEMS ARRAY(struct scored) all = {0};
  FOR_BODY(instruction, function) {
    int points = is_removable(instruction) ? score(&clues, instruction) : 0;
    if (points > 0)
      ARRAY_PUSH(all, (struct scored){instruction, points, all.count});
  }
  ARRAY_SORT(all, compare_scores);
  // Only the best instruction of each shape is taken, as the others would give the same slice.
  struct values best = {0};
  FREED_BY(map_free) struct map shapes = {0};
  for (size_t i = 0; i < all.count && best.count < limit; i++) {
    // If an instruction matches the named operation, those that are merely unusual are not worth a
    // test.
    if (all.items[0].score >= NAMED && all.items[i].score < RELATED)
      break;
    uintptr_t shape = shape_of(edit, all.items[i].instruction);
    if (!map_get_word(&shapes, shape))
      ARRAY_PUSH(best, all.items[i].instruction);
    map_put_word(&shapes, shape, true);
  }
  free(clues.operation);
  return best;
}
