#include "triage/places.h"

#include "diagnostics/program_errors.h"
#include "reduce/split_functions.h"

#include <inttypes.h>
#include <string.h>

static bool may_be_programs_fault(const struct failure *failure) {
  return failure_blames_program(failure) || failure_names_target_intrinsic(failure);
}

bool signature_may_have_places(const char *signature, const char *kind) {
  // The journal keeps only the signature and the name of the kind, so a failure is rebuilt from
  // those.
  struct failure failure = {.signature = (char *)signature};
  while (failure.kind + 1 < FAILURE_KINDS && strcmp(kind, failure_kind_name(failure.kind)) != 0)
    failure.kind++;
  return may_be_programs_fault(&failure);
}

// Returns the name of the input's source file, or NULL if it names none. LLVM's own tools name a
// module after the IR file that they have read, which is no source.
static const char *source_of(const struct entry_pipeline *input) {
  static const char *const no_sources[] = {"", "-", "<stdin>", "*.ll", "*.bc", "*.mir"};
  const struct build_facts *build = &input->pipeline.input.build;
  const char *named = baseline_detail(input->pipeline.baseline, DETAIL_SOURCE_FILE);
  return build->source                                         ? build->source
         : build->toolchain || !MATCHES_ANY(no_sources, named) ? named
                                                               : NULL;
}

// Adds a place for each other failure that some function has when it is compiled alone. Only the
// first failure of a run counts, so a known error would otherwise hide a new crash in its file.
static void add_hidden_failures(struct entry_pipeline *input, const char *source,
                                struct list *places) {
  const struct baseline *baseline = input->pipeline.baseline;
  FREED char *error = NULL;
  FREED_BY(testcases_free)
  struct testcases found =
      split_functions(baseline, EVERY_FAILURE, input->pipeline.request.stop, &error);
  FOR_ITEMS(other, found)
    if (!failure_alike(&other->failure, &baseline->testcase.failure))
      list_adopt_once(places, xformat("%s (also fails with \"%s\")",
                                      *source ? source : "the module", other->failure.signature));
}

struct list places_find(struct entry_pipeline *input) {
  const struct baseline *baseline = input->pipeline.baseline;
  const struct failure *failure = &baseline->testcase.failure;
  struct list places = {0};
  if (!may_be_programs_fault(failure) || !source_of(input))
    return places;
  FREED char *source = xstrdup(source_of(input));
  // The compiler may stop at the first function with the error, so the functions are also tried
  // apart.
  FREED_BY(list_free)
  struct list functions = split_failing_functions(baseline, input->pipeline.request.stop);
  if (!functions.count)
    list_add(&functions, failure->function);
  FOR_ITEMS(function, functions)
    list_adopt_once(&places,
                    xformat("%s%s%s", source, *source && **function ? ": " : "", *function));
  list_sort(&places);
  add_hidden_failures(input, source, &places);
  return places;
}

char *places_id(const char *signature_id, const struct list *places) {
  FREED char *joined = list_join(places, "\n"), *identity = xformat("%s\n%s", signature_id, joined);
  return xformat("%012" PRIx64, hash_string(identity) >> 16);
}

// Whether the known failure covers this place of the entry. A failure that is listed under its
// signature's own id says nothing of places. Such a failure covers the inputs that it lists by
// name, or every place if it lists no inputs.
static bool covers(const struct known_failure *known, const struct entry *entry,
                   const char *place) {
  const char *signature_id = entry->symptom->id;
  if (strcmp(known->id, signature_id) != 0)
    return known->signature_id && strcmp(known->signature_id, signature_id) == 0 &&
           list_contains(&known->places, place);
  return known_covers_input(known, entry->path);
}

bool places_are_known(const struct known *known, const struct entry *entry) {
  FOR_ITEMS(place, entry->symptom->places) {
    bool is_known = false;
    FOR_ITEMS(failure, *known)
      is_known |= covers(failure, entry, *place);
    if (!is_known)
      return false;
  }
  return entry->symptom->places.count;
}
