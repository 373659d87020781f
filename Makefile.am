# Needs GNU make: the number of engines is known only to configure.
ACLOCAL_AMFLAGS = -I m4
ARFLAGS = cr

enginesdir = $(pkglibexecdir)
oraclesdir = $(pkgdatadir)/oracles
from_bindir = $(shell realpath -m -s --relative-to='$(bindir)' '$(1)')

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src
# Hidden, so that no name of ours takes the place of one in a program that we are preloaded into.
plain_cflags = -std=c11 -pthread -fPIC -fvisibility=hidden -Wall -Wextra -Wconversion
AM_CFLAGS = $(plain_cflags) $(SANITIZER_FLAGS)
LDADD = libdriver.a libsupport.a -ljansson -lz -lm -ldl

## The driver

bin_PROGRAMS = amdgpu-reduce
noinst_LIBRARIES = \
  libsupport.a \
  libdriver.a \
  libengine.a

amdgpu_reduce_SOURCES = \
  src/cli/check.c \
  src/cli/choose_compilers.c \
  src/cli/choose_compilers.h \
  src/cli/choose_interests.c \
  src/cli/choose_interests.h \
  src/cli/collect.c \
  src/cli/commands.h \
  src/cli/compiling_command.c \
  src/cli/compiling_command.h \
  src/cli/console.c \
  src/cli/console.h \
  src/cli/failing_command.c \
  src/cli/failing_command.h \
  src/cli/input_run.c \
  src/cli/input_run.h \
  src/cli/install_paths.c \
  src/cli/install_paths.h \
  src/cli/list_options.c \
  src/cli/main.c \
  src/cli/next_steps.c \
  src/cli/next_steps.h \
  src/cli/option_values.c \
  src/cli/option_values.h \
  src/cli/options.c \
  src/cli/options.h \
  src/cli/output_names.c \
  src/cli/output_names.h \
  src/cli/output_paths.c \
  src/cli/output_paths.h \
  src/cli/reduce.c \
  src/cli/result_summary.c \
  src/cli/result_summary.h \
  src/cli/resume.c \
  src/cli/resume.h \
  src/cli/safe_to_share.c \
  src/cli/safe_to_share.h \
  src/cli/triage.c

libdriver_a_SOURCES = \
  src/analysis/broken_ir.c \
  src/analysis/broken_ir.h \
  src/analysis/cause.c \
  src/analysis/cause.h \
  src/analysis/crash_excerpt.c \
  src/analysis/crash_excerpt.h \
  src/analysis/cure_trials.c \
  src/analysis/cure_trials.h \
  src/analysis/deciding_features.c \
  src/analysis/deciding_features.h \
  src/analysis/examine.c \
  src/analysis/examine.h \
  src/analysis/explanation.c \
  src/analysis/explanation.h \
  src/analysis/findings.c \
  src/analysis/findings.h \
  src/analysis/first_bad_pass.c \
  src/analysis/first_bad_pass.h \
  src/analysis/follow_up.c \
  src/analysis/follow_up.h \
  src/analysis/guilty_pass.c \
  src/analysis/guilty_pass.h \
  src/analysis/input_matrix.c \
  src/analysis/input_matrix.h \
  src/analysis/late_failure.c \
  src/analysis/late_failure.h \
  src/analysis/locate.c \
  src/analysis/locate.h \
  src/analysis/machine_passes.c \
  src/analysis/machine_passes.h \
  src/analysis/machine_reproducer.c \
  src/analysis/machine_reproducer.h \
  src/analysis/matrix.c \
  src/analysis/matrix.h \
  src/analysis/matrix_history.c \
  src/analysis/matrix_history.h \
  src/analysis/printed_result.c \
  src/analysis/printed_result.h \
  src/analysis/private_words.c \
  src/analysis/private_words.h \
  src/analysis/probe.c \
  src/analysis/probe.h \
  src/analysis/provenance.c \
  src/analysis/provenance.h \
  src/analysis/regression.c \
  src/analysis/regression.h \
  src/analysis/shortest_command.c \
  src/analysis/shortest_command.h \
  src/analysis/test_module.c \
  src/analysis/test_module.h \
  src/analysis/test_names.c \
  src/analysis/test_names.h \
  src/analysis/variants.c \
  src/analysis/variants.h \
  src/analysis/vocabulary.c \
  src/analysis/vocabulary.h \
  src/analysis/wrong_code.c \
  src/analysis/wrong_code.h \
  src/capture/back_end_run.c \
  src/capture/back_end_run.h \
  src/capture/back_end_runs.c \
  src/capture/back_end_runs.h \
  src/capture/clang_job.c \
  src/capture/clang_job.h \
  src/capture/comgr.c \
  src/capture/comgr.h \
  src/capture/comgr_replay.c \
  src/capture/comgr_replay.h \
  src/capture/delivery.c \
  src/capture/delivery.h \
  src/capture/descendants.c \
  src/capture/descendants.h \
  src/capture/failed_process.c \
  src/capture/failed_process.h \
  src/capture/failure_choice.c \
  src/capture/failure_choice.h \
  src/capture/fields.h \
  src/capture/healthy_modules.c \
  src/capture/healthy_modules.h \
  src/capture/linker_wrapper.c \
  src/capture/linker_wrapper.h \
  src/capture/listener.c \
  src/capture/listener.h \
  src/capture/output_watch.c \
  src/capture/output_watch.h \
  src/capture/sightings.c \
  src/capture/sightings.h \
  src/capture/silent_failures.c \
  src/capture/silent_failures.h \
  src/capture/touched_files.c \
  src/capture/touched_files.h \
  src/capture/watch.c \
  src/capture/watch.h \
  src/capture/watched_process.c \
  src/capture/watched_process.h \
  src/diagnostics/assembly_symbols.c \
  src/diagnostics/assembly_symbols.h \
  src/diagnostics/assertion.c \
  src/diagnostics/assertion.h \
  src/diagnostics/classify.c \
  src/diagnostics/classify.h \
  src/diagnostics/cxx_name.c \
  src/diagnostics/cxx_name.h \
  src/diagnostics/dag_dump.c \
  src/diagnostics/dag_dump.h \
  src/diagnostics/failure.c \
  src/diagnostics/failure.h \
  src/diagnostics/first_error.c \
  src/diagnostics/first_error.h \
  src/diagnostics/kernel_usage.c \
  src/diagnostics/kernel_usage.h \
  src/diagnostics/known_messages.c \
  src/diagnostics/known_messages.h \
  src/diagnostics/lines.c \
  src/diagnostics/lines.h \
  src/diagnostics/machine_dump.c \
  src/diagnostics/machine_dump.h \
  src/diagnostics/occupancy.c \
  src/diagnostics/occupancy.h \
  src/diagnostics/pass_dumps.c \
  src/diagnostics/pass_dumps.h \
  src/diagnostics/printed_instruction.c \
  src/diagnostics/printed_instruction.h \
  src/diagnostics/program_errors.c \
  src/diagnostics/program_errors.h \
  src/diagnostics/shown_failure.c \
  src/diagnostics/shown_failure.h \
  src/diagnostics/stable_wording.c \
  src/diagnostics/stable_wording.h \
  src/diagnostics/stack_dump.c \
  src/diagnostics/stack_dump.h \
  src/diagnostics/stack_frame.c \
  src/diagnostics/stack_frame.h \
  src/execute/execution.c \
  src/execute/execution.h \
  src/execute/generator.c \
  src/execute/generator.h \
  src/execute/judge.c \
  src/execute/judge.h \
  src/execute/launch.c \
  src/execute/launch.h \
  src/execute/miscompilation.c \
  src/execute/miscompilation.h \
  src/execute/survey.c \
  src/execute/survey.h \
  src/execute/ir/addresses.c \
  src/execute/ir/addresses.h \
  src/execute/ir/integers.c \
  src/execute/ir/interpreter.c \
  src/execute/ir/memory.c \
  src/execute/ir/module.c \
  src/execute/ir/module.h \
  src/execute/ir/operations.c \
  src/execute/ir/operations.h \
  src/execute/ir/pure.c \
  src/execute/ir/pure.h \
  src/execute/ir/read_function.c \
  src/execute/ir/read_type.c \
  src/execute/ir/read_value.c \
  src/execute/ir/reader.h \
  src/execute/ir/reals.c \
  src/execute/ir/reference.h \
  src/execute/ir/run.h \
  src/execute/isa/arithmetic.c \
  src/execute/isa/assembly.c \
  src/execute/isa/assembly.h \
  src/execute/isa/bits.h \
  src/execute/isa/control.c \
  src/execute/isa/decode.c \
  src/execute/isa/executor.c \
  src/execute/isa/executor.h \
  src/execute/isa/memory.c \
  src/execute/isa/options.h \
  src/execute/isa/rows.c \
  src/execute/isa/rows.h \
  src/execute/isa/scalar.c \
  src/execute/isa/scalar.def \
  src/execute/isa/trace.c \
  src/execute/isa/trace.h \
  src/execute/isa/vector.c \
  src/execute/isa/vector.def \
  src/execute/isa/wave.c \
  src/execute/isa/wave.h \
  src/format/editor.c \
  src/format/editor.h \
  src/format/flags/flags_editor.c \
  src/format/flags/flags_editor.h \
  src/format/format.h \
  src/format/formats.c \
  src/format/formats.h \
  src/format/ir/callees_first.c \
  src/format/ir/callees_first.h \
  src/format/ir/disassemble.c \
  src/format/ir/disassemble.h \
  src/format/ir/handover_editor.c \
  src/format/ir/handover_editor.h \
  src/format/ir/ir_format.c \
  src/format/ir/ir_format.h \
  src/format/ir/library_editor.c \
  src/format/ir/library_editor.h \
  src/format/ir/strip_target.c \
  src/format/ir/strip_target.h \
  src/format/mir/body_reader.c \
  src/format/mir/body_reader.h \
  src/format/mir/code.c \
  src/format/mir/control_flow.c \
  src/format/mir/details.c \
  src/format/mir/fillers.c \
  src/format/mir/flow_repair.c \
  src/format/mir/functions.c \
  src/format/mir/ir_section.c \
  src/format/mir/ir_section.h \
  src/format/mir/keys.c \
  src/format/mir/liveness.c \
  src/format/mir/liveness.h \
  src/format/mir/mir_editor.c \
  src/format/mir/mir_editor.h \
  src/format/mir/mir_format.c \
  src/format/mir/mir_format.h \
  src/format/mir/module.c \
  src/format/mir/module.h \
  src/format/mir/names.c \
  src/format/mir/pass_table.c \
  src/format/mir/pass_table.h \
  src/format/mir/passes.h \
  src/format/mir/printer.c \
  src/format/mir/read_back.c \
  src/format/mir/read_back.h \
  src/format/mir/reader.c \
  src/format/mir/references.c \
  src/format/mir/references.h \
  src/format/mir/refusal.c \
  src/format/mir/refusal.h \
  src/format/mir/repair.c \
  src/format/mir/repair.h \
  src/format/mir/suspects.c \
  src/format/mir/text.c \
  src/format/mir/text.h \
  src/format/mir/validity.c \
  src/format/mir/validity.h \
  src/format/module_for_log.c \
  src/format/module_for_log.h \
  src/format/own_words.c \
  src/format/own_words.h \
  src/format/rename_function.c \
  src/format/rename_function.h \
  src/format/text_ir/code.c \
  src/format/text_ir/control_flow.c \
  src/format/text_ir/control_flow.h \
  src/format/text_ir/details.c \
  src/format/text_ir/layout.c \
  src/format/text_ir/layout.h \
  src/format/text_ir/names.c \
  src/format/text_ir/outline.c \
  src/format/text_ir/outline.h \
  src/format/text_ir/passes.c \
  src/format/text_ir/passes.h \
  src/format/text_ir/repair.c \
  src/format/text_ir/repair.h \
  src/format/text_ir/symbols.c \
  src/format/text_ir/text_editor.c \
  src/format/text_ir/text_editor.h \
  src/input/cc1_command.c \
  src/input/cc1_command.h \
  src/input/clang_reproducer.c \
  src/input/clang_reproducer.h \
  src/input/command_parser.c \
  src/input/command_parser.h \
  src/input/file_type.c \
  src/input/file_type.h \
  src/input/find_commands.c \
  src/input/find_commands.h \
  src/input/gunzip.c \
  src/input/gunzip.h \
  src/input/html.c \
  src/input/html.h \
  src/input/input.h \
  src/input/lld_archive.c \
  src/input/lld_archive.h \
  src/input/lld_link.c \
  src/input/lld_link.h \
  src/input/load.c \
  src/input/load.h \
  src/input/lost_metadata.c \
  src/input/lost_metadata.h \
  src/input/module_comments.c \
  src/input/module_comments.h \
  src/input/pasted_modules.c \
  src/input/pasted_modules.h \
  src/input/prose_commands.c \
  src/input/prose_commands.h \
  src/input/release_hint.c \
  src/input/release_hint.h \
  src/input/response_files.c \
  src/input/response_files.h \
  src/input/saved_report.c \
  src/input/saved_report.h \
  src/input/unsafe_flags.c \
  src/input/unsafe_flags.h \
  src/interest/cure.c \
  src/interest/cure.h \
  src/interest/cure_changes.c \
  src/interest/cure_changes.h \
  src/interest/defined_interest.c \
  src/interest/failure_interest.c \
  src/interest/good_interest.c \
  src/interest/good_run.c \
  src/interest/good_run.h \
  src/interest/interest.h \
  src/interest/output_interest.c \
  src/interest/script_interest.c \
  src/interest/tester.c \
  src/interest/tester.h \
  src/interest/worse_interest.c \
  src/interest/wrong_code.c \
  src/interest/wrong_code.h \
  src/oracle/oracle.c \
  src/oracle/oracle.h \
  src/oracle/oracle_file.c \
  src/oracle/oracle_file.h \
  src/oracle/word_match.c \
  src/oracle/word_match.h \
  src/pipeline/build_toolchain.c \
  src/pipeline/build_toolchain.h \
  src/pipeline/insight.c \
  src/pipeline/insight.h \
  src/pipeline/piped_opt.c \
  src/pipeline/piped_opt.h \
  src/pipeline/pipeline.c \
  src/pipeline/pipeline.h \
  src/pipeline/reports.c \
  src/pipeline/reports.h \
  src/pipeline/reproduction.c \
  src/pipeline/reproduction.h \
  src/process/alarm.c \
  src/process/alarm.h \
  src/process/cancel.c \
  src/process/cancel.h \
  src/process/child.h \
  src/process/child_streams.c \
  src/process/foreground.c \
  src/process/foreground.h \
  src/process/forked_child.c \
  src/process/inherited.c \
  src/process/inherited.h \
  src/process/launch_guard.c \
  src/process/launch_guard.h \
  src/process/processors.c \
  src/process/processors.h \
  src/process/program.c \
  src/process/program.h \
  src/process/server_process.c \
  src/process/server_process.h \
  src/process/spawned_child.c \
  src/process/system_limits.c \
  src/process/system_limits.h \
  src/process/thread_pool.c \
  src/process/thread_pool.h \
  src/process/ticker.c \
  src/process/ticker.h \
  src/reduce/assumptions.c \
  src/reduce/assumptions.h \
  src/reduce/attempts.c \
  src/reduce/attempts.h \
  src/reduce/autosave.c \
  src/reduce/autosave.h \
  src/reduce/baseline.c \
  src/reduce/baseline.h \
  src/reduce/baseline_finder.c \
  src/reduce/baseline_finder.h \
  src/reduce/baseline_request.h \
  src/reduce/confirmation.c \
  src/reduce/confirmation.h \
  src/reduce/control.c \
  src/reduce/control.h \
  src/reduce/cure_check.c \
  src/reduce/cure_check.h \
  src/reduce/cure_survey.c \
  src/reduce/cure_survey.h \
  src/reduce/escalation.c \
  src/reduce/escalation.h \
  src/reduce/first_test.c \
  src/reduce/first_test.h \
  src/reduce/futile_edits.c \
  src/reduce/futile_edits.h \
  src/reduce/long_compile.c \
  src/reduce/long_compile.h \
  src/reduce/minimizer.c \
  src/reduce/minimizer.h \
  src/reduce/misses.c \
  src/reduce/misses.h \
  src/reduce/possible_cures.c \
  src/reduce/possible_cures.h \
  src/reduce/reduce.c \
  src/reduce/reduce.h \
  src/reduce/reducer.h \
  src/reduce/reduction.c \
  src/reduce/reduction.h \
  src/reduce/resumption.c \
  src/reduce/same_cause.c \
  src/reduce/same_cause.h \
  src/reduce/sanity_checks.c \
  src/reduce/sanity_checks.h \
  src/reduce/settings.h \
  src/reduce/setup.c \
  src/reduce/setup.h \
  src/reduce/side_test.c \
  src/reduce/side_test.h \
  src/reduce/split_functions.c \
  src/reduce/split_functions.h \
  src/reduce/stages.c \
  src/reduce/statistics.h \
  src/report/compiler_explorer.c \
  src/report/compiler_explorer.h \
  src/report/explanation_json.c \
  src/report/explanation_json.h \
  src/report/explanation_text.c \
  src/report/explanation_text.h \
  src/report/hip_program.c \
  src/report/hip_program.h \
  src/report/issue_markdown.c \
  src/report/issue_markdown.h \
  src/report/issue_title.c \
  src/report/issue_title.h \
  src/report/json_values.c \
  src/report/json_values.h \
  src/report/late_failure_text.c \
  src/report/late_failure_text.h \
  src/report/lit_test.c \
  src/report/lit_test.h \
  src/report/matrix_summary.c \
  src/report/matrix_summary.h \
  src/report/matrix_table.c \
  src/report/matrix_table.h \
  src/report/regression_report.c \
  src/report/regression_report.h \
  src/report/report.c \
  src/report/report.h \
  src/report/result_file.c \
  src/report/result_file.h \
  src/report/result_json.c \
  src/report/result_json.h \
  src/report/result_wording.c \
  src/report/result_wording.h \
  src/report/run_facts.h \
  src/report/variants_text.c \
  src/report/variants_text.h \
  src/report/wording.h \
  src/report/wrong_code_report.c \
  src/report/wrong_code_report.h \
  src/search/schedule.c \
  src/search/schedule.h \
  src/search/search.c \
  src/search/search.h \
  src/search/search_host.h \
  src/toolchain/budget.c \
  src/toolchain/budget.h \
  src/toolchain/candidate.c \
  src/toolchain/candidate.h \
  src/toolchain/clang_arguments.c \
  src/toolchain/clang_arguments.h \
  src/toolchain/discovery.c \
  src/toolchain/discovery.h \
  src/toolchain/dispatch.c \
  src/toolchain/dispatch.h \
  src/toolchain/engine.c \
  src/toolchain/engine.h \
  src/toolchain/installation.c \
  src/toolchain/installation.h \
  src/toolchain/job.c \
  src/toolchain/job.h \
  src/toolchain/library_run.c \
  src/toolchain/library_run.h \
  src/toolchain/process_run.c \
  src/toolchain/process_run.h \
  src/toolchain/release.c \
  src/toolchain/release.h \
  src/toolchain/run.h \
  src/toolchain/servers.c \
  src/toolchain/servers.h \
  src/toolchain/session.c \
  src/toolchain/session.h \
  src/toolchain/shortcuts.c \
  src/toolchain/shortcuts.h \
  src/toolchain/standby.c \
  src/toolchain/standby.h \
  src/toolchain/testcase.c \
  src/toolchain/testcase.h \
  src/toolchain/tool_info.c \
  src/toolchain/tool_info.h \
  src/toolchain/toolchain.c \
  src/toolchain/toolchain.h \
  src/toolchain/toolchains.c \
  src/toolchain/toolchains.h \
  src/toolchain/warm_tool.c \
  src/toolchain/warm_tool.h \
  src/triage/attribution.c \
  src/triage/attribution.h \
  src/triage/batch.c \
  src/triage/batch.h \
  src/triage/compiler_identity.c \
  src/triage/compiler_identity.h \
  src/triage/corpus.c \
  src/triage/corpus.h \
  src/triage/entry_pipeline.c \
  src/triage/entry_pipeline.h \
  src/triage/escape.c \
  src/triage/escape.h \
  src/triage/evidence.c \
  src/triage/evidence.h \
  src/triage/examination.c \
  src/triage/examination.h \
  src/triage/journal.c \
  src/triage/journal.h \
  src/triage/journal_keys.c \
  src/triage/journal_keys.h \
  src/triage/known.c \
  src/triage/known.h \
  src/triage/operations.c \
  src/triage/operations.h \
  src/triage/places.c \
  src/triage/places.h \
  src/triage/reduce_entry.c \
  src/triage/reduce_entry.h \
  src/triage/reduce_groups.c \
  src/triage/reduce_groups.h \
  src/triage/summary.c \
  src/triage/summary.h \
  src/triage/summary_github.c \
  src/triage/summary_junit.c \
  src/triage/summary_markdown.c \
  src/triage/triage.c \
  src/triage/triage.h

libsupport_a_SOURCES = \
  src/protocol/calls.c \
  src/protocol/calls.h \
  src/protocol/capture.h \
  src/protocol/comgr_api.h \
  src/protocol/engine_passes.def \
  src/protocol/fork_call.h \
  src/protocol/front_ends.h \
  src/protocol/guards.c \
  src/protocol/guards.h \
  src/protocol/messages.c \
  src/protocol/messages.h \
  src/protocol/passes.c \
  src/protocol/passes.def \
  src/protocol/passes.h \
  src/protocol/problem.c \
  src/protocol/problem.h \
  src/support/clock.h \
  src/support/error.c \
  src/support/error.h \
  src/support/file.c \
  src/support/file.h \
  src/support/list.c \
  src/support/list.h \
  src/support/map.c \
  src/support/map.h \
  src/support/memory.c \
  src/support/memory.h \
  src/support/printable.c \
  src/support/printable.h \
  src/support/process_result.h \
  src/support/regex.c \
  src/support/regex.h \
  src/support/symbol_cache.c \
  src/support/symbol_cache.h \
  src/support/text.c \
  src/support/text.h \
  src/syntax/command.c \
  src/syntax/command.h \
  src/syntax/command_flags.c \
  src/syntax/command_flags.h \
  src/syntax/debug_lines.c \
  src/syntax/debug_lines.h \
  src/syntax/definition.c \
  src/syntax/definition.h \
  src/syntax/emitted_code.c \
  src/syntax/emitted_code.h \
  src/syntax/gpus.c \
  src/syntax/gpus.h \
  src/syntax/ir_dump.c \
  src/syntax/ir_dump.h \
  src/syntax/lit.c \
  src/syntax/lit.h \
  src/syntax/lookalikes.c \
  src/syntax/lookalikes.h \
  src/syntax/module_header.c \
  src/syntax/module_header.h \
  src/syntax/operation_names.c \
  src/syntax/operation_names.h \
  src/syntax/operations.c \
  src/syntax/operations.h \
  src/syntax/pipeline.c \
  src/syntax/pipeline.h \
  src/syntax/prose.c \
  src/syntax/prose.h \
  src/syntax/releases.h \
  src/syntax/shell_words.c \
  src/syntax/shell_words.h \
  src/syntax/splice.c \
  src/syntax/splice.h \
  src/syntax/target_flags.c \
  src/syntax/target_flags.h \
  src/syntax/token_weights.c \
  src/syntax/token_weights.h \
  src/syntax/tokens.c \
  src/syntax/tokens.h \
  src/syntax/triple.c \
  src/syntax/triple.h

dist_oracles_DATA = \
  oracles/assertion.oracle \
  oracles/call-lowering.oracle \
  oracles/cannot-select.oracle \
  oracles/crash.oracle \
  oracles/error.oracle \
  oracles/fatal-error.oracle \
  oracles/hang.oracle \
  oracles/ir-verifier.oracle \
  oracles/legalize.oracle \
  oracles/machine-verifier.oracle \
  oracles/register-allocation.oracle \
  oracles/register-bank.oracle \
  oracles/segfault.oracle \
  oracles/translate.oracle

dist_man_MANS = docs/amdgpu-reduce.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/cli/completion/amdgpu-reduce

# The program finds its files by these, so `make install prefix=...` must be able to change them.
installed_paths = -DINSTALLED_ENGINES='"$(call from_bindir,$(enginesdir))"' \
                  -DINSTALLED_ORACLES='"$(call from_bindir,$(oraclesdir))"'
src/cli/install_paths.$(OBJEXT): AM_CPPFLAGS += $(installed_paths)
src/cli/install_paths.$(OBJEXT): engines/installed-paths
engines/installed-paths: FORCE
	@echo $(installed_paths) | cmp -s - $@ || echo $(installed_paths) >$@

## The engine: one build serves every LLVM

libengine_a_SOURCES = \
  src/engine/candidate.c \
  src/engine/candidate.h \
  src/engine/captured_stderr.c \
  src/engine/captured_stderr.h \
  src/engine/compat.c \
  src/engine/compat.h \
  src/engine/compile.c \
  src/engine/compile.h \
  src/engine/crash.c \
  src/engine/crash.h \
  src/engine/edit/call_repair.c \
  src/engine/edit/call_repair.h \
  src/engine/edit/control_flow.c \
  src/engine/edit/control_flow.h \
  src/engine/edit/control_flow_repair.c \
  src/engine/edit/control_flow_repair.h \
  src/engine/edit/convergence.c \
  src/engine/edit/convergence.h \
  src/engine/edit/edit_context.c \
  src/engine/edit/edit_context.h \
  src/engine/edit/finish.c \
  src/engine/edit/finish.h \
  src/engine/edit/function_type.c \
  src/engine/edit/function_type.h \
  src/engine/edit/instruction_removal.c \
  src/engine/edit/instruction_removal.h \
  src/engine/edit/kernel_contract.c \
  src/engine/edit/kernel_contract.h \
  src/engine/edit/symbol_removal.c \
  src/engine/edit/symbol_removal.h \
  src/engine/ir/attributes.c \
  src/engine/ir/attributes.h \
  src/engine/ir/calls.c \
  src/engine/ir/calls.h \
  src/engine/ir/cfg.c \
  src/engine/ir/cfg.h \
  src/engine/ir/endless_loops.c \
  src/engine/ir/endless_loops.h \
  src/engine/ir/folded_hazards.c \
  src/engine/ir/folded_hazards.h \
  src/engine/ir/invalid_accesses.c \
  src/engine/ir/invalid_accesses.h \
  src/engine/ir/lds_reach.c \
  src/engine/ir/lds_reach.h \
  src/engine/ir/misuses.c \
  src/engine/ir/misuses.h \
  src/engine/ir/naming.c \
  src/engine/ir/naming.h \
  src/engine/ir/trivial.c \
  src/engine/ir/trivial.h \
  src/engine/ir/undefined_behaviour.c \
  src/engine/ir/undefined_behaviour.h \
  src/engine/ir/uniformity.c \
  src/engine/ir/uniformity.h \
  src/engine/ir/values.c \
  src/engine/ir/values.h \
  src/engine/library_options.c \
  src/engine/library_options.h \
  src/engine/loaded_module.c \
  src/engine/loaded_module.h \
  src/engine/module_details.c \
  src/engine/module_details.h \
  src/engine/parsed_module.c \
  src/engine/parsed_module.h \
  src/engine/passes/allocations.c \
  src/engine/passes/arguments.c \
  src/engine/passes/attributes.c \
  src/engine/passes/blocks.c \
  src/engine/passes/instructions.c \
  src/engine/passes/keywords.c \
  src/engine/passes/metadata.c \
  src/engine/passes/names.c \
  src/engine/passes/operands.c \
  src/engine/passes/operations.c \
  src/engine/passes/optimize.c \
  src/engine/passes/pass.c \
  src/engine/passes/pass.h \
  src/engine/passes/retype.c \
  src/engine/passes/retype.h \
  src/engine/passes/spans.c \
  src/engine/passes/storage_slice.c \
  src/engine/passes/storage_slice.h \
  src/engine/passes/suspect_ranking.c \
  src/engine/passes/suspect_ranking.h \
  src/engine/passes/suspects.c \
  src/engine/passes/symbols.c \
  src/engine/passes/types.c \
  src/engine/passes/variants.c \
  src/engine/passes/whole_module.c \
  src/engine/root.c \
  src/engine/root.h \
  src/engine/self_test.c \
  src/engine/self_test.h \
  src/engine/server.c \
  src/engine/server.h \
  src/engine/size.c \
  src/engine/size.h \
  src/engine/target.c \
  src/engine/target.h

libengine_a_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
# configure may have chosen other headers or flags.
$(libengine_a_OBJECTS) $(libsupport_a_OBJECTS): engines/flags.mk

# `-z now`: a library that lacks one of the engine's calls is refused when it is loaded.
noinst_PROGRAMS = \
  engines/engine.so \
  engines/engine-launcher \
  engines/fork-server.so \
  engines/late-fork-server.so \
  engines/capture.so \
  engines/confine.so
engines_engine_so_SOURCES = src/engine/hosts/preloaded.c
engines_engine_so_LDFLAGS = -shared -Wl,-z,now
engines_engine_so_LDADD = libengine.a libsupport.a -ldl
engines_engine_launcher_SOURCES = src/engine/hosts/launcher.c
engines_engine_launcher_LDADD = -ldl

# No sanitizer's runtime can be preloaded with these.
fork_server_sources = \
  src/preload/fork_server/serve.c \
  src/preload/fork_server/serve.h \
  src/protocol/calls.c \
  src/support/symbol_cache.c
engines_fork_server_so_SOURCES = src/preload/fork_server/at_first_read.c $(fork_server_sources)
engines_fork_server_so_CFLAGS = $(plain_cflags)
engines_fork_server_so_LDFLAGS = -shared
engines_fork_server_so_LDADD = -ldl
engines_late_fork_server_so_SOURCES = src/preload/fork_server/after_preamble.c $(fork_server_sources)
engines_late_fork_server_so_CFLAGS = $(plain_cflags)
engines_late_fork_server_so_LDFLAGS = -shared
engines_late_fork_server_so_LDADD = -ldl
engines_capture_so_SOURCES = \
  src/preload/capture/back_end_hooks.c \
  src/preload/capture/back_end_hooks.h \
  src/preload/capture/comgr_action.c \
  src/preload/capture/comgr_action.h \
  src/preload/capture/comgr_hooks.c \
  src/preload/capture/comgr_hooks.h \
  src/preload/capture/dlsym_hook.c \
  src/preload/capture/driver_socket.c \
  src/preload/capture/driver_socket.h \
  src/preload/capture/failure_hooks.c \
  src/preload/capture/failure_hooks.h \
  src/preload/capture/real_functions.c \
  src/preload/capture/real_functions.h \
  src/preload/capture/start.c \
  src/preload/capture/wrapped_function.h
engines_capture_so_CFLAGS = $(plain_cflags)
engines_capture_so_LDFLAGS = -shared
engines_capture_so_LDADD = -ldl
# Several of its hooks must end in a jump to the real function, which a build without optimization would not make.
$(engines_capture_so_OBJECTS): override CFLAGS += -O2 -foptimize-sibling-calls
engines_confine_so_SOURCES = src/preload/confine.c
engines_confine_so_CFLAGS = $(plain_cflags) -U_FORTIFY_SOURCE
engines_confine_so_LDFLAGS = -shared

# An LLVM without one shared libLLVM gets a program that is linked to it.
@INCLUDE_ENGINE_FLAGS@
linked_engines = $(LINKED_ENGINES:%=engines/engine-%)
EXTRA_engines_engine_so_SOURCES = src/engine/hosts/linked.c

.SECONDEXPANSION:
$(linked_engines): engines/engine-%: src/engine/hosts/linked.$(OBJEXT) libengine.a libsupport.a $$(ENGINE_LIBRARY_$$*)
	$(AM_V_CCLD)$(LINK) $< libengine.a libsupport.a $(ENGINE_LIBS_$*)

# One that does not link costs its own engine only. The driver shows the first error, which is kept
# in engine-NAME.failed.
$(LINKED_ENGINES:%=try-engine-%): try-engine-%: src/engine/hosts/linked.$(OBJEXT) libengine.a libsupport.a FORCE
	@engine=engines/engine-$*; rm -f $$engine.failed; \
	if LC_ALL=C $(MAKE) $(AM_MAKEFLAGS) --no-print-directory -s $$engine 2>$$engine.log; then \
	  cat $$engine.log >&2; \
	else \
	  rm -f $$engine; \
	  grep -m 1 -E 'error|undefined reference|\*\*\*' $$engine.log >$$engine.failed; \
	  echo "There will be no engine for LLVM $*; $$engine.log has all errors. The first:" >&2; \
	  cat $$engine.failed >&2; \
	fi

all-local: $(LINKED_ENGINES:%=try-engine-%)

install-exec-local: all-local $(noinst_PROGRAMS)
	$(MKDIR_P) "$(DESTDIR)$(enginesdir)"
	for engine in $(noinst_PROGRAMS) $(linked_engines); do \
	  rm -f "$(DESTDIR)$(enginesdir)/$${engine#engines/}"; \
	  if test -e $$engine; then $(INSTALL_PROGRAM) $$engine "$(DESTDIR)$(enginesdir)"; \
	  else $(INSTALL_DATA) $$engine.failed "$(DESTDIR)$(enginesdir)"; fi || exit; \
	done
	$(INSTALL_DATA) engines/index "$(DESTDIR)$(enginesdir)"

uninstall-local:
	for file in $(notdir $(noinst_PROGRAMS) $(linked_engines)) index; do \
	  rm -f "$(DESTDIR)$(enginesdir)/$$file" "$(DESTDIR)$(enginesdir)/$$file.failed"; \
	done

clean-local:
	rm -f $(linked_engines) $(linked_engines:%=%.log) $(linked_engines:%=%.failed) engines/installed-paths

distclean-local:
	rm -rf engines

## The tests

unit_tests = \
  tests/unit/attempts_test \
  tests/unit/cause_test \
  tests/unit/command_test \
  tests/unit/decisions_test \
  tests/unit/failure_test \
  tests/unit/futile_edits_test \
  tests/unit/grouping_test \
  tests/unit/input_test \
  tests/unit/operations_test \
  tests/unit/oracle_test \
  tests/unit/pipeline_test \
  tests/unit/pool_test \
  tests/unit/processors_test \
  tests/unit/program_test \
  tests/unit/report_test \
  tests/unit/schedule_test \
  tests/unit/search_test \
  tests/unit/shortcuts_test \
  tests/unit/support_test \
  tests/unit/tester_test \
  tests/unit/trace_test

check_PROGRAMS = \
  $(unit_tests) \
  tests/tools/engine_output \
  tests/tools/shortcut_verdicts \
  tests/tools/random_edits \
  tests/tools/run_kernel \
  tests/tools/simulate_workers
fake_search = \
  tests/unit/fake_search.c \
  tests/unit/fake_search.h \
  tests/unit/random.h
fake_toolchain = \
  tests/unit/fake_toolchain.c \
  tests/unit/fake_toolchain.h
tests_unit_attempts_test_SOURCES = tests/unit/attempts_test.c $(fake_toolchain)
tests_unit_tester_test_SOURCES = tests/unit/tester_test.c $(fake_toolchain)
tests_unit_search_test_SOURCES = tests/unit/search_test.c $(fake_search)
tests_tools_simulate_workers_SOURCES = tests/tools/simulate_workers.c $(fake_search)
$(unit_tests): LIBS += -lcmocka
tests/%.$(OBJEXT): AM_CPPFLAGS += -DSOURCE_DIR='"$(abs_srcdir)"'

end_to_end_tests = \
  tests/e2e/passes.bats \
  tests/e2e/compilers.bats \
  tests/e2e/own_compilers.bats \
  tests/e2e/builds.bats \
  tests/e2e/real_failure.bats \
  tests/e2e/front_ends.bats \
  tests/e2e/pasted.bats \
  tests/e2e/undisturbed.bats \
  tests/e2e/no_loss.bats \
  tests/e2e/no_leak.bats \
  tests/e2e/reduce.bats \
  tests/e2e/triage.bats \
  tests/e2e/report.bats \
  tests/e2e/mir.bats \
  tests/e2e/fix_tests.bats \
  tests/e2e/regressions.bats \
  tests/e2e/wrong_code.bats \
  tests/e2e/trust.bats \
  tests/e2e/same_bug.bats \
  tests/e2e/cures.bats \
  tests/e2e/explain.bats \
  tests/e2e/true_statements.bats \
  tests/e2e/limits.bats \
  tests/e2e/matrix.bats \
  tests/e2e/newest.bats \
  tests/e2e/assertions.bats \
  tests/e2e/recipes.bats \
  tests/e2e/guards.bats \
  tests/e2e/usage.bats \
  tests/e2e/install.bats \
  tests/e2e/docs.bats \
  tests/e2e/layers.bats

TESTS = $(unit_tests) $(end_to_end_tests)
TEST_EXTENSIONS = .bats
# BATS_PREFIX may hold a command such as `timeout 900`, which then runs each file of tests.
BATS_LOG_COMPILER = $(BATS_PREFIX) bats
AM_BATS_LOG_FLAGS = --tap --print-output-on-failure
BATS_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
AM_TESTS_ENVIRONMENT = BUILD_DIR='$(abs_builddir)'; export BUILD_DIR;

EXTRA_DIST = \
  $(end_to_end_tests) \
  bootstrap \
  CONTRIBUTING.md \
  NEWS \
  README.md \
  docs \
  examples \
  tests/bench \
  tests/cases \
  tests/data \
  tests/e2e/common.bash \
  tests/e2e/builds.bash \
  tests/e2e/broken_program.sh \
  tests/e2e/report.bash \
  tests/execute \
  tests/front_ends \
  tests/fuzz \
  tests/passes \
  tests/retry.bash \
  tests/slurm \
  tests/soak \
  tests/sweep

# Shows that each end-to-end test fails when the program does nothing but exit 1.
check-broken: all $(check_PROGRAMS) FORCE
	$(srcdir)/tests/e2e/broken_program.sh '$(abs_builddir)'

# Apart from `make check`, as it starts daemons.
check-slurm: all FORCE
	BUILD_DIR='$(abs_builddir)' $(srcdir)/tests/slurm/one-node.sh

# Triton, Zig and rustc, which micromamba installs in this folder unless they are there.
FRONT_ENDS = build/front-ends
check-front-ends: all FORCE
	BUILD_DIR='$(abs_builddir)' $(srcdir)/tests/front_ends/run '$(FRONT_ENDS)'

# The tests with one more build, whose only engine is that of an LLVM build tree.
check-tree: FORCE
	@test -x '$(LLVM_TREE)/bin/llvm-config' || \
	  { echo "Name an LLVM build tree that has bin/llvm-config: make check-tree LLVM_TREE=DIR" >&2; exit 2; }
	@$(MKDIR_P) build
	$(MAKE) $(AM_MAKEFLAGS) distdir distdir=build/tree top_distdir=build/tree
	config=$$(realpath '$(LLVM_TREE)')/bin/llvm-config && cd build/tree && ./configure -q LLVM_CONFIG="$$config"
	$(MAKE) -C build/tree check

# LLVM's own tests under other GPUs and flags. SWEEP_FLAGS=--help lists the choices.
check-sweep: all FORCE
	@test -d '$(LLVM_TESTS)' || \
	  { echo "Name LLVM's tests: make check-sweep LLVM_TESTS=llvm/test/CodeGen/AMDGPU" >&2; exit 2; }
	python3 $(srcdir)/tests/sweep/sweep.py --build . $(SWEEP_FLAGS) '$(LLVM_TESTS)'

# How many results does the fix for their input fix? SLIPS_FLAGS=--help lists the choices.
check-slips: all FORCE
	python3 $(srcdir)/tests/sweep/slips.py --build . $(SLIPS_FLAGS) '$(LLVM_TESTS)'

# Do the causes, cures and tests of reports hold on the release that has the fix?
check-reports: all FORCE
	python3 $(srcdir)/tests/sweep/reports.py --build . $(REPORTS_FLAGS) '$(LLVM_TESTS)'

# Random kernels, and those of LLVM_TESTS if it is set. WRONG_CODE_FLAGS=--help lists the choices.
check-wrong-code: all FORCE
	python3 -B $(srcdir)/tests/execute/judge_kernels.py --build . $(WRONG_CODE_FLAGS) $(LLVM_TESTS)

# Reductions under random signals and limits. SOAK_FLAGS=--help lists the choices.
check-soak: all FORCE
	python3 $(srcdir)/tests/soak/soak.py --build . $(SOAK_FLAGS)

# The compiler's warnings as errors, with each LLVM's headers.
type_check = $(CC) $(DEFS) $(AM_CPPFLAGS) $(AM_CFLAGS) $(installed_paths) -Werror -fsyntax-only
in_source_tree = $(addprefix $(srcdir)/,$(filter %.c,$(1)))
check-types: FORCE
	$(type_check) $(call in_source_tree,$(amdgpu_reduce_SOURCES) $(libdriver_a_SOURCES) $(libsupport_a_SOURCES))
	$(type_check) $(srcdir)/src/preload/*.c $(srcdir)/src/preload/*/*.c $(srcdir)/src/engine/hosts/*.c
	$(foreach name,$(ENGINES),$(type_check) $(ENGINE_CPPFLAGS_$(name)) $(call in_source_tree,$(libengine_a_SOURCES)) &&) true

# Each parser of our own under libFuzzer, for so many seconds.
FUZZ_CC = clang
FUZZ_SECONDS = 60
fuzz: FORCE
	$(srcdir)/tests/fuzz/run '$(FUZZ_CC)' build/fuzz '-max_total_time=$(FUZZ_SECONDS)'

# BENCH_FLAGS=--help lists the parts.
bench: all tests/tools/simulate_workers$(EXEEXT) FORCE
	python3 $(srcdir)/tests/bench/bench.py --build . $(BENCH_FLAGS)

.PHONY: FORCE
