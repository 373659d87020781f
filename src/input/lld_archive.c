// The archive is a tar file that holds the link's inputs, its arguments (response.txt) and lld's
// version (version.txt). The archive is untrusted, so only safe flags and files reach lld.
#include "input/lld_archive.h"

#include "input/lld_link.h"
#include "input/unsafe_flags.h"
#include "process/program.h"
#include "support/error.h"
#include "support/file.h"
#include "syntax/shell_words.h"
#include "syntax/tokens.h"

#include <string.h>

// These constants give the layout of a tar header.
enum {
  TAR_BLOCK_SIZE = 512,
  NAME_BYTES = 100,
  SIZE_AT = 124,
  SIZE_BYTES = 12,
  TYPE_AT = 156,
  MAGIC_AT = 257,
  PREFIX_AT = 345,
  PREFIX_BYTES = 155
};

struct member {
  char *name; // The path below the archive's single top folder.
  const char *bytes;
  size_t length;
};

struct members {
  struct member *items;
  size_t count;
};

static void member_free(struct member *member) {
  free(member->name);
}

static void members_free(struct members *members) {
  ARRAY_FREE(*members, member_free);
}

// Returns the regular files of a tar archive. A long name stands in a pax record of its own before
// the file: "LENGTH path=NAME\n".
static struct members members_of(const struct text *tar) {
  struct members members = {0};
  FREED char *long_name = NULL;
  for (size_t at = 0; at + TAR_BLOCK_SIZE <= tar->length &&
                      memcmp(tar->data + at + MAGIC_AT, "ustar", strlen("ustar")) == 0;) {
    const char *header = tar->data + at, *bytes = header + TAR_BLOCK_SIZE;
    FREED char *size = xstrndup(header + SIZE_AT, SIZE_BYTES);
    size_t length = strtoull(size, NULL, 8);
    if (length > tar->length - at - TAR_BLOCK_SIZE)
      break;
    at += TAR_BLOCK_SIZE + (length + TAR_BLOCK_SIZE - 1) / TAR_BLOCK_SIZE * TAR_BLOCK_SIZE;
    // The type 'x' marks a pax record, and the type '0' or NUL marks a regular file.
    const char *path =
        header[TYPE_AT] == 'x' ? memmem(bytes, length, " path=", strlen(" path=")) : NULL;
    FREED char *name = long_name ? xstrdup(long_name)
                                 : xformat("%.*s%s%.*s", PREFIX_BYTES, header + PREFIX_AT,
                                           header[PREFIX_AT] ? "/" : "", NAME_BYTES, header);
    replace_string(&long_name,
                   path ? xstrndup(path + strlen(" path="), strcspn(path, "\n") - strlen(" path="))
                        : NULL);
    if ((header[TYPE_AT] == '0' || !header[TYPE_AT]) && strchr(name, '/'))
      ARRAY_PUSH(members, (struct member){xstrdup(strchr(name, '/') + 1), bytes, length});
  }
  return members;
}

static const struct member *member_named(const struct members *members, const char *name) {
  FOR_ITEMS(member, *members)
    if (strcmp(member->name, name) == 0)
      return member;
  return NULL;
}

bool is_lld_archive(const struct text *content) {
  FREED_BY(members_free) struct members members = members_of(content);
  return member_named(&members, "response.txt") && member_named(&members, "version.txt");
}

// Whether the member is an object, bitcode, or an archive that holds its own members. A linker
// script or a thin archive is refused, because it could name any file on the user's machine.
static bool is_linkable(const struct member *member) {
  static const char *const magics[] = {"BC\xc0\xde", "\177ELF", "!<arch>\n"};
  return member->length > strlen("!<arch>\n") && STARTS_WITH_ANY(member->bytes, magics);
}

// Writes the member to the folder and adds it to lld's arguments. The file gets a numbered name, so
// that no name from the archive is used as a path.
static bool add_file(const struct member *member, const char *folder, struct list *arguments,
                     char **error) {
  FREED char *path = xformat("%s/input%zu", folder, arguments->count);
  list_add(arguments, basename(path));
  return file_replace(path, member->bytes, member->length, error);
}

static const struct member *library_named(const struct members *members, const char *name) {
  FREED char *ending = xformat("/lib%s.a", name);
  FOR_ITEMS(member, *members)
    if (ends_with(member->name, ending))
      return member;
  return NULL;
}

// These flags shape the module and touch no file, so they are passed on to lld.
static const char *const safe_flags[] = {"shared",
                                         "no-undefined",
                                         "whole-archive",
                                         "no-whole-archive",
                                         "start-group",
                                         "end-group",
                                         "start-lib",
                                         "end-lib",
                                         "gc-sections",
                                         "no-gc-sections",
                                         "export-dynamic",
                                         "Bsymbolic*",
                                         "allow-multiple-definition",
                                         "lto-O[0-3]",
                                         "lto-CGO[0-3]",
                                         "lto-partitions=[0-9]",
                                         "lto-partitions=[0-9][0-9]",
                                         "plugin-opt=O[0-3]",
                                         "plugin-opt=mcpu=*"};
// These flags are dropped without a note.
static const char *const ignored_flags[] = {
    "o",   "m",       "L",        "chroot",       "library-path", "z",        "O?",
    "L?*", "Bstatic", "Bdynamic", "eh-frame-hdr", "hash-style*",  "build-id*"};

// Adds the flag on one line of the response file to `arguments` if it is safe. A flag for LLVM,
// given through -mllvm or -plugin-opt, is checked as a flag of llc would be.
static void add_flag(const struct list *words, struct list *arguments, struct list *notes) {
  const char *name = words->items[0] + strspn(words->items[0], "-"),
             *plugin_option = after_prefix(name, "plugin-opt=");
  const char *llvm_flag = strcmp(name, "mllvm") == 0 && words->count > 1 ? words->items[1]
                          : plugin_option                                ? plugin_option
                                          : after_prefix(name, "mllvm=");
  if (MATCHES_ANY(safe_flags, name)) {
    list_add(arguments, words->items[0]);
  } else if (llvm_flag && *llvm_flag == '-') {
    FREED char *flag = xformat("-%s", llvm_flag + strspn(llvm_flag, "-")),
               *safe = unsafe_flags_strip(flag, notes);
    if (safe)
      list_adopt(arguments, xformat("-plugin-opt=%s", safe));
  } else if (!MATCHES_ANY(ignored_flags, name)) {
    unsafe_flags_note(words->items[0], "it is not among the lld flags that are known to be safe",
                      notes);
  }
}

// Writes the link's inputs to the folder, and collects the safe arguments from the response file,
// which has one option or input on each line.
static bool unpack(const struct members *members, const char *folder, struct list *arguments,
                   struct list *notes, char **error) {
  const struct member *response = member_named(members, "response.txt");
  FREED char *lines = xstrndup(response->bytes, response->length);
  bool ok = true;
  FOR_LINES(line, lines) {
    FREED char *line_copy = xstrndup(line, strcspn(line, "\n"));
    FREED_BY(list_free) struct list words = {0};
    // lld quotes a path only if it has a blank, and leaves brackets and apostrophes as they are.
    if (member_named(members, line_copy))
      list_add(&words, line_copy);
    else
      shell_words_read(line_copy, &words);
    if (!ok || !words.count)
      continue;
    // A library is named as "-l NAME" or "-lNAME", but a word that starts with "-lto-" is a flag.
    const char *first = words.items[0], *library = strcmp(first, "-l") == 0 ? words.items[1]
                                                   : starts_with(first, "-lto-")
                                                       ? NULL
                                                       : after_prefix(first, "-l");
    const struct member *file =
        library ? library_named(members, library) : member_named(members, first);
    if (file && is_linkable(file))
      ok = add_file(file, folder, arguments, error);
    else if (*first == '-' && !library)
      add_flag(&words, arguments, notes);
    else
      unsafe_flags_note(line_copy, "the archive has no object or bitcode for it", notes);
  }
  return ok;
}

static char *find_lld(const char *release, const struct input_options *options) {
  FREED char *name = xformat("ld.lld-%s", release);
  char *lld = options->find_tool ? options->find_tool(options->context, release, "ld.lld") : NULL;
  return lld ? lld : program_find(name);
}

static struct process_result run_link(const void *context, char *const *arguments,
                                      const char *scratch) {
  const struct input_options *options = context;
  return program_run(&(struct program){.arguments = arguments,
                                       .folder = scratch,
                                       .timeout_seconds = options->link_seconds,
                                       .cancel = options->cancel});
}

bool lld_archive_read(const struct text *content, const struct input_options *options,
                      struct input *input, char **error) {
  FREED_BY(members_free) struct members members = members_of(content);
  // The archive is linked again by an lld of its own release. That lld is recorded as the build's
  // compiler, so that toolchains of the same build can be looked for.
  const struct member *version = member_named(&members, "version.txt");
  FREED char *banner = xstrndup(version->bytes, version->length);
  const char *number = strstr(banner, "LLD ") ? strstr(banner, "LLD ") + strlen("LLD ") : "";
  input->release = xstrndup(number, strspn(number, "0123456789"));
  input->build.toolchain = xstrndup(banner, strcspn(banner, "\n"));
  input->commands_origin = "the link";
  if (!(input->build.compiler = find_lld(input->release, options)))
    return FAIL(error,
                "needs ld.lld of LLVM %s, which was not found; install it, or name its "
                "installation with --llvm PREFIX",
                input->release);
  FREED char *folder = folder_create_temporary(error);
  FREED_BY(list_free) struct list arguments = {0};
  list_add_split(&arguments, "-m elf64_amdgpu", " ");
  struct lld_link link = {.lld = input->build.compiler,
                          .arguments = &arguments,
                          .scratch = folder,
                          .run = run_link,
                          .context = options};
  bool ok = folder && unpack(&members, folder, &arguments, &input->notes, error) &&
            lld_link_extract(&link, input, error);
  if (folder)
    folder_remove(folder);
  return ok;
}
