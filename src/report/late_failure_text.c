#include "report/late_failure_text.h"

#include "syntax/prose.h"

#include <string.h>

static void append_finding(struct text *text, const struct late_failure *late) {
  const char *subject = late->flag                 ? late->flag
                        : late->verifier_signature ? late->verifier_signature
                                                   : late->guilty_pass;
  FREED char *pass = prose_code(late->pass), *code = subject ? prose_code(subject) : NULL;
  if (late->finding == LATE_PASS_REPRODUCES)
    text_format(text, "%s %sreproduces it, on `before-pass.mir`.", code,
                late->flag && starts_with(late->flag, "-run-pass") ? "alone " : "");
  else if (late->finding == LATE_INVALID_BEFORE)
    text_format(text,
                "It shows in %s, but with `-verify-machineinstrs` llc stops at %s, so an earlier "
                "pass may be at fault.",
                pass, code);
  else
    text_format(text, "It shows in %s, which only analyses the code. ", pass);
  if (late->finding == LATE_SPOILED_BY_PASS)
    text_format(text, "It accepts the code before %s, and not after it.", code);
  else if (late->finding == LATE_SPOILED_BY_SELECTION)
    text_add(text, "It trips on the code as instruction selection leaves it.");
  else if (late->finding == LATE_SPOILED_SOMEWHERE)
    text_add(text, "Which pass has made the code so is not known.");
}

// Appends the evidence for the guilty pass. The judge is a release that compiles the module.
static void append_guilt(struct text *text, const struct late_failure *late) {
  FREED char *guilty = late->guilty_pass ? prose_code(late->guilty_pass) : NULL,
             *judge = late->judge ? prose_escape(late->judge->version) : NULL;
  if (late->guilt == GUILT_BY_JUDGE && late->guilty_pass)
    text_format(text,
                " LLVM %s compiles this release's MIR when it takes over before %s%s, so the two "
                "releases differ in that pass.",
                judge, guilty,
                strcmp(late->guilty_pass, late->pass) == 0 ? "" : ", but not after it");
  else if (late->guilt == GUILT_IN_RANGE)
    text_format(
        text, " LLVM %s compiles that file, so the two releases differ in the passes that it runs.",
        judge);
  else if (late->guilt == GUILT_BY_SKIPPING)
    text_format(text, " With %s left out, that MIR compiles to the end.", guilty);
  else if (late->guilt == GUILT_BY_VALID_INPUT)
    text_add(text, " The machine verifier accepts that file, which does not rule out a fault of an "
                   "earlier pass.");
  else if (late->guilt == GUILT_BEFORE_MACHINE_PASSES)
    text_format(text,
                " LLVM %s compiles the module, but fails on this release's first MIR, so the two "
                "releases differ in what makes that MIR.",
                judge);
}

void late_failure_append(struct text *text, const struct late_failure *late) {
  if (late->finding == LATE_NOTHING)
    return;
  text_add(text, "\n");
  append_finding(text, late);
  append_guilt(text, late);
  text_add(text, "\n");
}

static const char *reason_for_no_test(const struct findings *findings) {
  const struct late_failure *late = &findings->late;
  if (!late->pass)
    return "the failure is in no pass that reads MIR";
  if (late->guilt == GUILT_BEFORE_MACHINE_PASSES || late->finding == LATE_SPOILED_BY_SELECTION)
    return "the first MIR has the fault already";
  if (late->finding == LATE_NOTHING)
    return "no MIR that llc prints shows the failure again";
  if (late->guilt == GUILT_NOT_JUDGED)
    return "the release that compiles the module cannot run this release's MIR";
  if (!late->guilty_pass)
    return "it is not known which pass is at fault";
  return late->reduced.text ? "a release that compiles the module does not pass that test"
                            : "the MIR could not be reduced";
}

void late_failure_append_test_note(struct text *text, const struct findings *findings) {
  if (findings->late_test_module) {
    FREED char *guilty = prose_code(findings->late.guilty_pass);
    text_format(text, "- `test.mir` is one for a fix in %s%s.\n", guilty,
                findings->late.guilt == GUILT_IN_RANGE ? ", or in an earlier pass that it runs"
                                                       : "");
  } else if (command_selects_instructions(&findings->shortest.command)) {
    text_format(text, "- There is no `test.mir`, as %s.\n", reason_for_no_test(findings));
  }
}
