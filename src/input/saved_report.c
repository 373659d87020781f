#include "input/saved_report.h"

#include "diagnostics/shown_failure.h"
#include "format/formats.h"
#include "input/file_type.h"
#include "input/find_commands.h"
#include "input/html.h"
#include "input/pasted_modules.h"
#include "input/prose_commands.h"
#include "input/release_hint.h"
#include "support/error.h"
#include "syntax/lookalikes.h"

#include <string.h>

// Form feeds are the line breaks that HTML's tags made; they do not count as lines of the file.
static const char breaks[] = "\n\f";

bool text_is_saved_report(const char *text) {
  return strstr(text, "```") || strstr(text, "\n~~~") || starts_with(text, "~~~") ||
         html_is_page(text);
}

// Replaces each ">" at the start of a line with a space. That sign marks a quotation, or is the
// prompt of a continued command.
static void blank_quote_marks(char *text) {
  for (; *text; text = prose_line_after(text))
    for (; *text == '>' || *text == ' '; text++)
      *text = ' ';
}

// Finds the end of the block of text at `start`, and returns where the next block starts. A block
// ends at any code fence or shell prompt. Fences are not paired, because reports nest them in
// <pre>, forget them, and put them on a line with code.
static const char *find_block_end(const char *start, const char **end) {
  for (const char *line = start; *line; line = prose_line_after(line)) {
    size_t length = strcspn(line, breaks);
    const char *first = line + strspn(line, " \t");
    const char *fence = starts_with(first, "~~~") ? first : memmem(line, length, "```", 3);
    if (fence) {
      *end = fence == first ? line : fence;
      const char *rest = fence + strspn(fence, "`~");
      FREED char *info = xstrndup(rest, strcspn(rest, breaks));
      // The text after a fence usually names a language and is skipped, but it may be the first
      // line of IR.
      bool is_code = file_type_starts_as_ir(info) || *info == ';';
      return is_code ? rest : prose_line_after(rest);
    }
    if (prose_after_prompt(line)) {
      *end = line;
      return prose_line_after(line);
    }
  }
  return *end = start + strlen(start);
}

enum { BEST_RANK = 3 };

// Ranks a block as the report's module. A whole module beats a function that a log has dumped,
// which beats a quoted declaration. A block that is recognized as another format than IR, which is
// formats[0], counts as a whole module.
static int rank_as_module(const char *block) {
  return format_of_text(block) != formats[0]
             ? BEST_RANK
             : 2 * file_type_defines_function(block) + file_type_starts_as_ir(block);
}

// Adds the blocks of this rank to the modules.
static void add_blocks(const char *text, int rank, struct list *modules) {
  for (const char *start = text, *next, *end; *start; start = next) {
    next = find_block_end(start, &end);
    char *block = xstrndup(start, (size_t)(end - start));
    for (char *feed = block; (feed = strchr(feed, '\f'));)
      *feed = '\n';
    if (rank_as_module(block) == rank)
      pasted_module_add(text, start, block, modules);
    else
      free(block);
  }
}

// Whole blocks come first, as LLVM can point at a mistake in those. The IR within other blocks, or
// outside any, follows. A block without a function counts only if there is nothing else.
static void find_modules(const char *text, struct list *modules) {
  add_blocks(text, BEST_RANK, modules);
  FREED char *lines = xstrdup(text);
  for (char *feed = lines; (feed = strchr(feed, '\f'));)
    *feed = '\n';
  pasted_modules_add(lines, modules);
  for (int rank = BEST_RANK - 1; rank && !modules->count; rank--)
    add_blocks(text, rank, modules);
}

void pasted_text_read_facts(const char *text, struct input *input) {
  commands_add_standalone(text, input);
  FOR_ITEMS(module, input->pasted_modules)
    if (!input->commands.count)
      commands_add_run_lines(*module, input);
  if (!input->commands.count)
    commands_add_run_lines(text, input);
  if (!input->commands.count)
    commands_add_from_sentences(text, input);
  if (!input->commands.count)
    commands_add_from_clang(text, input);
  input->quoted = shown_is_of_llvm(text) ? shown_excerpt(text) : NULL;
  input->release = release_from_header(*input->pasted_modules.items);
  if (!input->release)
    input->release = release_from_log(text);
}

bool saved_report_read(const char *text, struct input *input, char **error) {
  FREED_BY(text_free) struct text plain = {0};
  if (html_is_page(text)) {
    html_to_text(text, &plain);
    lookalikes_replace(&plain);
  } else {
    text_add(&plain, text);
  }
  blank_quote_marks(plain.data);
  find_modules(plain.data, &input->pasted_modules);
  const char *refusal =
      input->pasted_modules.count
          ? file_type_refuse_text(*input->pasted_modules.items)
          : "is a report in which no block holds LLVM IR or MIR; if the IR is attached "
            "or linked, save that and give this file to --log";
  if (!refusal)
    pasted_text_read_facts(plain.data, input);
  return !refusal || FAIL(error, "%s", refusal);
}
