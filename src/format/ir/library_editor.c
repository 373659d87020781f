#include "format/ir/library_editor.h"

#include "protocol/guards.h"

struct library_editor {
  struct editor base;
  struct session session;
  bool holds_input; // The session still has the input as it was first read.
  struct site_listing listings[EDIT_COUNT];
};

static bool load(struct editor *editor, const struct cancel *cancel, char **error) {
  struct library_editor *own = (struct library_editor *)editor;
  const struct testcase *current = editor->current;
  const struct failure *failure = &current->failure;
  // The test case is measured already, so the engine need not do that again. The clues tell the
  // passes `suspects` and `focus` where the failure is.
  struct session_module module = {
      .bytes = current->module,
      .load = {.is_printed = current->is_printed, .is_measured = true, .facts = current->facts},
      .policy = *editor->policy,
      .clues = {(char *)testcase_function(current), current->has_failure ? failure->operation : "",
                current->has_failure ? failure->subject : ""}};
  FREED_BY(problem_free) struct problem problem = {0};
  own->holds_input = false;
  own->session.cancel = cancel;
  bool ok = session_load(&own->session, &module, &problem);
  if (!ok && !cancel_is_fired(cancel))
    *error = problem_describe(&problem, NULL);
  return ok;
}

static bool list(struct editor *editor, size_t pass, const uint32_t **weights, size_t *count) {
  struct library_editor *own = (struct library_editor *)editor;
  struct site_listing *listing = &own->listings[pass];
  bool ok = session_list(&own->session, (unsigned)pass, listing);
  // The engine's reply starts with the weights.
  *weights = (const void *)listing->reply.data;
  *count = listing->count;
  return ok;
}

// A candidate must be smaller than the current module, which is its bound. A derivation, numbered
// from PASS_COUNT on, is no step of the search and has no bound. Nor has a reprint, which cannot
// repeat, as only a module that is not printed yet has its site.
static struct candidate make(struct editor *editor, const struct trial *trial,
                             const struct run_request *next_run) {
  struct candidate candidate = candidate_of_edit(
      editor->current->command, &((struct library_editor *)editor)->session, trial, next_run);
  candidate.has_bound = trial->pass < PASS_COUNT && trial->pass != PASS_reprint;
  candidate.bound = editor->current->facts;
  // Only GUARD_MEANING forbids an edit to add invalid memory accesses, so without it their number
  // has no bound.
  if (!(editor->policy->guards & GUARD_MEANING))
    candidate.bound.hazards = (struct hazards){UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
  return candidate;
}

static void free_editor(struct editor *editor) {
  struct library_editor *own = (struct library_editor *)editor;
  session_close(&own->session);
  for (size_t i = 0; i < EDIT_COUNT; i++)
    site_listing_free(&own->listings[i]);
}

static void labels(struct editor *editor, size_t pass, struct list *all) {
  site_listing_labels(&((struct library_editor *)editor)->listings[pass], all);
}

static struct candidate unchanged(struct editor *editor) {
  return candidate_of_session(editor->current->command,
                              &((struct library_editor *)editor)->session);
}

struct engine_setup library_editor_setup(const struct editor *editor,
                                         const struct toolchain *library) {
  const struct engine_setup *own = &((const struct library_editor *)editor)->session.setup;
  return (struct engine_setup){
      .engine = library->engine, .configure = own->configure, .flags = own->flags};
}

static bool convert(const struct editor *editor, const struct text *module, enum encoding encoding,
                    const struct cancel *cancel, struct text *converted) {
  struct engine_setup setup = library_editor_setup(editor, editor->library);
  return session_convert(&setup, module, encoding, cancel, converted);
}

static bool print_input(struct editor *editor, const struct cancel *cancel, struct text *printed) {
  struct library_editor *own = (struct library_editor *)editor;
  own->session.cancel = cancel;
  return own->holds_input ? session_write(&own->session, ENCODING_TEXT, printed)
                          : convert(editor, &editor->input.module, ENCODING_TEXT, cancel, printed);
}

// The sites of the pass `names` are the names that are not regular. A session of its own lists
// them, so that the editor keeps its current module.
static char *list_own_names(const struct editor *editor, const struct testcase *result,
                            struct list *names) {
  FREED_BY(session_close)
  struct session session = {.setup = library_editor_setup(editor, editor->library)};
  FREED_BY(site_listing_free) struct site_listing listing = {0};
  FREED_BY(list_free) struct list found = {0};
  struct session_module module = {.bytes = result->module, .load.is_printed = true};
  if (session_load(&session, &module, NULL) && session_list(&session, PASS_names, &listing))
    site_listing_labels(&listing, &found);
  // An `llvm.` function that this release does not know may have a name that the user made up.
  list_add_split(&found, module_detail(&session.details, DETAIL_UNKNOWN_INTRINSICS), ", ");
  FOR_ITEMS(name, found)
    if (**name)
      list_adopt_once(names, xstrdup(*name));
  return xstrdup(result->module.data);
}

// The session's server compiles a small kernel when it warms up.
static bool has_compiled_kernel(struct editor *editor) {
  return session_await_warm(&((struct library_editor *)editor)->session);
}

static void stop_processes(struct editor *editor) {
  session_stop_processes(&((struct library_editor *)editor)->session);
}

struct editor *library_editor_create(const struct open_request *request) {
  static const struct editor_kind kind = {.passes = pass_infos,
                                          .pass_count = PASS_COUNT,
                                          .has_pass = engine_has_pass,
                                          .load = load,
                                          .list = list,
                                          .make = make,
                                          .size = editor_size_of_module,
                                          .free = free_editor,
                                          .labels = labels,
                                          .unchanged = unchanged,
                                          .print_input = print_input,
                                          .list_own_names = list_own_names,
                                          .convert = convert,
                                          .has_compiled_kernel = has_compiled_kernel,
                                          .stop_processes = stop_processes};
  const struct command *command = request->command;
  struct library_editor *own = xcalloc(1, sizeof *own);
  editor_init(&own->base, &kind, command, request->module);
  // The engine also compiles the candidates if it is of the compiler's own release. Otherwise it
  // only edits, and ignores all flags but those that name the target.
  bool compiles = request->runs_command && request->compiler && request->library &&
                  request->compiler->library == request->library;
  own->session.setup =
      (struct engine_setup){.configure = {.tool = request->runs_command ? command->tool : TOOL_NONE,
                                          .only_edits = !compiles},
                            .flags = &command->flags};
  own->session.cancel = request->cancel;
  return &own->base;
}

void library_editor_use(struct editor *editor, struct toolchain *library) {
  ((struct library_editor *)editor)->session.setup.engine = library->engine;
  editor->library = library;
}

// Handles a flag that LLVM's libraries do not know, which is the problem's text. Returns true if
// the real llc or opt knows the flag, and can therefore run the tests.
static bool leave_flag_to_real_tool(const struct open_request *request, struct problem *problem) {
  const char *tool = command_tool(request->command), *flag = problem->text;
  FREED char *program = toolchain_real_tool(request->compiler, request->command);
  if (!program)
    return FAIL_WITH(problem, PROBLEM_BAD_FLAG,
                     "%s is unknown, or needs the real %s, which is not installed", flag, tool);
  if (!toolchain_learn_flag(request->compiler, request->command, flag, request->cancel))
    return FAIL_WITH(problem, PROBLEM_BAD_FLAG, "unknown %s flag %s", tool, flag);
  if (request->notes)
    list_adopt(request->notes,
               xformat("%s needs the real %s, so each test runs %s", flag, tool, program));
  return true;
}

struct editor *library_editor_open(const struct open_request *request, struct problem *problem) {
  struct editor *editor = library_editor_create(request);
  struct library_editor *own = (struct library_editor *)editor;
  struct session *session = &own->session;
  library_editor_use(editor, request->library);
  struct session_module module = {
      .bytes = *request->module,
      .load = {.is_printed = request->is_printed, .limits = budget_limits(&request->budget)}};
  own->holds_input = session_load(session, &module, problem);
  // If only the real tool knows a flag, that tool compiles. The engine is then restarted as a mere
  // editor, which ignores the flag.
  if (!own->holds_input && problem->kind == PROBLEM_UNKNOWN_FLAG &&
      !session->setup.configure.only_edits && leave_flag_to_real_tool(request, problem)) {
    session_stop_processes(session);
    session->setup.configure.only_edits = true;
    own->holds_input = session_load(session, &module, problem);
  }
  if (!own->holds_input) {
    editor_free(&editor);
    return NULL;
  }
  editor->input.facts = session->facts;
  editor->details = text_copy(&session->details);
  // Warming up makes later compiles faster, which pays only if this engine will run many.
  if (request->will_reduce && !session->setup.configure.only_edits)
    session_warm_up(session);
  return editor;
}
