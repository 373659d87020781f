#include "capture/output_watch.h"

#include "diagnostics/lines.h"
#include "diagnostics/shown_failure.h"
#include "process/foreground.h"
#include "process/thread_pool.h"
#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <spawn.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16, LAST_BYTES = 1 << 14, MAX_ERROR_LINES = 1000 };

// Keeps the line that has just ended if it reports an error, and starts the next line.
static void end_line(struct output_watch *output) {
  FREED_BY(lines_close) struct lines lines = lines_open(output->line.data, output->line.length);
  const char *line = output->line.length ? lines_next(&lines) : NULL;
  // A flood of ordinary errors leaves room for the crashes.
  if (line && line_reports_error(line) &&
      output->error_lines.count <
          (line_reports_crash(line) ? 2 * MAX_ERROR_LINES : MAX_ERROR_LINES))
    list_adopt_once(&output->error_lines, xstrdup(line));
  text_truncate(&output->line, 0);
}

// Looks for lines that report an error in the next bytes of output, and remembers the last bytes.
static void scan(struct output_watch *output, const char *bytes, size_t length) {
  for (const char *at = bytes, *end = bytes + length; at < end;) {
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    if (output->line.length < LINE_LIMIT)
      text_append(&output->line, at, (size_t)((newline ? newline : end) - at));
    if (newline)
      end_line(output);
    at = newline ? newline + 1 : end;
  }
  struct text *last = &output->last_bytes;
  text_append(last, bytes, length);
  if (last->length > LAST_BYTES) {
    memmove(last->data, last->data + last->length - LAST_BYTES, LAST_BYTES);
    text_truncate(last, LAST_BYTES);
  }
}

// Writes the bytes to the destination, and returns false if they cannot be delivered. They are
// written in pieces small enough never to block, so that a reader who has stopped reading cannot
// hold up a run that was interrupted.
static bool forward_bytes(const struct output_watch *output, const char *bytes, size_t length) {
  enum { POLL_MS = 100 };
  while (length && output->destination != OUTPUT_HIDDEN) {
    if (poll(&(struct pollfd){output->destination, POLLOUT, 0}, 1, POLL_MS) <= 0) {
      if (cancel_is_fired(&output->command_has_ended) && foreground_stop_signal())
        return false;
      continue;
    }
    ssize_t written = write(output->destination, bytes, length < PIPE_BUF ? length : PIPE_BUF);
    if (written < 0 && errno != EINTR && errno != EAGAIN)
      return false;
    bytes += written > 0 ? written : 0;
    length -= written > 0 ? (size_t)written : 0;
  }
  return true;
}

// Forwards one block from the pipe, and returns its size. If the destination refuses the block, the
// pipe is closed, which gives the command the SIGPIPE that the destination would have given it.
static size_t relay_block(struct output_watch *output) {
  char block[BLOCK_BYTES];
  ssize_t length = TEMP_FAILURE_RETRY(read(output->pipe, block, sizeof block));
  if (length > 0)
    scan(output, block, (size_t)length);
  if (length > 0 && forward_bytes(output, block, (size_t)length))
    return (size_t)length;
  close(output->pipe);
  output->pipe = -1;
  return 0;
}

static void *relay(void *argument) {
  struct output_watch *output = argument;
  while (output->pipe >= 0 &&
         cancel_wait(&output->command_has_ended, output->pipe, 0) == WAIT_READY)
    relay_block(output);
  // Once the command has ended, only the bytes that are in the pipe already are relayed, because a
  // process that outlives the command may hold the pipe open for ever.
  int waiting = 0;
  if (output->pipe >= 0 && ioctl(output->pipe, FIONREAD, &waiting) == 0)
    while (waiting > 0 && output->pipe >= 0)
      waiting -= (int)relay_block(output);
  return NULL;
}

static bool is_writable(int descriptor) {
  return (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

bool output_watch_start(struct output_watch *output, int destination, char **error) {
  *output = (struct output_watch){
      .for_command = destination, .destination = destination, .pipe = -1, .file_start = -1};
  struct stat status;
  if (destination != OUTPUT_HIDDEN && fstat(destination, &status) == 0 && S_ISREG(status.st_mode))
    output->file_start = status.st_size;
  // The command gets a file or a terminal as it is. It also gets a descriptor that cannot be
  // written, so that its writes fail as they would without us.
  if (destination != OUTPUT_HIDDEN &&
      (output->file_start >= 0 || isatty(destination) || !is_writable(destination)))
    return true;
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return FAIL_ERRNO(error, "cannot make a pipe for the command's output");
  output->pipe = ends[0];
  output->for_command = ends[1];
  cancel_init(&output->command_has_ended);
  thread_start(&output->relay, relay, output);
  return true;
}

// A process that outlives the command still holds the pipe, and would die of SIGPIPE if nobody read
// it. So a `cat` takes our place, in a process group that Ctrl-C does not reach.
static void leave_relay_to_cat(const struct output_watch *output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output->pipe, STDIN_FILENO);
  if (output->destination == OUTPUT_HIDDEN)
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  else
    posix_spawn_file_actions_adddup2(&actions, output->destination, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnp(&(pid_t){0}, "cat", &actions, &attributes, (char *[]){"cat", NULL}, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
}

static void finish_relay(struct output_watch *output) {
  close(output->for_command);
  cancel_fire(&output->command_has_ended);
  pthread_join(output->relay, NULL);
  cancel_free(&output->command_has_ended);
  if (output->pipe < 0)
    return;
  struct pollfd state = {output->pipe, POLLIN, 0};
  poll(&state, 1, 0);
  // A hang-up alone means that the pipe is empty and has no writer left.
  if (state.revents != POLLHUP)
    leave_relay_to_cat(output);
  close(output->pipe);
}

// Scans what the command has added to a regular file. The file is opened anew, because our
// descriptor may be for writing only.
static void read_file_back(struct output_watch *output) {
  FREED char *path = xformat("/proc/self/fd/%d", output->destination);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return;
  char block[BLOCK_BYTES];
  ssize_t length;
  for (off_t at = output->file_start, end = lseek(file, 0, SEEK_END);
       at < end && (length = pread(file, block, sizeof block, at)) > 0; at += length)
    scan(output, block, (size_t)length);
  close(file);
}

void output_watch_finish(struct output_watch *output, bool reads_file_back) {
  // The two descriptors differ only if the command has written to a pipe of ours.
  if (output->for_command != output->destination)
    finish_relay(output);
  else if (output->file_start >= 0 && reads_file_back)
    read_file_back(output);
  end_line(output);
}

void output_watch_free(struct output_watch *output) {
  list_free(&output->error_lines);
  text_free(&output->last_bytes);
  text_free(&output->line);
}

bool descriptors_share_destination(int one, int other) {
  struct stat first, second;
  return one == other ||
         (fstat(one, &first) == 0 && fstat(other, &second) == 0 && !S_ISREG(first.st_mode) &&
          !isatty(one) && is_writable(one) && is_writable(other) && first.st_dev == second.st_dev &&
          first.st_ino == second.st_ino);
}
