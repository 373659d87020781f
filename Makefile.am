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
LDADD = libdriver.a libsupport.a -ljansson -lz -lm

## The driver

bin_PROGRAMS = amdgpu-reduce
noinst_LIBRARIES = libsupport.a libdriver.a libengine.a

amdgpu_reduce_SOURCES = \
  src/cli/check.c src/cli/choose_compilers.c src/cli/choose_compilers.h src/cli/collect.c \
  src/cli/commands.h src/cli/console.c src/cli/console.h src/cli/failing_command.c \
  src/cli/failing_command.h src/cli/input_run.c src/cli/input_run.h src/cli/install_paths.c \
  src/cli/install_paths.h src/cli/list_options.c src/cli/main.c src/cli/next_steps.c \
  src/cli/next_steps.h src/cli/option_values.c src/cli/option_values.h src/cli/options.c \
  src/cli/options.h src/cli/output_paths.c src/cli/output_paths.h src/cli/reduce.c \
  src/cli/result_summary.c src/cli/result_summary.h src/cli/triage.c

libdriver_a_SOURCES = \
  src/capture/clang_job.c src/capture/clang_job.h src/capture/comgr.c src/capture/comgr.h \
  src/capture/intercept.c src/capture/intercept.h src/capture/record.c src/capture/record.h \
  src/capture/watch.c src/capture/watch.h src/compiler/clang_arguments.c \
  src/compiler/clang_arguments.h src/compiler/compiler.c src/compiler/compiler.h \
  src/compiler/disassemble.c src/compiler/disassemble.h src/compiler/engine_compiler.c \
  src/compiler/good_compiler.c src/compiler/good_compiler.h src/compiler/process_compiler.c \
  src/compiler/process_compiler.h src/compiler/shortcuts.c src/compiler/shortcuts.h \
  src/compiler/standby.c src/compiler/standby.h src/compiler/warm_tool.c src/compiler/warm_tool.h \
  src/diagnostics/assertion.c src/diagnostics/assertion.h src/diagnostics/cause.c \
  src/diagnostics/cause.h src/diagnostics/classify.c src/diagnostics/classify.h \
  src/diagnostics/cxx_name.c src/diagnostics/cxx_name.h src/diagnostics/failure.c \
  src/diagnostics/failure.h src/diagnostics/first_error.c src/diagnostics/first_error.h \
  src/diagnostics/kernel_usage.c src/diagnostics/kernel_usage.h src/diagnostics/known_messages.c \
  src/diagnostics/known_messages.h src/diagnostics/lines.c src/diagnostics/lines.h \
  src/diagnostics/mir_refusal.c src/diagnostics/mir_refusal.h \
  src/diagnostics/printed_instruction.c src/diagnostics/printed_instruction.h \
  src/diagnostics/shown_failure.c src/diagnostics/shown_failure.h src/diagnostics/stable_wording.c \
  src/diagnostics/stable_wording.h src/diagnostics/stack_dump.c src/diagnostics/stack_dump.h \
  src/diagnostics/stack_frame.c src/diagnostics/stack_frame.h src/domain/domain.c \
  src/domain/domain.h src/domain/flags_domain.c src/domain/handover_domain.c \
  src/domain/handover_domain.h src/domain/ir_domain.c src/domain/mir/body_reader.c \
  src/domain/mir/body_reader.h src/domain/mir/code.c src/domain/mir/control_flow.c \
  src/domain/mir/details.c src/domain/mir/fillers.c src/domain/mir/flow_repair.c \
  src/domain/mir/functions.c src/domain/mir/ir_section.c src/domain/mir/ir_section.h \
  src/domain/mir/keys.c src/domain/mir/liveness.c src/domain/mir/liveness.h \
  src/domain/mir/module.c src/domain/mir/module.h src/domain/mir/names.c \
  src/domain/mir/pass_table.c src/domain/mir/pass_table.h src/domain/mir/passes.h \
  src/domain/mir/printer.c src/domain/mir/reader.c src/domain/mir/references.c \
  src/domain/mir/references.h src/domain/mir/repair.c src/domain/mir/repair.h \
  src/domain/mir/suspects.c src/domain/mir_domain.c src/domain/mir_domain.h \
  src/domain/mir_read_back.c src/domain/mir_read_back.h src/domain/plain_ir/code.c \
  src/domain/plain_ir/control_flow.c src/domain/plain_ir/control_flow.h \
  src/domain/plain_ir/details.c src/domain/plain_ir/layout.c src/domain/plain_ir/layout.h \
  src/domain/plain_ir/names.c src/domain/plain_ir/outline.c src/domain/plain_ir/outline.h \
  src/domain/plain_ir/passes.c src/domain/plain_ir/passes.h src/domain/plain_ir/repair.c \
  src/domain/plain_ir/repair.h src/domain/plain_ir/splice.c src/domain/plain_ir/splice.h \
  src/domain/plain_ir/symbols.c src/domain/plain_ir_domain.c src/domain/plain_ir_domain.h \
  src/input/cc1_command.c src/input/cc1_command.h src/input/clang_reproducer.c \
  src/input/clang_reproducer.h src/input/command_parser.c src/input/command_parser.h \
  src/input/file_type.c src/input/file_type.h src/input/find_commands.c src/input/find_commands.h \
  src/input/gunzip.c src/input/gunzip.h src/input/html.c src/input/html.h src/input/input.h \
  src/input/ir_in_log.c src/input/ir_in_log.h src/input/lld_archive.c src/input/lld_archive.h \
  src/input/lld_link.c src/input/lld_link.h src/input/load.c src/input/load.h \
  src/input/module_comments.c src/input/module_comments.h src/input/release_hint.c \
  src/input/release_hint.h src/input/saved_report.c src/input/saved_report.h \
  src/input/unsafe_flags.c src/input/unsafe_flags.h src/interest/abi_interest.c \
  src/interest/failure_interest.c src/interest/good_interest.c src/interest/interest.h \
  src/interest/output_interest.c src/interest/script_interest.c src/interest/tester.c \
  src/interest/tester.h src/interest/valid_mir_interest.c src/interest/worse_interest.c \
  src/oracle/oracle.c src/oracle/oracle.h src/oracle/oracle_file.c src/oracle/oracle_file.h \
  src/oracle/word_match.c src/oracle/word_match.h src/process/alarm.c src/process/alarm.h \
  src/process/cancel.c src/process/cancel.h src/process/child.h src/process/child_streams.c \
  src/process/forked_child.c src/process/launch_guard.c src/process/launch_guard.h \
  src/process/processors.c src/process/processors.h src/process/program.c src/process/program.h \
  src/process/server_process.c src/process/server_process.h src/process/spawned_child.c \
  src/process/system_limits.c src/process/system_limits.h src/process/thread_pool.c \
  src/process/thread_pool.h src/process/ticker.c src/process/ticker.h src/reduce/anonymize_audit.c \
  src/reduce/anonymize_audit.h src/reduce/assumptions.c src/reduce/assumptions.h \
  src/reduce/attempts.c src/reduce/attempts.h src/reduce/autosave.c src/reduce/autosave.h \
  src/reduce/baseline.c src/reduce/baseline.h src/reduce/baseline_finder.c \
  src/reduce/baseline_finder.h src/reduce/baseline_setup.c src/reduce/baseline_setup.h \
  src/reduce/broken_ir.c src/reduce/broken_ir.h src/reduce/build_toolchain.c \
  src/reduce/build_toolchain.h src/reduce/confirmation.c src/reduce/confirmation.h \
  src/reduce/control.c src/reduce/control.h src/reduce/first_test_doubts.c \
  src/reduce/first_test_doubts.h src/reduce/follow_up.c src/reduce/follow_up.h src/reduce/glance.c \
  src/reduce/glance.h src/reduce/locate.c src/reduce/locate.h src/reduce/long_compile.c \
  src/reduce/long_compile.h src/reduce/minimizer.c src/reduce/minimizer.h \
  src/reduce/piped_commands.c src/reduce/piped_commands.h src/reduce/reduction.c \
  src/reduce/reduction.h src/reduce/same_cause.c src/reduce/same_cause.h src/reduce/settings.h \
  src/reduce/side_test.c src/reduce/side_test.h src/reduce/split_functions.c \
  src/reduce/split_functions.h src/reduce/statistics.h src/report/advice.c src/report/advice.h \
  src/report/callees_first.c src/report/callees_first.h src/report/compiler_explorer.c \
  src/report/crash_excerpt.c src/report/crash_excerpt.h src/report/guilty_pass.c \
  src/report/guilty_pass.h src/report/issue_markdown.c src/report/late_failure.c \
  src/report/late_failure.h src/report/lit.c src/report/lit.h src/report/lit_test.c \
  src/report/machine_passes.c src/report/machine_passes.h src/report/matrix.c src/report/matrix.h \
  src/report/matrix_gpus.c src/report/matrix_gpus.h src/report/matrix_summary.c \
  src/report/matrix_summary.h src/report/matrix_table.c src/report/matrix_table.h \
  src/report/mir_test.c src/report/probe.c src/report/probe.h src/report/prose.c \
  src/report/prose.h src/report/regression_report.c src/report/regression_report.h \
  src/report/report.c src/report/report.h src/report/report_data.h src/report/result_file.c \
  src/report/result_file.h src/report/result_json.c src/report/result_json.h \
  src/report/shortest_command.c src/report/shortest_command.h src/report/strip_target.c \
  src/report/strip_target.h src/report/test_names.c src/report/test_names.h src/report/variants.c \
  src/report/variants.h src/search/schedule.c src/search/schedule.h src/search/search.c \
  src/search/search.h src/search/search_host.h src/testcase/candidate.c src/testcase/candidate.h \
  src/testcase/testcase.c src/testcase/testcase.h src/toolchain/discovery.c \
  src/toolchain/discovery.h src/toolchain/engine.c src/toolchain/engine.h \
  src/toolchain/engine_list.c src/toolchain/engine_list.h src/toolchain/installation.c \
  src/toolchain/installation.h src/toolchain/job.c src/toolchain/job.h src/toolchain/session.c \
  src/toolchain/session.h src/toolchain/tool_info.c src/toolchain/tool_info.h src/triage/batch.c \
  src/triage/batch.h src/triage/compiler_identity.c src/triage/compiler_identity.h \
  src/triage/corpus.c src/triage/corpus.h src/triage/escape.c src/triage/escape.h \
  src/triage/evidence.c src/triage/evidence.h src/triage/examination.c src/triage/examination.h \
  src/triage/journal.c src/triage/journal.h src/triage/journal_keys.c src/triage/journal_keys.h \
  src/triage/known.c src/triage/known.h src/triage/open_input.c src/triage/open_input.h \
  src/triage/operations.c src/triage/operations.h src/triage/reduce_entry.c \
  src/triage/reduce_entry.h src/triage/reduce_groups.c src/triage/reduce_groups.h \
  src/triage/summary.c src/triage/summary.h src/triage/summary_github.c src/triage/summary_junit.c \
  src/triage/summary_markdown.c src/triage/triage.c src/triage/triage.h

libsupport_a_SOURCES = \
  src/protocol/calls.c src/protocol/calls.h src/protocol/capture.h src/protocol/fork_call.h \
  src/protocol/guards.c src/protocol/guards.h src/protocol/messages.c src/protocol/messages.h \
  src/protocol/passes.c src/protocol/passes.def src/protocol/passes.h src/protocol/problem.c \
  src/protocol/problem.h src/support/clock.h src/support/error.c src/support/error.h \
  src/support/file.c src/support/file.h src/support/list.c src/support/list.h src/support/map.c \
  src/support/map.h src/support/memory.c src/support/memory.h src/support/printable.c \
  src/support/printable.h src/support/process_result.h src/support/regex.c src/support/regex.h \
  src/support/symbol_cache.c src/support/symbol_cache.h src/support/text.c src/support/text.h \
  src/syntax/command.c src/syntax/command.h src/syntax/command_flags.c src/syntax/command_flags.h \
  src/syntax/debug_lines.c src/syntax/debug_lines.h src/syntax/ir_dump.c src/syntax/ir_dump.h \
  src/syntax/releases.h src/syntax/lookalikes.c \
  src/syntax/lookalikes.h src/syntax/mir_text.c src/syntax/mir_text.h src/syntax/module_header.c \
  src/syntax/module_header.h src/syntax/operation_names.c src/syntax/operation_names.h \
  src/syntax/operations.c src/syntax/operations.h src/syntax/pipeline.c src/syntax/pipeline.h \
  src/syntax/shell_words.c src/syntax/shell_words.h src/syntax/target_flags.c \
  src/syntax/target_flags.h src/syntax/token_weights.c src/syntax/token_weights.h \
  src/syntax/tokens.c src/syntax/tokens.h src/syntax/triple.c src/syntax/triple.h

dist_oracles_DATA = \
  oracles/assertion.oracle oracles/call-lowering.oracle oracles/cannot-select.oracle \
  oracles/crash.oracle oracles/error.oracle oracles/fatal-error.oracle oracles/hang.oracle \
  oracles/ir-verifier.oracle oracles/legalize.oracle oracles/machine-verifier.oracle \
  oracles/register-allocation.oracle oracles/register-bank.oracle oracles/segfault.oracle \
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
  src/engine/candidate.c src/engine/candidate.h src/engine/captured_stderr.c \
  src/engine/captured_stderr.h src/engine/compat.c src/engine/compat.h src/engine/compile.c \
  src/engine/compile.h src/engine/crash.c src/engine/crash.h src/engine/edit/call_repair.c \
  src/engine/edit/call_repair.h src/engine/edit/control_flow.c src/engine/edit/control_flow.h \
  src/engine/edit/control_flow_repair.c src/engine/edit/control_flow_repair.h \
  src/engine/edit/convergence.c src/engine/edit/convergence.h src/engine/edit/edit_context.c \
  src/engine/edit/edit_context.h src/engine/edit/finish.c src/engine/edit/finish.h \
  src/engine/edit/function_type.c src/engine/edit/function_type.h \
  src/engine/edit/instruction_removal.c src/engine/edit/instruction_removal.h \
  src/engine/edit/kernel_contract.c src/engine/edit/kernel_contract.h \
  src/engine/edit/symbol_removal.c src/engine/edit/symbol_removal.h src/engine/ir/attributes.c \
  src/engine/ir/attributes.h src/engine/ir/calls.c src/engine/ir/calls.h src/engine/ir/cfg.c \
  src/engine/ir/cfg.h src/engine/ir/invalid_accesses.c src/engine/ir/invalid_accesses.h src/engine/ir/naming.c \
  src/engine/ir/naming.h src/engine/ir/trivial.c src/engine/ir/trivial.h \
  src/engine/ir/undefined_behaviour.c src/engine/ir/undefined_behaviour.h \
  src/engine/ir/uniformity.c src/engine/ir/uniformity.h src/engine/ir/values.c \
  src/engine/ir/values.h src/engine/library_options.c src/engine/library_options.h \
  src/engine/loaded_module.c src/engine/loaded_module.h src/engine/module_details.c \
  src/engine/module_details.h src/engine/parsed_module.c src/engine/parsed_module.h \
  src/engine/passes/allocations.c src/engine/passes/arguments.c src/engine/passes/attributes.c \
  src/engine/passes/blocks.c src/engine/passes/instructions.c src/engine/passes/keywords.c \
  src/engine/passes/metadata.c src/engine/passes/names.c src/engine/passes/operands.c \
  src/engine/passes/operations.c src/engine/passes/spans.c src/engine/passes/whole_module.c \
  src/engine/passes/optimize.c src/engine/passes/pass.c src/engine/passes/pass.h \
  src/engine/passes/retype.c src/engine/passes/retype.h src/engine/passes/storage_slice.c \
  src/engine/passes/storage_slice.h src/engine/passes/suspect_ranking.c \
  src/engine/passes/suspect_ranking.h src/engine/passes/suspects.c src/engine/passes/symbols.c \
  src/engine/passes/types.c src/engine/passes/variants.c src/engine/root.c src/engine/root.h \
  src/engine/self_test.c src/engine/self_test.h src/engine/server.c src/engine/server.h \
  src/engine/size.c src/engine/size.h src/engine/target.c src/engine/target.h

libengine_a_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
# configure may have chosen other headers or flags.
$(libengine_a_OBJECTS) $(libsupport_a_OBJECTS): engines/flags.mk

# `-z now`: a library that lacks one of the engine's calls is refused when it is loaded.
noinst_PROGRAMS = engines/engine.so engines/engine-launcher engines/fork-server.so engines/capture.so
engines_engine_so_SOURCES = src/engine/hosts/preloaded.c
engines_engine_so_LDFLAGS = -shared -Wl,-z,now
engines_engine_so_LDADD = libengine.a libsupport.a -ldl
engines_engine_launcher_SOURCES = src/engine/hosts/launcher.c
engines_engine_launcher_LDADD = -ldl

# No sanitizer's runtime can be preloaded with these.
engines_fork_server_so_SOURCES = src/preload/fork_server.c src/protocol/calls.c src/support/symbol_cache.c
engines_fork_server_so_CFLAGS = $(plain_cflags)
engines_fork_server_so_LDFLAGS = -shared
engines_fork_server_so_LDADD = -ldl
engines_capture_so_SOURCES = src/preload/capture.c
engines_capture_so_CFLAGS = $(plain_cflags)
engines_capture_so_LDFLAGS = -shared
engines_capture_so_LDADD = -ldl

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
  tests/unit/command_test \
  tests/unit/failure_test \
  tests/unit/input_test \
  tests/unit/operations_test \
  tests/unit/oracle_test \
  tests/unit/pipeline_test \
  tests/unit/pool_test \
  tests/unit/processors_test \
  tests/unit/program_test \
  tests/unit/report_test \
  tests/unit/search_test \
  tests/unit/shortcuts_test \
  tests/unit/support_test

check_PROGRAMS = $(unit_tests) tests/tools/engine_output tests/tools/shortcut_verdicts tests/tools/random_edits tests/tools/simulate_workers
fake_search = tests/unit/fake_search.c tests/unit/fake_search.h tests/unit/random.h
tests_unit_search_test_SOURCES = tests/unit/search_test.c $(fake_search)
tests_tools_simulate_workers_SOURCES = tests/tools/simulate_workers.c $(fake_search)
$(unit_tests): LIBS += -lcmocka
tests/%.$(OBJEXT): AM_CPPFLAGS += -DSOURCE_DIR='"$(abs_srcdir)"'

end_to_end_tests = \
  tests/e2e/passes.bats \
  tests/e2e/compilers.bats \
  tests/e2e/own_compilers.bats \
  tests/e2e/builds.bats \
  tests/e2e/reduce.bats \
  tests/e2e/triage.bats \
  tests/e2e/report.bats \
  tests/e2e/mir.bats \
  tests/e2e/fix_tests.bats \
  tests/e2e/regressions.bats \
  tests/e2e/trust.bats \
  tests/e2e/same_bug.bats \
  tests/e2e/true_statements.bats \
  tests/e2e/limits.bats \
  tests/e2e/matrix.bats \
  tests/e2e/newest.bats \
  tests/e2e/assertions.bats \
  tests/e2e/recipes.bats \
  tests/e2e/guards.bats \
  tests/e2e/usage.bats \
  tests/e2e/install.bats \
  tests/e2e/docs.bats

TESTS = $(unit_tests) $(end_to_end_tests)
TEST_EXTENSIONS = .bats
BATS_LOG_COMPILER = bats
AM_BATS_LOG_FLAGS = --tap --print-output-on-failure
BATS_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
AM_TESTS_ENVIRONMENT = BUILD_DIR='$(abs_builddir)'; export BUILD_DIR;

EXTRA_DIST = $(end_to_end_tests) bootstrap README.md docs examples tests/bench \
  tests/cases tests/data tests/e2e/common.bash tests/e2e/report.bash tests/fuzz tests/passes tests/retry.bash tests/slurm \
  tests/soak tests/sweep

# Apart from `make check`, as it starts daemons.
check-slurm: all FORCE
	BUILD_DIR='$(abs_builddir)' $(srcdir)/tests/slurm/one-node.sh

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

# Reductions under random signals and limits. SOAK_FLAGS=--help lists the choices.
check-soak: all FORCE
	python3 $(srcdir)/tests/soak/soak.py --build . $(SOAK_FLAGS)

# The compiler's warnings as errors, with each LLVM's headers.
type_check = $(CC) $(DEFS) $(AM_CPPFLAGS) $(AM_CFLAGS) $(installed_paths) -Werror -fsyntax-only
in_source_tree = $(addprefix $(srcdir)/,$(filter %.c,$(1)))
check-types: FORCE
	$(type_check) $(call in_source_tree,$(amdgpu_reduce_SOURCES) $(libdriver_a_SOURCES) $(libsupport_a_SOURCES))
	$(type_check) $(srcdir)/src/preload/*.c $(srcdir)/src/engine/hosts/*.c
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
