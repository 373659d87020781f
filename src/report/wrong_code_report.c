#include "report/wrong_code_report.h"

#include "report/json_values.h"
#include "syntax/prose.h"

#include <string.h>

// Adds sentences on the guilty pass, the witnesses, and what the verdict depends on. A witness is
// another compilation of the module whose code is right.
static void add_sentences(const struct failure *failure, struct list *lines) {
  const struct miscompilation *found = failure->miscompilation;
  FREED char *witnesses = list_join(&found->witnesses, "; ");
  if (*failure->pass)
    list_adopt(lines, xformat("Under -opt-bisect-limit, the code turns wrong with the pass '%s'.",
                              failure->pass));
  else if (found->needs_no_optional_pass)
    list_add(lines,
             "The code is wrong even without the passes that llc can skip, so no pass is named.");
  if (found->witnesses.count)
    list_adopt(lines, xformat("Each of these changes gives right code for the same arguments: %s.",
                              witnesses));
  else
    list_adopt(
        lines,
        xformat("No other compilation %s, so the verdict rests on this tool's executor alone.",
                found->assembly ? "that was tried is right" : "was tried"));
  if (found->judgement.approximation)
    list_adopt(
        lines,
        xformat(
            "The verdict depends on the last bit of %s, which the hardware may round otherwise.",
            found->judgement.approximation));
  if (found->judgement.uses_unwritten)
    list_add(lines, "The wrong word comes from a register or memory that the code has never "
                    "written, so a GPU may give another word.");
  list_add(lines, "The code was emulated, and has not run on a GPU.");
}

static void add_indented(struct list *lines, const char *lead, const struct list *more) {
  if (more->count)
    list_add(lines, lead);
  FOR_ITEMS(line, *more)
    list_adopt(lines, xformat("  %s", *line));
}

static struct list list_evidence(const struct testcase *testcase, bool in_full) {
  struct list lines = {0};
  if (in_full) {
    add_indented(&lines,
                 "The work-item has these inputs:", &testcase->failure.miscompilation->loads);
    add_indented(&lines, "The wrong word comes from these instructions:",
                 &testcase->failure.miscompilation->trace);
  }
  add_sentences(&testcase->failure, &lines);
  return lines;
}

static char *summarize(const struct baseline *baseline, const struct testcase *testcase) {
  (void)baseline;
  return xformat("%s: %s", testcase->failure.signature, testcase->failure.message);
}

static char *describe_result(const struct testcase *testcase) {
  return xformat("In the result, %s.", testcase->failure.message);
}

// Another compilation whose code is right shows that the compiler is at fault.
static enum cause cause_of(const struct testcase *testcase) {
  return testcase->failure.miscompilation->witnesses.count ? CAUSE_COMPILER : CAUSE_UNKNOWN;
}

static void add_json(json_t *json, const struct run_facts *facts, const struct testcase *testcase,
                     bool hides_names) {
  (void)facts;
  const struct miscompilation *found = testcase->failure.miscompilation;
  const struct judgement *judgement = &found->judgement;
  json_object_set_new(
      json, "wrong_code",
      json_pack("{so sI ss ss so so*}", "kernel",
                json_of_bytes(hides_names ? "" : found->launch.kernel), "work_item",
                (json_int_t)judgement->work_item, "expected", judgement->expected, "actual",
                judgement->actual, "witnesses", json_of_list(&found->witnesses), "approximation",
                judgement->approximation ? json_of_bytes(judgement->approximation) : NULL));
  json_object_set_new(json_object_get(json, "failure"), "cause",
                      json_string(cause_name(cause_of(testcase))));
}

// Returns the header's comment with the launch. An unusual name of the kernel is left out, as it
// could pass for a directive of lit, and a module with one kernel does not need the name.
static char *comment_with_launch(const struct baseline *baseline, const struct testcase *testcase) {
  (void)baseline;
  struct launch launch = testcase->failure.miscompilation->launch;
  launch.kernel = launch.kernel[strspn(launch.kernel, WORD_CHARACTERS ".$")] ? "" : launch.kernel;
  json_t *json = launch_to_json(&launch);
  FREED char *dump = memory_require(json_dumps(json, 0));
  json_decref(json);
  return xformat(LAUNCH_COMMENT "%s", dump);
}

const struct result_wording wrong_code_wording = {"Failure",
                                                  "failure:",
                                                  "compiles it to right code",
                                                  summarize,
                                                  comment_with_launch,
                                                  describe_result,
                                                  list_evidence,
                                                  add_json,
                                                  cause_of};

char *wrong_code_title(const struct baseline *baseline, const struct failure *failure) {
  return xformat("[AMDGPU] Wrong code for %s in LLVM %s%s%s", baseline->gpu,
                 baseline->toolchain->version, *failure->pass ? ", from the pass " : "",
                 failure->pass);
}

static void append_lines(struct text *text, const char *lead, const struct list *lines) {
  FREED char *joined = list_join(lines, "\n");
  if (!lines->count)
    return;
  text_format(text, "\n%s\n\n", lead);
  prose_append_block(text, "", joined);
}

char *wrong_code_markdown(const struct baseline *baseline, const struct failure *failure,
                          const char *reduced, bool has_original) {
  enum { MAX_INLINE_BYTES = 24000 };
  const struct miscompilation *found = failure->miscompilation;
  FREED char *title = wrong_code_title(baseline, failure),
             *safe_title = prose_escape(strchr(title, ' ')),
             *message = prose_escape(failure->message);
  struct text text = {0};
  text_format(&text, "# [AMDGPU]%s\n\nUnder the launch in this module's header, %s.\n\n",
              safe_title, message);
  prose_append_block(&text, "llvm",
                     strlen(reduced) <= MAX_INLINE_BYTES ? reduced
                                                         : "; The module is in reduced.ll.");
  text_add(&text, "\n");
  FREED_BY(list_free) struct list sentences = {0};
  add_sentences(failure, &sentences);
  FOR_ITEMS(sentence, sentences) {
    FREED char *safe = prose_escape(*sentence);
    text_format(&text, "- %s\n", safe);
  }
  text_add(&text, "\n## How to check it by reading\n");
  append_lines(&text, "The work-item has these inputs:", &found->loads);
  append_lines(&text,
               "The wrong word comes from these instructions of `wrong.s`, apart from those that "
               "only make addresses. Each has its result in the work-item's lane:",
               &found->trace);
  text_format(&text,
              "\n## How to confirm it on a GPU\n\n`confirm.hip` loads the compiled kernel, repeats "
              "the launch and "
              "prints the word. Its first lines say how to build it. It has never been run.\n"
              "\n## Notes\n\n- amdgpu-reduce drafted this report.%s\n- Suggested labels: "
              "`backend:AMDGPU`, `miscompilation`\n",
              has_original ? " The input is `original.ll.gz`." : "");
  return text_take(&text);
}
