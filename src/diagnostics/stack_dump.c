#include "diagnostics/stack_dump.h"

#include "diagnostics/assertion.h"
#include "diagnostics/lines.h"
#include "diagnostics/stable_wording.h"
#include "diagnostics/stack_frame.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
  HANDLER_FRAMES = 8,    // At most this many frames belong to LLVM's signal handler.
  TOP_FRAMES = 12,       // Names are looked for in this many frames below a fault.
  CALLER_FRAMES = 20,    // An assertion needs more frames, as those of abort() come first.
  CALLER_OFFSETS = 2,    // An unoptimized build has a frame for each accessor on the way.
  ENGINE_NAMES = 3,      // An engine looks up no more names than this.
  SIGNATURE_NAMES = 2,   // A signature has few names, as deeper callers change in a reduction.
  OFFSET_FRAMES = 2,     // Few offsets count below a fault, for the same reason.
  OVERFLOW_FRAMES = 250, // This many frames mean a stack overflow; LLVM prints at most 256.
  PAGE_MASK = 0xfff,     // These bits of an address are the same in every process.
};

// Returns the plain name of a function that is printed as @name, or as @"name" with \XX escapes.
static char *unquote(const char *name, size_t length) {
  if (length && *name == '@') {
    name++;
    length--;
  }
  if (length < 2 || *name != '"')
    return xstrndup(name, length);
  struct text out = {0};
  for (size_t i = 1; i < length - 1; i++) {
    char byte = name[i];
    if (byte == '\\' && name[i + 1] == '\\') {
      i++;
    } else if (byte == '\\' && isxdigit((unsigned char)name[i + 1]) &&
               isxdigit((unsigned char)name[i + 2])) {
      byte = (char)strtoul((char[]){name[i + 1], name[i + 2], '\0'}, NULL, 16);
      i += 2;
    }
    text_append(&out, &byte, 1);
  }
  return text_take(&out);
}

// Reads the pass and the function from a "Running pass" line. The legacy pass manager writes 'pass'
// and '@function', and the new pass manager writes "pass" and "function".
static void read_running_pass(struct stack_dump *stack, const char *line) {
  const char *pass = after_prefix(line + strspn(line, DIGITS ". \t"), "Running pass ");
  if (!pass || (*pass != '\'' && *pass != '"'))
    return;
  char quote = *pass++;
  const char *end = strchrnul(pass, quote);

  replace_string(&stack->entry, xstrdup(strstr(line, "Running pass")));
  FREED char *printed = xstrndup(pass, (size_t)(end - pass));
  // The new pass manager does not name the failing machine pass or loop pass, but the whole group
  // that runs together. The members depend on the flags and the release, so they are left out.
  const char *group = quote == '"' ? strchr(printed, '(') : NULL;
  replace_string(&stack->pass, group && strchr(group, ',')
                                   ? xformat("%.*s(...)", (int)strcspn(pass, "<("), pass)
                                   : xstrdup(printed));

  const char *unit = *end ? end + 1 : end;
  const char *name = after_prefix(unit, " on function ");
  if (!name)
    name = after_prefix(unit, " on machine function ");
  const char *close = name && *name == quote ? strrchr(name + 1, quote) : NULL;
  if (!close)
    return;
  size_t length = (size_t)(close - ++name);
  replace_string(&stack->function, quote == '"' ? xstrndup(name, length) : unquote(name, length));
}

static bool is_pass_manager(const struct frame *frame) {
  static const char *const marks[] = {"PassManager", "PassAdaptor", "PassModel",
                                      "MachineFunctionPass::runOnFunction"};
  return CONTAINS_ANY(frame->name, marks);
}

// Counts the leading frames that belong to the signal handler. llc's backtrace starts in its
// handler, whose last frame is the C library's signal trampoline.
static size_t count_handler_frames(const struct frame *frames, size_t count, bool from_llc) {
  size_t known = 0;
  for (size_t i = 0; i < count && i < HANDLER_FRAMES; i++) {
    if (starts_with(frames[i].name, "llvm::sys::PrintStackTrace") ||
        starts_with(frames[i].name, "llvm::sys::RunSignalHandlers"))
      known = i + 1;
    if (frames[i].system)
      return known || from_llc ? i + 1 : 0;
  }
  return known;
}

static void add_offset(struct location *location, const struct frame *frame) {
  uint64_t pair[] = {location->offsets, frame->address & PAGE_MASK};
  location->offsets = hash_bytes(pair, sizeof pair);
}

// Collects the names or offsets of the frames nearest to a fault.
static void read_top_frames(struct location *top, const struct frame *frames, size_t count) {
  size_t named = 0, llvm_frames = 0;
  for (size_t i = 0; i < count && i < TOP_FRAMES && !is_pass_manager(&frames[i]); i++) {
    const struct frame *frame = &frames[i];
    if (*frame->name && named < ENGINE_NAMES && top->names.count < SIGNATURE_NAMES)
      list_add(&top->names, frame->name);
    // An engine names only its first few frames from the dynamic linker's symbols. Later names are
    // ignored here, so that llc and an engine give the same signature.
    named += frame->named && !frame->symbolized;
    if (!frame->system && llvm_frames++ < OFFSET_FRAMES && !*frame->name)
      add_offset(top, frame);
  }
}

// Whether the frame is of the function that the assertion's message names.
static bool is_asserting(const struct frame *frame, const char *asserting) {
  const char *last = strrchr(frame->function, ':');
  FREED char *opening = xformat("%s(", last ? last + 1 : frame->function);
  return *frame->function && strstr(asserting, opening);
}

// Collects the callers of a shared assertion. Names count only up to the first unnamed frame,
// because that frame may be the one at fault. An unnamed first frame is the exception: in an
// unoptimized build it is the asserting function, which is inline and not exported.
static void read_callers(struct location *callers, const struct frame *frames, size_t count,
                         const char *asserting) {
  size_t unnamed = 0;
  bool may_skip = true;
  for (size_t i = 0; i < count && i < CALLER_FRAMES && !is_pass_manager(&frames[i]); i++) {
    const struct frame *frame = &frames[i];
    bool is_first = may_skip && !frame->system;
    may_skip &= frame->system;
    if (is_first && !*frame->function) {
      add_offset(callers, frame);
      continue;
    }
    // The C library, casts, containers and the asserting function itself are the same for every bug
    // behind the assertion, so they are skipped.
    if (frame->system || assertion_is_helper(frame->function) ||
        (is_first && is_asserting(frame, asserting)))
      continue;
    // The callers are either all names or all offsets, so a frame of the other sort ends the
    // search.
    if (callers->names.count == SIGNATURE_NAMES || unnamed == CALLER_OFFSETS ||
        (*frame->function ? unnamed : callers->names.count))
      return;
    if (*frame->function) {
      list_add(&callers->names, frame->function);
    } else {
      add_offset(callers, frame);
      unnamed++;
    }
  }
}

struct stack_dump stack_dump_read(const char *bytes, size_t length, const char *asserting) {
  struct stack_dump stack = {0};
  struct frame top[HANDLER_FRAMES + CALLER_FRAMES], frame;
  size_t count = 0;
  bool from_llc = false;
  FREED_BY(lines_close) struct lines lines = lines_open(bytes, length);
  for (const char *line; (line = lines_next(&lines));) {
    if (!*line)
      continue;
    if (line_is_command(line)) {
      // A dump that repeats the command comes from LLVM's signal handler, whose frames must be
      // dropped.
      from_llc = true;
    } else if (frame_read(line, &frame)) {
      if (count < COUNT_OF(top))
        top[count] = frame;
      count++;
      list_add(&stack.frames, line);
      stack.in_pass_manager |= is_pass_manager(&frame);
    } else if (count && stack.pass && strcmp(line, "Stack dump:") == 0) {
      // A second dump starts here, and only the first is wanted.
      break;
    } else {
      read_running_pass(&stack, line);
    }
  }

  // Every frame was counted, but only the first ones were kept in `top`.
  stack.overflowed = count >= OVERFLOW_FRAMES;
  count = count < COUNT_OF(top) ? count : COUNT_OF(top);
  size_t handler = count_handler_frames(top, count, from_llc);
  for (size_t i = 0; i < handler; i++)
    list_remove(&stack.frames, 0);
  read_top_frames(&stack.top, top + handler, count - handler);
  read_callers(&stack.callers, top + handler, count - handler, asserting);
  return stack;
}

void stack_dump_free(struct stack_dump *stack) {
  free(stack->pass);
  free(stack->function);
  free(stack->entry);
  list_free(&stack->frames);
  list_free(&stack->top.names);
  list_free(&stack->callers.names);
}
