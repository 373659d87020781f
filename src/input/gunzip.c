#include "input/gunzip.h"

#include "support/error.h"
#include "support/file.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define SIZE_LIMIT ((size_t)2 << 30)
#define TOO_LARGE "more than 2 GiB, which is the limit; cut it down with llvm-extract first"

// Up to UNCHECKED_BYTES are unpacked without a check. Beyond that, the size of the rest is measured
// before any more is kept in memory.
enum { BLOCK_SIZE = 1 << 16, STEP_SIZE = 1 << 20, UNCHECKED_BYTES = 64 << 20 };

// Copies a pipe to a file in memory, because measuring the size reads the input twice. Returns the
// descriptor of the copy, or -1.
static int copy_to_memory(int source, const struct cancel *cancel) {
  int copy = memfd_create("input", MFD_CLOEXEC);
  char block[BLOCK_SIZE];
  ssize_t length = 1;
  for (size_t total = 0; copy >= 0 && length > 0 && total <= SIZE_LIMIT; total += (size_t)length) {
    // A cancelled wait sets no errno, so the caller reports it as an interruption.
    errno = EINTR;
    length = cancel_wait(cancel, source, /*deadline=*/0) == WAIT_READY
                 ? read(source, block, sizeof block)
                 : -1;
    if (length < 0 || !file_write_all(copy, block, (size_t)length)) {
      close(copy);
      return -1;
    }
  }
  if (copy >= 0)
    lseek(copy, 0, SEEK_SET);
  return copy;
}

static bool fail_with_errno(char **error) {
  *error = error_describe(errno);
  return false;
}

static bool check_stream(gzFile file, char **error) {
  int code;
  gzerror(file, &code);
  if (code == Z_ERRNO)
    return fail_with_errno(error);
  return code == Z_OK || FAIL(error, "is a %s gzip file; download or compress it again",
                              code == Z_BUF_ERROR ? "truncated" : "damaged");
}

// The last four bytes of a gzip file hold its unpacked size modulo 4 GiB. They can show at once
// that a file is too large, but not that it is small enough.
static bool check_stated_size(int descriptor, size_t file_size, char **error) {
  uint32_t stated = 0;
  (void)!pread(descriptor, &stated, sizeof stated, (off_t)(file_size - sizeof stated));
  return le32toh(stated) <= SIZE_LIMIT ||
         FAIL(error, "is a truncated gzip file, or unpacks to " TOO_LARGE);
}

// Unpacks the rest of the file only to measure it, and then seeks back to the offset `so_far`.
static bool check_real_size(gzFile file, size_t so_far, char **error) {
  char block[BLOCK_SIZE];
  size_t total = so_far, length;
  while (total <= SIZE_LIMIT && (length = gzfread(block, 1, sizeof block, file)))
    total += length;
  if (total > SIZE_LIMIT)
    return FAIL(error, "unpacks to " TOO_LARGE);
  return check_stream(file, error) &&
         (gzseek(file, (z_off_t)so_far, SEEK_SET) >= 0 || fail_with_errno(error));
}

// Reads the whole file into `content`, and closes the descriptor.
static bool read_all(int descriptor, size_t file_size, struct text *content, char **error) {
  gzFile file = memory_require(gzdopen(descriptor, "rb"));
  bool ok = true, is_plain = gzdirect(file);
  // A plain file is read in one step. That step asks for one byte more than the file has, because a
  // short read is what ends the loop.
  for (size_t step = is_plain ? file_size + 1 : STEP_SIZE, length = step; ok && length == step;) {
    size_t before = content->length;
    length = gzfread(text_extend(content, step), 1, step, file);
    text_truncate(content, before + length);
    ok = check_stream(file, error) &&
         (content->length <= SIZE_LIMIT || FAIL(error, "holds " TOO_LARGE));
    // A small gzip file can unpack to more than memory holds, so a large content is measured once.
    if (ok && !is_plain && length && content->length == UNCHECKED_BYTES)
      ok = check_stated_size(descriptor, file_size, error) &&
           check_real_size(file, content->length, error);
  }
  gzclose(file);
  return ok;
}

bool gunzip_file(const char *path, const struct cancel *cancel, struct text *content,
                 char **error) {
  int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                          : open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  bool ok = (descriptor >= 0 && fstat(descriptor, &status) == 0) || fail_with_errno(error);
  if (ok && S_ISDIR(status.st_mode))
    ok = FAIL(error, "is a folder; name a file in it, or use `amdgpu-reduce triage` for all");
  if (ok && !S_ISREG(status.st_mode)) {
    int copy = copy_to_memory(descriptor, cancel);
    ok = (copy >= 0 && fstat(copy, &status) == 0) || fail_with_errno(error);
    close(descriptor);
    descriptor = copy;
  }
  if (ok && (size_t)status.st_size > SIZE_LIMIT)
    ok = FAIL(error, "holds " TOO_LARGE);
  if (ok)
    return read_all(descriptor, (size_t)status.st_size, content, error);
  if (descriptor >= 0)
    close(descriptor);
  return false;
}

void gunzip_start(const char *path, struct text *start) {
  gzFile file = gzopen(path, "rbe");
  char *bytes = text_extend(start, BLOCK_SIZE);
  text_truncate(start, file ? gzfread(bytes, 1, BLOCK_SIZE, file) : 0);
  if (file)
    gzclose(file);
}
