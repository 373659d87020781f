#include "engine/passes/suspect_ranking.h"

#include "engine/compat.h"
#include "syntax/operation_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Points, summed over the evidence for an instruction.
enum {
  CERTAIN = 60,   // the diagnostics print its callee
  NAMED = 40,     // they name its opcode, or its pointer
  RELATED = 15,   // they name something that it is often lowered to
  SAME_TYPE = 12, // these three choose among instructions of one opcode
  SAME_SPACE = 10,
  SAME_ATOMICITY = 10,
  MOST_UNUSUAL = 12, // without any evidence, a rare type is the best guess
};

// What an IR opcode is called in SelectionDAG and GlobalISel, in lower case without underscores,
// and the operations that it often turns into.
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

struct clues {
  char *operation; // in lower case, letters and digits only
  const char *subject;
  bool shows_memory_operand;
  unsigned space;
  bool blames_assembly;
};

// The more letters agree, the surer: "fptoui" is better evidence than "or".
static int score_operation(const struct clues *clues, LLVMValueRef instruction) {
  const char *callee = callee_name(instruction);
  if ((*callee && strstr(clues->subject, callee)) ||
      (clues->blames_assembly && LLVMIsACallInst(instruction) &&
       LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))))
    return CERTAIN;
  size_t opcode = LLVMGetInstructionOpcode(instruction);
  struct opcode_words words =
      opcode < COUNT_OF(opcode_words) ? opcode_words[opcode] : (struct opcode_words){0};
  int letters = operation_intrinsic_letters(clues->operation, callee);
  letters = letters ? letters : operation_longest_word(clues->operation, words.names);
  return letters                                                   ? NAMED + letters
         : operation_longest_word(clues->operation, words.related) ? RELATED
                                                                   : 0;
}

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

// How far a type is from those that every kernel has.
static int oddness(LLVMTypeRef type) {
  enum { LAST_COMMON_SPACE = 5 };
  LLVMTypeRef scalar = type_scalar(type);
  unsigned bits = scalar_bits(scalar), lanes = lanes_of(type);
  if (LLVMGetTypeKind(scalar) == LLVMPointerTypeKind)
    return 2 * (LLVMGetPointerAddressSpace(scalar) > LAST_COMMON_SPACE) + 2 * (lanes > 0);
  return 2 * (bits > 64 || (bits & (bits - 1)) || (bits > 1 && bits < 8)) +
         2 * (lanes > 4 || (lanes & (lanes - 1))) + (lanes && bits < 32);
}

static bool is_atomic(LLVMValueRef instruction) {
  return accessed_pointer(instruction) &&
         (!(LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) ||
          LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic);
}

static int score_memory(const struct clues *clues, LLVMValueRef instruction) {
  LLVMValueRef pointer = accessed_pointer(instruction);
  if (!pointer || !clues->shows_memory_operand)
    return 0;
  char name[64];
  snprintf(name, sizeof name, "%%ir.%s", value_name(pointer));
  const char *found = *value_name(pointer) ? strstr(clues->subject, name) : NULL;
  bool says_atomic = strstr(clues->operation, "atomic") || strstr(clues->subject, " monotonic ") ||
                     strstr(clues->subject, "acq") || strstr(clues->subject, " seq_cst ");
  return (found && strchr(",)", found[strlen(name)]) ? NAMED : 0) +
         (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == clues->space ? SAME_SPACE : 0) +
         (says_atomic == is_atomic(instruction) ? SAME_ATOMICITY : 0);
}

static int score_unusual(LLVMValueRef instruction) {
  int odd = oddness(LLVMTypeOf(instruction)), most = 0;
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    int other = oddness(LLVMTypeOf(LLVMGetOperand(instruction, i)));
    most = other > most ? other : most;
  }
  // Moving an odd value about is rarely what fails; computing with it is.
  bool computes = LLVMIsABinaryOperator(instruction) || LLVMIsACallInst(instruction);
  bool is_foreign_call =
      LLVMIsACallInst(instruction) && !starts_with(callee_name(instruction), "llvm.");
  if (LLVMIsAPHINode(instruction) || LLVMIsAGetElementPtrInst(instruction))
    return 0;
  return (odd + most) * (computes ? 2 : 1) + (is_atomic(instruction) || is_foreign_call ? 3 : 0);
}

static int score(const struct clues *clues, LLVMValueRef instruction) {
  int named = score_operation(clues, instruction), unusual = score_unusual(instruction);
  if (!named)
    return unusual < MOST_UNUSUAL ? unusual : MOST_UNUSUAL;
  LLVMTypeRef type = accessed_type(instruction);
  return named + score_memory(clues, instruction) + (unusual ? 1 : 0) +
         (shows_type(clues, type ? type : LLVMTypeOf(instruction)) ? SAME_TYPE : 0);
}

// Instructions of one shape would give the same slice.
static uintptr_t shape_of(struct edit *edit, LLVMValueRef instruction) {
  enum { OPERANDS = 4 };
  uintptr_t traits[3 + 2 * OPERANDS] = {
      LLVMGetInstructionOpcode(instruction), (uintptr_t)LLVMTypeOf(instruction),
      *callee_name(instruction) ? (uintptr_t)LLVMGetCalledValue(instruction)
                                : is_atomic(instruction)};
  for (size_t i = 0; i < OPERANDS && i < operand_count(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
    traits[3 + 2 * i] = (uintptr_t)LLVMTypeOf(operand);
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
  struct clues clues = {operation_squeeze(edit->settings->operation), subject,
                        strstr(subject, "(load") || strstr(subject, "(store") ||
                            strstr(subject, " load ") || strstr(subject, " store "),
                        space ? (unsigned)strtoul(space + strlen("addrspace "), NULL, 10) : 0,
                        edit->settings->policy.suspicion == SUSPECT_ASSEMBLY};
  FREED_ITEMS ARRAY(struct scored) all = {0};
  FOR_BODY(instruction, function) {
    int points = is_removable(instruction) ? score(&clues, instruction) : 0;
    if (points > 0)
      ARRAY_PUSH(all, (struct scored){instruction, points, all.count});
  }
  ARRAY_SORT(all, compare_scores);
  struct values best = {0};
  FREED_BY(map_free) struct map shapes = {0};
  for (size_t i = 0; i < all.count && best.count < limit; i++) {
    // Next to a named operation, the merely unusual are not worth a test.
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
