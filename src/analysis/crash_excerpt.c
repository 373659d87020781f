#include "analysis/crash_excerpt.h"

#include "diagnostics/lines.h"
#include "diagnostics/stack_dump.h"
#include "diagnostics/stack_frame.h"
#include "syntax/prose.h"
#include "toolchain/tool_info.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_ERROR_LINES = 14,
  MAX_FRAMES = 12,
  MAX_LINE_LENGTH = 300,
  LEAST_ADDRESS_DIGITS = 6,
  LEAST_REPEATS = 4, // A frame that occurs this often is part of an endless recursion.
  SYMBOLIZER_SECONDS = 30,
};

struct excerpt_reader {
  enum failure_kind kind;
  struct list errors, frames, addresses;
  bool in_listing, has_named_frame, is_done;
};

// A build without assertions names DAG nodes by their addresses. Returns the line with the nodes
// numbered, as other builds print them.
static char *without_addresses(const char *line, struct list *addresses) {
  struct text text = {0};
  for (const char *at = line; *at;) {
    size_t digits = starts_with(at, "0x") ? strspn(at + 2, "0123456789abcdef") : 0;
    if (digits < LEAST_ADDRESS_DIGITS || isalnum((unsigned char)at[2 + digits])) {
      text_append(&text, at++, 1);
      continue;
    }
    size_t number = 0;
    char *address = xstrndup(at, 2 + digits);
    while (number < addresses->count && strcmp(addresses->items[number], address) != 0)
      number++;
    list_adopt_once(addresses, address);
    // An address right after a parenthesis is not a node's name, so it is left out.
    if (at > line && at[-1] == '(')
      text_add(&text, "...");
    else
      text_format(&text, "t%zu", number + 1);
    at += 2 + digits;
  }
  return text_take(&text);
}

// Adds a line from before the stack dump to the error, unless it is empty, a repeat, a warning or
// part of a listing.
static void read_error_line(struct excerpt_reader *reader, const char *line) {
  // The machine verifier lists the whole function before it complains.
  if (starts_with(line, "*** Bad machine code"))
    reader->in_listing = false;
  const struct list *errors = &reader->errors;
  bool repeats = errors->count && strcmp(errors->items[errors->count - 1], line) == 0;
  if (!reader->in_listing && *line && !repeats && !strstr(line, "warning: "))
    list_adopt(&reader->errors, reader->kind == FAILURE_ERROR
                                    ? xstrdup(line)
                                    : without_addresses(line, &reader->addresses));
  if (reader->kind == FAILURE_MACHINE_VERIFIER && *line == '#')
    reader->in_listing = true;
}

// Returns the frame's symbol and source line. For a frame without a symbol, returns the library and
// the offset in it, or NULL if those are unknown too.
static char *describe_frame(const char *line, const struct frame *frame) {
  const char *address = strstr(line, " 0x"), *slash = strrchr(line, '/');
  if (!address || !frame->symbolized)
    return *frame->name ? xstrdup(frame->name) : NULL;
  const char *symbol = address + 1 + strcspn(address + 1, " ");
  symbol += strspn(symbol, " ");
  const char *file = slash ? slash + 1 : symbol + (*symbol == '(');
  if (!frame->named)
    return xstrndup(file, strcspn(file, ")"));
  // Parameters make a line long, and seldom tell two frames apart.
  const char *first_slash = strchrnul(symbol, '/'), *end = symbol;
  while (end < first_slash && (*end != '(' || starts_with(end, "(anonymous")))
    end++;
  if (end == first_slash && slash)
    end = symbol + strcspn(symbol, " ");
  while (end[-1] == ' ')
    end--;
  bool has_source = slash && !ends_with(line, ")");
  return xformat("%.*s%s%s", (int)(end - symbol), symbol, has_source ? " at " : "",
                 has_source ? file : "");
}

// Adds a frame to the excerpt if it tells where the compiler failed. The frames that only abort are
// left out, and the excerpt ends where the frames reach the pass manager.
static void read_frame(struct excerpt_reader *reader, const char *line, const struct frame *frame) {
  static const char *const outermost[] = {"PassManager", " main ", "MachineFunctionPass::run"};
  // If the C library has debug information, its frames do not name the library, so they are
  // recognized by their functions.
  static const char *const aborting[] = {" __pthread_kill", " pthread_kill ",  " raise ",
                                         " gsignal ",       " abort ",         " __assert_",
                                         " __GI_",          " _nl_load_domain"};
  bool is_system = frame->system || CONTAINS_ANY(line, aborting);
  reader->is_done = reader->frames.count && CONTAINS_ANY(line, outermost);
  // A bare offset is worth a line only where nothing else says where a crash happened.
  bool wants_offsets =
      reader->kind == FAILURE_STACK_OVERFLOW || (!reader->has_named_frame && !reader->errors.count);
  if (is_system || reader->is_done || (!frame->named && !wants_offsets) ||
      strcmp(frame->name, "llvm::report_fatal_error") == 0)
    return;
  reader->has_named_frame |= frame->named;
  char *description = describe_frame(line, frame);
  if (description)
    list_adopt(&reader->frames, description);
}

// Keeps only the frames that repeat, in sorted order. The point of its cycle at which a recursion
// overflows is chance, but the set of repeating frames is not.
static void keep_cycle(struct list *frames) {
  struct list cycle = {0};
  list_sort(frames);
  for (size_t i = 0; i + LEAST_REPEATS <= frames->count; i++)
    if (strcmp(frames->items[i], frames->items[i + LEAST_REPEATS - 1]) == 0)
      list_adopt_once(&cycle, xstrdup(frames->items[i]));
  list_free(frames);
  *frames = cycle;
}

static void append_lines(struct text *text, const struct list *lines, size_t most,
                         const char *indent) {
  for (size_t i = 0; i < lines->count && i < most; i++) {
    FREED char *line = prose_without_paths(lines->items[i]);
    text_format(text, "%s%.*s%s\n", indent, MAX_LINE_LENGTH, line,
                strlen(line) > MAX_LINE_LENGTH ? "..." : "");
  }
  if (lines->count > most)
    text_format(text, "%s...\n", indent);
}

void crash_excerpt_read(const struct text *diagnostics, enum failure_kind kind,
                        struct crash_excerpt *excerpt) {
  struct excerpt_reader reader = {.kind = kind};
  FREED_BY(lines_close) struct lines lines = lines_open(diagnostics->data, diagnostics->length);
  struct frame frame;
  // The error is all that comes before the stack dump and LLVM's request for a bug report.
  for (char *line; (line = lines_next(&lines)) && !frame_read(line, &frame) &&
                   !starts_with(line, "PLEASE ") && !starts_with(line, "Stack dump");)
    read_error_line(&reader, line);

  FREED_BY(stack_dump_free)
  struct stack_dump dump =
      stack_dump_read(diagnostics->data, diagnostics->length, /*asserting=*/"");
  for (size_t i = 0; i < dump.frames.count && !reader.is_done; i++)
    if (frame_read(dump.frames.items[i], &frame))
      read_frame(&reader, dump.frames.items[i], &frame);

  struct text error = {0}, stack = {0};
  append_lines(&error, &reader.errors, MAX_ERROR_LINES, "");
  FREED char *entry = prose_without_paths(dump.entry ? dump.entry : "");
  text_format(&stack, "%s%s", entry, *entry ? "\n" : "");
  if (kind == FAILURE_STACK_OVERFLOW) {
    keep_cycle(&reader.frames);
    text_add(&stack, reader.frames.count ? "These frames repeat until the stack is full:\n" : "");
  }
  // The frames of a hang only show where it happened to be stopped, which differs in each run.
  if (kind != FAILURE_HANG)
    append_lines(&stack, &reader.frames, MAX_FRAMES, "  ");
  excerpt->error = text_take(&error);
  excerpt->stack = text_take(&stack);
  list_free(&reader.errors);
  list_free(&reader.frames);
  list_free(&reader.addresses);
}

// Returns the vendor and the version of the real tool, and whether it checks assertions.
static char *describe_build(const struct shortest_command *shortest) {
  FREED char *program =
      toolchain_real_tool(shortest->probe.tester.setup.toolchain, &shortest->command);
  FREED char *build = program ? tool_info_build(program, shortest->probe.cancel) : xstrdup("");
  return prose_without_paths(build);
}

struct crash_excerpt crash_excerpt_take(const struct shortest_command *shortest) {
  const struct failure *failure = shortest->probe.failure;
  struct crash_excerpt excerpt = {.build = describe_build(shortest)};
  struct probe probe = probe_in_real_tools(&shortest->probe);
  if (failure->kind != FAILURE_HANG) {
    probe.tester.setup.run.extent = WITH_SYMBOLS;
    probe.tester.setup.run.budget.seconds += SYMBOLIZER_SECONDS;
  }
  FREED_BY(test_free) struct test test = {0};
  bool repeats = probe_run(&probe, &shortest->command, shortest->module, &test) == OUTCOME_SAME;
  // If the real tool does not repeat the failure, the message from the reduction has to do.
  struct text message = {failure->message, strlen(failure->message), 0};
  crash_excerpt_read(repeats ? &test.compilation.result.diagnostics : &message, failure->kind,
                     &excerpt);

  return excerpt;
}

void crash_excerpt_free(struct crash_excerpt *excerpt) {
  free(excerpt->error);
  free(excerpt->stack);
  free(excerpt->build);
}
