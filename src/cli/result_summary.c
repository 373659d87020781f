#include "cli/result_summary.h"

#include "cli/output_paths.h"
#include "report/result_wording.h"
#include "support/clock.h"

#include <inttypes.h>

static void print_statistics(const struct input_run *run, const struct statistics *statistics) {
  struct console *console = run->invocation->console;
  console_say(console, "%-16s %6s %5s %8s %8s %8s", "pass", "tests", "kept", "invalid", "removed",
              "seconds");
  for (size_t i = 0; i < PASS_COUNT; i++) {
    const struct pass_statistics *pass = &statistics->passes[i];
    if (pass->tests)
      console_say(console, "%-16s %6" PRIu64 " %5" PRIu64 " %8" PRIu64 " %8" PRIu64 " %8.3f",
                  pass_infos[i].name, pass->tests, pass->kept, pass->invalid,
                  pass->instructions_removed, pass->seconds);
  }
  console_say(console,
              "On the clock: reading %.3f s, start-up %.3f s, first test %.3f s, search %.3f s "
              "(loading %.3f s), confirming %.3f s",
              run->facts.reading_seconds, run->pipeline.baseline->startup_seconds,
              run->pipeline.baseline->first_test_seconds, statistics->search_seconds,
              statistics->load_seconds, statistics->confirm_seconds);
  if (statistics->was_warm)
    console_say(console, "Tests were forked from one running %s",
                command_tool(run->pipeline.baseline->command));
  console_say(console, "Workers: edits %.3f s, compiles %.3f s, idle %.3f s",
              statistics->edit_seconds, statistics->compile_seconds, statistics->idle_seconds);
}

static void print_kept_words(struct console *console, const struct list *kept) {
  FREED char *words = list_join(kept, "\n");
  if (kept->count)
    console_say(console, "The failure or its flags need these names and strings of the input:\n%s",
                words);
  else
    console_say(console, "No name or string of the input is left.");
}

static void print_command(struct console *console, const struct baseline *baseline) {
  FREED_BY(command_free) struct command command = baseline_command(baseline);
  FREED char *line = command_line(&command);
  console_say(console, "A bitcode file cannot hold its command, which is: %s", line);
}

void result_summary_print(const struct input_run *run, const struct reduction *reduction,
                          const char *path) {
  const struct options *options = run->invocation->options;
  struct console *console = run->invocation->console;
  if (options->verbosity > 0)
    print_statistics(run, &reduction->statistics);
  // A result that no editor has printed is still the user's own file, which may be bitcode.
  if (!path_is_standard_output(path) && console->is_terminal && reduction->result.is_printed) {
    FREED char *text = pipeline_result_text(&run->pipeline, &reduction->result, &run->alarm.cancel);
    console_show_module(console, text);
  }
  if (path_is_bitcode(path) && baseline_has(run->pipeline.baseline, TRAIT_COMPILES))
    print_command(console, run->pipeline.baseline);
  const struct result_wording *wording = wording_of(&reduction->result);
  FREED char *outcome = wording->outcome ? wording->outcome(&reduction->result) : NULL;
  if (outcome)
    console_say(console, "%s", outcome);
  if (options->settings.anonymizes)
    print_kept_words(console, run->facts.kept_words);
  const struct module_facts *before = &run->pipeline.baseline->input_facts,
                            *after = &reduction->result.facts;
  const char *how = reduction->status == REDUCTION_DONE        ? "Reduced"
                    : cancel_is_fired(run->invocation->stop)   ? "Interrupted; reduced"
                    : reduction->status == REDUCTION_CUT_SHORT ? "At the time limit, reduced"
                                                               : "So far reduced";
  // The count of tests includes the first test of the input, which the reduction's statistics lack.
  console_say(console,
              "%s %" PRIu64 " instructions to %" PRIu64 " (%zu to %zu bytes) in %.2f s and %" PRIu64
              " tests: %s",
              how, before->instructions, after->instructions, run->pipeline.input.module.length,
              run->facts.output_bytes, clock_seconds() - run->started,
              reduction->statistics.tests + 1,
              path_is_standard_output(path) ? "standard output" : path);
}
