#include "execute/survey.h"

#include "execute/generator.h"

#include <stdlib.h>
#include <string.h>

// A step of a wave counts as one for each lane, and a launch costs some steps by itself.
enum { USUAL_LANES = 32, STEPS_PER_LAUNCH = 10000 };

// A rare pair of values needs many launches, which only a cheap kernel that can be judged gets.
static bool deserves_launch(unsigned number, uint64_t steps, enum finding so_far) {
  return number < 32 ? steps < 20 << 20 : number < 256 && steps < 6 << 20 && so_far == RIGHT;
}

static void take(struct judgement *place, struct judgement *judgement) {
  judgement_free(place);
  *place = *judgement;
  *judgement = (struct judgement){0};
}

static bool may_store(const struct function *kernel) {
  FOR_ITEMS(instruction, kernel->code)
    if (instruction->opcode == OP_STORE || instruction->opcode == OP_COPY ||
        instruction->opcode == OP_SET || instruction->opcode == OP_CALL)
      return true;
  return false;
}

// Only buffers are compared, so they do not always show that the code is right.
static void withdraw_if_right(struct judgement *judgement, bool has_set_variable, bool is_idle) {
  if (judgement->finding != RIGHT || !(has_set_variable || is_idle))
    return;
  judgement->finding = UNJUDGED;
  replace_string(
      &judgement->sentence,
      xstrdup(has_set_variable
                  ? "the kernel stores to a global variable, and only buffers are compared"
                  : "no generated launch that can be judged stores to a buffer; "
                    "--launch gives the kernel your own arguments"));
}

// A launch with undefined behaviour says nothing of the kernel, unless all launches have it.
static struct judgement survey_kernel(struct survey *survey, struct module *module,
                                      const struct function *kernel, struct assembly *assembly) {
  struct judgement outcome = {.finding = UNJUDGED};
  uint64_t steps = 0;
  size_t judged_launches = 0;
  bool has_compared = false, has_set_variable = false;
  for (unsigned number = 0; deserves_launch(number, steps, outcome.finding); number++) {
    FREED_BY(launch_free) struct launch launch = launch_generate(module, kernel, number, &steps);
    FREED_BY(expectation_free)
    struct expectation expectation =
        expectation_of(module, &launch, STEPS_IF_GENERATED, NO_WORK_ITEM);
    FREED_BY(judgement_free) struct judgement judgement = judge_code(&expectation, assembly);
    steps += STEPS_PER_LAUNCH + expectation.execution.steps + USUAL_LANES * judgement.steps;
    judged_launches += judgement.finding != UNJUDGED;
    has_compared |= judgement.has_compared;
    has_set_variable |= expectation.execution.has_set_variable;
    if (judgement.finding == WRONG)
      survey->launch = launch_copy(&launch);
    bool is_final = judgement.finding == WRONG || judgement.is_outside_subset;
    if (is_final || (judgement.finding == RIGHT ? !outcome.approximation
                                                : outcome.finding == UNJUDGED && number % 4 < 2))
      take(&outcome, &judgement);
    if (is_final)
      break;
  }
  withdraw_if_right(&outcome, has_set_variable, /*is_idle=*/!has_compared && may_store(kernel));
  survey->judged_launches += outcome.finding == UNJUDGED ? 0 : judged_launches;
  return outcome;
}

struct survey survey_kernels(struct module *module, struct assembly *assembly,
                             bool (*is_stopped)(const void *context), const void *context) {
  struct survey survey = {.judgement.finding = RIGHT};
  FOR_ITEMS(function, module->functions) {
    if (!(*function)->is_kernel || survey.judgement.finding == WRONG || is_stopped(context))
      continue;
    FREED_BY(judgement_free)
    struct judgement own =
        survey_kernel(&survey, module, module_function(module, (*function)->name), assembly);
    survey.kernels++;
    survey.judged_kernels += own.finding != UNJUDGED;
    if (own.finding == UNJUDGED)
      replace_string(&own.sentence, xformat("in %.*s, %s", (int)token_length((*function)->name),
                                            (*function)->name.begin, own.sentence));
    if (own.finding == WRONG ||
        (survey.judgement.finding == RIGHT && (own.finding == UNJUDGED || own.approximation)))
      take(&survey.judgement, &own);
  }
  if (!survey.kernels)
    survey.judgement =
        (struct judgement){UNJUDGED, .sentence = xstrdup("the module has no kernel")};
  return survey;
}

struct survey survey_launch(struct module *module, struct assembly *assembly,
                            const struct launch *launch) {
  FREED_BY(expectation_free)
  struct expectation expectation = expectation_of(module, launch, STEPS_IF_GIVEN, NO_WORK_ITEM);
  struct survey survey = {judge_code(&expectation, assembly), launch_copy(launch), .kernels = 1};
  withdraw_if_right(&survey.judgement, expectation.execution.has_set_variable, /*is_idle=*/false);
  survey.judged_kernels = survey.judged_launches = survey.judgement.finding != UNJUDGED;
  return survey;
}

void survey_free(struct survey *survey) {
  judgement_free(&survey->judgement);
  launch_free(&survey->launch);
}

struct simplifier {
  struct launch *launch;
  bool (*holds)(void *context, const struct launch *launch);
  void *context;
};

// Takes ownership of `changed`, which becomes the launch if it holds.
static bool try_launch(const struct simplifier *simplifier, struct launch changed) {
  bool holds = simplifier->holds(simplifier->context, &changed);
  launch_free(holds ? simplifier->launch : &changed);
  *simplifier->launch = holds ? changed : *simplifier->launch;
  return holds;
}

static bool try_grid(const struct simplifier *simplifier, const uint32_t sizes[AXES]) {
  struct launch changed = launch_copy(simplifier->launch);
  memcpy(changed.grid, sizes, sizeof changed.grid);
  memcpy(changed.workgroup, sizes, sizeof changed.workgroup);
  return try_launch(simplifier, changed);
}

// Tries a buffer of `size` bytes that repeats `period` bytes of its contents, from `start` on.
static bool try_contents(const struct simplifier *simplifier, size_t index, size_t start,
                         size_t period, size_t size) {
  struct launch changed = launch_copy(simplifier->launch);
  const struct text *old = &simplifier->launch->arguments.items[index].bytes;
  struct argument *buffer = &changed.arguments.items[index];
  buffer->buffer_size = size;
  text_truncate(&buffer->bytes, 0);
  for (size_t i = 0; i < period && i < size; i++)
    text_append(&buffer->bytes, old->data + (start + i) % old->length, 1);
  return try_launch(simplifier, changed);
}

void launch_simplify(struct module *module, struct launch *launch, uint32_t work_item,
                     bool (*holds)(void *context, const struct launch *launch), void *context) {
  enum { LONGEST_PERIOD = 64 };
  struct simplifier simplifier = {launch, holds, context};
  FREED_BY(expectation_free)
  struct expectation first = expectation_of(module, launch, STEPS_IF_GIVEN, NO_WORK_ITEM);
  for (size_t i = 0; i < first.execution.arguments.count; i++) {
    const struct region *region = &first.execution.arguments.items[i];
    size_t start = 0;
    while (start < region->extent && region->cells[start].reader != work_item + 1)
      start++;
    for (size_t period = 4; launch->arguments.items[i].buffer_size && period <= LONGEST_PERIOD &&
                            period < launch->arguments.items[i].bytes.length;
         period *= 2)
      try_contents(&simplifier, i, start / period * period, period, region->size);
  }
  for (uint32_t size = 1; size < volume_of(launch->grid); size *= 2)
    try_grid(&simplifier, (uint32_t[]){size, 1, 1});
  FREED_BY(expectation_free)
  struct expectation last = expectation_of(module, launch, STEPS_IF_GIVEN, NO_WORK_ITEM);
  for (size_t i = 0; i < last.execution.arguments.count; i++) {
    size_t size = last.execution.arguments.items[i].extent,
           period = launch->arguments.items[i].bytes.length;
    if (launch->arguments.items[i].buffer_size)
      try_contents(&simplifier, i, 0, period, size ? (size + 3) / 4 * 4 : 4);
  }
}
