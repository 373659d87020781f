# Needs GNU make: the number of engines is known only to configure.
ACLOCAL_AMFLAGS = -I m4
ARFLAGS = cr

enginesdir = $(pkglibexecdir)
oraclesdir = $(pkgdatadir)/oracles
from_bindir = $(shell realpath -m -s --relative-to='$(bindir)' '$(1)')

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wconversion $(SANITIZER_FLAGS)
LDADD = libdriver.a libsupport.a -ljansson -lz -lm

## The driver

bin_PROGRAMS = amdgpu-reduce
noinst_LIBRARIES = libsupport.a libdriver.a

amdgpu_reduce_SOURCES = \
  src/cli/check.c src/cli/closing.c src/cli/closing.h src/cli/commands.h src/cli/console.c \
  src/cli/console.h src/cli/home.c src/cli/home.h src/cli/lists.c src/cli/lists.h \
  src/cli/main.c src/cli/opening.c src/cli/opening.h src/cli/options.c src/cli/options.h \
  src/cli/paths.c src/cli/paths.h src/cli/reduce.c src/cli/triage.c src/cli/values.c \
  src/cli/values.h

libdriver_a_SOURCES = \
  src/input/cc1.c src/input/cc1.h src/input/command.c src/input/command.h src/input/form.c \
  src/input/form.h src/input/hazard.c src/input/hazard.h src/input/html.c src/input/html.h \
  src/input/input.c src/input/input.h src/input/paste.c src/input/paste.h src/input/pattern.h \
  src/input/release.c src/input/release.h src/input/reproducer.c src/input/reproducer.h \
  src/input/saved_report.c src/input/saved_report.h src/input/script.c src/input/script.h \
  src/input/target_flags.c src/input/target_flags.h \
  src/input/unpack.c src/input/unpack.h src/input/words.c src/input/words.h \
  src/oracle/assertion.c src/oracle/assertion.h src/oracle/symbol.c src/oracle/symbol.h \
  src/oracle/failure.c src/oracle/failure.h src/oracle/frame.c src/oracle/frame.h \
  src/oracle/headline.c src/oracle/headline.h src/oracle/instruction.c \
  src/oracle/instruction.h src/oracle/lines.c src/oracle/lines.h src/oracle/message.c \
  src/oracle/message.h src/oracle/oracle.c src/oracle/oracle.h src/oracle/oracle_file.c \
  src/oracle/stack.c src/oracle/stack.h src/oracle/wording.c src/oracle/wording.h \
  src/oracle/words.c src/oracle/words.h src/pool/alarm.c src/pool/alarm.h src/pool/cancel.c \
  src/pool/cancel.h src/pool/engine.c src/pool/engine.h src/pool/job.c src/pool/job.h \
  src/pool/pool.c src/pool/pool.h src/pool/processors.c src/pool/processors.h \
  src/pool/program.c src/pool/program.h src/pool/standby.c src/pool/standby.h \
  src/pool/workspace.c src/pool/workspace.h src/search/schedule.c src/search/schedule.h \
  src/search/search.c src/search/search.h src/reduce/choice.c src/reduce/choice.h \
  src/reduce/descent.c src/reduce/descent.h src/reduce/finding.c src/reduce/finding.h \
  src/reduce/judge.c src/reduce/judge.h src/reduce/keeper.c src/reduce/keeper.h \
  src/reduce/long_compile.c src/reduce/long_compile.h \
  src/reduce/leftovers.c src/reduce/leftovers.h src/reduce/reduction.c src/reduce/reduction.h \
  src/reduce/settings.h src/reduce/shortcuts.c src/reduce/shortcuts.h src/reduce/specimen.c \
  src/reduce/specimen.h src/reduce/survey.c src/reduce/survey.h src/reduce/verdict.c \
  src/reduce/verdict.h src/report/dossier.h src/report/draft.c src/report/explorer.c \
  src/report/extent.c src/report/extent.h src/report/gpus.c src/report/gpus.h \
  src/report/json.c src/report/json.h src/report/lit.c src/report/matrix.c src/report/matrix.h \
  src/report/mir.c src/report/mir.h src/report/portable.c src/report/portable.h \
  src/report/probe.c src/report/probe.h src/report/prose.c src/report/prose.h \
  src/report/recipe.c src/report/recipe.h src/report/report.c src/report/report.h \
  src/report/result.c src/report/result.h src/report/table.c src/report/table.h \
  src/report/trace.c src/report/trace.h src/report/triggers.c src/report/triggers.h \
  src/triage/annotations.c src/triage/attempt.c src/triage/attempt.h src/triage/batch.c \
  src/triage/batch.h src/triage/corpus.c src/triage/corpus.h src/triage/escape.c \
  src/triage/escape.h src/triage/examination.c src/triage/examination.h src/triage/grouping.c \
  src/triage/grouping.h src/triage/journal.c src/triage/journal.h src/triage/junit.c \
  src/triage/keys.c src/triage/keys.h src/triage/known.c src/triage/known.h \
  src/triage/markdown.c src/triage/operations.c src/triage/operations.h src/triage/subject.c \
  src/triage/subject.h src/triage/summary.c src/triage/summary.h src/triage/triage.c \
  src/triage/triage.h

libsupport_a_SOURCES = \
  src/support/clock.h src/support/ending.h src/support/error.h src/support/file.c \
  src/support/file.h src/support/flags.c src/support/flags.h src/support/guards.h \
  src/support/list.c src/support/list.h src/support/map.c src/support/map.h \
  src/support/memory.c src/support/memory.h src/support/passes.c src/support/passes.def \
  src/support/passes.h src/support/printable.c src/support/printable.h src/support/protocol.c \
  src/support/protocol.h src/support/regex.c src/support/regex.h src/support/text.c \
  src/support/text.h src/support/tokens.c src/support/tokens.h \
  src/support/triple.c src/support/triple.h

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
src/cli/home.$(OBJEXT): AM_CPPFLAGS += $(installed_paths)
src/cli/home.$(OBJEXT): engines/installed-paths
engines/installed-paths: FORCE
	@echo $(installed_paths) | cmp -s - $@ || echo $(installed_paths) >$@

## The engines: the same source, once for each LLVM

engine_sources = \
  src/engine/candidate.c src/engine/candidate.h src/engine/compat.c src/engine/compat.h \
  src/engine/compile.c src/engine/compile.h src/engine/crash.c src/engine/crash.h \
  src/engine/library_options.c src/engine/library_options.h src/engine/overhear.c \
  src/engine/overhear.h src/engine/main.c src/engine/server.c src/engine/server.h src/engine/size.c \
  src/engine/size.h src/engine/target.c src/engine/target.h src/engine/unit.c \
  src/engine/unit.h src/engine/ir/attributes.c src/engine/ir/attributes.h src/engine/ir/flow.c \
  src/engine/ir/flow.h src/engine/ir/naming.c src/engine/ir/naming.h \
  src/engine/ir/uniformity.c src/engine/ir/uniformity.h src/engine/ir/values.c \
  src/engine/ir/values.h src/engine/edit/convergence.c src/engine/edit/convergence.h \
  src/engine/edit/edit.c src/engine/edit/edit.h src/engine/edit/removal.c \
  src/engine/edit/removal.h src/engine/edit/repair.c src/engine/edit/reshape.c \
  src/engine/edit/reshape.h src/engine/edit/signature.c src/engine/edit/signature.h \
  src/engine/edit/symbols.c src/engine/edit/symbols.h src/engine/passes/allocations.c \
  src/engine/passes/attributes.c src/engine/passes/control.c src/engine/passes/instructions.c \
  src/engine/passes/keywords.c src/engine/passes/metadata.c src/engine/passes/names.c \
  src/engine/passes/neighbours.c src/engine/passes/operands.c src/engine/passes/optimize.c \
  src/engine/passes/pass.c src/engine/passes/pass.h src/engine/passes/retype.c \
  src/engine/passes/retype.h src/engine/passes/signatures.c src/engine/passes/suspects.c \
  src/engine/passes/suspicion.c src/engine/passes/suspicion.h src/engine/passes/symbols.c \
  src/engine/passes/types.c

@INCLUDE_ENGINE_FLAGS@
engine_programs = $(ENGINES:%=engines/engine-%)
engine_objects = $(patsubst src/engine/%.c,engines/$(1)/%.o,$(filter %.c,$(engine_sources)))
engine_headers = $(filter %.h %.def,$(engine_sources) $(libsupport_a_SOURCES))

engine_compile = $(COMPILE) $(ENGINE_CPPFLAGS_$(1))

# An object's name starts with its engine's: engines/19.1.7/passes/types.o.
engine_of = $(firstword $(subst /, ,$(1)))
engine_source_of = src/engine/$(patsubst $(call engine_of,$(1))/%,%,$(1)).c

.SECONDEXPANSION:
$(foreach name,$(ENGINES),$(call engine_objects,$(name))): engines/%.o: \
    $$(call engine_source_of,$$*) $(engine_headers) engines/flags.mk
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(call engine_compile,$(call engine_of,$*)) -c -o $@ $<

$(engine_programs): engines/engine-%: $$(call engine_objects,$$*) libsupport.a $$(ENGINE_LIBRARY_$$*)
	$(AM_V_CCLD)$(LINK) $(call engine_objects,$*) libsupport.a $(ENGINE_LIBS_$*)

# An LLVM whose C API has changed costs its own engine only. The driver shows the first error, which
# is kept in engine-NAME.failed.
$(ENGINES:%=try-engine-%): try-engine-%: libsupport.a FORCE
	@engine=engines/engine-$*; rm -f $$engine.failed; \
	if LC_ALL=C $(MAKE) $(AM_MAKEFLAGS) --no-print-directory -s $$engine 2>$$engine.log; then \
	  cat $$engine.log >&2; \
	else \
	  rm -f $$engine; \
	  grep -m 1 -E 'error|undefined reference|\*\*\*' $$engine.log >$$engine.failed; \
	  echo "There will be no engine for LLVM $*; $$engine.log has all errors. The first:" >&2; \
	  cat $$engine.failed >&2; \
	fi

all-local: $(ENGINES:%=try-engine-%)
	@for engine in $(engine_programs); do test -e $$engine && exit; done; \
	echo "No engine could be built." >&2; exit 1

install-exec-local: all-local
	$(MKDIR_P) "$(DESTDIR)$(enginesdir)"
	for engine in $(engine_programs); do \
	  rm -f "$(DESTDIR)$(enginesdir)/$${engine#engines/}"; \
	  if test -e $$engine; then $(INSTALL_PROGRAM) $$engine "$(DESTDIR)$(enginesdir)"; \
	  else $(INSTALL_DATA) $$engine.failed "$(DESTDIR)$(enginesdir)"; fi || exit; \
	done
	$(INSTALL_DATA) engines/index "$(DESTDIR)$(enginesdir)"

uninstall-local:
	for file in $(notdir $(engine_programs)) index; do \
	  rm -f "$(DESTDIR)$(enginesdir)/$$file" "$(DESTDIR)$(enginesdir)/$$file.failed"; \
	done

clean-local:
	rm -rf $(engine_programs) $(engine_programs:%=%.log) $(engine_programs:%=%.failed) \
	  $(ENGINES:%=engines/%) engines/installed-paths

distclean-local:
	rm -rf engines

## The tests

unit_tests = \
  tests/unit/command_test \
  tests/unit/failure_test \
  tests/unit/input_test \
  tests/unit/operations_test \
  tests/unit/oracle_test \
  tests/unit/pool_test \
  tests/unit/processors_test \
  tests/unit/program_test \
  tests/unit/report_test \
  tests/unit/search_test \
  tests/unit/support_test

check_PROGRAMS = $(unit_tests) tests/tools/engine_output tests/tools/random_edits tests/tools/simulate_workers
fake_search = tests/unit/fake_search.c tests/unit/fake_search.h tests/unit/random.h
tests_unit_search_test_SOURCES = tests/unit/search_test.c $(fake_search)
tests_tools_simulate_workers_SOURCES = tests/tools/simulate_workers.c $(fake_search)
$(unit_tests): LIBS += -lcmocka
tests/%.$(OBJEXT): AM_CPPFLAGS += -DSOURCE_DIR='"$(abs_srcdir)"'

end_to_end_tests = \
  tests/e2e/passes.bats \
  tests/e2e/compilers.bats \
  tests/e2e/reduce.bats \
  tests/e2e/triage.bats \
  tests/e2e/report.bats \
  tests/e2e/trust.bats \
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

EXTRA_DIST = $(engine_sources) $(end_to_end_tests) bootstrap README.md docs examples tests/bench \
  tests/cases tests/data tests/e2e/common.bash tests/e2e/report.bash tests/fuzz tests/passes tests/slurm \
  tests/sweep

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

# The compiler's warnings as errors, with each LLVM's headers.
type_check = $(CC) $(DEFS) $(AM_CPPFLAGS) $(AM_CFLAGS) $(installed_paths) -Werror -fsyntax-only
in_source_tree = $(addprefix $(srcdir)/,$(filter %.c,$(1)))
check-types: FORCE
	$(type_check) $(call in_source_tree,$(amdgpu_reduce_SOURCES) $(libdriver_a_SOURCES) $(libsupport_a_SOURCES))
	$(foreach name,$(ENGINES),$(type_check) $(ENGINE_CPPFLAGS_$(name)) $(call in_source_tree,$(engine_sources)) &&) true

# Each parser of our own under libFuzzer, for so many seconds.
FUZZ_CC = clang
FUZZ_SECONDS = 60
fuzz: FORCE
	$(srcdir)/tests/fuzz/run '$(FUZZ_CC)' '$(FUZZ_SECONDS)' build/fuzz

# BENCH_FLAGS=--help lists the parts.
bench: all tests/tools/simulate_workers$(EXEEXT) FORCE
	python3 $(srcdir)/tests/bench/bench.py --build . $(BENCH_FLAGS)

.PHONY: FORCE
