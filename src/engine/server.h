// The engine's fork server. The server forks a child for each call from the driver, and the child
// handles the messages of that job. A child may then become a server itself, so that its own
// children inherit the flags or the module that it has loaded.
#pragma once

// Serves the calls that arrive on the `control` socket. Returns when the driver hangs up, both in
// the root and in every child that has become a server.
void server_run(int control);
