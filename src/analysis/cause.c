#include "analysis/cause.h"

#include "diagnostics/program_errors.h"

#include <string.h>

enum target_code target_code_in(const char *module, const struct list *operations) {
  static const char *const marks[] = {"llvm.amdgcn.", "llvm.r600.", " asm "};
  static const char *const plumbing[] = {"load",         "store",          "getelementptr",
                                         "extractvalue", "extractelement", "insertelement",
                                         "insertvalue",  "bitcast"};
  if (!CONTAINS_ANY(module, marks))
    return TARGET_CODE_NONE;
  // Inline assembly is listed as a plain call.
  FOR_ITEMS(operation, *operations)
    if (!CONTAINS_ANY(*operation, marks) && !STARTS_WITH_ANY(*operation, plumbing) &&
        (strcmp(*operation, "call") != 0 || !strstr(module, " asm ")))
      return TARGET_CODE_SOME;
  return TARGET_CODE_ONLY;
}

// Whether LLVM may have refused the module on purpose, as it does not with a crash.
static bool may_be_deliberate(const struct failure *failure) {
  return failure->kind == FAILURE_ERROR || failure->kind == FAILURE_FATAL_ERROR ||
         failure->kind == FAILURE_CALL_LOWERING || failure->kind == FAILURE_REGISTER_ALLOCATION ||
         failure->kind == FAILURE_OUT_OF_MEMORY || failure->kind == FAILURE_HANG;
}

// Whether the trial is one for the module's own GPU that says something about the compiler. A
// level or a selector may happen to meet a limit on storage that the program does exceed.
static bool tests_compiler(const struct cure_trial *trial, const struct failure *failure) {
  enum cure_kind kind = trial->cure.kind;
  return kind == CURE_BY_RELEASE || ((kind == CURE_BY_SELECTOR || kind == CURE_BY_LEVEL) &&
                                     !failure_is_storage_limit(failure));
}

// Returns the blame if the later releases decide it. A release that compiles the module outranks
// one whose verifier refuses it, and the witness is the first release that does either.
static struct blame ask_later_releases(const struct cure_trials *trials) {
  struct blame blame = {0};
  for (size_t i = 0; i < trials->count; i++) {
    const struct cure_trial *trial = &trials->items[i];
    if (!trial->is_later_release)
      continue;
    if (cure_trial_holds(trial) && blame.cause != CAUSE_COMPILER)
      blame = (struct blame){CAUSE_COMPILER, GROUNDS_CURE, i};
    else if (trial->verifier_complaint && !blame.grounds)
      blame = (struct blame){CAUSE_PROGRAM, GROUNDS_VERIFIER, i};
  }
  return blame;
}

// Whether the failure is a diagnostic, with which LLVM refuses the module in good order.
static bool is_diagnostic(const struct failure *failure) {
  return failure->kind == FAILURE_ERROR ||
         (failure->kind == FAILURE_CALL_LOWERING && strstr(failure->message, "error: "));
}

// Returns the blame if another change for the same GPU compiles the module. That shows that LLVM
// could have compiled it, but a diagnostic may still be a check that only the failing way has. The
// best witness is the other selector, then a level, and then the nearest earlier release.
static struct blame ask_same_gpu(const struct failure *failure, const struct cure_trials *trials) {
  struct blame blame = {0};
  for (size_t i = 0; i < trials->count; i++) {
    const struct cure_trial *trial = &trials->items[i];
    bool has_better_witness =
        blame.grounds && trials->items[blame.witness].cure.kind == CURE_BY_SELECTOR;
    if (tests_compiler(trial, failure) && cure_trial_holds(trial) && !has_better_witness)
      blame =
          (struct blame){is_diagnostic(failure) ? CAUSE_UNKNOWN : CAUSE_COMPILER, GROUNDS_CURE, i};
  }
  return blame;
}

// Whether a change for the same GPU compiles the module, and leaves it open whether it would cure
// the input, which fails there in another way.
static bool has_doubtful_cure(const struct failure *failure, const struct cure_trials *trials) {
  FOR_ITEMS(trial, *trials)
    if (tests_compiler(trial, failure) && trial->outcome == OUTCOME_COMPILES &&
        trial->of_input != OUTCOME_SAME)
      return true;
  return false;
}

static bool other_target_compiles(const struct cure_trials *trials) {
  FOR_ITEMS(trial, *trials)
    if ((trial->cure.kind == CURE_BY_GPU || trial->cure.kind == CURE_BY_WAVE) &&
        cure_trial_holds(trial))
      return true;
  return false;
}

struct blame blame_find(const struct failure *failure, enum target_code target_code,
                        const struct cure_trials *trials) {
  struct blame blame = ask_later_releases(trials);
  if (!blame.grounds)
    blame = ask_same_gpu(failure, trials);
  if (blame.grounds)
    return blame;
  bool is_doubtful = has_doubtful_cure(failure, trials),
       is_gpu_specific = target_code != TARGET_CODE_NONE && other_target_compiles(trials);
  // Plain IR must compile for every GPU. Only target code may ask for what a GPU lacks.
  bool is_of_target_code =
      target_code == TARGET_CODE_ONLY || failure_names_target_intrinsic(failure);
  if (!is_doubtful && is_gpu_specific && is_of_target_code)
    return (struct blame){CAUSE_PROGRAM, .grounds = GROUNDS_OTHER_GPUS};
  if (!is_doubtful && may_be_deliberate(failure) && failure_blames_program(failure))
    return (struct blame){CAUSE_PROGRAM, .grounds = GROUNDS_MESSAGE};
  // A target intrinsic that no GPU selects may have operands that it was never meant to take.
  bool may_be_misuse = target_code != TARGET_CODE_NONE && failure_is_of_selection(failure);
  if (may_be_deliberate(failure) || is_gpu_specific || may_be_misuse)
    return blame;
  // A release may give up on an operation with a diagnostic where another one crashes.
  bool is_gap = failure_is_of_selection(failure) && strstr(failure->message, "error: ");
  return (struct blame){CAUSE_COMPILER, .grounds = is_gap ? GROUNDS_GAP : GROUNDS_CRASH};
}

bool blame_needs_gpus(const struct blame *blame, const struct failure *failure,
                      enum target_code target_code) {
  return blame->grounds != GROUNDS_CURE && blame->grounds != GROUNDS_VERIFIER &&
         (target_code != TARGET_CODE_NONE || failure_is_storage_limit(failure));
}

const char *cause_name(enum cause cause) {
  static const char *const names[] = {
      [CAUSE_UNKNOWN] = "unknown", [CAUSE_PROGRAM] = "program", [CAUSE_COMPILER] = "compiler"};
  return names[cause];
}
