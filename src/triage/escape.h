// Any bytes, as plain text within another format.
#pragma once

#include "support/text.h"

enum escape {
  ESCAPE_XML,      // an attribute or an element's text
  ESCAPE_MESSAGE,  // of a workflow command
  ESCAPE_PROPERTY, // the same
};

void escape_add(struct text *text, enum escape escape, const char *bytes);
