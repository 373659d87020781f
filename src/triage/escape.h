// Escapes arbitrary bytes, so that they are plain text in XML or in a workflow command of GitHub
// Actions.
#pragma once

#include "support/text.h"

enum escape {
  ESCAPE_XML,      // The bytes are an attribute's value or an element's text.
  ESCAPE_MESSAGE,  // The bytes are the message of a workflow command.
  ESCAPE_PROPERTY, // The bytes are a property of a workflow command, such as its title.
};

void escape_add(struct text *text, enum escape escape, const char *bytes);
