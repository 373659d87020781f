#include "process/inherited.h"

#include "support/memory.h"

#include <fcntl.h>
#include <unistd.h>

struct inherited inherited_read(void) {
  struct inherited inherited = {0};
  sigemptyset(&inherited.ignored_signals);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
      sigaddset(&inherited.ignored_signals, number);
  }
  sigprocmask(SIG_BLOCK, NULL, &inherited.blocked_signals);
  getrlimit(RLIMIT_NOFILE, &inherited.open_files);
  for (size_t stream = 0; stream < COUNT_OF(inherited.is_stream_closed); stream++)
    inherited.is_stream_closed[stream] = fcntl((int)stream, F_GETFD) < 0;
  return inherited;
}

void inherited_restore(const struct inherited *inherited) {
  for (int number = 1; number < NSIG; number++) {
    bool is_ignored = sigismember(&inherited->ignored_signals, number) == 1;
    sigaction(number, &(struct sigaction){.sa_handler = is_ignored ? SIG_IGN : SIG_DFL}, NULL);
  }
  setrlimit(RLIMIT_NOFILE, &inherited->open_files);
  for (size_t stream = 0; stream < COUNT_OF(inherited->is_stream_closed); stream++)
    if (inherited->is_stream_closed[stream])
      close((int)stream);
  sigprocmask(SIG_SETMASK, &inherited->blocked_signals, NULL);
}
