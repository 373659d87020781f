// Reads the fields that make up the payload of some events; see protocol/capture.h.
#pragma once

#include "protocol/capture.h"
#include "support/text.h"

// Reads the field at the offset `*at`, and moves the offset behind it. Returns the field's bytes.
// Returns NULL at the end, and for a field that the sender has not lived to finish.
static inline const char *fields_next(const struct text *payload, size_t *at,
                                      struct capture_field *field) {
  if (payload->length - *at < sizeof *field)
    return NULL;
  memcpy(field, payload->data + *at, sizeof *field);
  const char *bytes = payload->data + *at + sizeof *field;
  if (field->length > payload->length - *at - sizeof *field)
    return NULL;
  *at += sizeof *field + field->length;
  return bytes;
}
