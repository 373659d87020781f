#include "cli/next_steps.h"

#include "reduce/locate.h"
#include "report/result_file.h"

void next_steps_find(struct input_run *run, const struct testcase *start,
                     const struct testcase *result, struct next_steps *steps) {
  const struct options *options = run->invocation->options;
  const struct cancel *stop = run->invocation->stop;
  bool is_from_build = run->input.build.toolchain, is_written = options->json || options->report;
  if (!result->has_failure || (!is_from_build && !is_written))
    return;
  steps->function = start->failure.function;
  FREED char *module = result_module(&run->baseline, result);
  steps->advice = advice_on_cause(&run->baseline, result, module, stop);
  if (is_from_build)
    advice_add_ways_round(&steps->advice, &run->baseline, &result->failure, module, stop);
  if (result->is_printed && (is_from_build || !options->settings.anonymizes))
    steps->source = locate_in_source(&run->baseline, start, result);
  run->facts.advice = &steps->advice;
  run->facts.source = &steps->source;
}

void next_steps_print(const struct input_run *run, const struct next_steps *steps) {
  enum { MAX_PLACES = 12 };
  struct console *console = run->invocation->console;
  if (!steps->advice.sentences.count ||
      (!run->input.build.toolchain && steps->advice.cause != CAUSE_PROGRAM))
    return;
  for (size_t i = 0; i < steps->source.count; i++) {
    const struct source_place *place = &steps->source.items[i];
    if (i < MAX_PLACES || i + 1 == steps->source.count) // the last is the kernel
      console_say(console, "%s %s:%lu, in %s",
                  place->is_caller ? "  called from" : "In the source:", place->file, place->line,
                  place->function);
  }
  if (!steps->source.count && run->input.build.toolchain && *steps->function)
    console_say(console,
                "In the source: the function %s; its code came without lines, which "
                "-gline-tables-only would keep",
                steps->function);
  FOR_ITEMS(sentence, steps->advice.sentences)
    console_say(console, "%s", *sentence);
}

void next_steps_print_safe_files(const struct input_run *run, const char *result,
                                 const char *report) {
  const struct options *options = run->invocation->options;
  struct console *console = run->invocation->console;
  FREED_BY(list_free) struct list files = {0};
  list_add(&files, result);
  if (report)
    list_adopt(&files, xformat("all of %s", report));
  if (options->json && options->build)
    list_add(&files, options->json);
  FREED char *joined = list_join(&files, ", ");
  console_say(console, "Safe to send%s: %s. These messages are not.",
              run->facts.reduction->kept_words.count ? ", but for the words above" : "", joined);
  if (!options->build && !options->output)
    console_note(console,
                 "the name of %s is made from your input's; rename it, or choose one with -o",
                 result);
}

void next_steps_free(struct next_steps *steps) {
  advice_free(&steps->advice);
  source_places_free(&steps->source);
}
