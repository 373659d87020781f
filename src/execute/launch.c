#include "execute/launch.h"

#include "support/error.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct element_type {
  const char *name;
  unsigned bytes;
  bool is_real;
} element_types[] = {{"i8", 1, false},  {"i16", 2, false},  {"i32", 4, false},
                     {"i64", 8, false}, {"float", 4, true}, {"double", 8, true}};

void launch_locate(const struct launch *launch, uint32_t item, uint32_t local[AXES],
                   uint32_t group[AXES]) {
  uint32_t rest = item / volume_of(launch->workgroup);
  for (size_t axis = 0; axis < AXES; axis++) {
    uint32_t size = launch->workgroup[axis], groups = launch->grid[axis] / size;
    local[axis] = item % size;
    group[axis] = rest % groups;
    item /= size;
    rest /= groups;
  }
}

// Appends a number of JSON, or a string with its bits in hexadecimal.
static bool append_element(const json_t *json, const struct element_type *type,
                           struct text *bytes) {
  const char *spelled = json_string_value(json);
  unsigned width = 8 * type->bytes;
  uint64_t bits = (uint64_t)json_integer_value(json), most = UINT64_MAX >> (64 - width);
  if (spelled) {
    char *end;
    errno = 0;
    bits = strtoull(spelled, &end, 16);
    if (!starts_with(spelled, "0x") || *end || errno || bits > most)
      return false;
  } else if (type->is_real && json_is_number(json)) {
    double real = json_number_value(json);
    if (type->bytes < sizeof real && isinf((float)real))
      return false;
    memcpy(&bits, type->bytes == sizeof real ? (void *)&real : &(float){(float)real}, type->bytes);
  } else if (!json_is_integer(json) || (bits > most && ~bits > most / 2)) {
    return false;
  }
  text_append(bytes, (const char *)&bits, type->bytes);
  return true;
}

static bool read_argument(json_t *json, struct argument *argument, char **error) {
  const char *name = "i32";
  json_t *value = NULL, *contents = NULL, *element;
  json_int_t size = 0;
  json_error_t complaint;
  if (json_unpack_ex(json, &complaint, JSON_STRICT, "{s?s s?o s?o s?I}", "type", &name, "value",
                     &value, "contents", &contents, "size", &size) != 0)
    return FAIL(error, "%s", complaint.text);
  const struct element_type *type = element_types, *end = type + COUNT_OF(element_types);
  while (type < end && strcmp(type->name, name) != 0)
    type++;
  if (type == end)
    return FAIL(error, "the type must be i8, i16, i32, i64, float or double");
  if (value ? contents || size : !contents && !size)
    return FAIL(error, "give either a value, or the contents or the size of a buffer");
  json_t *given = value ? value : contents;
  bool fits = !given || json_is_array(given) || append_element(given, type, &argument->bytes);
  size_t index;
  json_array_foreach(given, index, element)
    fits = fits && append_element(element, type, &argument->bytes);
  if (!fits || (given && !argument->bytes.length))
    return FAIL(error, "each element must be a number that fits %s, or its bits as \"0x...\"",
                name);
  if (!given)
    text_append(&argument->bytes, "\0\0\0", 4);
  argument->buffer_size = value ? 0 : size ? (size_t)size : argument->bytes.length;
  if (contents && argument->buffer_size < argument->bytes.length)
    return FAIL(error, "the contents have more bytes than the size");
  return argument->buffer_size <= MAX_BUFFER_BYTES ||
         FAIL(error, "a buffer may have at most %d bytes", MAX_BUFFER_BYTES);
}

// Reads a number, or an array of up to three. Returns the product, or 0 if the sizes are bad.
static uint64_t read_sizes(const json_t *json, uint32_t sizes[AXES]) {
  uint64_t volume = json_is_integer(json) || json_array_size(json) - 1 < AXES;
  for (size_t axis = 0; axis < AXES; axis++) {
    const json_t *given = json_is_array(json) ? json_array_get(json, axis) : axis ? NULL : json;
    json_int_t size = given ? json_integer_value(given) : 1;
    sizes[axis] = size > 0 && size <= MAX_GRID_ITEMS ? (uint32_t)size : 0;
    volume *= sizes[axis];
  }
  return volume;
}

static bool launch_from_json(const json_t *json, struct launch *launch, char **error) {
  const char *kernel = "";
  json_t *grid, *workgroup = NULL, *arguments, *each;
  json_error_t complaint;
  *launch = (struct launch){0};
  if (json_unpack_ex((json_t *)json, &complaint, JSON_STRICT, "{s?s so s?o so}", "kernel", &kernel,
                     "grid", &grid, "workgroup", &workgroup, "arguments", &arguments) != 0)
    return FAIL(error, "%s", complaint.text);
  launch->kernel = xstrdup(kernel);
  if (read_sizes(grid, launch->grid) - 1 >= MAX_GRID_ITEMS)
    return FAIL(error, "the grid must list up to three integers, and have 1 to %d work-items",
                MAX_GRID_ITEMS);
  if (read_sizes(workgroup ? workgroup : grid, launch->workgroup) - 1 >= MAX_WORKGROUP_ITEMS)
    return FAIL(error, "the workgroup must list up to three integers, and have 1 to %d work-items",
                MAX_WORKGROUP_ITEMS);
  for (size_t axis = 0; axis < AXES; axis++)
    if (launch->grid[axis] % launch->workgroup[axis])
      return FAIL(error, "the grid must be a multiple of the workgroup; both count work-items");
  if (!json_is_array(arguments))
    return FAIL(error, "the arguments must be an array");
  size_t index, total = 0;
  json_array_foreach(arguments, index, each) {
    FREED char *reason = NULL;
    ARRAY_PUSH(launch->arguments, (struct argument){0});
    if (!read_argument(each, &launch->arguments.items[index], &reason))
      return FAIL(error, "argument %zu: %s", index + 1, reason);
    total += launch->arguments.items[index].buffer_size;
  }
  return total <= MAX_LAUNCH_BYTES ||
         FAIL(error, "the buffers may have at most %d bytes together", MAX_LAUNCH_BYTES);
}

bool launch_from_text(const char *bytes, size_t length, struct launch *launch, char **error) {
  json_error_t complaint;
  json_t *json = json_loadb(bytes, length, JSON_REJECT_DUPLICATES, &complaint);
  bool ok = json ? launch_from_json(json, launch, error)
                 : FAIL(error, "line %d: %s", complaint.line, complaint.text);
  json_decref(json);
  return ok;
}

static json_t *argument_to_json(const struct argument *argument) {
  size_t length = argument->bytes.length;
  const struct element_type *type = &element_types[length % 2 ? 0 : length % 4 ? 1 : 2];
  json_t *elements = json_array();
  for (size_t at = 0; at < length; at += type->bytes) {
    uint32_t bits = 0;
    memcpy(&bits, argument->bytes.data + at, type->bytes);
    json_array_append_new(elements,
                          bits < 10 ? json_integer(bits) : json_sprintf("0x%" PRIx32, bits));
  }
  return argument->buffer_size ? json_pack("{ss sI so}", "type", type->name, "size",
                                           (json_int_t)argument->buffer_size, "contents", elements)
                               : json_pack("{ss so}", "type", type->name, "value", elements);
}

json_t *launch_to_json(const struct launch *launch) {
  json_t *arguments = json_array();
  FOR_ITEMS(argument, launch->arguments)
    json_array_append_new(arguments, argument_to_json(argument));
  const uint32_t *grid = launch->grid, *group = launch->workgroup;
  return json_pack("{ss s[iii] s[iii] so}", "kernel", launch->kernel, "grid", grid[0], grid[1],
                   grid[2], "workgroup", group[0], group[1], group[2], "arguments", arguments);
}

struct launch launch_copy(const struct launch *launch) {
  struct launch copy = *launch;
  copy.kernel = xstrdup(launch->kernel);
  copy.arguments = (__typeof__(copy.arguments)){0};
  FOR_ITEMS(argument, launch->arguments)
    ARRAY_PUSH(copy.arguments,
               (struct argument){argument->buffer_size, text_copy(&argument->bytes)});
  return copy;
}

void launch_free(struct launch *launch) {
  FOR_ITEMS(argument, launch->arguments)
    text_free(&argument->bytes);
  free(launch->arguments.items);
  free(launch->kernel);
  *launch = (struct launch){0};
}
