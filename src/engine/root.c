#include "engine/root.h"

#include "engine/crash.h"
#include "engine/server.h"
#include "engine/target.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int engine_main(void) {
  struct stat control;
  if (fstat(SERVER_CONTROL_DESCRIPTOR, &control) != 0 || !S_ISSOCK(control.st_mode)) {
    fputs("This program is a part of amdgpu-reduce, and is not run by hand.\n", stderr);
    return 2;
  }
  signal(SIGCHLD, SIG_IGN); // Each child reports its own end to the driver.
  // The root adopts the children of any server that dies, so that the wait below covers them too.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  target_initialize_llvm();
  crash_install();
  // server_run() also returns in children that have become servers, and only the root must wait.
  pid_t root = getpid();
  server_run(SERVER_CONTROL_DESCRIPTOR);
  // The root outlives all its descendants, so the driver need only wait for the root to know that
  // the whole tree is gone.
  if (getpid() == root)
    wait(NULL);
  _exit(0);
}
