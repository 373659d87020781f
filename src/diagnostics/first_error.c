// The diagnostics are scanned line by line. The table `readers`, near the end of this file, maps
// the text that marks each kind of failure to the function that reads it.
#include "diagnostics/first_error.h"

#include "diagnostics/assertion.h"
#include "diagnostics/known_messages.h"
#include "diagnostics/lines.h"
#include "diagnostics/stable_wording.h"
#include "protocol/guards.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DETAIL_LINES = 16 }; // A complaint of the machine verifier is read up to this many lines.

// LLVM explains some failures before it announces them, so the scan remembers earlier lines. Each
// string points to the start of such a line, or is NULL.
struct scan {
  struct lines lines;
  struct failure *failure;
  const char *previous;          // The previous line, if it is prose.
  const char *banner;            // The last banner of a dump: "# After PASS".
  const char *complaint;         // The first line of prose since the last dump of IR.
  const char *complaint_subject; // The line after `complaint`.
  const char *function;          // The last line of the form "in function NAME".
  const char *node;              // The legalizer's dump: "ExpandIntegerResult #0: t16: ...".
};

static bool is_warning(const char *line) {
  static const char *const prefixes[] = {"warning: ", "remark: ", "note: "};
  return STARTS_WITH_ANY(line, prefixes) || strstr(line, ": warning: ");
}

static bool is_label(const char *line) {
  return ends_with(line, ":") || strstr(line, "; preds = ");
}

// Whether the line reads as a message, and is neither printed code nor a warning.
static bool is_prose(const char *line) {
  static const char *const ir[] = {"define ",          "declare ",   "attributes #", "target ",
                                   "source_filename ", "module asm", "bb."};
  bool feature_warning = *line == '\'' && strstr(line, "is not a recognized");
  return (isalpha((unsigned char)*line) || *line == '\'') && !feature_warning &&
         !is_warning(line) && !is_label(line) && !STARTS_WITH_ANY(line, ir);
}

// Records a line that reports no failure, in case it explains a later failure.
static void remember_context(struct scan *scan, const char *line) {
  static const char *const dump_ends[] = {"}", "# End machine code"};
  const char *start = scan->lines.start;
  scan->previous = is_prose(line) ? start : NULL;
  if (starts_with(line, "# After ") || starts_with(line, "# Before ")) {
    scan->banner = start;
  } else if (STARTS_WITH_ANY(line, dump_ends)) {
    scan->complaint = NULL;
  } else if (starts_with(line, "in function ")) {
    scan->function = start;
  } else if (scan->previous && (strstr(line, "Result #") || strstr(line, " Op #"))) {
    scan->node = start;
  } else if (scan->previous && !scan->complaint) {
    scan->complaint = start;
    scan->complaint_subject = scan->lines.next;
  }
}

static void add_to_message(struct failure *failure, const char *before, const char *after) {
  replace_string(&failure->message, xformat("%s%s%s%s%s", before, *before ? "\n" : "",
                                            failure->message, *after ? "\n" : "", after));
}

// Returns the opcode of a printed IR instruction: "call" for "%12 = tail call i32 @f()".
static char *ir_opcode(const char *instruction) {
  const char *equals = *instruction == '%' ? strstr(instruction, " = ") : NULL;
  const char *opcode = equals ? equals + strlen(" = ") : instruction;
  size_t length = strspn(opcode, WORD_CHARACTERS);
  return starts_with(opcode + length, " call ") ? xstrdup("call") : xstrndup(opcode, length);
}

// Reads "LLVM ERROR: Broken function found" or "Broken module found". The IR verifier has printed
// its complaint earlier, often followed by the offending instruction, which is indented.
static enum first_error read_broken_ir(struct scan *scan, const char *text) {
  struct failure *failure = scan->failure;
  failure->kind = FAILURE_IR_VERIFIER;
  FREED char *complaint = lines_copy(&scan->lines, scan->complaint);
  FREED char *subject = lines_copy(&scan->lines, scan->complaint ? scan->complaint_subject : NULL);
  if (starts_with(subject, "  ")) {
    failure->subject = xstrdup(line_trim(subject));
    failure->operation = ir_opcode(failure->subject);
    add_to_message(failure, subject, "");
  }
  add_to_message(failure, complaint, "");
  FREED char *general = wording_generalize(complaint);
  failure->signature = xformat("broken IR%s%s", *general ? ": " : "", general);
  if (scan->function)
    failure->function = lines_copy(&scan->lines, scan->function + strlen("in function "));
  // With -verify-each, the message is: Broken module found after pass "NAME", compilation aborted!
  const char *pass = strstr(text, "after pass ");
  if (pass) {
    pass += strlen("after pass ");
    pass += *pass == '"';
    failure->pass = xstrndup(pass, strcspn(pass, "\","));
  }
  // A broken module without a pass may be just an invalid input, which the caller decides from the
  // stack dump.
  return starts_with(text, " module") && !pass ? FIRST_ERROR_BROKEN_MODULE : FIRST_ERROR_FATAL;
}

static enum first_error read_fatal_error(struct scan *scan, const char *text) {
  struct failure *failure = scan->failure;
  failure->kind = FAILURE_FATAL_ERROR;
  if (!message_read(text, failure))
    return FIRST_ERROR_BAD_INPUT;
  // A build with assertions prints the node that it cannot legalize. The node guides the search,
  // but stays out of the signature, which must be the same for every build.
  if (failure->kind == FAILURE_LEGALIZE && scan->node) {
    FREED char *line = lines_copy(&scan->lines, scan->node);
    const char *node = strstr(line, ": ");
    message_set_subject(failure, node ? node + 2 : "");
  }
  // SelectionDAG names the function after the node's whole tree of operands.
  if (failure->kind == FAILURE_CANNOT_SELECT && !failure->function) {
    const char *line;
    while ((line = lines_next(&scan->lines)) && *line == ' ')
      continue;
    const char *name = line ? after_prefix(line, "In function: ") : NULL;
    failure->function = name ? xstrdup(name) : NULL;
  }
  return FIRST_ERROR_FATAL;
}

// One complaint of the machine verifier can stand for many bugs, so the opcode joins the signature.
// The complaint alone becomes the family, which groups those bugs.
static void add_opcode_to_signature(struct failure *failure) {
  replace_string(&failure->family, failure->signature);
  failure->signature = failure->operation ? xformat("%s: %s", failure->family, failure->operation)
                                          : xstrdup(failure->family);
}

static enum first_error read_error(struct scan *scan, const char *text) {
  struct failure *failure = scan->failure;
  failure->kind = FAILURE_ERROR;
  if (!message_read(text, failure))
    return FIRST_ERROR_BAD_INPUT;
  // "Illegal instruction detected" is followed by the instruction.
  const char *line = failure->kind == FAILURE_MACHINE_VERIFIER ? lines_next(&scan->lines) : NULL;
  if (line && !strstr(line, "error: ") && !starts_with(line, "Stack dump") &&
      !starts_with(line, "PLEASE ")) {
    message_set_subject(failure, line);
    add_to_message(failure, "", line);
    add_opcode_to_signature(failure);
  }
  return FIRST_ERROR_ERROR;
}

// Reads an error of the assembler: "<inline asm>:1:2: error: ...", followed by the line of
// assembly.
static enum first_error read_assembler_error(struct scan *scan, const char *text) {
  struct failure *failure = scan->failure;
  const char *error = strstr(text, ": error: ");
  if (!error)
    return FIRST_ERROR_NONE;
  failure->kind = FAILURE_ERROR;
  message_read(error + strlen(": error: "), failure);
  FREED char *general = failure->signature;
  // The prefix tells these errors from the back end's own, and marks them as errors of the program.
  failure->signature = xformat("inline asm: %s", general);
  char *line = lines_next(&scan->lines);
  if (line && !failure->subject) {
    add_to_message(failure, "", line);
    failure->subject = xstrdup(line_trim(line));
  }
  return FIRST_ERROR_ERROR;
}

// Reads an error in a file that inline assembly includes. The error follows the "Included from"
// lines.
static enum first_error read_included_error(struct scan *scan, const char *text) {
  while (text && !strstr(text, ": error: "))
    text = lines_next(&scan->lines);
  if (text)
    replace_string(&scan->failure->message, xstrdup(text));
  return text ? read_assembler_error(scan, text) : FIRST_ERROR_NONE;
}

// Reads a complaint of the machine verifier: "*** Bad machine code: WORDS ***", followed by lines
// such as "- function: NAME" and "- instruction: ...".
static enum first_error read_bad_machine_code(struct scan *scan, const char *text) {
  struct failure *failure = scan->failure;
  failure->kind = FAILURE_MACHINE_VERIFIER;
  failure->guards = message_guards(text);
  FREED char *words = xstrndup(text, strlen(text) - (ends_with(text, " ***") ? strlen(" ***") : 0));
  FREED char *complaint = wording_generalize(words);
  char *line;
  for (int i = 0; i < DETAIL_LINES && (line = lines_next(&scan->lines)) && *line == '-'; i++) {
    if (starts_with(line, "- function:") && !failure->function) {
      failure->function = xstrdup(line_trim(line + strlen("- function:")));
    } else if (starts_with(line, "- instruction:")) {
      add_to_message(failure, "", line);
      char *slot = line_trim(line + strlen("- instruction:"));
      // The instruction may follow its slot index, such as "84B", which is skipped.
      size_t digits = strspn(slot, DIGITS);
      message_set_subject(failure, digits && slot[digits] ? line_trim(slot + digits + 1) : slot);
    }
  }
  // Only the banner of the dump before the complaint names the pass that broke the code.
  if (scan->banner) {
    FREED char *banner = lines_copy(&scan->lines, scan->banner + strlen("# "));
    if (ends_with(banner, "."))
      banner[strlen(banner) - 1] = '\0';
    *banner = (char)tolower((unsigned char)*banner);
    failure->pass = xstrdup(line_trim(strchrnul(banner, ' ')));
    failure->signature = xformat("bad machine code %s: %s", banner, complaint);
  } else {
    failure->signature = xformat("bad machine code: %s", complaint);
  }
  add_opcode_to_signature(failure);
  return FIRST_ERROR_FATAL;
}

static enum first_error read_assertion(struct scan *scan, const char *text) {
  (void)text;
  return assertion_read(scan->lines.line.data, scan->failure) ? FIRST_ERROR_ASSERTION
                                                              : FIRST_ERROR_NONE;
}

// The line before "UNREACHABLE executed" holds either the reason or a dump of the unexpected node.
static enum first_error read_unreachable(struct scan *scan, const char *text) {
  FREED char *reason = lines_copy(&scan->lines, scan->previous);
  bool is_node = *reason == 't' && isdigit((unsigned char)reason[1]);
  if (is_node)
    message_set_subject(scan->failure, reason);
  assertion_read_unreachable(is_node ? "" : reason, text, scan->failure);
  add_to_message(scan->failure, reason, "");
  return FIRST_ERROR_ASSERTION;
}

// Records a failure with a weak signature. Takes ownership of `signature`.
static enum first_error set_crash(struct scan *scan, enum failure_kind kind, char *signature) {
  scan->failure->kind = kind;
  scan->failure->signature = signature;
  scan->failure->guards = GUARD_OPERATIONS;
  return kind == FAILURE_OUT_OF_MEMORY ? FIRST_ERROR_FATAL : FIRST_ERROR_CRASH;
}

static enum first_error read_exception(struct scan *scan, const char *text) {
  if (strstr(text, "bad_alloc"))
    return set_crash(scan, FAILURE_OUT_OF_MEMORY, xstrdup("out of memory"));
  return set_crash(scan, FAILURE_SIGNAL, xformat("uncaught %.*s", (int)strcspn(text, "'"), text));
}

// All heap checks of the C library share one signature, because the layout of the heap decides
// which of them fails.
static enum first_error read_heap_check(struct scan *scan, const char *text) {
  (void)text;
  set_crash(scan, FAILURE_SIGNAL, xstrdup("heap corruption"));
  return FIRST_ERROR_HEAP_CHECK;
}

// Reads a sanitizer's report: "==12==ERROR: AddressSanitizer: heap-use-after-free on address ...".
static enum first_error read_sanitizer(struct scan *scan, const char *text) {
  if (!starts_with(scan->lines.line.data, "=="))
    return FIRST_ERROR_NONE;
  if (starts_with(text, "SEGV"))
    return set_crash(scan, FAILURE_SEGFAULT, xstrdup("segfault"));
  if (starts_with(text, "stack-overflow"))
    return set_crash(scan, FAILURE_STACK_OVERFLOW, xstrdup("stack overflow"));
  if (strstr(text, "out of memory") || starts_with(text, "requested allocation size"))
    return set_crash(scan, FAILURE_OUT_OF_MEMORY, xstrdup("out of memory"));
  const char *address = strstr(text, " on ");
  int length = (int)(address ? (size_t)(address - text) : strcspn(text, ":("));
  return set_crash(scan, FAILURE_SIGNAL, xformat("sanitizer: %.*s", length, text));
}

static enum first_error read_undefined_behaviour(struct scan *scan, const char *text) {
  FREED char *general = wording_generalize(text);
  return set_crash(scan, FAILURE_SIGNAL, xformat("sanitizer: %s", general));
}

// Recognizes a tool's complaint about its input: "llc: error: ..." or "opt: FILE:1:2: error: ...".
// The scan must stop here, because the tool goes on to quote the input, which may hold any text.
static enum first_error read_tool_error(struct scan *scan, const char *text) {
  (void)text;
  const char *line = scan->lines.line.data;
  size_t first_word = strcspn(line, " \t");
  bool from_tool = first_word && line[first_word - 1] == ':' && !is_warning(line);
  return from_tool ? FIRST_ERROR_BAD_INPUT : FIRST_ERROR_NONE;
}

// Each reader gets the text that follows its mark. A reader that has set nothing in the failure may
// decline the line by returning FIRST_ERROR_NONE.
static const struct {
  const char *mark;
  bool anywhere; // If this is false, the mark must start the line.
  enum first_error (*read)(struct scan *scan, const char *text);
} readers[] = {
    {"LLVM ERROR: Broken", false, read_broken_ir},
    {"LLVM ERROR: ", false, read_fatal_error},
    {"error: ", false, read_error},
    {"<unknown>:0: error: ", false, read_error},
    {"<inline asm>:", false, read_assembler_error},
    {"<instantiation>:", false, read_assembler_error},
    {"Included from <inline asm>:", false, read_included_error},
    {"*** Bad machine code: ", false, read_bad_machine_code},
    {"UNREACHABLE executed", false, read_unreachable},
    {"terminate called after throwing an instance of '", false, read_exception},
    {"free(): ", false, read_heap_check},
    {"malloc(): ", false, read_heap_check},
    {"realloc(): ", false, read_heap_check},
    {"munmap_chunk(): ", false, read_heap_check},
    {"malloc_consolidate(): ", false, read_heap_check},
    {"double free or corruption", false, read_heap_check},
    {"corrupted ", false, read_heap_check},
    {"Fatal glibc error: malloc", false, read_heap_check},
    {": malloc.c:", true, read_heap_check},
    {": Assertion ", true, read_assertion},
    {"Sanitizer: ", true, read_sanitizer},
    {": runtime error: ", true, read_undefined_behaviour},
    {": error: ", true, read_tool_error},
};

// Offers the line to each reader whose mark it has, until one accepts it. The line is stored as the
// message first, so that the reader can add other lines to it.
static enum first_error read_line(struct scan *scan, const char *line) {
  for (size_t i = 0; i < COUNT_OF(readers); i++) {
    const char *mark = readers[i].mark;
    if (!readers[i].anywhere && *line != *mark)
      continue;
    const char *found = readers[i].anywhere ? strstr(line, mark) : line;
    const char *text = found ? after_prefix(found, mark) : NULL;
    if (!text)
      continue;
    replace_string(&scan->failure->message, xstrdup(line));
    enum first_error first_error = readers[i].read(scan, text);
    if (first_error != FIRST_ERROR_NONE)
      return first_error;
  }
  return FIRST_ERROR_NONE;
}

enum first_error first_error_read(const struct text *diagnostics, struct failure *failure,
                                  size_t *rest) {
  struct scan scan = {.lines = lines_open(diagnostics->data, diagnostics->length),
                      .failure = failure};
  enum first_error first_error = FIRST_ERROR_NONE;
  for (const char *line; first_error == FIRST_ERROR_NONE && (line = lines_next(&scan.lines));) {
    *rest = (size_t)(scan.lines.next - diagnostics->data);
    // The IR verifier may end its complaint with a type, and without a newline.
    if (ends_with(line, ", compilation aborted!") && strstr(line, "LLVM ERROR: Broken ") &&
        !line_is_command(line))
      line = strstr(line, "LLVM ERROR: Broken ");
    // Skip indented lines and the command line, whose strings are the user's and may hold any text.
    if (!*line || isblank((unsigned char)*line) || line_is_command(line))
      scan.previous = NULL;
    else if ((first_error = read_line(&scan, line)) == FIRST_ERROR_NONE)
      remember_context(&scan, line);
  }
  lines_close(&scan.lines);
  // A reader that declined its line has still left that line as the message.
  if (first_error == FIRST_ERROR_NONE) {
    failure_free(failure);
    *rest = 0;
  }
  return first_error;
}
