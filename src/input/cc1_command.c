// The tables below sort clang's flags into those that are kept and those that are ignored. A flag
// that no table lists may be unsafe, and is dropped with a note.
#include "input/cc1_command.h"

#include "input/command_parser.h"
#include "input/unsafe_flags.h"
#include "support/text.h"
#include "syntax/command_flags.h"
#include "syntax/releases.h"
#include "syntax/triple.h"

#include <string.h>

// A pair is a flag whose value is the next word. Each table is named for what becomes of its pairs.
static const char *const device_pairs[] = {
    "-triple",         "-aux-triple", "-target-cpu",        "-target-feature",
    "-aux-target-cpu", "-target-abi", "-aux-target-feature"};
static const char *const kept_pairs[] = {"-x",
                                         "-D",
                                         "-U",
                                         "-main-file-name",
                                         "-mrelocation-model",
                                         "-pic-level",
                                         "-mthread-model",
                                         "-stack-protector",
                                         "-stack-protector-buffer-size",
                                         "-fvisibility",
                                         "-ftemplate-depth",
                                         "-fconstexpr-depth",
                                         "-fconstexpr-steps",
                                         "-fbracket-depth",
                                         "-function-alignment"};
static const char *const library_pairs[] = {"-mlink-builtin-bitcode", "-mlink-bitcode-file"};
static const char *const ignored_pairs[] = {"-o",
                                            "-I",
                                            "-include",
                                            "-i*system",
                                            "-idirafter",
                                            "-iquote",
                                            "-isysroot",
                                            "-resource-dir",
                                            "-MT",
                                            "-dependency-file",
                                            "-ferror-limit",
                                            "-dumpdir",
                                            "-fopenmp-host-ir-file-path",
                                            "-dwarf-debug-flags",
                                            "-record-command-line",
                                            "-fdebug-compilation-dir",
                                            "-tune-cpu"};

// These one-word flags shape the IR and touch no file. "-fno-x" is looked up as "-fx". No pattern
// here may match a flag that takes the next word, or clang would read the remaining words out of
// step.
static const char *const kept_flags[] = {
    // These flags choose the language.
    "-D?*", "-U?*", "-std=*", "-cl-std=*", "-cl-ext=*", "-cl-*-enable", "-cl-*-math*", "-cl-no-*",
    "-cl-opt-disable", "-cl-kernel-arg-info", "-cl-single-precision-constant",
    "-cl-uniform-work-group-size", "-cl-fp32-*", "-fdeclare-opencl-builtins", "-fgnuc-version=*",
    "-fgnu-keywords", "-fgnu89-inline", "-fdeprecated-macro", "-fexceptions", "-fcxx-exceptions",
    "-frtti", "-fblocks", "-fcoroutines", "-fchar8_t", "-fsigned-char", "-fshort-enums",
    "-fwchar-type=*", "-fsigned-wchar", "-fsized-deallocation", "-faligned-allocation",
    "-fthreadsafe-statics", "-fms-extensions", "-fms-compatibility*", "-fdeclspec",
    "-fdelayed-template-parsing", "-fenable-matrix", "-fnative-half-*",
    "-fallow-half-arguments-and-returns", "-flax-vector-conversions=*", "-ftemplate-depth=*",
    "-fconstexpr-*=*", "-fbracket-depth=*", "-fclang-abi-compat=*", "-ffreestanding", "-fbuiltin*",
    "-fcommon", "-fuse-cxa-atexit", "-pthread", "-nogpulib", "--no-offloadlib",
    "-no-opaque-pointers", "-opaque-pointers",
    // These flags control floating-point arithmetic.
    "-ffp-*=*", "-ffast-math", "-ffinite-math-only", "-funsafe-math-optimizations", "-fmath-errno",
    "-frounding-math", "-fsigned-zeros", "-freciprocal-math", "-fapprox-func", "-fprotect-parens",
    "-fdenormal-fp-math*=*", "-f*-excess-precision=*", "-complex-range=*", "-fcx-*",
    "-menable-no-*", "-menable-unsafe-fp-math", "-mreassociate",
    // These flags control optimization and code generation.
    "-O", "-O[0-4sgz]", "-Ofast", "-vectorize-loops", "-vectorize-slp", "-funroll-loops",
    "-finline", "-finline-functions", "-finline-hint-functions", "-finline-max-stacksize=*",
    "-fjump-tables", "-fwrapv*", "-ftrapv", "-relaxed-aliasing", "-f*-tbaa", "-fstrict-*",
    "-fdelete-null-pointer-checks", "-ffinite-loops", "-fmerge-all-constants",
    "-ftrivial-auto-var-init=*", "-fconvergent-functions", "-fvisibility=*",
    "-fvisibility-inlines-hidden", "-fapply-global-visibility-to-externs",
    "-f*semantic-interposition", "-ffunction-sections", "-fdata-sections", "-funwind-tables=*",
    "-fautolink", "-flto", "-flto=*", "-flto-unit", "-fsanitize=*", "-fsanitize-address-use-*",
    "-fsanitize-recover=*", "-fsanitize-trap=*", "-fassume-sane-operator-new", "-mframe-pointer=*",
    "-mconstructor-aliases", "-mcmodel=*", "-pic-is-pie", "-discard-value-names",
    "-disable-llvm-verifier", "-disable-llvm-passes", "-disable-llvm-optzns", "-disable-O0-optnone",
    "-disable-lifetime-markers", "-no-enable-noundef-analysis",
    // These flags control debug information.
    "-debug-info-kind=*", "-dwarf-version=*", "-debugger-tuning=*", "-gno-column-info",
    "-gheterogeneous-dwarf*", "-gkey-instructions", "-fdebug-compilation-dir=*",
    // These flags control offloading.
    "-cuid=*", "-fgpu-*", "-fhip-*", "-foffload-uniform-block", "-foffload-implicit-*",
    "-fcuda-allow-variadic-functions", "-fcuda-host-device-constexpr",
    "--gpu-max-threads-per-block=*", "--offload-new-driver", "-fopenmp", "-fopenmp-simd",
    "-fopenmp-version=*", "-fopenmp-assume-*", "-fopenmp-cuda-*", "-fopenmp-target-*",
    "-fopenmp-extensions", "-fopenmp-enable-irbuilder", "-fopenmp-offload-mandatory",
    "-fopenmp-force-usm"};
static const char *const kept_for_device[] = {
    "-fcuda-is-device",    "-fopenmp-is-*device",
    "-fsycl-is-device",    "-mcode-object-version=*",
    "-munsafe-fp-atomics", "-fatomic-*",
    "-mamdgpu-ieee",       "-mno-amdgpu-ieee",
    "-mprintf-kind=*",     "-mlink-builtin-bitcode-postopt"};
// These flags are dropped without a note. The preprocessed source already holds its headers,
// including OpenCL's default header.
static const char *const ignored_flags[] = {"-emit-*",
                                            "-S",
                                            "-W*",
                                            "-w",
                                            "-R*",
                                            "-I*",
                                            "-disable-free",
                                            "-clear-ast-before-backend",
                                            "-faddrsig",
                                            "-fdwarf2-cfi-asm",
                                            "-finclude-default-header",
                                            "-fskip-odr-check-in-gmf",
                                            "-fcolor-diagnostics",
                                            "-fdiagnostics-*",
                                            "-fmessage-length=*",
                                            "-fcoverage-compilation-dir=*",
                                            "-mrelax-*",
                                            "--mrelax-*",
                                            "-sys-header-deps",
                                            "-fverbose-asm",
                                            "-fopenmp-targets=*",
                                            "-pedantic*",
                                            "-nostd*inc*",
                                            "-nobuiltininc",
                                            "-fimplicit-modules"};

bool cc1_is_for_gpu(const struct list *words) {
  for (size_t i = 2; i + 1 < words->count && strcmp(words->items[1], "-cc1") == 0; i++)
    if (strcmp(words->items[i], "-triple") == 0)
      return triple_is_amdgpu(words->items[i + 1]);
  return false;
}

// Reads a flag with its value. Returns false if the flag does not take the next word.
static bool read_pair(const char *flag, const char *value, struct cc1 *cc1, struct list *llc,
                      struct list *notes) {
  struct list *list = NULL;
  if (MATCHES_ANY(device_pairs, flag))
    list = &cc1->device_flags;
  else if (MATCHES_ANY(kept_pairs, flag))
    list = &cc1->flags;
  else if (MATCHES_ANY(library_pairs, flag))
    list = &cc1->libraries;
  else if (strcmp(flag, "-mllvm") != 0)
    return MATCHES_ANY(ignored_pairs, flag);

  // clang expands a response file wherever it stands.
  if (*value == '@') {
    unsafe_flags_note(value, "it reads a response file", notes);
  } else if (list) {
    list_add(list, flag);
    list_add(list, value);
    list_adopt(&cc1->facts, xformat("%s=%s", flag, value));
  } else if (!strstr(value, "-crash-diagnostics-dir=")) {
    // Only -mllvm comes here. Its value is a flag for LLVM, which cc1_read() checks later.
    list_add(llc, value);
  }
  return true;
}

static void read_single_flag(const char *flag, struct cc1 *cc1, struct list *notes) {
  const char *negated = after_prefix(flag, "-fno-");
  FREED char *positive = negated ? xformat("-f%s", negated) : xstrdup(flag);
  list_add(&cc1->facts, flag);
  if (MATCHES_ANY(kept_for_device, positive))
    list_add(&cc1->device_flags, flag);
  else if (MATCHES_ANY(kept_flags, positive))
    list_add(&cc1->flags, flag);
  else if (!MATCHES_ANY(ignored_flags, positive))
    unsafe_flags_note(flag, "it is not among the clang flags that are known to be safe", notes);
}

void cc1_read(const struct list *words, struct cc1 *cc1, struct list *notes) {
  *cc1 = (struct cc1){0};
  FREED_BY(list_free) struct list llc = {0};
  list_add(&llc, "llc");
  for (size_t i = 2; i < words->count; i++) {
    const char *word = words->items[i];
    if (*word != '-' && *word != '@')
      replace_string(&cc1->source, xstrdup(word));
    else if (i + 1 < words->count && read_pair(word, words->items[i + 1], cc1, &llc, notes))
      i++;
    else
      read_single_flag(word, cc1, notes);
  }
  // The values of -mllvm are read as an untrusted llc command, which drops the unsafe ones.
  struct command command;
  command_from_file(&llc, &command, notes);
  list_add_all(&cc1->llvm_flags, &command.flags);
  command_free(&command);
}

// Adds the -mtriple, -mcpu and -mattr that stand for clang's target.
static void add_target(const struct cc1 *cc1, struct list *words) {
  const char *triple = flags_get(&cc1->facts, "triple"),
             *gpu = flags_get(&cc1->facts, "target-cpu");
  if (triple)
    list_adopt(words, xformat("-mtriple=%s", triple));
  if (gpu)
    list_adopt(words, xformat("-mcpu=%s", gpu));
  struct text features = {0};
  for (size_t i = 0; i < cc1->facts.count; i++) {
    const char *feature = flag_value(cc1->facts.items[i], "target-feature");
    if (feature)
      text_format(&features, "%s%s", features.length ? "," : "-mattr=", feature);
  }
  if (features.length)
    list_adopt(words, text_take(&features));
}

// Each row maps an optimization level of clang to those of opt and llc.
static const struct level {
  const char *clang, *opt, *llc;
} levels[] = {{"-O0", "O0", "-O0"},   {"-O", "O1", "-O1"},  {"-O1", "O1", "-O1"},
              {"-Og", "O1", "-O1"},   {"-O2", "O2", "-O2"}, {"-Os", "Os", "-O2"},
              {"-Oz", "Oz", "-O2"},   {"-O3", "O3", "-O3"}, {"-O4", "O3", "-O3"},
              {"-Ofast", "O3", "-O3"}};

char cc1_llc_level(const char *flag) {
  for (size_t i = 0; i < COUNT_OF(levels); i++)
    if (strcmp(flag, levels[i].clang) == 0)
      return levels[i].llc[strlen("-O")];
  return '\0';
}

// Returns the level of the last -O flag, which is the one that clang obeys, or else the default.
static const struct level *find_level(const struct cc1 *cc1) {
  for (size_t i = cc1->flags.count; i--;)
    for (size_t j = 0; j < COUNT_OF(levels); j++)
      if (strcmp(cc1->flags.items[i], levels[j].clang) == 0)
        return &levels[j];
  // Only OpenCL is optimized by default.
  const char *language = flags_get(&cc1->facts, "x");
  bool optimizes =
      language && starts_with(language, "cl") && !flags_get(&cc1->facts, "cl-opt-disable");
  return optimizes ? &levels[4] : &levels[0];
}

// The relocation model is not passed on, because AMDGPU code is always position-independent.
void cc1_add_llc(const struct cc1 *cc1, struct list *words) {
  static const char *const equivalents[][2] = {{"-emit-obj", "-filetype=obj"},
                                               {"-ffp-contract=fast", "-fp-contract=fast"},
                                               {"-ffunction-sections", "-function-sections"},
                                               {"-fdata-sections", "-data-sections"}};
  list_add(words, "llc");
  add_target(cc1, words);
  list_add(words, find_level(cc1)->llc);
  for (size_t i = 0; i < COUNT_OF(equivalents); i++)
    if (list_contains(&cc1->facts, equivalents[i][0]))
      list_add(words, equivalents[i][1]);
  list_add_all(words, &cc1->llvm_flags);
}

void cc1_add_opt(const struct cc1 *cc1, int release, struct list *words) {
  const struct level *level = find_level(cc1);
  const char *lto = flags_get(&cc1->facts, "flto"), *pipeline = "default";
  if (lto)
    pipeline = strcmp(lto, "thin") == 0 ? "thinlto-pre-link" : "lto-pre-link";
  list_add(words, "opt");
  add_target(cc1, words);
  // Later releases have no Os and Oz pipelines, so they get llc's level without its dash.
  list_adopt(words,
             xformat("-passes=%s<%s>", pipeline,
                     release < FIRST_RELEASE_WITHOUT_SIZE_PIPELINES ? level->opt : level->llc + 1));
  // opt vectorizes and unrolls by its level alone, while clang has a flag for each.
  static const char *const vectorizers[] = {"-vectorize-loops", "-vectorize-slp"};
  for (size_t i = 0; i < COUNT_OF(vectorizers) && strchr("23", level->llc[strlen("-O")]); i++)
    if (!list_contains(&cc1->facts, vectorizers[i]))
      list_adopt(words, xformat("%s=false", vectorizers[i]));
  if (list_contains(&cc1->facts, "-fno-unroll-loops"))
    list_add(words, "-disable-loop-unrolling");
  list_add_all(words, &cc1->llvm_flags);
}

void cc1_free(struct cc1 *cc1) {
  list_free(&cc1->flags);
  list_free(&cc1->device_flags);
  list_free(&cc1->libraries);
  list_free(&cc1->llvm_flags);
  list_free(&cc1->facts);
  free(cc1->source);
  *cc1 = (struct cc1){0};
}
