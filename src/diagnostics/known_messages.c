#include "diagnostics/known_messages.h"

#include "diagnostics/lines.h"
#include "diagnostics/printed_instruction.h"
#include "diagnostics/stable_wording.h"
#include "protocol/guards.h"
#include "support/memory.h"

#include <string.h>

enum {
  WEAK = GUARD_OPERATIONS,
  TARGET = GUARD_UNIFORMITY | GUARD_FEATURES,
  REGISTERS = GUARD_UNIFORMITY | GUARD_FEATURES | GUARD_OCCUPANCY,
};

// What follows a row's words.
enum tail {
  TAIL_PROSE,       // more of the message
  TAIL_NAMES,       // nothing that belongs in a signature
  TAIL_INSTRUCTION, // a node or machine instruction, after a colon
  TAIL_OPERATION,   // an opcode, and then names
  TAIL_CALLEE,      // prose that ends in "function NAME"
  TAIL_VERBATIM,    // a number or a name of LLVM's own, which tells bugs apart
  TAIL_BAD_INPUT,   // no matter: the compiler is not at fault
};

struct row {
  const char *words; // found anywhere in the message, in either case
  enum failure_kind kind;
  enum tail tail;
  unsigned guards;
  const char *signature; // where releases word one failure differently, or names come first
};

enum { CORRECTED_ROWS = 12 };

// The first row that fits counts. FAILURE_ERROR stands for "fatal or not, as it was printed".
// Ids come from signatures, so a changed row changes ids.
static const struct row rows[] = {
    // In release 1.0, the first of these had names in their ids, and the others lacked what
    // follows.
    {"with arbitrary operand bundles", FAILURE_CALL_LOWERING, TAIL_NAMES, 0, NULL},
    {"special variable with appending linkage", FAILURE_ERROR, TAIL_NAMES, 0, NULL},
    {"GCMetadataPrinter registered for GC", FAILURE_ERROR, TAIL_NAMES, 0, NULL},
    {"unsupported GC", FAILURE_ERROR, TAIL_NAMES, 0, NULL},
    {"redeclared as different type", FAILURE_ERROR, TAIL_NAMES, 0,
     "symbol redeclared as different type"},
    {"unknown special formatter", FAILURE_ERROR, TAIL_NAMES, 0, NULL},
    {"can't parse integer attribute", FAILURE_ERROR, TAIL_NAMES, 0, NULL},

    {"memory intrinsic in address space ", FAILURE_LEGALIZE, TAIL_VERBATIM, 0, NULL},
    {"target-specific version: ", FAILURE_ERROR, TAIL_VERBATIM, TARGET, NULL},
    {"does not support intrinsic function ", FAILURE_CANNOT_SELECT, TAIL_VERBATIM, 0, NULL},
    {": not implemented ", FAILURE_LEGALIZE, TAIL_VERBATIM, 0, NULL},
    {"unsupported rounding mode", FAILURE_LEGALIZE, TAIL_VERBATIM, 0, NULL},

    // These hold names without quotes, in which later rows could find their words.
    {"unsupported initializer for address space", FAILURE_ERROR, TAIL_NAMES, 0,
     "unsupported initializer for address space"},
    {"expression in static initializer: ", FAILURE_ERROR, TAIL_OPERATION, 0, NULL},
    {"marked \"dontcall-error\"", FAILURE_ERROR, TAIL_NAMES, 0, "call marked dontcall-error"},
    {"undefined temporary symbol", FAILURE_ERROR, TAIL_NAMES, 0, NULL},

    {"cannot select: ", FAILURE_CANNOT_SELECT, TAIL_INSTRUCTION, 0, NULL},
    {"VReg has no regclass after selection", FAILURE_CANNOT_SELECT, TAIL_INSTRUCTION, 0, NULL},
    {"register class have different sizes", FAILURE_CANNOT_SELECT, TAIL_INSTRUCTION, 0, NULL},
    {"instruction selection failed", FAILURE_CANNOT_SELECT, TAIL_PROSE, WEAK, NULL},
    {"could not match memory address", FAILURE_CANNOT_SELECT, TAIL_PROSE, 0, NULL},
    {"unable to legalize instruction: ", FAILURE_LEGALIZE, TAIL_INSTRUCTION, 0, NULL},
    {"instruction is not legal: ", FAILURE_LEGALIZE, TAIL_INSTRUCTION, 0, NULL},
    {"unable to map instruction: ", FAILURE_REGISTER_BANK, TAIL_INSTRUCTION, 0, NULL},
    {"RegBankLegalize: ", FAILURE_REGISTER_BANK, TAIL_INSTRUCTION, 0, NULL},

    {"unable to translate instruction: ", FAILURE_TRANSLATE, TAIL_OPERATION, 0, NULL},
    {"unable to translate memop: ", FAILURE_TRANSLATE, TAIL_OPERATION, 0, NULL},
    {"unable to translate", FAILURE_TRANSLATE, TAIL_PROSE, 0, NULL},

    {"unable to lower arguments", FAILURE_CALL_LOWERING, TAIL_NAMES, 0, NULL},
    {"unable to lower function", FAILURE_CALL_LOWERING, TAIL_NAMES, 0, NULL},
    {"unsupported call", FAILURE_CALL_LOWERING, TAIL_CALLEE, 0, NULL},
    {"unsupported indirect call", FAILURE_CALL_LOWERING, TAIL_CALLEE, 0, NULL},
    {"unsupported required tail call", FAILURE_CALL_LOWERING, TAIL_CALLEE, 0, NULL},
    {"failed to perform tail call", FAILURE_CALL_LOWERING, TAIL_PROSE, 0, NULL},
    {"calling convention", FAILURE_CALL_LOWERING, TAIL_PROSE, 0, NULL},
    {"unsupported non-compute shaders", FAILURE_CALL_LOWERING, TAIL_PROSE, 0, NULL},
    {"GPRs for arguments", FAILURE_CALL_LOWERING, TAIL_PROSE, REGISTERS, NULL},
    {"unable to allocate function", FAILURE_CALL_LOWERING, TAIL_PROSE, 0, NULL},
    {"to allocate implicit input argument", FAILURE_CALL_LOWERING, TAIL_PROSE, REGISTERS, NULL},
    {"VGPR for implicit arguments", FAILURE_CALL_LOWERING, TAIL_PROSE, REGISTERS, NULL},
    {"too many input SGPRs", FAILURE_CALL_LOWERING, TAIL_PROSE, REGISTERS, NULL},
    {"return values in memory", FAILURE_CALL_LOWERING, TAIL_PROSE, 0, NULL},
    {"mismatch in getCopyFromParts", FAILURE_CALL_LOWERING, TAIL_PROSE, 0, NULL},

    {"no libcall available for ", FAILURE_LEGALIZE, TAIL_OPERATION, 0, NULL},
    {"unsupported libcall legalization", FAILURE_LEGALIZE, TAIL_NAMES, WEAK, NULL},
    {"libcall", FAILURE_LEGALIZE, TAIL_PROSE, WEAK, NULL},
    {"unsupported library call", FAILURE_LEGALIZE, TAIL_PROSE, WEAK, NULL},
    {"do not know how to", FAILURE_LEGALIZE, TAIL_PROSE, WEAK, NULL},
    {"don't know how to handle indirect", FAILURE_ERROR, TAIL_PROSE, 0, NULL},
    {"don't know how to", FAILURE_LEGALIZE, TAIL_PROSE, WEAK, NULL},
    {"unable to widen", FAILURE_LEGALIZE, TAIL_PROSE, WEAK, NULL},
    {"unable to expand", FAILURE_LEGALIZE, TAIL_PROSE, WEAK, NULL},
    {"invalid promotion-related conversion", FAILURE_LEGALIZE, TAIL_PROSE, WEAK, NULL},
    {"scalarization of scalable", FAILURE_LEGALIZE, TAIL_PROSE, WEAK, NULL},
    {"scalarize scalable vector", FAILURE_LEGALIZE, TAIL_PROSE, 0, NULL},
    {"for scalable vectors", FAILURE_LEGALIZE, TAIL_PROSE, 0, NULL},
    {"unable to promote", FAILURE_LEGALIZE, TAIL_PROSE, 0, NULL},
    {"softening fp extending", FAILURE_LEGALIZE, TAIL_PROSE, 0, NULL},
    {"exponent does not match", FAILURE_LEGALIZE, TAIL_PROSE, 0, NULL},

    // The allocator gives up its search before it runs out only in large functions.
    {"register allocation failed: maximum", FAILURE_REGISTER_ALLOCATION, TAIL_NAMES, REGISTERS,
     "ran out of registers during register allocation"},
    {"ran out of registers", FAILURE_REGISTER_ALLOCATION, TAIL_NAMES, REGISTERS,
     "ran out of registers during register allocation"},
    {"no registers from class", FAILURE_REGISTER_ALLOCATION, TAIL_PROSE, REGISTERS, NULL},
    {"requires more registers", FAILURE_REGISTER_ALLOCATION, TAIL_PROSE, REGISTERS, NULL},
    {"error while trying to spill", FAILURE_REGISTER_ALLOCATION, TAIL_NAMES, REGISTERS,
     "cannot scavenge register without an emergency spill slot"},
    {"scavenge", FAILURE_REGISTER_ALLOCATION, TAIL_PROSE, REGISTERS, NULL},
    {"scavenging", FAILURE_REGISTER_ALLOCATION, TAIL_PROSE, REGISTERS, NULL},
    {"failed to find free scratch", FAILURE_REGISTER_ALLOCATION, TAIL_PROSE, REGISTERS, NULL},
    {"failed to find register", FAILURE_REGISTER_ALLOCATION, TAIL_PROSE, REGISTERS, NULL},
    {"temporary scratch offset register", FAILURE_REGISTER_ALLOCATION, TAIL_PROSE, REGISTERS, NULL},
    {"implement partial COPY", FAILURE_REGISTER_ALLOCATION, TAIL_PROSE, REGISTERS, NULL},
    {"register rewriting failed", FAILURE_REGISTER_ALLOCATION, TAIL_PROSE, REGISTERS, NULL},
    {"SGPR spill", FAILURE_REGISTER_ALLOCATION, TAIL_PROSE, REGISTERS, NULL},
    {"cannot find enough VGPRs", FAILURE_REGISTER_ALLOCATION, TAIL_PROSE, REGISTERS, NULL},
    {"registers (", FAILURE_ERROR, TAIL_PROSE, REGISTERS, NULL},
    {"SGPRs (", FAILURE_ERROR, TAIL_PROSE, REGISTERS, NULL},
    {"failed to meet occupancy target", FAILURE_ERROR, TAIL_NAMES, REGISTERS, NULL},

    // LLVM 16 and earlier name the two kinds of register the wrong way round.
    {"illegal SGPR to VGPR copy", FAILURE_ERROR, TAIL_NAMES, TARGET, "illegal VGPR to SGPR copy"},
    {"illegal VGPR to SGPR copy", FAILURE_ERROR, TAIL_NAMES, TARGET, NULL},
    {"illegal copy", FAILURE_ERROR, TAIL_PROSE, TARGET, NULL},
    {"illegal instruction detected", FAILURE_MACHINE_VERIFIER, TAIL_PROSE, 0, NULL},
    {"machine code errors", FAILURE_MACHINE_VERIFIER, TAIL_NAMES, 0, "bad machine code"},
    {"MachineFunctionProperties check failed", FAILURE_MACHINE_VERIFIER, TAIL_PROSE, 0, NULL},
    {"not supported on", FAILURE_ERROR, TAIL_PROSE, TARGET, NULL},
    {"not valid for this GPU", FAILURE_ERROR, TAIL_PROSE, GUARD_FEATURES, NULL},
    {"hsa intrinsic", FAILURE_ERROR, TAIL_PROSE, TARGET, NULL},
    {"requires target feature", FAILURE_ERROR, TAIL_PROSE, TARGET, NULL},

    {"local memory limit exceeded", FAILURE_ERROR, TAIL_NAMES, 0, "local memory exceeds limit"},
    {"stack size limit exceeded", FAILURE_ERROR, TAIL_NAMES, 0, "stack frame size exceeds limit"},
    {"invalid instruction", FAILURE_ERROR, TAIL_NAMES, 0, NULL}, // ", did you mean: ..."
    {"out of memory", FAILURE_OUT_OF_MEMORY, TAIL_NAMES, WEAK, "out of memory"},

    {"invalid cpu '", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL}, // "... for subarch amdgpu9.0a"
    {"unknown subarch ", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
    {"should be specified via module flags", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
    {"is no longer supported. Use O2", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
    {"pass is not registered", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
    {"in datalayout string", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
    {"input module", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
    {"(Producer: '", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
    {"bitcode", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
    {"invalid record", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
    {"malformed block", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
    {"expected a single module", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
    {"IO failure on output stream", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},

    // Any other message of GlobalISel, and any other message at all.
    {" = G_", FAILURE_ERROR, TAIL_INSTRUCTION, 0, NULL},
    {": G_", FAILURE_ERROR, TAIL_INSTRUCTION, 0, NULL},
    {"", FAILURE_ERROR, TAIL_PROSE, 0, NULL},
};

// Words inside quotes are the user's: a symbol may well be called 'bitcode'.
static const struct row *find_row(const char *text, size_t *words_end) {
  for (const struct row *row = rows;; row++) {
    const char *found = strcasestr(text, row->words);
    if (!found)
      continue;
    const char *quote = memmem(text, (size_t)(found - text), " '", 2);
    if (quote && strchrnul(quote + 2, '\'') > found)
      continue;
    *words_end = (size_t)(found - text) + strlen(row->words);
    return row;
  }
}

bool message_has_corrected_id(const char *text) {
  size_t words_end;
  return find_row(text, &words_end) < rows + CORRECTED_ROWS;
}

unsigned message_guards(const char *text) {
  size_t words_end;
  return find_row(text, &words_end)->guards & ~(unsigned)WEAK;
}

void message_set_subject(struct failure *failure, const char *text) {
  FREED_BY(instruction_free) struct instruction instruction = instruction_read(text);
  if (*instruction.opcode && !failure->subject) {
    failure->subject = xstrdup(text);
    replace_string(&failure->operation,
                   xstrdup(*instruction.intrinsic ? instruction.intrinsic : instruction.opcode));
  }
}

// The colon before the instruction. Some complaints hold colons of their own.
static char *find_instruction(char *text) {
  static const char *const starts[] = {"%", "$", "G_", "0x", "intrinsic %"};
  for (char *colon = text; (colon = strstr(colon, ": ")); colon++)
    if (STARTS_WITH_ANY(colon + 2, starts) || (colon[2] == 't' && strspn(colon + 3, DIGITS)))
      return colon;
  return strstr(text, ": ");
}

static void read_instruction(char *text, struct failure *failure) {
  char *colon = find_instruction(text);
  if (colon)
    message_set_subject(failure, colon + 2);
  if (!colon || !failure->subject)
    return;
  *colon = '\0';
  FREED_BY(instruction_free) struct instruction instruction = instruction_read(failure->subject);
  // What RegBankLegalize puts in quotes are its own words.
  FREED char *complaint =
      failure->kind == FAILURE_REGISTER_BANK ? xstrdup(text) : wording_generalize(text);
  FREED char *name = instruction_name(&instruction), *printed = instruction_describe(&instruction);
  instruction_forget_type_kinds(&instruction);
  FREED char *description = instruction_describe(&instruction);
  failure->former_signature = xformat("%s: %s", complaint, printed);
  // half and bfloat share an id, but one must not be reduced to the other.
  failure->detail = strcmp(printed, description) ? hash_string(printed) : 0;
  FREED char *space =
      instruction.memory ? xformat(" in addrspace %lu", instruction.address_space) : xstrdup("");
  failure->signature = xformat("%s: %s", complaint, description);
  failure->title = xformat("%s %s%s", complaint, name, space);
  failure->family = xformat("%s%s", complaint, space);
  // Buffer operations are intrinsics that have been given an opcode of their own.
  if (*instruction.intrinsic || strstr(instruction.opcode, "BUFFER_"))
    failure->guards |= TARGET;
}

// Up to the first part of an intrinsic's name that spells a type: .i32, .v4f16, .p1, .sl_i32s.
static size_t length_without_overloads(const char *name) {
  const char *dot = name;
  while (*(dot = strchrnul(dot + 1, '.')) && !starts_with(dot, ".sl_") &&
         !(dot[1] && strchr("abfipv", dot[1]) && strspn(dot + 2, DIGITS)) &&
         !starts_with(dot, ".bf16"))
    continue;
  return (size_t)(dot - name);
}

static void read_operation(char *text, char *tail, struct failure *failure) {
  size_t length = strspn(tail, WORD_CHARACTERS ".");
  failure->operation = xstrndup(tail, length);
  // With remarks on, IRTranslator goes on: ": '  %r = call i32 @f()'"
  const char *quoted = after_prefix(tail + length, ": '");
  if (quoted && ends_with(quoted, "'")) {
    quoted += strspn(quoted, " ");
    failure->subject = xstrndup(quoted, strlen(quoted) - 1);
  }
  // Newer releases go on with the type, or with the intrinsic that is called.
  const char *more = tail + length;
  size_t telling = starts_with(more, " with type ") ? strlen(more)
                   : starts_with(more, " llvm.")    ? length_without_overloads(more)
                                                    : 0;
  failure->detail = telling ? hash_bytes(more, telling) : 0;
  tail[length] = '\0';
  failure->signature = wording_generalize(text);
  *tail = '\0';
  failure->family = wording_generalize(text);
}

static void read_verbatim(const char *text, size_t words_end, struct failure *failure) {
  FREED char *words = xstrndup(text, words_end);
  failure->family = wording_generalize(words);
  failure->signature =
      xformat("%s %s", failure->family, text + words_end + (text[words_end] == ' '));
}

static void cut_callee(char *tail, struct failure *failure) {
  char *callee = strstr(tail, " function ");
  if (!callee)
    return;
  callee += strlen(" function");
  failure->operation = xstrdup("call");
  failure->subject = xstrdup(callee + 1);
  *callee = '\0';
}

bool message_read(const char *text, struct failure *failure) {
  FREED char *copy = xstrdup(text);
  char *bare = wording_strip_place(line_trim(copy), &failure->function);
  size_t words_end;
  const struct row *row = find_row(bare, &words_end);
  if (row->kind != FAILURE_ERROR)
    failure->kind = row->kind;
  failure->guards |= row->guards;

  FREED char *general = wording_generalize(bare);
  if (row->tail == TAIL_NAMES)
    bare[words_end] = '\0';
  else if (row->tail == TAIL_VERBATIM)
    read_verbatim(bare, words_end, failure);
  else if (row->tail == TAIL_INSTRUCTION)
    read_instruction(bare, failure);
  else if (row->tail == TAIL_OPERATION)
    read_operation(bare, bare + words_end, failure);
  else if (row->tail == TAIL_CALLEE)
    cut_callee(bare + words_end, failure);
  if (!failure->signature)
    failure->signature = row->signature ? xstrdup(row->signature) : wording_generalize(bare);
  if (row < rows + CORRECTED_ROWS)
    failure->former_signature = xstrdup(general);
  return row->tail != TAIL_BAD_INPUT;
}
