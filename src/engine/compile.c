#include "engine/compile.h"

#include "engine/crash.h"
#include "engine/ir/attributes.h"
#include "engine/ir/values.h"
#include "engine/library_options.h"
#include "syntax/command_flags.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct errors {
  bool seen, end_at_first, shows_remarks;
};

static bool points_at_column(const char *description) {
  return ends_with(description, "\n^\n") || ends_with(description, " ^\n");
}

// llc puts the severity of an assembler's message after the position, and of others first.
static size_t assembler_position_length(const char *description) {
  static const char *const sources[] = {"<inline asm>:", "<instantiation>:", "<unknown>:0: "};
  const char *end = strstr(description, ": ");
  return end && (STARTS_WITH_ANY(description, sources) || points_at_column(description))
             ? (size_t)(end + 2 - description)
             : 0;
}

static void print_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
  struct errors *errors = context;
  LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(diagnostic);
  if (severity == LLVMDSRemark && !errors->shows_remarks)
    return;
  const char *label = severity == LLVMDSError     ? "error"
                      : severity == LLVMDSWarning ? "warning"
                      : severity == LLVMDSRemark  ? "remark"
                                                  : "note";
  char *description = LLVMGetDiagInfoDescription(diagnostic);
  size_t position = severity == LLVMDSRemark ? 0 : assembler_position_length(description);
  if (position && *description != '<')
    dprintf(STDERR_FILENO, "Included from <inline asm>:1:\n");
  dprintf(STDERR_FILENO, "%.*s%s: %s\n", (int)position, description, label, description + position);
  // The assembly printer shows the instruction only after this handler returns.
  bool is_incomplete = strstr(description, "Illegal instruction detected");
  LLVMDisposeMessage(description);
  bool is_first = !errors->seen;
  errors->seen |= severity == LLVMDSError;
  if (errors->seen && errors->end_at_first && !(is_incomplete && is_first))
    crash_abort();
}

// What llc and opt do to a module between reading and compiling it.
static void apply_flags(const struct target *target, const struct parsed_module *parsed) {
  if (flags_get(&target->flags, "mtriple"))
    LLVMSetTarget(parsed->module, parsed->triple);
  FOR_FUNCTIONS(function, parsed->module) {
    if (*target->gpu && !function_string(function, "target-cpu"))
      function_set_string(function, "target-cpu", target->gpu);
    if (*target->features) {
      const char *own = function_string(function, "target-features");
      FREED char *all =
          own && *own ? xformat("%s,%s", own, target->features) : xstrdup(target->features);
      function_set_string(function, "target-features", all);
    }
    // llc knows that AMDGPU has no C library; the C API's default assumes one.
    if (target->tool == TOOL_LLC && !LLVMIsDeclaration(function))
      function_set_string(function, "no-builtins", "");
  }
}

static void verify_or_die(LLVMModuleRef module, const char *what) {
  crash_watch(NULL);
  if (!LLVMVerifyModule(module, LLVMPrintMessageAction, NULL))
    return;
  // Shaped as llc and opt print it, with the verifier as the running pass.
  dprintf(STDERR_FILENO, "LLVM ERROR: Broken %s found, compilation aborted!\nStack dump:\n", what);
  FOR_FUNCTIONS(function, module) {
    if (!LLVMIsDeclaration(function) && LLVMVerifyFunction(function, LLVMReturnStatusAction)) {
      dprintf(STDERR_FILENO, "0.\tRunning pass 'Module Verifier' on function '@\"%s\"'\n",
              value_name(function));
      crash_end(PROCESS_SIGNALLED, SIGABRT, NULL, 0);
    }
  }
  dprintf(STDERR_FILENO, "0.\tRunning pass 'Module Verifier' on module ''.\n");
  crash_end(PROCESS_SIGNALLED, SIGABRT, NULL, 0);
}

static LLVMMemoryBufferRef emit(const struct target *target, LLVMModuleRef module) {
  const char *type = flags_get(&target->flags, "filetype");
  LLVMCodeGenFileType file = type && strcmp(type, "obj") == 0 ? LLVMObjectFile : LLVMAssemblyFile;
  LLVMMemoryBufferRef output;
  char *message;
  if (LLVMTargetMachineEmitToMemoryBuffer(target->machine, module, file, &message, &output))
    crash_fatal_error(message);
  return output;
}

static LLVMErrorRef run_pipeline(const struct target *target, LLVMModuleRef module) {
  const char *passes = flags_get(&target->flags, "passes");
  const char *level = flags_get(&target->flags, "O");
  if (!passes && !level)
    return NULL;
  FREED char *pipeline = passes ? xstrdup(passes) : xformat("default<O%s>", level);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(module, pipeline, target->machine, options);
  LLVMDisposePassBuilderOptions(options);
  return error;
}

bool compile_check_pipeline(const struct target *target, struct problem *problem) {
  if (target->tool != TOOL_OPT || target->only_edits)
    return true;
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef empty = LLVMModuleCreateWithNameInContext("", context);
  LLVMSetTarget(empty, target->machine_triple);
  LLVMErrorRef error = run_pipeline(target, empty);
  LLVMContextDispose(context);
  return !error || FAIL_WITH(problem, PROBLEM_BAD_FLAG, "-passes: %s", LLVMGetErrorMessage(error));
}

void compile_and_end(struct target *target, const struct parsed_module *parsed,
                     const struct compile_message *request) {
  struct errors errors = {.end_at_first = request->shortcuts.stops_at_error};
  FOR_ITEMS(flag, target->flags)
    errors.shows_remarks |= starts_with(*flag, "-pass-remarks");
  LLVMContextSetDiagnosticHandler(parsed->context, print_diagnostic, &errors);
  apply_flags(target, parsed);
  bool verifies = request->shortcuts.only_verifies, wants_output = request->wants_output;
  crash_limit(request);

  if (target->tool == TOOL_OPT) {
    LLVMErrorRef problem = run_pipeline(target, parsed->module);
    if (problem)
      crash_fatal_error(LLVMGetErrorMessage(problem));
    verify_or_die(parsed->module, "module");
    const char *output = wants_output ? LLVMPrintModuleToString(parsed->module) : "";
    crash_end(PROCESS_EXITED, errors.seen, output, strlen(output));
  }

  const char *last_pass = verifies ? "stack-protector" : request->shortcuts.stop_after;
  if (*last_pass && !target->stops_early) // a reused child is always asked for the same
    library_options_set(xformat("-stop-after=%s", last_pass));
  target->stops_early = *last_pass;
  // For optnone, OptLevelChanger lowers the level, and a jump would skip its destructor.
  FOR_FUNCTIONS(function, parsed->module)
    if (attribute_find(function, SLOT_FUNCTION, "optnone"))
      crash_forbid_jump();
  crash_watch(verifies ? NULL : parsed->module);
  LLVMMemoryBufferRef output = emit(target, parsed->module);
  if (verifies)
    verify_or_die(parsed->module, "function");
  crash_end(PROCESS_EXITED, errors.seen, LLVMGetBufferStart(output),
            wants_output ? LLVMGetBufferSize(output) : 0);
}

// A warm server that is alive has thus shown that its flags are taken.
static void end_at_error(LLVMDiagnosticInfoRef diagnostic, void *context) {
  (void)context;
  if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
    _exit(0);
}

char *compile_to_assembly(const struct target *target, const struct parsed_module *parsed) {
  LLVMContextSetDiagnosticHandler(parsed->context, end_at_error, NULL);
  apply_flags(target, parsed);
  LLVMMemoryBufferRef output = emit(target, parsed->module);
  char *assembly = xstrndup(LLVMGetBufferStart(output), LLVMGetBufferSize(output));
  LLVMDisposeMemoryBuffer(output);
  return assembly;
}

void compile_warm_up(struct target *target, const char *triple, const char *gpu) {
  FREED char *text = xformat("target triple = \"%s\"\n"
                             "define amdgpu_kernel void @f(i32 addrspace(1)* %%p, i32 %%x) {\n"
                             "  %%a = load i32, i32 addrspace(1)* %%p\n"
                             "  %%b = add i32 %%a, %%x\n"
                             "  store i32 %%b, i32 addrspace(1)* %%p\n"
                             "  ret void\n"
                             "}\n",
                             triple);
  struct parsed_module parsed;
  if (parsed_module_read_printed(&parsed, target, text, NULL) && target->tool == TOOL_LLC &&
      !target->only_edits) {
    if (*gpu)
      function_set_string(LLVMGetFirstFunction(parsed.module), "target-cpu", gpu);
    free(compile_to_assembly(target, &parsed));
  }
  parsed_module_free(&parsed);
}

void compile_list_gpus(const char *triple) {
  LLVMTargetRef back_end;
  char *message;
  if (!LLVMGetTargetFromTriple(triple, &back_end, &message))
    LLVMCreateTargetMachine(back_end, triple, "help", "", LLVMCodeGenLevelDefault, LLVMRelocDefault,
                            LLVMCodeModelDefault);
}
