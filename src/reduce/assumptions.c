#include "reduce/assumptions.h"

#include "support/file.h"
#include "syntax/command_flags.h"
#include "syntax/triple.h"
#include "toolchain/release.h"

// Notes the ways in which the baseline's compile may differ from the one that failed for the user.
static void note_compiler(const struct baseline *baseline, struct list *notes) {
  const struct toolchain *toolchain = baseline->toolchain;
  const char *triple = baseline->command->triple, *named = baseline->input->release,
             *unknown = baseline_detail(baseline, DETAIL_UNKNOWN_INTRINSICS);
  // A missing release is only worth a note if the user has chosen neither a release nor a program.
  const struct build_facts *build = &baseline->input->build;
  bool is_own_library = build->library && toolchain->library &&
                        file_same(build->library, toolchain->library->installation->library);
  if (build->front_end && !is_own_library)
    list_adopt(notes, xformat("%s's own LLVM%s%s is not run; LLVM %s%s stands in", build->front_end,
                              named ? " " : "", named ? named : "", toolchain->version,
                              build->shown && !baseline->settings->asks_for_failure
                                  ? ", which shows the same failure,"
                                  : ""));
  else if (named && !choice_asked_llvm(baseline->compilers) && !toolchain->program &&
           strtol(named, NULL, 10) != toolchain->release &&
           !toolchains_find(baseline->compilers->toolchains, named))
    list_adopt(
        notes,
        xformat("the input names LLVM %s, which was not found; LLVM %s may fail for another reason",
                named, toolchain->version));
  // The advice to give the build's command is of no use if the input was taken from a build.
  if (*baseline_detail(baseline, DETAIL_UNOPTIMIZED) &&
      command_selects_instructions(baseline->command) && !baseline->input->build.toolchain)
    list_add(notes, "the module has not been through clang's optimizer, as with "
                    "-save-temps, so llc may meet another bug in it than the build did; "
                    "give the build's command in its place: amdgpu-reduce -- COMMAND");
  // Only passes within llc make these intrinsics, names and marks.
  static const char *const of_code_generation[] = {
      "@llvm.amdgcn.end.cf", ".kernarg.segment =", "!amdgpu.uniform ", "@llvm.amdgcn.module.lds"};
  if (command_selects_instructions(baseline->command) && !baseline->input->is_bitcode &&
      !flags_get(&baseline->command->flags, "start-before") &&
      !flags_get(&baseline->command->flags, "start-after") &&
      CONTAINS_ANY(baseline->input->module.data, of_code_generation))
    list_add(notes, "the IR has already been through some of llc's passes, which now run again and "
                    "may cause a failure of their own; "
                    "give the IR from before llc, or -start-after= with the pass that printed it");
  // A triple with a version names a GPU or a family of GPUs by itself.
  if (!*baseline->gpu && !triple_has_version(triple))
    list_adopt(notes,
               xformat("no GPU is named, so LLVM assumes %s, which may fail where yours does not; "
                       "name yours with -mcpu=",
                       triple_is_r600(triple) ? "r600" : "a generic one of the oldest kind"));
  if (*unknown && toolchain->library)
    list_adopt(notes, xformat("LLVM %s does not know %s, and compiles it as a plain call; choose a "
                              "later release with --llvm",
                              toolchain->version, unknown));
}

static void note_inapplicable_passes(const struct baseline *baseline, struct list *notes) {
  const struct format *format = baseline->input->format;
  for (size_t pass = 0; pass < PASS_COUNT; pass++)
    if (baseline->settings->named_passes.has[pass] && !format->has_pass(pass))
      list_adopt(notes, xformat("the pass %s does not apply to %s, so naming it has no effect",
                                pass_infos[pass].name, format->form->name));
}

void assumptions_list(const struct baseline *baseline, const struct list *tool_errors,
                      struct list *notes) {
  const char *flag = flags_get(&baseline->command->flags, "mcpu");
  if (flag && !gpu_same(flag, baseline->gpu))
    list_adopt(notes, xformat("the function attribute \"target-cpu\"=\"%s\" overrides -mcpu=%s; "
                              "remove the attribute to change the GPU",
                              baseline->gpu, flag));
  if (baseline_has(baseline, TRAIT_COMPILES) && baseline->command->triple)
    note_compiler(baseline, notes);
  note_inapplicable_passes(baseline, notes);
  // The errors of other attempts explain why this release edits, and not one that was tried
  // earlier.
  const struct toolchain *editor = baseline->editor->library;
  if (editor)
    list_add_all(notes, tool_errors);
  if (editor && release_is_stale(editor))
    list_adopt(notes,
               xformat("LLVM %s has changed since amdgpu-reduce was built with %s; run make again",
                       editor->name, editor->installation->library));
}
