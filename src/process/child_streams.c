// Opens and closes the descriptors that become a child's standard streams; see child.h.
#include "process/child.h"

#include "process/program.h"
#include "support/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

// A descriptor below 3 is moved up. This process gets such a descriptor if it was started with a
// standard stream closed.
bool child_hold(struct child *child, enum descriptor slot, int descriptor) {
  bool is_standard = descriptor >= 0 && descriptor <= STDERR_FILENO;
  child->descriptors[slot] = is_standard ? fcntl(descriptor, F_DUPFD_CLOEXEC, 3) : descriptor;
  if (is_standard)
    close(descriptor);
  return child->descriptors[slot] >= 0;
}

bool child_hold_pipe(struct child *child, enum descriptor read_end) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return false;
  bool ok = child_hold(child, read_end, ends[0]);
  return child_hold(child, read_end + 1, ends[1]) && ok;
}

static bool hold_null(struct child *child, enum descriptor slot) {
  return child_hold(child, slot, open("/dev/null", O_RDWR | O_CLOEXEC));
}

// The input is a file in memory, because a pipe would have to be fed for as long as the child
// reads.
static bool hold_input(struct child *child, const struct text *input) {
  return child_hold(child, INPUT, memfd_create("input", MFD_CLOEXEC)) &&
         file_write_all(child->descriptors[INPUT], input->data, input->length) &&
         lseek(child->descriptors[INPUT], 0, SEEK_SET) == 0;
}

void child_release(struct child *child, enum descriptor slot) {
  if (child->descriptors[slot] >= 0)
    close(child->descriptors[slot]);
  child->descriptors[slot] = -1;
}

bool child_open_streams(struct child *child) {
  const struct program *program = child->program;
  bool has_input =
      program->input ? hold_input(child, program->input)
      : program->input_descriptor
          ? child_hold(child, INPUT, fcntl(*program->input_descriptor, F_DUPFD_CLOEXEC, 0))
          : hold_null(child, INPUT);
  return has_input &&
         (program->wants_output ? child_hold_pipe(child, STDOUT_READ)
                                : hold_null(child, STDOUT_WRITE)) &&
         child_hold_pipe(child, STDERR_READ);
}
