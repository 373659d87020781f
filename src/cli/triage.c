#include "cli/commands.h"

enum exit_status command_triage(const struct invocation *invocation) {
  console_error(invocation->console, "triage is not built yet");
  return EXIT_USAGE;
}
