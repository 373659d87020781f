// The fork server, and the job that each of its children does.
#pragma once

// Returns, in the root and in every child that came to serve, when the driver hangs up.
void server_run(int control);
