#include "report/issue_title.h"

#include "syntax/command_flags.h"
#include "syntax/prose.h"

#include <string.h>

// Returns what a verifier complains of, without the words that say where it has tripped.
static const char *complaint_of(const struct failure *failure) {
  const char *colon = strstr(failure->signature, ": ");
  return colon ? colon + strlen(": ") : failure->signature;
}

// Returns the title for a verifier's complaint if its culprit is known, or else NULL.
static char *name_culprit(const struct findings *findings) {
  const struct failure *failure = findings->shortest.probe.failure;
  const struct late_failure *late = &findings->late;
  if (failure->kind == FAILURE_IR_VERIFIER && *failure->pass && !strcasestr(failure->pass, "verif"))
    return xformat("%s breaks the IR: %s", failure->pass, complaint_of(failure));
  if (failure->kind != FAILURE_MACHINE_VERIFIER)
    return NULL;
  if (late->guilt == GUILT_BEFORE_MACHINE_PASSES)
    return xformat("Instruction selection leaves bad machine code: %s", complaint_of(failure));
  return late->guilty_pass && late->guilt != GUILT_IN_RANGE
             ? xformat("%s makes bad machine code: %s", late->guilty_pass, complaint_of(failure))
             : NULL;
}

// Appends the pass that has made what fails, unless that pass merely translates the module.
static void append_maker(struct text *title, const struct findings *findings) {
  const struct provenance *provenance = &findings->explanation->provenance;
  const struct late_failure *late = &findings->late;
  const char *maker = provenance_made_by(provenance);
  if (maker && provenance->maker != MAKER_FAILING_PASS && strcmp(maker, "irtranslator") != 0)
    text_format(title, provenance->instruction ? " made by %s" : " after %s", maker);
  else if (late->guilty_pass && strcmp(late->guilty_pass, late->pass) != 0)
    text_format(title, provenance->instruction ? " left by %s" : " after %s", late->guilty_pass);
}

// Appends the deciding feature, if there is just one.
static void append_feature(struct text *title, const struct cure_trials *trials) {
  const char *toggle = NULL;
  size_t count = 0;
  FOR_ITEMS(trial, *trials) {
    if (trial->cure.kind == CURE_BY_FEATURE && trial->outcome == OUTCOME_COMPILES) {
      toggle = strchr(trial->cure.name, '=') + 1;
      count++;
    }
  }
  if (count == 1)
    text_format(title, " %s %s", *toggle == '+' ? "without" : "with", toggle + 1);
}

char *issue_title(const struct findings *findings) {
  FREED char *culprit = name_culprit(findings),
             *plain =
                 prose_without_paths(culprit ? culprit : findings->shortest.probe.failure->title);
  struct text title = {0};
  text_format(&title, "[AMDGPU]%s %s",
              flags_enabled(&findings->shortest.command.flags, "global-isel") ? "[GlobalISel]" : "",
              plain);
  if (!culprit) {
    append_maker(&title, findings);
    append_feature(&title, &findings->explanation->trials);
  }
  return text_take(&title);
}
