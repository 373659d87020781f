#include "execute/ir/addresses.h"

size_t argument_in_zone(uint64_t zone) {
  return zone >= FIRST_ARGUMENT_ZONE                      ? zone - FIRST_ARGUMENT_ZONE
         : zone >= FIRST_BYREF_ZONE && zone < PACKET_ZONE ? zone - FIRST_BYREF_ZONE
                                                          : SIZE_MAX;
}

uint64_t flat_address(uint128 pointer, unsigned space) {
  return (uint64_t)pointer + zone_address(space == LOCAL     ? LOCAL_ZONE
                                          : space == PRIVATE ? PRIVATE_ZONE
                                                             : 0);
}

uint64_t object_of(uint64_t flat) {
  uint64_t zone = zone_of(flat);
  unsigned shift = zone == LOCAL_ZONE || zone == PRIVATE_ZONE ? SEGMENT_ZONE_SHIFT : ZONE_SHIFT;
  return (flat + (1ULL << (shift - 1))) >> shift << shift;
}

bool address_is_arbitrary(uint128 pointer, unsigned space) {
  uint64_t zone = zone_of(flat_address(pointer, space));
  return zone && zone < FIRST_ARGUMENT_ZONE;
}
