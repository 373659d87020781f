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

// What the diagnostic handler knows during one compile.
struct diagnostic_state {
  bool has_error, ends_at_first_error, shows_remarks;
};

// Whether a diagnostic ends in a line with a caret, as the assembler's diagnostics do.
static bool ends_with_caret(const char *description) {
  return ends_with(description, "\n^\n") || ends_with(description, " ^\n");
}

// Returns the length of the source position that starts an assembler's message, or 0 for any other
// message. llc prints the severity after that position, and at the start of other messages.
static size_t assembler_position_length(const char *description) {
  static const char *const sources[] = {"<inline asm>:", "<instantiation>:", "<unknown>:0: "};
  const char *end = strstr(description, ": ");
  return end && (STARTS_WITH_ANY(description, sources) || ends_with_caret(description))
             ? (size_t)(end + 2 - description)
             : 0;
}

// Prints a diagnostic in llc's format, and ends the compile at the first error if asked to.
static void print_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
  struct diagnostic_state *state = context;
  LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(diagnostic);
  if (severity == LLVMDSRemark && !state->shows_remarks)
    return;
  const char *label = severity == LLVMDSError     ? "error"
                      : severity == LLVMDSWarning ? "warning"
                      : severity == LLVMDSRemark  ? "remark"
                                                  : "note";
  char *description = LLVMGetDiagInfoDescription(diagnostic);
  size_t position = severity == LLVMDSRemark ? 0 : assembler_position_length(description);
  // A position in a real file means that inline assembly has included the file, as llc then says.
  if (position && *description != '<')
    dprintf(STDERR_FILENO, "Included from <inline asm>:1:\n");
  dprintf(STDERR_FILENO, "%.*s%s: %s\n", (int)position, description, label, description + position);
  // The assembly printer shows an illegal instruction only after this handler returns, so that
  // error must not end the compile yet.
  bool is_incomplete = strstr(description, "Illegal instruction detected");
  LLVMDisposeMessage(description);
  bool is_first = !state->has_error;
  state->has_error |= severity == LLVMDSError;
  if (state->has_error && state->ends_at_first_error && !(is_incomplete && is_first))
    crash_abort();
}

// Applies -mtriple, -mcpu and -mattr to the module, as llc and opt do between reading and compiling
// it.
static void apply_flags(const struct target *target, const struct parsed_module *parsed) {
  if (flags_get(&target->flags, "mtriple"))
    LLVMSetTarget(parsed->module, parsed->triple);
  FOR_FUNCTIONS(function, parsed->module) {
    if (*target->gpu && !function_string_attribute(function, "target-cpu"))
      function_set_string_attribute(function, "target-cpu", target->gpu);
    if (*target->features) {
      const char *own = function_string_attribute(function, "target-features");
      FREED char *all =
          own && *own ? xformat("%s,%s", own, target->features) : xstrdup(target->features);
      function_set_string_attribute(function, "target-features", all);
    }
    // llc knows that AMDGPU has no C library; the C API's default assumes one.
    if (target->tool == TOOL_LLC && !LLVMIsDeclaration(function))
      function_set_string_attribute(function, "no-builtins", "");
  }
}

// Runs the IR verifier, and ends the job like an abort of llc or opt if the module is broken.
// `what` is the word for the message: "function" or "module".
static void verify_or_die(LLVMModuleRef module, const char *what) {
  crash_verify_at_end(NULL);
  if (!LLVMVerifyModule(module, LLVMPrintMessageAction, NULL))
    return;
  // Imitate the output of llc and opt, with the verifier as the running pass.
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

// Returns the assembly, or the object file under -filetype=obj.
static LLVMMemoryBufferRef run_code_generation(const struct target *target, LLVMModuleRef module) {
  const char *type = flags_get(&target->flags, "filetype");
  LLVMCodeGenFileType file = type && strcmp(type, "obj") == 0 ? LLVMObjectFile : LLVMAssemblyFile;
  LLVMMemoryBufferRef output;
  char *message;
  if (LLVMTargetMachineEmitToMemoryBuffer(target->machine, module, file, &message, &output))
    crash_fatal_error(message);
  return output;
}

// Runs the pipeline that opt's -passes or -O flag asks for, if there is such a flag. `ending` is
// appended to the pipeline's text.
static LLVMErrorRef run_pipeline(const struct target *target, LLVMModuleRef module,
                                 const char *ending) {
  const char *passes = flags_get(&target->flags, "passes");
  const char *level = flags_get(&target->flags, "O");
  if (!passes && !level)
    return NULL;
  FREED char *pipeline =
      passes ? xformat("%s%s", passes, ending) : xformat("default<O%s>%s", level, ending);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(module, pipeline, target->machine, options);
  LLVMDisposePassBuilderOptions(options);
  return error;
}

bool compile_check_pipeline(const struct target *target, struct problem *problem) {
  if (target->tool != TOOL_OPT || target->only_edits)
    return true;
  // The C API parses a pipeline only to run it, and a pass may crash even on an empty module. So an
  // unknown pass is appended. If the parser complains of that pass, it has accepted all before it.
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef empty = LLVMModuleCreateWithNameInContext("", context);
  LLVMSetTarget(empty, target->machine_triple);
  LLVMErrorRef error = run_pipeline(target, empty, ",end-of-pipeline");
  char *complaint = error ? LLVMGetErrorMessage(error) : NULL;
  // Any other complaint is fetched again, so that it quotes only the user's pipeline.
  bool is_valid = !complaint || strstr(complaint, " pass 'end-of-pipeline'");
  error = is_valid ? NULL : run_pipeline(target, empty, /*ending=*/"");
  LLVMDisposeErrorMessage(complaint);
  LLVMContextDispose(context);
  return !error || FAIL_WITH(problem, PROBLEM_BAD_FLAG, "-passes: %s", LLVMGetErrorMessage(error));
}

void compile_and_end(struct target *target, const struct parsed_module *parsed,
                     const struct compile_message *request) {
  struct diagnostic_state diagnostics = {.ends_at_first_error = request->shortcuts.stops_at_error};
  // The C API does not say which pass a remark is from. So any -pass-remarks flag shows the remarks
  // of all passes here, while llc shows only those that match the flag's pattern.
  FOR_ITEMS(flag, target->flags)
    diagnostics.shows_remarks |= starts_with(*flag, "-pass-remarks");
  LLVMContextSetDiagnosticHandler(parsed->context, print_diagnostic, &diagnostics);
  apply_flags(target, parsed);
  bool verifies = request->shortcuts.only_verifies, wants_output = request->wants_output;
  crash_set_limits(request);

  // Like opt, the engine runs the pipeline and then verifies. crash_end() does not return, so the
  // rest of this function is only for llc.
  if (target->tool == TOOL_OPT) {
    LLVMErrorRef problem = run_pipeline(target, parsed->module, /*ending=*/"");
    if (problem)
      crash_fatal_error(LLVMGetErrorMessage(problem));
    verify_or_die(parsed->module, "module");
    const char *output = wants_output ? LLVMPrintModuleToString(parsed->module) : "";
    crash_end(PROCESS_EXITED, diagnostics.has_error, output, strlen(output));
  }

  // llc verifies the IR just after the pass stack-protector, so a compile that only verifies stops
  // there and sees the same IR.
  const char *last_pass = verifies ? "stack-protector" : request->shortcuts.stop_after;
  // The option can be set only once. A reused child is always asked to stop after the same pass.
  if (*last_pass && !target->stops_early)
    library_options_set(xformat("-stop-after=%s", last_pass));
  target->stops_early = *last_pass;
  // For an optnone function, LLVM's OptLevelChanger lowers the target machine's optimization level.
  // A jump out of a fatal error would skip the destructor that restores the level.
  FOR_FUNCTIONS(function, parsed->module)
    if (attribute_find(function, SLOT_FUNCTION, "optnone"))
      crash_forbid_jump();
  // Unless this compile runs the verifier itself, the module is verified however the compile ends,
  // so that the driver learns of IR that llc's verifier might have refused.
  crash_verify_at_end(verifies ? NULL : parsed->module);
  LLVMMemoryBufferRef output = run_code_generation(target, parsed->module);
  if (verifies)
    verify_or_die(parsed->module, "function");
  crash_end(PROCESS_EXITED, diagnostics.has_error, LLVMGetBufferStart(output),
            wants_output ? LLVMGetBufferSize(output) : 0);
}

// Exits at the first error. A server that survives its warm-up has thus shown that LLVM accepts its
// flags.
static void exit_at_error(LLVMDiagnosticInfoRef diagnostic, void *context) {
  (void)context;
  if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
    _exit(0);
}

char *compile_to_assembly(const struct target *target, const struct parsed_module *parsed) {
  LLVMContextSetDiagnosticHandler(parsed->context, exit_at_error, NULL);
  apply_flags(target, parsed);
  LLVMMemoryBufferRef output = run_code_generation(target, parsed->module);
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
  // Parsing alone creates the target machine. Code generation is warmed up only if this engine will
  // stand in for llc.
  if (parsed_module_read_printed(&parsed, target, text, NULL) && target->tool == TOOL_LLC &&
      !target->only_edits) {
    if (*gpu)
      function_set_string_attribute(LLVMGetFirstFunction(parsed.module), "target-cpu", gpu);
    free(compile_to_assembly(target, &parsed));
  }
  parsed_module_free(&parsed);
}

void compile_list_gpus(const char *triple) {
  // LLVM prints its list of GPUs when it creates a target machine for the GPU "help".
  LLVMTargetRef back_end;
  char *message;
  if (!LLVMGetTargetFromTriple(triple, &back_end, &message))
    LLVMCreateTargetMachine(back_end, triple, "help", "", LLVMCodeGenLevelDefault, LLVMRelocDefault,
                            LLVMCodeModelDefault);
}
