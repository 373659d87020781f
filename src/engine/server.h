// The engine's fork server. Each call from the driver starts a job, which is a series of messages
// on a socket of its own. The server forks a child to handle the job. A child may then become a
// server itself, so that its own children inherit the flags or the module that it has loaded.
#pragma once

// Serves the calls that arrive on the `control` socket. Returns when the driver hangs up, both in
// the root and in every child that has become a server.
void server_run(int control);
