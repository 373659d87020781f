// report.md: a draft for LLVM's or ROCm's tracker.
#include "report/report_data.h"

#include "report/lit.h"
#include "report/matrix_summary.h"
#include "report/matrix_table.h"
#include "report/prose.h"
#include "syntax/command_flags.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INLINE_BYTES = 30000 }; // GitHub takes 65,536 characters in all

static bool is_crash(enum failure_kind kind) {
  return kind != FAILURE_ERROR && kind != FAILURE_HANG;
}

static bool uses_global_isel(const struct report_data *data) {
  return flags_enabled(&data->shortest.command.flags, "global-isel");
}

char *issue_title(const struct report_data *data) {
  FREED char *plain = prose_without_paths(data->shortest.probe.failure->title);
  return xformat("[AMDGPU]%s %s", uses_global_isel(data) ? "[GlobalISel]" : "", plain);
}

void issue_labels(const struct report_data *data, struct list *labels) {
  const struct failure *failure = data->shortest.probe.failure;
  const struct {
    const char *name;
    bool applies;
  } rules[] = {
      {"backend:AMDGPU", true},
      // A diagnostic ends the compiler in good order, and leaves no stack.
      {"crash", is_crash(failure->kind) && (*data->excerpt.stack || !*data->excerpt.build)},
      {"hang", failure->kind == FAILURE_HANG},
      {"llvm:globalisel", uses_global_isel(data)},
      {"llvm:SelectionDAG",
       !uses_global_isel(data) && is_crash(failure->kind) &&
           (strstr(failure->pass, "DAG->DAG") || failure->kind == FAILURE_CANNOT_SELECT)},
      {"llvm:regalloc", failure->kind == FAILURE_REGISTER_ALLOCATION},
      {"regression", matrix_last_good(&data->matrix) || data->baseline->settings->good},
  };
  for (size_t i = 0; i < COUNT_OF(rules); i++)
    if (rules[i].applies)
      list_add(labels, rules[i].name);
}

static void append_opening(struct text *text, const struct report_data *data) {
  FREED char *title = issue_title(data), *safe = prose_escape(strchr(title, ' '));
  text_format(text, "# %.*s%s\n\n", (int)strcspn(title, " "), title, safe);
  FREED char *version = prose_escape(data->baseline->version),
             *build = prose_escape(data->excerpt.build);
  text_format(text, "`%s` %s on this module", command_tool(&data->shortest.command),
              data->shortest.probe.failure->kind == FAILURE_HANG ? "hangs" : "fails");
  if (*build)
    text_format(text, " (%s).", build);
  else
    text_format(text, " (LLVM version %s).", version);
  const struct matrix_release *older = matrix_last_good(&data->matrix),
                              *newer = matrix_fixed_in(&data->matrix);
  const struct good_compiler *good = data->baseline->settings->good;
  FREED char *good_version = good ? prose_escape(good->version) : NULL;
  if (good_version)
    text_format(text, " LLVM %s compiles %s.", good_version,
                probe_holds(&data->shortest.probe, &data->shortest.command, data->shortest.module)
                    ? "it"
                    : "the reduced file of this report");
  else if (older)
    text_format(text, " LLVM %s compiles it, so it looks like a regression.",
                older->engine->version);
  if (newer)
    text_format(text, " LLVM %s compiles it, so it may be fixed already.", newer->engine->version);
  const struct build_facts *origin = &data->baseline->input->build;
  if (origin->toolchain) {
    FREED char *plain = prose_without_paths(origin->toolchain), *toolchain = prose_escape(plain),
               *gpus = prose_escape(origin->gpus ? origin->gpus : data->baseline->gpu);
    text_format(text, " It comes from a build for %s with %s.", gpus, toolchain);
  }
  text_add(text, "\n\n");
  if (data->advice.cause == CAUSE_PROGRAM) {
    FREED char *said = list_join(&data->advice.sentences, " "), *escaped = prose_escape(said);
    text_format(text, "**This is probably no compiler bug.** %s\n\n", escaped);
  }
}

static void append_reproducer(struct text *text, const struct report_data *data) {
  const struct shortest_command *shortest = &data->shortest;
  bool fits = strlen(shortest->module) <= MAX_INLINE_BYTES;
  FREED char *run = lit_public_run_line(&shortest->command),
             *link = data->baseline->input->is_mir ? NULL : explorer_link(data);
  const struct file_form *form = command_form(&shortest->command);
  FREED char *file =
      fits ? xformat("%s\n\n%s", run, shortest->module)
           : xformat("%s\n\n%s The module is in test%s.", run, form->comment, form->ending);
  prose_append_block(text, form->language, file);
  if (shortest->has_advanced)
    text_add(text, "\nThis is the IR as it reaches that pass. `reduced.ll` is what the whole "
                   "pipeline starts from.\n");
  if (link)
    text_format(text, "\n[Open it in Compiler Explorer](%s)\n", link);
}

static void append_failure(struct text *text, const struct report_data *data) {
  const struct failure *failure = data->shortest.probe.failure;
  text_add(text, "\n## Error\n\n");
  const struct crash_excerpt *excerpt = &data->excerpt;
  FREED char *plain = prose_without_paths(failure->title);
  FREED char *title =
      failure->kind == FAILURE_HANG
          ? xformat("Still running after %g s\n",
                    data->shortest.probe.tester.setup.options.limits.timeout_seconds)
          : xformat("%s\n", plain);
  FREED char *both =
      xformat("%s%s%s", *excerpt->error && failure->kind != FAILURE_HANG ? excerpt->error : title,
              *excerpt->stack ? "\n" : "", excerpt->stack);
  prose_append_block(text, "text", both);
  if (failure->kind == FAILURE_ERROR)
    text_add(
        text,
        "\nThis is a diagnostic and no crash, so it is a bug only if the module should compile.\n");
  if (failure->kind == FAILURE_IR_VERIFIER && *failure->pass) {
    FREED char *pass = prose_code(failure->pass);
    text_format(text, "\nThe IR is valid before the pass %s, and broken after it.\n", pass);
  }
  if (data->shortest.first_complaint) {
    FREED char *later = prose_code(data->reduction->result.failure.signature);
    text_format(text, "\nLater passes work on the broken IR, and `reduced.ll` ends with %s.\n",
                later);
  } else if (data->shortest.breaking_passes) {
    FREED char *passes = prose_code(data->shortest.breaking_passes);
    text_format(text,
                "\nThe IR is broken already after %s, so the pass that trips may be innocent.\n",
                passes);
  }
  if (data->late.finding)
    text_format(text, "\n%s\n", data->late.finding);
  if (data->late.reduced && !data->has_mir_test)
    text_add(text, "\nThe release that compiles the module still fails on that MIR, so its fix is "
                   "in an earlier pass.\n");
}

static void append_findings(struct text *text, const struct report_data *data) {
  FREED char *table = matrix_table(&data->matrix, &table_in_markdown),
             *changes = variants_markdown(&data->variants);
  text_format(text, "\n## Where it fails\n\n%s", table);
  if (*changes)
    text_format(text,
                "\n## What triggers it\n\nWith one thing changed at a time, under the RUN line "
                "above:\n\n%s",
                changes);
}

static void append_closing(struct text *text, const struct report_data *data) {
  FREED_BY(list_free) struct list labels = {0};
  issue_labels(data, &labels);
  FREED char *joined = list_join(&labels, "`, `");
  uint64_t before = data->baseline->input_facts.instructions,
           after = data->reduction->result.facts.instructions;
  const char *ending = command_form(&data->shortest.command)->ending;
  FREED char *refusing = lit_test_of_diagnostic(data);
  if (refusing) {
    text_format(text,
                "\n## If the fix is a diagnostic\n\n`test%s` expects the module to compile. If "
                "LLVM should refuse it, these lines take the place of its RUN and CHECK lines:\n\n",
                ending);
    prose_append_block(text, "text", refusing);
  }
  text_format(text, "\n## Notes\n\n- `test%s` is a lit test that passes once this is fixed.\n",
              ending);
  if (data->has_mir_test)
    text_add(text, "- `test.mir` is one for a fix in that machine pass.\n");
  text_format(text, "- amdgpu-reduce drafted this report");
  if (after < before)
    text_format(text, ", and reduced the input from %" PRIu64 " instructions to %" PRIu64, before,
                after);
  text_add(text,
           data->reduction->status == REDUCTION_DONE ? "." : ". The reduction was cut short.");
  if (data->has_original)
    text_format(text, " The input is `original%s.gz`.", ending);
  text_add(text, "\n");
  text_format(text, "- Suggested labels: `%s`\n", joined);
}

char *issue_markdown(const struct report_data *data) {
  struct text text = {0};
  append_opening(&text, data);
  append_reproducer(&text, data);
  append_failure(&text, data);
  append_findings(&text, data);
  append_closing(&text, data);
  return text_take(&text);
}
