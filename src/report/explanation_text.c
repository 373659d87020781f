#include "report/explanation_text.h"

#include "syntax/gpus.h"
#include "syntax/prose.h"
#include "syntax/triple.h"

#include <string.h>

enum { MAX_VARIANTS_NAMED = 3, MAX_LINE_LENGTH = 200 };

// A finding is a label with its text. The text of the failing instruction is code.
struct finding {
  const char *label;
  char *text;
  bool is_code;
};

struct finding_list {
  struct finding *items;
  size_t count;
};

static void finding_free(struct finding *finding) {
  free(finding->text);
}

static void finding_list_free(struct finding_list *findings) {
  ARRAY_FREE(*findings, finding_free);
}

// Takes ownership of the text. Nothing is added if the text is NULL or empty.
static void add_finding(struct finding_list *findings, const char *label, char *text) {
  if (text && *text)
    ARRAY_PUSH(*findings, (struct finding){label, .text = text});
  else
    free(text);
}

// Returns the word for the module of which the verdict says that nothing else compiles it. That is
// the input, if some change compiles the result and not the input.
static const char *name_failing_module(const struct cure_trials *trials) {
  FOR_ITEMS(trial, *trials)
    if (trial->outcome == OUTCOME_COMPILES && !cure_trial_holds(trial))
      return "the input";
  return "it";
}

static char *describe_evidence(const struct explanation *explanation) {
  const struct blame *blame = &explanation->blame;
  const char *gpu = *explanation->gpu ? explanation->gpu : "the default GPU",
             *module = name_failing_module(&explanation->trials);
  if (blame->grounds == GROUNDS_OTHER_GPUS)
    return xformat("It uses what %s lacks: only another GPU, wave size or feature compiles %s.",
                   gpu, module);
  if (blame->grounds == GROUNDS_MESSAGE)
    return xformat("The message says so, and no other release that was tried compiles %s for %s.",
                   module, gpu);
  if (blame->grounds == GROUNDS_CRASH)
    return xstrdup("LLVM's verifier accepts the module, and then LLVM crashes on it.");
  if (blame->grounds == GROUNDS_GAP)
    return xstrdup(
        "LLVM's verifier accepts the module, and then LLVM says that it has no code for it.");
  if (blame->grounds == GROUNDS_NONE)
    return xstrdup("");
  const struct cure_trial *witness = &explanation->trials.items[blame->witness];
  if (blame->grounds == GROUNDS_VERIFIER)
    return xformat("The verifier of %s refuses it: %s", witness->cure.name,
                   witness->verifier_complaint);
  return xformat("It compiles for the same GPU with %s%s.", witness->cure.name,
                 blame->cause == CAUSE_UNKNOWN ? ", but the error may be deliberate" : "");
}

char *explanation_verdict(const struct explanation *explanation) {
  const struct blame *blame = &explanation->blame;
  const char *verdict = blame->grounds == GROUNDS_GAP    ? "This is a gap in the compiler."
                        : blame->cause == CAUSE_COMPILER ? "This is a bug in the compiler."
                        : blame->cause == CAUSE_UNKNOWN
                            ? "It is not known whether the program or the compiler is at fault."
                        : blame->grounds == GROUNDS_MESSAGE
                            ? "This is probably an error in the program."
                            : "This is an error in the program.";
  FREED char *evidence = describe_evidence(explanation);
  const char *doubt = explanation->comes_and_goes
                          ? " The failure comes and goes, so whatever compiles the module may do "
                            "so by chance."
                          : "";
  return xformat("%s%s%s%s", verdict, *evidence ? " " : "", evidence, doubt);
}

static char *describe_pass(const struct provenance *provenance) {
  const char *pass = provenance->pass;
  switch (provenance->maker) {
  case MAKER_MACHINE_PASS:
    return strcmp(pass, "irtranslator") == 0
               ? xstrdup("irtranslator, straight from the IR.")
               : xformat("%s; the code before that pass does not have it.", pass);
  case MAKER_FAILING_PASS:
    return xformat("%s, the failing pass itself; the code before it does not have it.", pass);
  case MAKER_IR_CALL:
    return xformat("%s; the IR before that pass has no such call.", pass);
  case MAKER_IR_PASS:
    return xformat("%s; selection compiles the IR before that pass, and fails on the IR after it.",
                   pass);
  case MAKER_PERHAPS_IR_PASS:
    return xformat("perhaps %s; selection fails like this on the IR after that pass, and in "
                   "another way before it.",
                   pass);
  default:
    return NULL;
  }
}

// Names what has been ruled out, as selection fails alike without it.
static char *describe_innocent(const struct provenance *provenance) {
  struct list innocent = {0};
  FREED_BY(list_free) struct list clause = {0};
  if (provenance->maker == MAKER_NO_IR_PASS)
    list_add(&innocent, "llc's passes over IR");
  if (provenance->without_combiner == OUTCOME_SAME)
    list_add(&innocent, "the DAG combiner");
  prose_add_clause(&clause, "the failure stays the same without", &innocent, "and without");
  return clause.count ? xformat("%s.", clause.items[0]) : NULL;
}

static void add_provenance(struct finding_list *findings, const struct provenance *provenance) {
  if (provenance->instruction)
    ARRAY_PUSH(*findings, (struct finding){"Fails on", xstrdup(provenance->instruction), true});
  add_finding(findings, "Made by", describe_pass(provenance));
  if (provenance->without_combiner == OUTCOME_COMPILES)
    add_finding(findings, provenance->pass ? "And then by" : "Made by",
                xstrdup("the DAG combiner; selection succeeds without it."));
  add_finding(findings, "Ruled out", describe_innocent(provenance));
  if (provenance->stage)
    add_finding(findings, "First seen in", xformat("the dump \"%s\".", provenance->stage));
  else if (provenance->last_stage)
    add_finding(findings, "First seen",
                xformat("after the dump \"%s\", which is the last.", provenance->last_stage));
}

// The outcomes are told in these groups. A trial that tells nothing, as with a release that cannot
// read the module, is in none of them.
enum group { CURES, CURES_ONLY_RESULT, FAILS_ALIKE, FAILS_OTHERWISE, NO_GROUP };

static enum group group_of(const struct cure_trial *trial) {
  return cure_trial_holds(trial)              ? CURES
         : trial->outcome == OUTCOME_COMPILES ? CURES_ONLY_RESULT
         : trial->outcome == OUTCOME_SAME     ? FAILS_ALIKE
         : trial->outcome == OUTCOME_OTHER || trial->outcome == OUTCOME_TIMED_OUT ? FAILS_OTHERWISE
                                                                                  : NO_GROUP;
}

// Returns the changes in the group, but for GPUs and features. Only the first release is called
// LLVM.
static char *list_changes(const struct cure_trials *trials, enum group group) {
  FREED_BY(list_free) struct list releases = {0}, parts = {0};
  FOR_ITEMS(trial, *trials) {
    enum cure_kind kind = trial->cure.kind;
    if (group_of(trial) != group || kind == CURE_BY_GPU || kind == CURE_BY_FEATURE)
      continue;
    if (kind == CURE_BY_RELEASE)
      list_add(&releases, releases.count ? trial->cure.toolchain->version : trial->cure.name);
    else
      list_add(&parts, trial->cure.name);
  }
  FREED char *of_releases = list_join(&releases, ", "), *others = list_join(&parts, ", ");
  return xformat("%s%s%s", of_releases, *of_releases && *others ? "; " : "", others);
}

// Returns the GPUs that cure, with three or more neighbours among the GPUs tried as a range.
static char *list_gpus(const struct explanation *explanation) {
  const struct cure_trials *trials = &explanation->trials;
  FREED_BY(list_free) struct list ranges = {0};
  size_t tried = 0, cured = 0;
  bool has_own = false;
  for (size_t first = 0; first < trials->count; first++) {
    size_t end = first;
    for (; end < trials->count && trials->items[end].cure.kind == CURE_BY_GPU &&
           cure_trial_holds(&trials->items[end]);
         end++)
      has_own |= gpu_same(trials->items[end].cure.name, explanation->gpu);
    // A range stays within one generation, where the order of the names is plain.
    for (size_t from = first, to; from < end; from = to) {
      int generation = gpu_generation(trials->items[from].cure.name);
      for (to = from + 1; to < end && gpu_generation(trials->items[to].cure.name) == generation;)
        to++;
      bool is_range = to - from > 2 && generation != 9;
      for (size_t i = from; i < (is_range ? from + 1 : to); i++)
        list_adopt(&ranges, is_range ? xformat("%s to %s", trials->items[from].cure.name,
                                               trials->items[to - 1].cure.name)
                                     : xstrdup(trials->items[i].cure.name));
    }
    cured += end - first;
    first = end;
  }
  FOR_ITEMS(trial, *trials)
    tried += trial->cure.kind == CURE_BY_GPU;
  FREED char *names = list_join(&ranges, ", ");
  return !tried   ? NULL
         : !cured ? xformat("none of the %zu GPUs tried.", tried)
                  : xformat("%s (%zu of %zu GPUs tried%s)", cured == tried ? "every GPU" : names,
                            cured, tried, has_own ? ", each with its default features" : "");
}

static char *list_features(const struct cure_trials *trials) {
  static const char *const remarks[] = {
      [CURES] = "compiles it",
      [CURES_ONLY_RESULT] = "compiles the result, but not the input",
      [FAILS_ALIKE] = NULL,
      [FAILS_OTHERWISE] = "gets past the failure, but llc fails later",
      [NO_GROUP] = NULL};
  FREED_BY(list_free) struct list parts = {0};
  FOR_ITEMS(trial, *trials) {
    const char *remark = trial->outcome == OUTCOME_NO_CODE
                             ? "gets past the failure, but llc deletes a function that has it"
                             : remarks[group_of(trial)];
    if (trial->cure.kind == CURE_BY_FEATURE && remark)
      list_adopt(&parts, xformat("%s %s", trial->cure.name, remark));
  }
  return list_join(&parts, "; ");
}

static char *describe_variant(const struct variant *variant) {
  // The values of the other properties, such as types, speak for themselves.
  static const char *const named[] = {"scope", "calling convention"};
  bool is_named = MATCHES_ANY(named, variant->property);
  return xformat("%s%s%s in place of %s", is_named ? variant->property : "", is_named ? " " : "",
                 variant->to, variant->from);
}

// Names the nearest variant that compiles for each of the first few things that were changed.
static char *list_variants(const struct variants *variants) {
  FREED_BY(list_free) struct list changed = {0}, parts = {0};
  FOR_ITEMS(variant, *variants)
    if (variant->outcome == OUTCOME_COMPILES && parts.count < MAX_VARIANTS_NAMED &&
        list_adopt_once(&changed, xformat("%s\t%s", variant->property, variant->from)))
      list_adopt(&parts, describe_variant(variants_nearest(variants, variant)));
  return list_join(&parts, "; ");
}

static struct finding_list list_findings(const struct explanation *explanation) {
  const struct cure_trials *trials = &explanation->trials;
  struct finding_list findings = {0};
  if (explanation->limit_bytes)
    add_finding(&findings, "The input needs",
                xformat("%lu bytes, and the limit is %lu.", explanation->needed_bytes,
                        explanation->limit_bytes));
  add_provenance(&findings, &explanation->provenance);
  add_finding(&findings, "Deciding feature", list_features(trials));
  add_finding(&findings, "Compiles with", list_changes(trials, CURES));
  add_finding(&findings, "Compiles for", list_gpus(explanation));
  add_finding(&findings, "A variant compiles", list_variants(&explanation->variants));
  add_finding(&findings, "Only the result, and not the input, compiles with",
              list_changes(trials, CURES_ONLY_RESULT));
  if (explanation->depth == EXPLAIN_ALL) {
    add_finding(&findings, "The same failure with", list_changes(trials, FAILS_ALIKE));
    add_finding(&findings, "Another failure with", list_changes(trials, FAILS_OTHERWISE));
  }
  return findings;
}

struct list explanation_lines(const struct explanation *explanation) {
  FREED_BY(finding_list_free) struct finding_list findings = list_findings(explanation);
  struct list lines = {0};
  list_adopt(&lines, explanation_verdict(explanation));
  FOR_ITEMS(finding, findings) {
    FREED_BY(list_free) struct list parts = list_split(finding->text, "\n");
    FREED_BY(text_free) struct text line = {0};
    text_format(&line, "%s:", finding->label);
    // Code goes below its label, and a very long operand is cut so that the whole fits a screen.
    FOR_ITEMS(part, parts)
      if (finding->is_code)
        text_format(&line, "\n%.*s%s", MAX_LINE_LENGTH, *part,
                    strlen(*part) > MAX_LINE_LENGTH ? " ..." : "");
      else
        text_format(&line, " %s", *part);
    list_add(&lines, line.data);
  }
  return lines;
}

char *explanation_markdown(const struct explanation *explanation) {
  FREED_BY(finding_list_free) struct finding_list findings = list_findings(explanation);
  FREED char *verdict = explanation_verdict(explanation), *escaped = prose_escape(verdict);
  struct text text = {0};
  text_format(&text, "%s\n\n", escaped);
  FOR_ITEMS(finding, findings) {
    FREED char *plain = finding->is_code ? prose_without_paths(finding->text) : NULL,
               *safe = plain ? xformat("%s\n", plain) : prose_escape(finding->text);
    if (finding->is_code) {
      prose_append_block(&text, "text", safe);
      text_add(&text, "\n");
    } else {
      text_format(&text, "- %s: %s\n", finding->label, safe);
    }
  }
  return text_take(&text);
}
