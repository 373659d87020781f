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
  HANDLER_FRAMES = 8,    // at most this many belong to LLVM's signal handler
  TOP_FRAMES = 12,       // how far below the fault names are looked for
  CALLER_FRAMES = 20,    // the same below an assertion, with the C library's frames for abort()
  CALLER_OFFSETS = 2,    // an unoptimized build has a frame for each accessor on the way
  ENGINE_NAMES = 3,      // an engine looks up no more names than this
  SIGNATURE_NAMES = 2,   // callers further down change while a module shrinks
  OFFSET_FRAMES = 2,     // likewise
  OVERFLOW_FRAMES = 250, // LLVM prints at most 256
  PAGE_MASK = 0xfff,     // the part of an address that is the same in every process
};

// @name, or @"name" with \XX escapes.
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

// The legacy pass manager writes 'pass' and '@function', the new one "pass" and "function".
static void read_entry(struct stack_dump *stack, const char *line) {
  const char *pass = after_prefix(line + strspn(line, DIGITS ". \t"), "Running pass ");
  if (!pass || (*pass != '\'' && *pass != '"'))
    return;
  char quote = *pass++;
  const char *end = strchrnul(pass, quote);

  replace_string(&stack->entry, xstrdup(strstr(line, "Running pass")));
  replace_string(&stack->printed_pass, xstrndup(pass, (size_t)(end - pass)));
  // The new pass manager names no machine pass or loop pass, but all that run together. Which those
  // are depends on the flags and the release.
  const char *group = quote == '"' ? strchr(stack->printed_pass, '(') : NULL;
  replace_string(&stack->pass, group && strchr(group, ',')
                                   ? xformat("%.*s(...)", (int)strcspn(pass, "<("), pass)
                                   : xstrdup(stack->printed_pass));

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

// llc's backtrace starts in its signal handler, which ends with the C library's trampoline.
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

static void read_top(struct location *top, const struct frame *frames, size_t count) {
  size_t named = 0, own = 0;
  for (size_t i = 0; i < count && i < TOP_FRAMES && !is_pass_manager(&frames[i]); i++) {
    const struct frame *frame = &frames[i];
    if (*frame->name && named < ENGINE_NAMES && top->names.count < SIGNATURE_NAMES)
      list_add(&top->names, frame->name);
    named += frame->named && !frame->symbolized;
    if (!frame->system && own++ < OFFSET_FRAMES && !*frame->name)
      add_offset(top, frame);
  }
}

static bool is_asserting(const struct frame *frame, const char *asserting) {
  const char *last = strrchr(frame->function, ':');
  FREED char *opening = xformat("%s(", last ? last + 1 : frame->function);
  return *frame->function && strstr(asserting, opening);
}

// Names count only up to a frame that has none, as that may be the one at fault. The very first is
// the exception: without optimization it is the asserting function, which is inline and not
// exported.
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
    if (frame->system || assertion_is_helper(frame->function) ||
        (is_first && is_asserting(frame, asserting)))
      continue;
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
      from_llc = true;
    } else if (frame_read(line, &frame)) {
      if (count < COUNT_OF(top))
        top[count] = frame;
      count++;
      list_add(&stack.frames, line);
      stack.in_pass_manager |= is_pass_manager(&frame);
    } else if (count && stack.pass && strcmp(line, "Stack dump:") == 0) {
      break;
    } else {
      read_entry(&stack, line);
    }
  }

  stack.overflowed = count >= OVERFLOW_FRAMES;
  stack.was_not_walked = !count && !from_llc;
  count = count < COUNT_OF(top) ? count : COUNT_OF(top);
  size_t handler = count_handler_frames(top, count, from_llc);
  for (size_t i = 0; i < handler; i++)
    list_remove(&stack.frames, 0);
  read_top(&stack.top, top + handler, count - handler);
  read_callers(&stack.callers, top + handler, count - handler, asserting);
  return stack;
}

void stack_dump_free(struct stack_dump *stack) {
  free(stack->pass);
  free(stack->function);
  free(stack->printed_pass);
  free(stack->entry);
  list_free(&stack->frames);
  list_free(&stack->top.names);
  list_free(&stack->callers.names);
}
