// Turns the strings, lists and commands of this program into values of JSON.
#pragma once

#include "syntax/command.h"

#include <jansson.h>

// Returns a JSON string for any bytes. Invalid UTF-8 is escaped as in support/printable.h.
json_t *json_of_bytes(const char *bytes);
json_t *json_of_list(const struct list *list);
// Returns the command as an array, such as ["llc", "-mcpu=gfx90a"].
json_t *json_of_command(const struct command *command);
// Rounds seconds, or any measurement, to the digits that JSON gets.
double json_rounded(double number);
