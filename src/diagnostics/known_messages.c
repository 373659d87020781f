// The table `known_messages` maps the words of a message to a kind of failure and its guards. The
// functions below the table build the signature from the text that follows those words.
#include "diagnostics/known_messages.h"

#include "diagnostics/lines.h"
#include "diagnostics/printed_instruction.h"
#include "diagnostics/stable_wording.h"
#include "protocol/guards.h"
#include "support/memory.h"

#include <string.h>

// A row's guards keep edits from reaching the same message through another bug. WEAK is for a
// message that names no operation, so the module's operations must stay. TARGET is for a message
// that a divergent value or a missing target feature could also cause, and REGISTERS is for one
// that a smaller register budget could cause as well.
enum {
  WEAK = GUARD_OPERATIONS,
  TARGET = GUARD_UNIFORMITY | GUARD_FEATURES,
  REGISTERS = GUARD_UNIFORMITY | GUARD_FEATURES | GUARD_OCCUPANCY,
};

// The tail is the text that follows the known words of a message.
enum tail {
  TAIL_PROSE,       // The tail is more of the message.
  TAIL_NAMES,       // The tail holds nothing that belongs in a signature.
  TAIL_INSTRUCTION, // The tail holds a node or machine instruction, after a colon.
  TAIL_OPERATION,   // The tail is an opcode, followed by names.
  TAIL_CALLEE,      // The tail is prose that ends in "function NAME".
  TAIL_VERBATIM,    // The tail is a number or a name of LLVM's own, which tells bugs apart.
  TAIL_BAD_INPUT,   // The tail is ignored, because the compiler is not at fault.
};

struct known_message {
  const char *words; // The words may stand anywhere in the message, in upper or lower case.
  enum failure_kind kind;
  enum tail tail;
  unsigned guards;
  // A fixed signature, or NULL to derive it from the message. A row needs a fixed signature if
  // releases word the failure differently, or if the user's names come before the words.
  const char *signature;
};

// The first row that matches applies. A row with FAILURE_ERROR keeps the kind that the message was
// printed as: a fatal error or a plain error. Ids are hashes of signatures, so changing a row
// changes ids.
static const struct known_message known_messages[] = {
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

    // These messages hold the user's names without quotes. They come early, so that later rows
    // cannot match words in those names.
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

    // In a large function the allocator gives up its search before it runs out of registers. Both
    // messages get one signature, so that the function can shrink.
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
    // The tail may suggest other instructions: ", did you mean: ...".
    {"invalid instruction", FAILURE_ERROR, TAIL_NAMES, 0, NULL},
    {"out of memory", FAILURE_OUT_OF_MEMORY, TAIL_NAMES, WEAK, "out of memory"},

    // The first message ends in, for example, "for subarch amdgpu9.0a".
    {"invalid cpu '", FAILURE_ERROR, TAIL_BAD_INPUT, 0, NULL},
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

    // These rows catch any other message of GlobalISel, and then any other message at all.
    {" = G_", FAILURE_ERROR, TAIL_INSTRUCTION, 0, NULL},
    {": G_", FAILURE_ERROR, TAIL_INSTRUCTION, 0, NULL},
    {"", FAILURE_ERROR, TAIL_PROSE, 0, NULL},
};

// A quote opens only after a space, so that the apostrophe of "couldn't" opens none.
static bool is_inside_quotes(const char *text, const char *position) {
  for (const char *quote; (quote = strstr(text, " '")) && quote + 1 < position;) {
    text = strchrnul(quote + 2, '\'');
    if (text > position)
      return true;
  }
  return false;
}

// Returns the first row whose words are in the text, and sets `words_end` to the offset after them.
// Words inside quotes are the user's and do not count: a symbol may well be called 'bitcode'.
static const struct known_message *find_known_message(const char *text, size_t *words_end) {
  // The loop always ends, because the empty words of the last row match any text.
  for (const struct known_message *known = known_messages;; known++) {
    const char *found = strcasestr(text, known->words);
    while (found && is_inside_quotes(text, found))
      found = strcasestr(found + 1, known->words);
    if (!found)
      continue;
    *words_end = (size_t)(found - text) + strlen(known->words);
    return known;
  }
}

unsigned message_guards(const char *text) {
  size_t words_end;
  // The signature of a verifier's complaint gets the instruction's opcode, so it is not weak.
  return find_known_message(text, &words_end)->guards & ~(unsigned)WEAK;
}

void message_set_subject(struct failure *failure, const char *text) {
  FREED_BY(instruction_free) struct instruction instruction = instruction_read(text);
  if (*instruction.opcode && !failure->subject) {
    failure->subject = xstrdup(text);
    replace_string(&failure->operation,
                   xstrdup(*instruction.intrinsic ? instruction.intrinsic : instruction.opcode));
  }
}

// Returns the colon before the printed instruction, or NULL. Some complaints hold colons of their
// own.
static char *find_instruction(char *text) {
  static const char *const starts[] = {"%", "$", "G_", "0x", "intrinsic %"};
  for (char *colon = text; (colon = strstr(colon, ": ")); colon++)
    if (STARTS_WITH_ANY(colon + 2, starts) || (colon[2] == 't' && strspn(colon + 3, DIGITS)))
      return colon;
  return strstr(text, ": ");
}

// Builds the signature of a message of the form "COMPLAINT: INSTRUCTION". If no instruction can be
// read, the signature stays NULL, and the caller uses the general form of the whole message.
static void read_instruction(char *text, struct failure *failure) {
  char *colon = find_instruction(text);
  if (colon)
    message_set_subject(failure, colon + 2);
  if (!colon || !failure->subject)
    return;
  *colon = '\0';
  FREED_BY(instruction_free) struct instruction instruction = instruction_read(failure->subject);
  // RegBankLegalize quotes its own words and not the user's, so its complaint is kept as it is.
  FREED char *complaint =
      failure->kind == FAILURE_REGISTER_BANK ? xstrdup(text) : wording_generalize(text);
  FREED char *name = instruction_name(&instruction), *printed = instruction_describe(&instruction);
  instruction_forget_type_kinds(&instruction);
  FREED char *description = instruction_describe(&instruction);
  // Failures share an id if they differ only in half and bfloat, or in the types and banks of their
  // operands. But those have other rules and patterns, so the detail tells them apart.
  failure->detail = (strcmp(printed, description) ? hash_string(printed) : 0) ^
                    (*instruction.registers ? hash_string(instruction.registers) : 0);
  FREED char *space =
      instruction.memory ? xformat(" in addrspace %lu", instruction.address_space) : xstrdup("");
  failure->signature = xformat("%s: %s", complaint, description);
  failure->title = xformat("%s %s%s", complaint, name, space);
  failure->family = xformat("%s%s", complaint, space);
  // Buffer operations are intrinsics that have been given an opcode of their own.
  if (*instruction.intrinsic || strstr(instruction.opcode, "BUFFER_"))
    failure->guards |= TARGET;
}

// Returns the length of an intrinsic's name up to its first type suffix, such as .i32, .v4f16, .p1
// or .sl_i32s.
static size_t length_without_overloads(const char *name) {
  const char *dot = name;
  while (*(dot = strchrnul(dot + 1, '.')) && !starts_with(dot, ".sl_") &&
         !(dot[1] && strchr("abfipv", dot[1]) && strspn(dot + 2, DIGITS)) &&
         !starts_with(dot, ".bf16"))
    continue;
  return (size_t)(dot - name);
}

// Builds the signature of a message whose `tail` starts with an opcode. The signature ends after
// the opcode, and the family, which groups related failures, ends before it.
static void read_operation(char *text, char *tail, struct failure *failure) {
  size_t length = strspn(tail, WORD_CHARACTERS ".");
  failure->operation = xstrndup(tail, length);
  // With remarks on, IRTranslator appends the IR instruction: ": '  %r = call i32 @f()'".
  const char *quoted = after_prefix(tail + length, ": '");
  if (quoted && ends_with(quoted, "'")) {
    quoted += strspn(quoted, " ");
    failure->subject = xstrndup(quoted, strlen(quoted) - 1);
  }
  // Newer releases append the type, or the intrinsic that is called.
  const char *more = tail + length;
  size_t detail_length = starts_with(more, " with type ") ? strlen(more)
                         : starts_with(more, " llvm.")    ? length_without_overloads(more)
                                                          : 0;
  failure->detail = detail_length ? hash_bytes(more, detail_length) : 0;
  tail[length] = '\0';
  failure->signature = wording_generalize(text);
  *tail = '\0';
  failure->family = wording_generalize(text);
}

// Builds a signature that keeps the tail as it is, with its numbers and names.
static void read_verbatim(const char *text, size_t words_end, struct failure *failure) {
  FREED char *words = xstrndup(text, words_end);
  failure->family = wording_generalize(words);
  failure->signature =
      xformat("%s %s", failure->family, text + words_end + (text[words_end] == ' '));
}

// Moves the callee's name from the end of the message to the failure's subject.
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
  const struct known_message *known = find_known_message(bare, &words_end);
  if (known->kind != FAILURE_ERROR)
    failure->kind = known->kind;
  failure->guards |= known->guards;

  if (known->tail == TAIL_NAMES)
    bare[words_end] = '\0';
  else if (known->tail == TAIL_VERBATIM)
    read_verbatim(bare, words_end, failure);
  else if (known->tail == TAIL_INSTRUCTION)
    read_instruction(bare, failure);
  else if (known->tail == TAIL_OPERATION)
    read_operation(bare, bare + words_end, failure);
  else if (known->tail == TAIL_CALLEE)
    cut_callee(bare + words_end, failure);
  // The remaining kinds of tail have at most been cut, and their signature is made from what is
  // left.
  if (!failure->signature)
    failure->signature = known->signature ? xstrdup(known->signature) : wording_generalize(bare);
  return known->tail != TAIL_BAD_INPUT;
}
