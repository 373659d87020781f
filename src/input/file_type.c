#include "input/file_type.h"

#include "format/formats.h"

#include <stdio.h>
#include <string.h>

enum { HEAD_SIZE = 4096, LINE_SIZE = 256 };

#define UNPACK "; unpack it first (only gzip is read directly)"
#define MAGIC(offset, bytes, refusal) \
  { offset, sizeof(bytes) - 1, bytes, refusal }

#define GIVE_COMMAND "give the command that fails in its place, as in `amdgpu-reduce -- make`"

static const char utf16[] = "is UTF-16 text; convert it with `iconv -f UTF-16 -t UTF-8`";

static const struct {
  size_t offset, length;
  const char *bytes, *refusal;
} magics[] = {
    MAGIC(0, "\xff\xfe", utf16),
    MAGIC(0, "\xfe\xff", utf16),
    MAGIC(0, "\177ELF", "is an ELF file, not IR; " GIVE_COMMAND),
    MAGIC(0, "__CLANG_OFFLOAD_BUNDLE__",
          "is an offload bundle; take the device's bitcode out with clang-offload-bundler"),
    MAGIC(0, "CCOB", "is a compressed offload bundle; unpack it with clang-offload-bundler"),
    MAGIC(0, "\x10\xff\x10\xad",
          "is an offload binary; take the device's bitcode out with clang-offload-packager"),
    MAGIC(0, "!<arch>\n", "is an archive; take the bitcode out with `llvm-ar x`"),
    MAGIC(0, "\x1f\x8b", "is gzipped twice; run gunzip on it first"),
    MAGIC(0, "\3757zXZ", "is compressed with xz" UNPACK),
    MAGIC(0, "\x28\xb5\x2f\xfd", "is compressed with zstd" UNPACK),
    MAGIC(0, "\x04\x22\x4d\x18", "is compressed with lz4" UNPACK),
    MAGIC(0, "BZh", "is compressed with bzip2" UNPACK),
    MAGIC(0, "PK\3\4", "is a zip archive" UNPACK),
    MAGIC(0, "7z\xbc\xaf", "is a 7z archive" UNPACK),
    MAGIC(257, "ustar\0", "is a tar archive" UNPACK),
    MAGIC(257, "ustar  \0", "is a tar archive" UNPACK),
};

static const char *const ir_lines[] = {
    "define *@*",         "declare *@*",   "target triple*=*", "target datalayout*=*",
    "source_filename*=*", "module asm*",   "attributes #*=*",  "@* = *",
    "%* = type *",        "$* = comdat *", "!* = *!*"};
static const char *const mir_lines[] = {"--- |*", "body: *|*", "# Machine code for function *"};
static const char *const mlir_lines[] = {"module *{*", "gpu.module *", "func.func *", "llvm.func *",
                                         "\"builtin.module\"*"};
static const char *const log_lines[] = {"Stack dump:*", "LLVM ERROR:*", "*Program arguments:*"};
static const char *const response_lines[] = {"-plugin-opt=*", "--chroot *", "-m elf64_amdgpu*"};
static const char *const build_lines[] = {"*error in backend: *",      "*lld: error: *",
                                          "*when compiling for gfx*",  "make*: \\*\\*\\* *",
                                          "ninja: build stopped*",     "failed to execute:*",
                                          "*: error: *command failed*"};
static const char *const assembly_lines[] = {".text*",  ".amdgcn_target*", ".section*",
                                             ".globl*", "s_endpgm*",       "s_setpc_b64*"};
static const char *const source_lines[] = {"#include*",
                                           "#define *",
                                           "#pragma *",
                                           "# [0-9]* \"*",
                                           "// __CLANG_OFFLOAD_BUNDLE__*",
                                           "*__global__ *",
                                           "*kernel void *(*",
                                           "void *(*",
                                           "int *(*",
                                           "float *(*",
                                           "double *(*",
                                           "static *(*",
                                           "template*<*",
                                           "typedef *",
                                           "extern *",
                                           "__attribute__*"};

const char *file_type_refuse_binary(const struct text *content) {
  const char *data = content->data;
  for (size_t i = 0; i < COUNT_OF(magics); i++)
    if (content->length >= magics[i].offset + magics[i].length &&
        memcmp(data + magics[i].offset, magics[i].bytes, magics[i].length) == 0)
      return magics[i].refusal;
  if (!memchr(data, '\0', content->length < HEAD_SIZE ? content->length : HEAD_SIZE))
    return NULL;
  // In UTF-16 without a byte order mark, every other byte of ASCII text is zero.
  if (content->length >= 4 && !data[0] != !data[1] && !data[0] == !data[2] && !data[1] == !data[3])
    return utf16;
  return "is binary data, and not LLVM bitcode; give text IR or bitcode";
}

static const char *skip_blanks(const char *text) {
  return text + strspn(text, " \t\n\f");
}

static const char *next_line(const char *line) {
  return skip_blanks(strchrnul(line, '\n'));
}

static bool line_matches(const char *line, const char *const *patterns, size_t count) {
  char head[LINE_SIZE];
  snprintf(head, sizeof head, "%.*s", (int)strnlen(line, sizeof head - 1), line);
  *strchrnul(head, '\n') = '\0';
  return matches_one_of(patterns, count, head);
}

static bool has_line(const char *text, const char *const *patterns, size_t count) {
  for (const char *line = skip_blanks(text); *line; line = next_line(line))
    if (*line != ';' && line_matches(line, patterns, count))
      return true;
  return false;
}

bool file_type_starts_as_ir(const char *text) {
  const char *line = skip_blanks(text);
  for (;;) {
    const char *end = starts_with(line, "/*") ? strstr(line, "*/") : NULL;
    if (!end && *line != ';')
      break;
    line = end ? skip_blanks(end + strlen("*/")) : next_line(line);
  }
  return line_matches(line, ir_lines, COUNT_OF(ir_lines));
}

bool file_type_defines_function(const char *text) {
  for (const char *line = skip_blanks(text); *line; line = next_line(line)) {
    size_t length = strcspn(line, "\n");
    if (starts_with(line, "define ") && memchr(line, '@', length) &&
        (memchr(line, '{', length) || *next_line(line) == '{'))
      return true;
  }
  return false;
}

const char *file_type_refuse_text(const char *text) {
  if (!*skip_blanks(text))
    return "is empty; give a file that holds the failing IR";
  // formats[0] is IR, which format_of_text() returns for any text that no other format recognizes.
  if (file_type_starts_as_ir(text) || format_of_text(text) != formats[0])
    return NULL;
  if (has_line(text, mir_lines, COUNT_OF(mir_lines)) &&
      !has_line(text, log_lines, COUNT_OF(log_lines)))
    return "holds machine code, but not as a MIR file that llc can read; such a file starts with "
           "`---`, and "
           "`llc -stop-before=PASS` writes one";
  if (has_line(text, mlir_lines, COUNT_OF(mlir_lines)))
    return "holds MLIR, not LLVM IR; give the command that compiles it in its place, as in "
           "`amdgpu-reduce -- mlir-opt FILE --gpu-module-to-binary`";
  // IR further down may follow a mistake, at which LLVM's parser will point.
  if (has_line(text, ir_lines, COUNT_OF(ir_lines)))
    return NULL;
  // The text holds no IR, so the remaining tests only choose the advice. Text that matches none of
  // them is left to LLVM's parser, whose message says what is wrong.
  if (has_line(text, response_lines, COUNT_OF(response_lines)))
    return "is a response file of lld; give the whole archive of --reproduce, or run "
           "`amdgpu-reduce -- ld.lld @FILE` where the link would run";
  if (has_line(text, build_lines, COUNT_OF(build_lines)))
    return "is the log of a build, without IR; " GIVE_COMMAND;
  if (has_line(text, log_lines, COUNT_OF(log_lines)))
    return "is a crash log without IR; give the IR as the input, and this file to --log; "
           "or " GIVE_COMMAND;
  if (has_line(text, assembly_lines, COUNT_OF(assembly_lines)))
    return "holds assembly, not IR; " GIVE_COMMAND;
  if (has_line(text, source_lines, COUNT_OF(source_lines)))
    return "holds source code, not IR; give the command that compiles it in its place, as in "
           "`amdgpu-reduce -- hipcc --offload-arch=gfx90a -c FILE`, or the .sh file that a "
           "crashing clang left";
  return NULL;
}
