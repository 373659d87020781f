// The addresses that the reference gives to objects in memory.
#pragma once

#include "execute/ir/module.h"

// Flat addresses of LDS and of private memory lie in these zones. The reference chooses the
// addresses of variables as it likes, so their numbers mean nothing.
enum { LOCAL_ZONE = 1, PRIVATE_ZONE = 2 };
// The compiler also chooses the address of a `byref` argument, so the zones of those follow the
// zones of the variables.
enum { FIRST_BYREF_ZONE = FIRST_VARIABLE_ZONE + MAX_VARIABLES };
// Returns the index of the kernel's argument whose bytes lie in this zone, or SIZE_MAX.
size_t argument_in_zone(uint64_t zone);
uint64_t flat_address(uint128 pointer, unsigned space);
// Returns the start of the object that the address is in or nearest to. Objects lie far apart, so
// an address that is out of bounds still tells its object.
uint64_t object_of(uint64_t flat);
bool address_is_arbitrary(uint128 pointer, unsigned space);
