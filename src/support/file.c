#include "support/file.h"

#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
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

// Also for a file that does not exist yet, and a link to one.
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

// Random, because machines that share a folder also share process numbers.
static char *scratch_name_beside(const char *path) {
  unsigned long long noise = (unsigned long long)getpid();
  (void)!getrandom(&noise, sizeof noise, 0);
  FREED char *copy = xstrdup(path);
  return xformat("%s/.amdgpu-reduce-%016llx", dirname(copy), noise);
}

static int create_new(const char *path) {
  return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

static bool replace(const char *path, bool compresses, const void *bytes, size_t length,
                    char **error) {
  if (file_is_special(path)) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    return (descriptor >= 0 && write_and_close(descriptor, compresses, bytes, length)) ||
           FAIL_ERRNO(error, "cannot write %s", path);
  }
  FREED char *target = follow_links(path), *scratch = scratch_name_beside(target);
  int descriptor = create_new(scratch);
  bool ok = (descriptor >= 0 && write_and_close(descriptor, compresses, bytes, length) &&
             rename(scratch, target) == 0) ||
            FAIL_ERRNO(error, "cannot write %s", path);
  if (!ok)
    unlink(scratch);
  return ok;
}

bool file_replace(const char *path, const void *bytes, size_t length, char **error) {
  return replace(path, ends_with(path, ".gz"), bytes, length, error);
}

bool file_restore(const char *path, const struct text *content, char **error) {
  return replace(path, /*compresses=*/false, content->data, content->length, error);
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
  FREED char *target = follow_links(path), *scratch = scratch_name_beside(target);
  int descriptor = create_new(scratch);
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
  return (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) ||
         (errno = reason, FAIL_ERRNO(error, "cannot create the folder %s", path));
}

char *folder_create_temporary(char **error) {
  const char *root = getenv("TMPDIR");
  FREED char *path = xformat("%s/amdgpu-reduce-XXXXXX", root && *root ? root : "/tmp");
  return mkdtemp(path) || FAIL_ERRNO(error, "cannot create %s", path) ? xstrdup(path) : NULL;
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
