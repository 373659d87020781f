#include "report/hip_program.h"

#include "syntax/lit.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char declarations[] =
    "#include <hip/hip_runtime.h>\n"
    "#include <algorithm>\n#include <cstdio>\n#include <cstdlib>\n#include <vector>\n\n"
    "static void check(hipError_t error) {\n"
    "  if (error == hipSuccess)\n    return;\n"
    "  std::fprintf(stderr, \"%s\\n\", hipGetErrorString(error));\n  std::exit(2);\n}\n\n"
    "// A buffer is filled by repeating the bytes. A size of 0 passes the bytes by value.\n"
    "struct Argument {\n  size_t size;\n  std::vector<unsigned char> bytes;\n  void "
    "*buffer;\n};\n\n"
    "int main() {\n  std::vector<Argument> arguments = {\n";

static const char preparation[] =
    "  };\n  std::vector<void *> addresses;\n"
    "  for (Argument &argument : arguments) {\n"
    "    addresses.push_back(argument.size ? (void *)&argument.buffer : argument.bytes.data());\n"
    "    if (!argument.size)\n      continue;\n"
    "    std::vector<unsigned char> contents(argument.size);\n"
    "    for (size_t i = 0; i < argument.size; i++)\n"
    "      contents[i] = argument.bytes[i % argument.bytes.size()];\n"
    "    check(hipMalloc(&argument.buffer, argument.size));\n"
    "    check(hipMemcpy(argument.buffer, contents.data(), argument.size, "
    "hipMemcpyHostToDevice));\n"
    "  }\n  hipModule_t module;\n  hipFunction_t kernel;\n"
    "  check(hipModuleLoad(&module, \"kernel.hsaco\"));\n";

static void append_arguments(struct text *text, const struct launch *launch) {
  enum { BYTES_PER_LINE = 16 };
  FOR_ITEMS(argument, launch->arguments) {
    text_format(text, "      {%zu, {", argument->buffer_size);
    for (size_t i = 0; i < argument->bytes.length; i++)
      text_format(text, "%s0x%02x",
                  !i                   ? ""
                  : i % BYTES_PER_LINE ? ", "
                                       : ",\n        ",
                  (unsigned char)argument->bytes.data[i]);
    text_add(text, "}, nullptr},\n");
  }
}

static void append_launch(struct text *text, const struct launch *launch) {
  const uint32_t *grid = launch->grid, *group = launch->workgroup;
  text_add(text, "  check(hipModuleGetFunction(&kernel, module, \"");
  for (const unsigned char *at = (const unsigned char *)launch->kernel; *at; at++)
    text_format(text, isalnum(*at) || *at == '_' ? "%c" : "\\%03o", *at);
  text_format(text,
              "\"));\n  check(hipModuleLaunchKernel(kernel, %u, %u, %u, %u, %u, %u, 0, nullptr, "
              "addresses.data(), nullptr));\n"
              "  check(hipDeviceSynchronize());\n",
              grid[0] / group[0], grid[1] / group[1], grid[2] / group[2], group[0], group[1],
              group[2]);
}

static void append_comparison(struct text *text, const struct judgement *judgement) {
  if (!starts_with(judgement->expected, "0x")) {
    text_add(text, "  std::puts(\"The kernel has not faulted, but its emulation stored outside its "
                   "memory.\");\n}\n");
    return;
  }
  text_format(text,
              "  unsigned word = 0;\n"
              "  check(hipMemcpy(&word, (char *)arguments[%zu].buffer + %zu, %zu, "
              "hipMemcpyDeviceToHost));\n"
              "  std::printf(\"The GPU gives 0x%%08x. The IR gives %s, and the emulation gave "
              "%s.\\n\", word);\n"
              "  return word %s %su;\n}\n",
              judgement->argument, judgement->offset / 4 * 4, strlen(judgement->expected + 2) / 2,
              judgement->expected, judgement->actual, judgement->expects_nan ? "==" : "!=",
              judgement->expects_nan ? judgement->actual : judgement->expected);
}

char *hip_program(const struct miscompilation *found, const struct command *command) {
  FREED char *run = lit_public_run_line(command);
  const char *compile = strchr(run, ':') + 2;
  struct text text = {0};
  text_format(&text,
              "// This program has never been run: amdgpu-reduce has only emulated the kernel.\n"
              "// It ends with status 1 if the GPU's word is wrong too. To try it:\n"
              "//   %.*s -filetype=obj reduced.ll -o kernel.o\n"
              "//   ld.lld -shared kernel.o -o kernel.hsaco\n"
              "//   hipcc confirm.hip -o confirm && ./confirm\n%s",
              (int)(strlen(compile) - strlen(" < %s")), compile, declarations);
  append_arguments(&text, &found->launch);
  text_add(&text, preparation);
  append_launch(&text, &found->launch);
  append_comparison(&text, &found->judgement);
  return text_take(&text);
}
