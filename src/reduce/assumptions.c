#include "reduce/assumptions.h"

#include "reduce/attempts.h"
#include "syntax/triple.h"

#include <string.h>

void baseline_note_assumptions(struct baseline *baseline) {
  const char *triple = baseline->command.triple,
             *unknown = module_detail(&baseline->session.details, DETAIL_UNKNOWN_INTRINSICS);
  if (!settings_have(baseline->settings, TRAIT_COMPILES) || !triple)
    return;
  const char *named = baseline->input->release;
  if (named && !attempts_asked_llvm(baseline->settings) && !baseline->command.binary &&
      strtol(named, NULL, 10) != strtol(baseline->version, NULL, 10) &&
      !engines_find(baseline->settings->engines, named))
    list_adopt(
        &baseline->notes,
        xformat("the input names LLVM %s, which was not found; LLVM %s may fail for another reason",
                named, baseline->version));
  if (*module_detail(&baseline->session.details, DETAIL_UNOPTIMIZED) &&
      baseline->command.tool == TOOL_LLC && !baseline->input->build.toolchain)
    list_add(&baseline->notes, "the module has not been through clang's optimizer, as with "
                               "-save-temps, so llc may meet another bug in it than the build did; "
                               "give the build's command in its place: amdgpu-reduce -- COMMAND");
  if (!*baseline->gpu && !triple_has_version(triple))
    list_adopt(&baseline->notes,
               xformat("no GPU is named, so LLVM assumes %s, which may fail where yours does not; "
                       "name yours with -mcpu=",
                       triple_is_r600(triple) ? "r600" : "a generic one of the oldest kind"));
  if (*unknown && baseline->tester.setup.compiler.engine)
    list_adopt(&baseline->notes, xformat("LLVM %s does not know %s, and compiles a plain call",
                                         baseline->version, unknown));
}
