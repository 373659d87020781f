#include "capture/record.h"

#include "input/command_parser.h"
#include "input/find_commands.h"
#include "input/load.h"
#include "report/result_json.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/file.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

static json_t *json_or_null(const char *string) {
  return string ? json_of_bytes(string) : json_null();
}

// A line of JSON, and then the module.
bool record_write(const char *folder, const struct input *input, char **error) {
  const struct build_facts *build = &input->build;
  json_t *facts = json_pack(
      "{so so so so so so so so}", "release", json_or_null(input->release), "source",
      json_or_null(input->source_path), "compiler", json_or_null(build->compiler), "toolchain",
      json_or_null(build->toolchain), "shown", json_or_null(build->shown), "notes",
      json_of_list(&input->notes), "command",
      input->commands.count ? json_of_command(input->commands.items) : json_array(), "pipe_to",
      input->pipe_from.flags.count ? json_of_command(&input->pipe_to) : json_array());
  FREED char *line = memory_require(json_dumps(facts, JSON_COMPACT)),
             *path = xformat("%s/failure-%020.6f-%d", folder, clock_seconds(), getpid());
  json_decref(facts);
  FREED_BY(text_free) struct text content = {0};
  text_format(&content, "%s\n", line);
  text_append(&content, input->module.data, input->module.length);
  return file_replace(path, content.data, content.length, error);
}

struct list records_list(const char *folder) {
  struct list paths = {0};
  DIR *listing = opendir(folder);
  for (const struct dirent *entry; listing && (entry = readdir(listing));)
    if (starts_with(entry->d_name, "failure-"))
      list_adopt(&paths, xformat("%s/%s", folder, entry->d_name));
  if (listing)
    closedir(listing);
  list_sort(&paths);
  return paths;
}

static char *string_in(const json_t *facts, const char *key) {
  const char *string = json_string_value(json_object_get(facts, key));
  return string ? xstrdup(string) : NULL;
}

static struct list list_in(const json_t *facts, const char *key) {
  struct list list = {0};
  size_t index;
  const json_t *item;
  json_array_foreach(json_object_get(facts, key), index, item)
    list_add(&list, json_string_value(item));
  return list;
}

bool record_read(const char *path, struct input *input, char **error) {
  *input = (struct input){.commands_origin = "the build"};
  FREED_BY(text_free) struct text content = {0};
  if (!file_read(path, SIZE_MAX, &content, error))
    return false;
  size_t length = strcspn(content.data, "\n");
  json_t *facts = length < content.length ? json_loadb(content.data, length, 0, NULL) : NULL;
  if (!facts)
    return FAIL(error, "%s is damaged", path);
  input->build = (struct build_facts){string_in(facts, "compiler"), string_in(facts, "toolchain"),
                                      .shown = string_in(facts, "shown"), .is_trusted = true};
  input->notes = list_in(facts, "notes");
  input->release = string_in(facts, "release");
  input->source_path = string_in(facts, "source");
  FREED_BY(list_free)
  struct list command = list_in(facts, "command"), pipe_to = list_in(facts, "pipe_to");
  json_decref(facts);
  if (commands_add_words(&command, input) &&
      command_from_file(&pipe_to, &input->pipe_to, &input->notes))
    input->pipe_from = command_copy(input->commands.items);
  text_append(&input->module, content.data + length + 1, content.length - length - 1);
  input_recognize_module(input);
  return true;
}
