// report.md: a draft for LLVM's or ROCm's tracker.
#include "report/dossier.h"

#include "report/extent.h"
#include "report/prose.h"
#include "report/table.h"
#include "support/flags.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INLINE_BYTES = 30000 }; // GitHub takes 65,536 characters in all

static bool is_crash(enum failure_kind kind) {
  return kind != FAILURE_ERROR && kind != FAILURE_HANG;
}

static bool uses_global_isel(const struct dossier *dossier) {
  return flags_enabled(&dossier->recipe.command.flags, "global-isel");
}

char *draft_title(const struct dossier *dossier) {
  char *plain = prose_without_paths(dossier->recipe.probe.failure->title);
  char *title = xformat("[AMDGPU]%s %s", uses_global_isel(dossier) ? "[GlobalISel]" : "", plain);
  free(plain);
  return title;
}

void draft_labels(const struct dossier *dossier, struct list *labels) {
  const struct failure *failure = dossier->recipe.probe.failure;
  const struct {
    const char *name;
    bool applies;
  } rules[] = {
      {"backend:AMDGPU", true},
      // A diagnostic ends the compiler in good order, and leaves no stack.
      {"crash", is_crash(failure->kind) && (*dossier->trace.stack || !*dossier->trace.build)},
      {"hang", failure->kind == FAILURE_HANG},
      {"llvm:globalisel", uses_global_isel(dossier)},
      {"llvm:SelectionDAG",
       !uses_global_isel(dossier) && is_crash(failure->kind) &&
           (strstr(failure->pass, "DAG->DAG") || failure->kind == FAILURE_CANNOT_SELECT)},
      {"llvm:regalloc", failure->kind == FAILURE_REGISTER_ALLOCATION},
      {"regression", extent_last_good(&dossier->matrix)},
  };
  for (size_t i = 0; i < COUNT_OF(rules); i++)
    if (rules[i].applies)
      list_add(labels, rules[i].name);
}

char *draft_run_line(const struct command *command) {
  char *line = command_line(command), *plain = prose_without_paths(line);
  char *run = xformat("; RUN: %s < %%s\n", plain);
  free(plain);
  free(line);
  return run;
}

static void append_opening(struct text *text, const struct dossier *dossier) {
  char *title = draft_title(dossier), *words = strchr(title, ' '), *safe = prose_escape(words);
  text_format(text, "# %.*s%s\n\n", (int)(words - title), title, safe);
  char *version = prose_escape(dossier->finding->version),
       *build = prose_escape(dossier->trace.build);
  text_format(text, "`%s` %s on this module", command_tool(&dossier->recipe.command),
              dossier->recipe.probe.failure->kind == FAILURE_HANG ? "hangs" : "fails");
  if (*build)
    text_format(text, " (%s).", build);
  else
    text_format(text, " (LLVM version %s).", version);
  const struct matrix_release *older = extent_last_good(&dossier->matrix),
                              *newer = extent_fixed_in(&dossier->matrix);
  if (older)
    text_format(text, " LLVM %s compiles it, so it looks like a regression.",
                older->probe.judge.engine->version);
  if (newer)
    text_format(text, " LLVM %s compiles it, so it may be fixed already.",
                newer->probe.judge.engine->version);
  text_add(text, "\n\n");
  free(build);
  free(version);
  free(safe);
  free(title);
}

static void append_reproducer(struct text *text, const struct dossier *dossier) {
  const struct recipe *recipe = &dossier->recipe;
  bool fits = strlen(recipe->module) <= MAX_INLINE_BYTES;
  char *run = draft_run_line(&recipe->command), *link = explorer_link(dossier);
  char *file = xformat("%s\n%s", run, fits ? recipe->module : "; The module is in reduced.ll.");
  prose_append_block(text, "llvm", file);
  if (link)
    text_format(text, "\n[Open it in Compiler Explorer](%s)\n", link);
  free(file);
  free(link);
  free(run);
}

static void append_failure(struct text *text, const struct dossier *dossier) {
  const struct failure *failure = dossier->recipe.probe.failure;
  text_add(text, "\n## Error\n\n");
  const struct trace *trace = &dossier->trace;
  char *plain = prose_without_paths(failure->title);
  char *title = failure->kind == FAILURE_HANG ? xformat("Still running after %g s\n",
                                                        dossier->recipe.probe.judge.timeout_seconds)
                                              : xformat("%s\n", plain);
  char *both =
      xformat("%s%s%s", *trace->error && failure->kind != FAILURE_HANG ? trace->error : title,
              *trace->stack ? "\n" : "", trace->stack);
  prose_append_block(text, "text", both);
  free(both);
  free(title);
  free(plain);
  if (failure->kind == FAILURE_ERROR)
    text_add(
        text,
        "\nThis is a diagnostic and no crash, so it is a bug only if the module should compile.\n");
  if (dossier->mir.pass) {
    char *flag = xformat("-run-pass=%s", dossier->mir.pass), *code = prose_code(flag);
    text_format(text, "\n%s alone reproduces it, on `before-pass.mir`.\n", code);
    free(code);
    free(flag);
  }
}

static void append_findings(struct text *text, const struct dossier *dossier) {
  char *table = table_text(&dossier->matrix, true),
       *changes = triggers_markdown(&dossier->triggers);
  text_format(text, "\n## Where it fails\n\n%s", table);
  if (*changes)
    text_format(text,
                "\n## What triggers it\n\nWith one thing changed at a time, under the RUN line "
                "above:\n\n%s",
                changes);
  free(changes);
  free(table);
}

static void append_closing(struct text *text, const struct dossier *dossier) {
  struct list labels = {0};
  draft_labels(dossier, &labels);
  char *joined = list_join(&labels, "`, `");
  uint64_t before = dossier->finding->input_facts.instructions,
           after = dossier->reduction->result.facts.instructions;
  text_add(text, "\n## Notes\n\n- `test.ll` is a lit test that passes once this is fixed.\n");
  text_format(text, "- amdgpu-reduce drafted this report");
  if (after < before)
    text_format(text, ", and reduced the input from %" PRIu64 " instructions to %" PRIu64, before,
                after);
  text_format(text, ".%s%s\n",
              dossier->reduction->status == REDUCTION_DONE ? "" : " The reduction was cut short.",
              dossier->has_original ? " The input is `original.ll.gz`." : "");
  text_format(text, "- Suggested labels: `%s`\n", joined);
  free(joined);
  list_free(&labels);
}

char *draft_markdown(const struct dossier *dossier) {
  struct text text = {0};
  append_opening(&text, dossier);
  append_reproducer(&text, dossier);
  append_failure(&text, dossier);
  append_findings(&text, dossier);
  append_closing(&text, dossier);
  return text_take(&text);
}
