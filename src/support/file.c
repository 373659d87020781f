#include "support/file.h"

#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <zlib.h>

bool file_read(const char *path, size_t limit, struct text *content, char **error) {
  FILE *file = fopen(path, "re");
  if (!file)
    return FAIL_ERRNO(error, "%s", path);
  char block[1 << 16];
  size_t length, total = 0;
  do {
    length = fread(block, 1, sizeof block, file);
    text_append(content, block, length);
    total += length;
  } while (length && total <= limit);
  bool ok = !ferror(file) || FAIL_ERRNO(error, "%s", path);
  fclose(file);
  return ok && (total <= limit || FAIL(error, "%s: is larger than %zu bytes", path, limit));
}

bool file_write_all(int descriptor, const void *bytes, size_t length) {
  for (const char *next = bytes; length;) {
    ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, next, length));
    if (written < 0)
      return false;
    next += written;
    length -= (size_t)written;
  }
  return true;
}

static bool write_and_close(int descriptor, bool compresses, const void *bytes, size_t length) {
  if (compresses) {
    gzFile file = memory_require(gzdopen(descriptor, "wb"));
    bool written = gzfwrite(bytes, 1, length, file) == length;
    return gzclose(file) == Z_OK && written;
  }
  bool written = file_write_all(descriptor, bytes, length);
  return close(descriptor) == 0 && written;
}

bool file_is_special(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

// Returns the real path of a file. Unlike realpath(), this function also works for a file that does
// not exist yet, and for a link to such a file.
static char *follow_links(const char *path) {
  enum { MAX_LINKS = 40 };
  char *target = realpath(path, NULL), link[PATH_MAX];
  if (target)
    return target;
  target = xstrdup(path);
  for (int links = 0;; links++) {
    FREED char *copy = xstrdup(target), *folder = realpath(dirname(copy), NULL);
    const char *slash = strrchr(target, '/');
    if (folder)
      replace_string(&target, xformat("%s/%s", folder, slash ? slash + 1 : target));
    int length = (int)readlink(target, link, sizeof link);
    if (!folder || length <= 0 || links == MAX_LINKS)
      return target;
    replace_string(&target, *link == '/' ? xformat("%.*s", length, link)
                                         : xformat("%s/%.*s", folder, length, link));
  }
}

// Returns a name for a temporary file in the folder of `path`. The name is random, because machines
// that share a folder may have the same process ids.
static char *scratch_name_beside(const char *path) {
  unsigned long long random_bits = (unsigned long long)getpid();
  (void)!getrandom(&random_bits, sizeof random_bits, 0);
  FREED char *copy = xstrdup(path);
  return xformat("%s/.amdgpu-reduce-%016llx", dirname(copy), random_bits);
}

static int create_new(const char *path, mode_t mode) {
  return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

// Creates a file with the owner, the group, the access list and the mode of `model`, the file that
// it will replace. If the group cannot be kept, the new group gets no access.
static int create_like(const char *path, const char *model) {
  static const char acl_name[] = "system.posix_acl_access";
  struct stat status;
  if (stat(model, &status) != 0)
    return create_new(path, 0666);
  int descriptor = create_new(path, 0600);
  if (descriptor < 0)
    return descriptor;
  bool keeps_group = fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                     fchown(descriptor, (uid_t)-1, status.st_gid) == 0;
  char acl[XATTR_SIZE_MAX];
  ssize_t acl_bytes = getxattr(model, acl_name, acl, sizeof acl);
  if (acl_bytes > 0 && keeps_group)
    keeps_group = fsetxattr(descriptor, acl_name, acl, (size_t)acl_bytes, 0) == 0;
  else
    // The new file may have inherited an access list from its folder.
    fremovexattr(descriptor, acl_name);
  fchmod(descriptor, status.st_mode & (keeps_group ? 0777 : 0707));
  return descriptor;
}

// Writes a temporary file beside the target and renames it, which is atomic within one folder.
// Links are followed first, so that the rename replaces the file and not the link to it.
static bool replace_file(const char *path, bool compresses, const void *bytes, size_t length,
                         char **error) {
  if (file_is_special(path)) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    return (descriptor >= 0 && write_and_close(descriptor, compresses, bytes, length)) ||
           FAIL_ERRNO(error, "cannot write %s", path);
  }
  FREED char *target = follow_links(path), *scratch = scratch_name_beside(target);
  int descriptor = create_like(scratch, target);
  bool ok = (descriptor >= 0 && write_and_close(descriptor, compresses, bytes, length) &&
             rename(scratch, target) == 0) ||
            FAIL_ERRNO(error, "cannot write %s", path);
  if (!ok)
    unlink(scratch);
  return ok;
}

bool file_replace(const char *path, const void *bytes, size_t length, char **error) {
  return replace_file(path, ends_with(path, ".gz"), bytes, length, error);
}

bool file_restore(const char *path, const struct text *content, char **error) {
  return replace_file(path, /*compresses=*/false, content->data, content->length, error);
}

bool file_check_writable(const char *path, char **error) {
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if (!exists && (errno != ENOENT || !*path))
    return FAIL_ERRNO(error, "cannot write %s", path);
  if (ends_with(path, "/") || (exists && S_ISDIR(status.st_mode)))
    return FAIL(error, "cannot write %s: it names a folder", path);
  if (exists && access(path, W_OK) != 0)
    return FAIL_ERRNO(error, "cannot write %s", path);
  if (file_is_special(path))
    return true;
  // file_replace() needs a new file in the target's folder, so this check creates one.
  FREED char *target = follow_links(path), *scratch = scratch_name_beside(target);
  int descriptor = create_new(scratch, 0600);
  bool ok = descriptor >= 0 || FAIL_ERRNO(error, "cannot write %s", path);
  if (ok) {
    close(descriptor);
    unlink(scratch);
  }
  return ok;
}

bool file_same(const char *one, const char *other) {
  struct stat first, second;
  return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

bool file_same_destination(const char *one, const char *other) {
  FREED char *first = follow_links(strcmp(one, "-") ? one : "/dev/stdout"),
             *second = follow_links(strcmp(other, "-") ? other : "/dev/stdout");
  return strcmp(first, second) == 0 || file_same(first, second);
}

bool folder_create(const char *path, char **error) {
  FREED char *prefix = xformat("%s/", path);
  int reason = ENOTDIR;
  for (char *slash = prefix; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
      reason = errno;
  }
  struct stat status;
  // Only the outcome counts, because mkdir() may also fail for a parent that exists already.
  return (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) ||
         (errno = reason, FAIL_ERRNO(error, "cannot create the folder %s", path));
}

char *folder_create_temporary(char **error) {
  const char *root = getenv("TMPDIR");
  FREED char *path = xformat("%s/amdgpu-reduce-XXXXXX", root && *root ? root : "/tmp");
  return mkdtemp(path) || FAIL_ERRNO(error, "cannot create %s", path) ? follow_links(path) : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  remove(path);
  return 0;
}

void folder_remove(const char *path) {
  nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool file_deliver(const char *path, const void *bytes, size_t length, char **error) {
  if (strcmp(path, "-") != 0)
    return file_replace(path, bytes, length, error);
  return file_write_all(STDOUT_FILENO, bytes, length) ||
         FAIL_ERRNO(error, "cannot write to standard output");
}

char *path_from_here(const char *path) {
  FREED char *real = realpath(path, NULL), *folder = realpath(".", NULL);
  if (!real || !folder)
    return xstrdup(path);
  struct text relative = {0};
  for (char *slash; *folder && (slash = strrchr(folder, '/')); *slash = '\0') {
    const char *rest = after_prefix(real, folder);
    if (rest && *rest == '/') {
      text_add(&relative, rest + 1);
      return text_take(&relative);
    }
    text_add(&relative, "../");
  }
  text_free(&relative);
  return xstrdup(real);
}
