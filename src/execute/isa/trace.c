#include "execute/isa/trace.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_EVENTS = 1 << 20, MAX_LINES = 40 };

void trace_add(struct trace *trace, struct trace_event event) {
  event.step = trace->step;
  event.line = trace->line;
  if (!trace->is_muted && trace->events.count < MAX_EVENTS)
    ARRAY_PUSH(trace->events, event);
}

void trace_read(struct trace *trace, uint64_t location, bool is_written) {
  if (is_written || !trace->is_preserving)
    trace_add(trace, (struct trace_event){.kind = is_written ? READS : READS_UNWRITTEN,
                                          .location = location});
}

void trace_write(struct trace *trace, uint64_t location, uint32_t value) {
  trace_add(trace, (struct trace_event){.kind = WRITES, .location = location, .value = value});
}

static void append_location(struct text *text, uint64_t location) {
  uint64_t index = (location - FIRST_VGPR_LOCATION) / MAX_LANES;
  if (location >= FIRST_PRIVATE_LOCATION)
    text_format(text, "stack[%" PRIu64 "]", 4 * (location - FIRST_PRIVATE_LOCATION));
  else if (location >= FIRST_VGPR_LOCATION)
    text_format(text, "%c%" PRIu64, index < FIRST_AGPR ? 'v' : 'a', index % FIRST_AGPR);
  else if (location < VCC)
    text_format(text, "s%" PRIu64, location);
  else
    text_add(text, location == SCC_LOCATION   ? "scc"
                   : location == M0           ? "m0"
                   : location / 2 == VCC / 2  ? "vcc"
                   : location / 2 == EXEC / 2 ? "exec"
                                              : "ttmp");
  if (location / 2 == VCC / 2 || location / 2 == EXEC / 2)
    text_add(text, location % 2 ? "_hi" : "_lo");
}

// Returns the remarks on one step, which are empty if the store does not depend on it. The map has
// the locations whose values are still to be explained, by their numbers plus one.
static char *follow_step(const struct trace_event *first, const struct trace_event *end,
                         struct map *is_needed, bool has_found_store) {
  struct text remarks = {0};
  bool takes_part = false;
  for (const struct trace_event *event = first; event < end; event++) {
    bool is_store = event->kind == STORES_WATCHED && !has_found_store;
    if (!is_store && (event->kind < WRITES || event->kind == STORES_WATCHED ||
                      !map_get_word(is_needed, event->location + 1)))
      continue;
    text_add(&remarks, remarks.length ? ", " : "");
    if (!is_store)
      append_location(&remarks, event->location);
    if (event->kind == SKIPS)
      text_add(&remarks, " is not written, as the lane is off");
    else
      text_format(&remarks, "%s 0x%08" PRIx32, is_store ? "stores" : " =", event->value);
    takes_part |= event->kind != SKIPS;
    if (event->kind == WRITES)
      map_put_word(is_needed, event->location + 1, false);
  }
  for (const struct trace_event *event = first; takes_part && event < end; event++) {
    if (event->kind <= READS_UNWRITTEN)
      map_put_word(is_needed, event->location + 1, true);
    if (event->kind == READS_UNWRITTEN) {
      text_add(&remarks, ", ");
      append_location(&remarks, event->location);
      text_add(&remarks, " was never written");
    }
  }
  return text_take(&remarks);
}

void trace_slice(const struct trace *trace, const struct assembly *assembly, struct list *lines) {
  FREED_BY(map_free) struct map is_needed = {0}, has_line = {0};
  FREED_BY(list_free) struct list backwards = {0};
  // A full trace may lack the last watched store, and would then explain an earlier one.
  if (trace->events.count == MAX_EVENTS)
    return;
  for (size_t end = trace->events.count, start; end && backwards.count < MAX_LINES; end = start) {
    const struct trace_event *events = trace->events.items;
    for (start = end - 1; start && events[start - 1].step == events[end - 1].step;)
      start--;
    FREED char *remarks = follow_step(events + start, events + end, &is_needed, backwards.count);
    // Of a loop, only the last round is shown.
    if (!*remarks || map_get_word(&has_line, events[start].line + 1))
      continue;
    map_put_word(&has_line, events[start].line + 1, true);
    FREED char *instruction = assembly_spell(&assembly->code.items[events[start].line]);
    list_adopt(&backwards, xformat("%-48s ; %s", instruction, remarks));
  }
  for (size_t i = backwards.count; i--;)
    list_add(lines, backwards.items[i]);
}
