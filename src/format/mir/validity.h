// Checks that MIR is valid before any pass has run on it. Every run of llc checks most of that, so
// this check runs llc only if the candidate has not been compiled, or if its subregister
// definitions need the live intervals to be checked.
#pragma once

#include "format/format.h"

bool mir_check_valid(const struct validity_request *request, struct problem *problem);
