#include "reduce/setup.h"

#include "reduce/confirmation.h"
#include "reduce/sanity_checks.h"
#include "syntax/command_flags.h"
#include "syntax/releases.h"
#include "syntax/target_flags.h"
#include "syntax/tokens.h"
#include "syntax/triple.h"

#include <string.h>

// Whether the default triple would itself make the module fail, as HSA has no graphics shaders.
static bool needs_triple_for_shaders(const struct input *input, const struct command *command) {
  static const char conventions[] = " amdgpu_ps amdgpu_vs amdgpu_gs amdgpu_hs amdgpu_ls amdgpu_es "
                                    "amdgpu_cs amdgpu_cs_chain amdgpu_cs_chain_preserve ";
  const char *text = input->module.data;
  if (input->is_bitcode || !command_selects_instructions(command) ||
      flags_specify_triple(&command->flags) || strstr(text, "target triple"))
    return false;
  FOR_LINES(line, text)
    if (starts_with(line + strspn(line, " "), "define ") && line_has(line, conventions))
      return true;
  return false;
}

// Returns the attempt's command with the user's extra flags, adapted to the input's format and to
// the release.
static struct command command_for(const struct baseline_request *request,
                                  const struct attempt *attempt, struct list *notes) {
  const struct compiler_choice *choice = request->compilers;
  const struct format *format = request->input->format;
  const struct toolchain *toolchain = attempt->toolchain;
  struct command command = command_copy(attempt->command);
  FOR_ITEMS(flag, choice->extra_flags)
    flags_set(&command.flags, *flag);
  // If the user has given only flags after "--", the format may choose the tool, as MIR chooses
  // llc.
  bool names_program = attempt->command != &choice->command || attempt->command->is_bare ||
                       command.binary || command.release;
  command.form = format->form;
  if (format->adapt_command)
    format->adapt_command(&command, names_program);
  unsigned traits = request->interests->traits;
  if (traits & TRAIT_READS_ASSEMBLY)
    flags_remove(&command.flags, "filetype");
  // The user may have chosen the installation, while the input's RUN line chooses llc or opt.
  if (toolchain->program && !command.binary)
    command.binary = binary_beside(toolchain->program, &command);
  int release = (attempt->editor ? attempt->editor : toolchain)->release;
  // The user's own flags are not corrected, so that a mistake in them is told.
  if (attempt->command != &choice->command)
    target_flags_drop_removed(&command.flags, toolchain->release);
  if (needs_triple_for_shaders(request->input, &command)) {
    flags_set_value(&command.flags, "mtriple", SHADER_TRIPLE);
    target_flags_set_gpu(&command.flags, "", release);
    list_add(notes, "the module has shaders and no triple, so it is compiled for PAL; name another "
                    "triple, such as amdgcn-mesa-mesa3d, with -mtriple=");
  }
  const char *triple = flags_get(&command.flags, "mtriple");
  // An older release does not accept a GPU in the triple. The empty name keeps the GPU, and only
  // moves it to -mcpu.
  if (triple && triple_has_version(triple) && !command.binary &&
      release < FIRST_RELEASE_WITH_GPU_TRIPLES)
    target_flags_set_gpu(&command.flags, "", release);
  return command;
}

static struct budget budget_of(const struct baseline_request *request, enum purpose purpose) {
  const struct settings *settings = request->settings;
  return budget_for(purpose, &settings->limits,
                    (struct workload){request->input->module.length,
                                      .seeks_hang = oracle_asks_for_hang(settings->oracle)});
}

// Returns the tester for the first test. Its compiles end at the first error, unless an interest
// reads further or the user has forbidden shortcuts.
static struct tester tester_for(const struct baseline_request *request,
                                const struct attempt *attempt) {
  unsigned traits = request->interests->traits;
  bool needs_all = request->settings->forbids_shortcuts || traits & TRAIT_READS_DIAGNOSTICS;
  // `check` takes the real tool's word. first_test.c asks it afterwards, unless a print is tested.
  bool is_last_word = request->goal == GOAL_CHECK && traits & TRAIT_READS_MODULE;
  struct run_request run = {
      is_last_word ? RUN_REAL : RUN_WHOLE, needs_all ? WITH_BACKTRACE : TO_FIRST_ERROR,
      budget_of(request, request->is_unattended ? PURPOSE_UNATTENDED_TEST : PURPOSE_WATCHED_TEST),
      .output = traits & TRAIT_READS_OUTPUT ? OUTPUT_READ : OUTPUT_DROPPED};
  return (struct tester){request->interests,
                         {attempt->toolchain, run, .format = request->input->format,
                          .input = &request->input->module}};
}

// Starts the tool that will confirm the result, if the release and the flags are already certain.
// That tool then loads LLVM while the editor does.
static void prepare_confirmation_early(const struct baseline_request *request,
                                       const struct setup *setup) {
  const struct compiler_choice *choice = request->compilers;
  if (request->goal == GOAL_REDUCE && request->jobs > 1 && choice->has_command &&
      (choice_asked_llvm(choice) || choice->program) &&
      flags_specify_triple(&setup->command.flags) &&
      toolchain_has_library_for(setup->tester.setup.toolchain, &setup->command))
    confirmation_prepare(&setup->tester, &setup->command);
}

// Has the input's format open an editor. Returns NULL and sets `problem` if the input cannot be
// read.
static struct editor *open_editor(const struct baseline_request *request,
                                  const struct attempt *attempt, struct setup *setup,
                                  const struct cancel *cancel, struct problem *problem) {
  const struct input *input = request->input;
  const struct interests *interests = request->interests;
  // IR that is edited as text may shrink until a library can read it. One of these releases then
  // takes over the editing.
  FREED_ITEMS struct libraries successors = {0};
  if (!attempt->editor && request->compilers->program)
    successors = attempts_editors(request->compilers);
  struct open_request opening = {.module = &input->module,
                                 .is_bitcode = input->is_bitcode,
                                 .command = &setup->command,
                                 .runs_command = interests->traits & TRAIT_COMPILES,
                                 .compiler = attempt->toolchain,
                                 .library = attempt->editor,
                                 .successors = successors,
                                 .needs_text = request->goal != GOAL_CHECK || input->quoted,
                                 .will_reduce = request->goal == GOAL_REDUCE,
                                 .guards_kernels =
                                     interests->guards || interests->traits & TRAIT_GUARDS_KERNELS,
                                 .budget = budget_of(request, PURPOSE_READING),
                                 .cancel = cancel,
                                 .notes = &setup->notes};
  return input->format->open(&opening, problem);
}

struct setup *setup_open(const struct baseline_request *request, const struct attempt *attempt,
                         const struct cancel *cancel, struct problem *problem) {
  struct setup *setup = xcalloc(1, sizeof *setup);
  setup->command = command_for(request, attempt, &setup->notes);
  setup->tester = tester_for(request, attempt);
  prepare_confirmation_early(request, setup);
  struct editor *editor = open_editor(request, attempt, setup, cancel, problem);
  if (!editor)
    return setup;
  size_t notes_before = setup->notes.count;
  if (!assembly_check_included_files(module_detail(&editor->details, DETAIL_INCLUDING_ASSEMBLY),
                                     &setup->notes, problem)) {
    editor_free(&editor);
    return setup;
  }
  // A module that includes files gets a time limit, because a macro or an included file can name a
  // pipe that the check has not seen.
  if (setup->notes.count > notes_before)
    setup->tester.setup.run.budget = budget_of(request, PURPOSE_UNATTENDED_TEST);
  // The triple is only known once the input has been read, as the module may be what names it.
  if (editor->details.length)
    replace_string(&setup->command.triple, xstrdup(module_detail(&editor->details, DETAIL_TRIPLE)));
  // Scripts get bitcode if the input is bitcode, and only a library can write it.
  setup->tester.setup.bitcode_writer =
      request->input->is_bitcode && editor->library ? editor : NULL;
  setup->editor = editor;
  return setup;
}

void setup_free(struct setup *setup) {
  if (!setup)
    return;
  editor_free(&setup->editor);
  command_free(&setup->command);
  list_free(&setup->notes);
  free(setup);
}
