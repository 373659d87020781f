#include "report/issue_markdown.h"

#include "analysis/matrix_history.h"
#include "diagnostics/lines.h"
#include "report/compiler_explorer.h"
#include "report/explanation_text.h"
#include "report/issue_title.h"
#include "report/late_failure_text.h"
#include "report/lit_test.h"
#include "report/matrix_table.h"
#include "report/regression_report.h"
#include "report/variants_text.h"
#include "syntax/command_flags.h"
#include "syntax/lit.h"
#include "syntax/prose.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INLINE_BYTES = 30000 }; // GitHub limits a whole issue to 65,536 characters.

static bool is_crash(enum failure_kind kind) {
  return kind != FAILURE_ERROR && kind != FAILURE_HANG;
}

static bool uses_global_isel(const struct findings *findings) {
  return flags_enabled(&findings->shortest.command.flags, "global-isel");
}

void issue_labels(const struct findings *findings, struct list *labels) {
  const struct failure *failure = findings->shortest.probe.failure;
  const struct {
    const char *name;
    bool applies;
  } rules[] = {
      {"backend:AMDGPU", true},
      // A diagnostic ends the compiler in good order, and leaves no stack.
      {"crash", is_crash(failure->kind) && (*findings->excerpt.stack || !*findings->excerpt.build)},
      {"hang", failure->kind == FAILURE_HANG},
      {"llvm:globalisel", uses_global_isel(findings)},
      {"llvm:SelectionDAG",
       !uses_global_isel(findings) && is_crash(failure->kind) &&
           (strstr(failure->pass, "DAG->DAG") || failure->kind == FAILURE_CANNOT_SELECT)},
      {"llvm:regalloc", failure->kind == FAILURE_REGISTER_ALLOCATION},
      {"regression",
       matrix_last_good(&findings->matrix) || good_shows_regression(findings->baseline)},
  };
  for (size_t i = 0; i < COUNT_OF(rules); i++)
    if (rules[i].applies)
      list_add(labels, rules[i].name);
}

// Appends the title and the first paragraph, which says what fails, on which LLVM, and which other
// releases compile the module.
static void append_opening(struct text *text, const struct findings *findings) {
  // The tags before the title's first space are ours, and their brackets stay unescaped.
  FREED char *title = issue_title(findings), *safe = prose_escape(strchr(title, ' '));
  text_format(text, "# %.*s%s\n\n", (int)strcspn(title, " "), title, safe);
  FREED char *version = prose_escape(findings->baseline->toolchain->version),
             *build = prose_escape(findings->excerpt.build);
  text_format(text, "`%s` %s on this module", command_tool(&findings->shortest.command),
              findings->shortest.probe.failure->kind == FAILURE_HANG ? "hangs" : "fails");
  if (*build)
    text_format(text, " (%s).", build);
  else
    text_format(text, " (LLVM version %s).", version);
  const struct matrix_release *older = matrix_last_good(&findings->matrix),
                              *newer = matrix_fixed_in(&findings->matrix);
  const struct toolchain *good = findings->baseline->compilers->good;
  FREED char *good_version = good ? prose_escape(good->version) : NULL;
  // The sentence on the newest release would repeat that on the compiler of --good.
  if (good && !(newer && newer->toolchain == good))
    text_format(text, " LLVM %s compiles %s.", good_version,
                findings->good_compiles_shortest ? "it" : "the reduced file of this report");
  if (older && !good_shows_regression(findings->baseline))
    text_format(text, " LLVM %s compiles it, so it looks like a regression.",
                older->toolchain->version);
  if (newer)
    text_format(text, " LLVM %s compiles it, so it may be fixed already.",
                newer->toolchain->version);
  // An input that was captured from a build names that build's compiler and GPUs.
  const struct build_facts *origin = &findings->baseline->input->build;
  if (origin->toolchain) {
    // The brackets after the version may hold the address of a private repository.
    // Any other front end goes by the name of its program, which may be private too.
    FREED char *banner = findings->original ? xstrdup(origin->toolchain)
                         : origin->front_end
                             ? xstrdup("a front end other than clang")
                             : xstrndup(origin->toolchain, strcspn(origin->toolchain, "("));
    FREED char *plain = prose_without_paths(line_trim(banner)), *toolchain = prose_escape(plain),
               *gpus = prose_escape(origin->gpus ? origin->gpus : findings->baseline->gpu);
    text_format(text, " It comes from a build for %s with %s.", gpus, toolchain);
    if (origin->front_end && !origin->library)
      text_add(text,
               " That program's own LLVM could not be run, so the release named above stands in.");
  }
  text_add(text, "\n\n");
  FREED char *explanation = explanation_markdown(findings->explanation);
  text_format(text, "%s%s%s",
              findings->explanation->blame.cause == CAUSE_PROGRAM
                  ? "**This is probably no compiler bug.** "
                  : "",
              explanation, ends_with(explanation, "\n\n") ? "" : "\n");
  text_add(text, "## Reproducer\n\n");
}

// Appends the module under its RUN line, or the name of its file if it is too long for an issue.
static void append_reproducer(struct text *text, const struct findings *findings) {
  const struct shortest_command *shortest = &findings->shortest;
  bool fits = strlen(shortest->module) <= MAX_INLINE_BYTES;
  FREED char *run = lit_public_run_line(&shortest->command), *link = explorer_link(shortest);
  const struct file_form *form = command_form(&shortest->command);
  FREED char *file =
      fits ? xformat("%s\n\n%s", run, shortest->module)
           : xformat("%s\n\n%s The module is in test%s.", run, form->comment, form->ending);
  prose_append_block(text, form->language, file);
  // The module shown may be what opt's earlier passes make of the result, so that fewer passes need
  // to run.
  if (shortest->has_advanced)
    text_add(text, "\nThis is the IR as it reaches that pass. `reduced.ll` is what the whole "
                   "pipeline starts from.\n");
  if (link)
    text_format(text, "\n[Open it in Compiler Explorer](%s)\n", link);
}

// Appends the section "Error": what the compiler prints, and what is known about the pass at fault.
static void append_failure(struct text *text, const struct findings *findings) {
  const struct failure *failure = findings->shortest.probe.failure;
  text_add(text, "\n## Error\n\n");
  const struct crash_excerpt *excerpt = &findings->excerpt;
  FREED char *plain = prose_without_paths(failure->title);
  FREED char *title = failure->kind == FAILURE_HANG
                          ? xformat("Still running after %g s\n",
                                    findings->shortest.probe.tester.setup.run.budget.seconds)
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
  // An early pass of opt may have broken the IR on which a later pass fails. With
  // `first_complaint`, the error above is the verifier's after those early passes, and not the
  // result's own.
  if (findings->shortest.first_complaint) {
    FREED char *later = prose_code(findings->reduction->result.failure.signature);
    text_format(text, "\nLater passes work on the broken IR, and `reduced.ll` ends with %s.\n",
                later);
  } else if (findings->shortest.breaking_passes) {
    FREED char *passes = prose_code(findings->shortest.breaking_passes);
    text_format(text,
                "\nThe IR is broken already after %s, so the pass that trips may be innocent.\n",
                passes);
  }
  late_failure_append(text, &findings->late);
}

static void append_findings(struct text *text, const struct findings *findings) {
  FREED char *table = matrix_table(&findings->matrix, &table_in_markdown),
             *changes = variants_markdown(&findings->variants);
  text_format(text, "\n## Where it fails\n\n%s", table);
  if (*changes)
    text_format(text,
                "\n## What triggers it\n\nWith one thing changed at a time, under the RUN line "
                "above:\n\n%s",
                changes);
}

// Appends the lines for a test that expects a diagnostic, if that may be the fix, and then the
// notes on the report's files and labels.
static void append_closing(struct text *text, const struct findings *findings) {
  FREED_BY(list_free) struct list labels = {0};
  issue_labels(findings, &labels);
  FREED char *joined = list_join(&labels, "`, `");
  uint64_t before = findings->baseline->input_facts.instructions,
           after = findings->reduction->result.facts.instructions;
  const char *ending = command_form(&findings->shortest.command)->ending;
  FREED char *diagnostic_test = lit_test_of_diagnostic(findings);
  if (diagnostic_test) {
    text_format(text,
                "\n## If the fix is a diagnostic\n\n`test%s` expects the module to compile. If "
                "LLVM should refuse it, these lines take the place of its RUN and CHECK lines:\n\n",
                ending);
    prose_append_block(text, "text", diagnostic_test);
  }
  text_format(text, "\n## Notes\n\n- `test%s` is a lit test that expects the module to compile.\n",
              ending);
  late_failure_append_test_note(text, findings);
  text_format(text, "- amdgpu-reduce drafted this report");
  if (after < before)
    text_format(text, ", and reduced the input from %" PRIu64 " instructions to %" PRIu64, before,
                after);
  text_add(text,
           findings->reduction->status == REDUCTION_DONE ? "." : ". The reduction was cut short.");
  if (findings->original)
    text_format(text, " The input is `original%s.gz`.", ending);
  text_add(text, "\n");
  text_format(text, "- Suggested labels: `%s`\n", joined);
}

char *issue_markdown(const struct findings *findings) {
  struct text text = {0};
  append_opening(&text, findings);
  append_reproducer(&text, findings);
  append_failure(&text, findings);
  append_findings(&text, findings);
  append_closing(&text, findings);
  return text_take(&text);
}
