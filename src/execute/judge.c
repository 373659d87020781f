#include "execute/judge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static uint32_t number_after(const char **at, const char *mark) {
  *at = *at ? strstr(*at, mark) : NULL;
  *at = *at ? *at + strlen(mark) : NULL;
  return *at ? (uint32_t)strtoul(*at, NULL, 10) : 0;
}

struct workgroup_limits workgroup_limits_of(const struct function *kernel) {
  const char *range = kernel->attributes,
             *sizes = strstr(kernel->attributes, "!reqd_work_group_size");
  struct workgroup_limits limits = {.least =
                                        number_after(&range, "\"amdgpu-flat-work-group-size\"=\"")};
  limits.most = number_after(&range, ",");
  for (size_t axis = 0; axis < AXES; axis++)
    limits.required[axis] = number_after(&sizes, "i32 ") % (MAX_WORKGROUP_ITEMS + 1);
  if (!limits.least || limits.least > limits.most || limits.most > MAX_WORKGROUP_ITEMS) {
    limits.least = 1;
    limits.most = MAX_WORKGROUP_ITEMS;
  }
  return limits;
}

static const struct function *kernel_for(struct module *module, const struct launch *launch) {
  const struct function *found = NULL;
  size_t kernels = 0;
  FOR_ITEMS(function, module->functions) {
    FREED char *name = name_of_token((*function)->name);
    if ((*function)->is_kernel && strcmp(name, launch->kernel) == 0)
      return module_function(module, (*function)->name);
    kernels += (*function)->is_kernel;
    found = (*function)->is_kernel ? *function : found;
  }
  return kernels == 1 ? module_function(module, found->name) : NULL;
}

static bool allows_launch(const struct function *kernel, const struct launch *launch) {
  struct workgroup_limits limits = workgroup_limits_of(kernel);
  uint32_t size = volume_of(launch->workgroup);
  return size >= limits.least && size <= limits.most &&
         (!volume_of(limits.required) ||
          memcmp(limits.required, launch->workgroup, sizeof limits.required) == 0);
}

struct expectation expectation_of(struct module *module, const struct launch *launch,
                                  uint64_t most_steps, int64_t watched) {
  struct expectation expectation = {module, kernel_for(module, launch), launch,
                                    .execution.ending = NOT_MODELLED};
  if (!expectation.kernel)
    expectation.execution.why = xformat("the module has no kernel '%s'", launch->kernel);
  else if (!allows_launch(expectation.kernel, launch))
    expectation.execution.why =
        xstrdup("the kernel's attributes do not allow this size of workgroup");
  else
    expectation.execution =
        reference_run(module, expectation.kernel, launch,
                      &(struct reference_options){most_steps, .watched = watched});
  return expectation;
}

uint64_t expectation_step_limit(const struct expectation *expectation) {
  enum { LEAST_STEPS = 1000, FACTOR = 4 };
  return LEAST_STEPS + FACTOR * expectation->execution.longest;
}

void expectation_free(struct expectation *expectation) {
  execution_free(&expectation->execution);
}

static struct execution execute(const struct expectation *expectation, struct assembly *assembly,
                                struct executor_options options) {
  FREED char *name = name_of_token(expectation->kernel->name);
  // One instruction of IR may become hundreds, and a wave runs the paths of all its lanes.
  options.most_steps = 20000 + 1000 * expectation->execution.longest;
  options.has_version_5 = module_has_version_5(expectation->module);
  options.kernel_attributes = expectation->kernel->attributes;
  return executor_run(assembly, name, expectation->launch, &options);
}

// Whether the bytes from `offset` on are a NaN of the size that the reference has stored there.
static bool is_nan(const struct region *expected, const struct region *actual, size_t offset) {
  size_t size = 1;
  while (size < 8 && expected->cells[offset + size].state == REST_OF_NAN)
    size++;
  uint64_t bits = 0, quiet = 0;
  memcpy(&bits, actual->bytes + offset, size);
  memcpy(&quiet, expected->bytes + offset, size);
  // The reference's NaN has only the highest bit of its fraction set. A part of a NaN says nothing.
  quiet &= UINT64_MAX >> (65 - 8 * size);
  return !quiet || size % 2 || (bits & UINT64_MAX >> (65 - 8 * size)) > (quiet & (quiet - 1));
}

static char *word_at(const struct region *region, size_t offset) {
  uint32_t word = 0;
  size_t size = region->size - offset < 4 ? region->size - offset : 4;
  memcpy(&word, region->bytes + offset, size);
  return xformat("0x%0*" PRIx32, 2 * (int)size, word);
}

static void note_difference(const struct expectation *expectation, const struct execution *actual,
                            size_t argument, size_t offset, struct judgement *judgement) {
  const struct region *wanted = &expectation->execution.arguments.items[argument],
                      *got = &actual->arguments.items[argument];
  uint32_t writer =
      wanted->cells[offset].writer ? wanted->cells[offset].writer : got->cells[offset].writer;
  struct token name = expectation->kernel->parameters.items[argument].name;
  // A NaN is told by its highest bits.
  bool expects_nan = wanted->cells[offset].state == SOME_NAN;
  while (expects_nan && wanted->cells[offset + 1].state == REST_OF_NAN)
    offset++;
  size_t start = offset / 4 * 4;
  *judgement = (struct judgement){WRONG,  .work_item = writer - 1, argument,
                                  offset, word_at(wanted, start),  word_at(got, start)};
  judgement->expects_nan = expects_nan;
  judgement->sentence =
      xformat("work-item %" PRIu32 " leaves %s in %.*s at byte %zu, where the IR gives %s%s",
              writer - 1, judgement->actual, (int)token_length(name), name.begin, start,
              expects_nan ? "a NaN, such as " : "", judgement->expected);
}

static struct judgement compare(const struct expectation *expectation,
                                const struct execution *actual) {
  if (actual->ending == STRAY_STORE)
    return (struct judgement){
        WRONG, xformat("for work-item %" PRIu32 ", %s", actual->work_item, actual->why),
        .work_item = actual->work_item, .expected = xstrdup("no such store"),
        xstrdup("a stray store")};
  if (actual->ending != ENDED)
    return (struct judgement){UNJUDGED, xstrdup(actual->why), .is_outside_subset = true};
  struct judgement judgement = {RIGHT};
  size_t compared = 0, open = 0;
  for (size_t argument = 0; argument < actual->arguments.count; argument++) {
    const struct region *wanted = &expectation->execution.arguments.items[argument],
                        *got = &actual->arguments.items[argument];
    for (size_t i = 0; i < wanted->extent || i < got->extent; i++) {
      const struct cell *cell = &wanted->cells[i];
      *(cell->state <= REST_OF_NAN ? &compared : &open) += cell->writer > 0;
      if (cell->state == DEFINED ? wanted->bytes[i] != got->bytes[i]
                                 : cell->state == SOME_NAN && !is_nan(wanted, got, i)) {
        note_difference(expectation, actual, argument, i, &judgement);
        return judgement;
      }
    }
  }
  judgement.has_compared = compared > 0;
  if (open && !compared)
    return (struct judgement){
        UNJUDGED,
        .sentence = xstrdup(
            "LLVM leaves open every value that the kernel stores, as under fast-math flags")};
  return judgement;
}

static struct judgement judge_once(const struct expectation *expectation, struct assembly *assembly,
                                   unsigned junk_seed, int last_bit) {
  FREED_BY(execution_free)
  struct execution actual =
      execute(expectation, assembly,
              (struct executor_options){.junk_seed = junk_seed, last_bit, .watched = NO_WORK_ITEM});
  struct judgement judgement = compare(expectation, &actual);
  judgement.junk_seed = junk_seed;
  judgement.uses_unwritten = actual.has_read_junk;
  judgement.steps = actual.steps;
  judgement.approximation = actual.approximation;
  actual.approximation = NULL;
  return judgement;
}

struct judgement judge_code(const struct expectation *expectation, struct assembly *assembly) {
  if (expectation->execution.ending != ENDED)
    return (struct judgement){UNJUDGED, xstrdup(expectation->execution.why),
                              .is_outside_subset = expectation->execution.ending == NOT_MODELLED};
  struct judgement judgement = judge_once(expectation, assembly, /*junk_seed=*/0, /*last_bit=*/0);
  if (judgement.uses_unwritten && judgement.finding != UNJUDGED) {
    struct judgement other = judge_once(expectation, assembly, /*junk_seed=*/1, /*last_bit=*/0);
    bool differs = other.finding != judgement.finding ||
                   (other.actual && strcmp(other.sentence, judgement.sentence) != 0);
    bool takes_other = judgement.finding == RIGHT && differs;
    judgement_free(takes_other ? &judgement : &other);
    judgement = takes_other ? other : judgement;
    judgement.uses_unwritten = differs;
  }
  bool depends = false;
  for (int last_bit = -1; judgement.approximation && !depends && last_bit <= 1; last_bit += 2) {
    FREED_BY(judgement_free)
    struct judgement other = judge_once(expectation, assembly, judgement.junk_seed, last_bit);
    depends = other.finding != judgement.finding;
  }
  if (!depends)
    replace_string(&judgement.approximation, NULL);
  return judgement;
}

struct list judgement_trace(const struct judgement *judgement,
                            const struct expectation *expectation, struct assembly *assembly) {
  FREED_BY(execution_free)
  struct execution actual =
      execute(expectation, assembly,
              (struct executor_options){.junk_seed = judgement->junk_seed,
                                        .watched = judgement->work_item,
                                        zone_address(FIRST_ARGUMENT_ZONE + judgement->argument) +
                                            judgement->offset});
  struct list trace = actual.trace;
  actual.trace = (struct list){0};
  return trace;
}

void judgement_free(struct judgement *judgement) {
  free(judgement->sentence);
  free(judgement->expected);
  free(judgement->actual);
  free(judgement->approximation);
  *judgement = (struct judgement){0};
}
