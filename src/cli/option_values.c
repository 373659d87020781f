#include "cli/option_values.h"

#include "process/program.h"
#include "support/error.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t read_count(const char *text, char **end) {
  *end = (char *)text;
  return isdigit((unsigned char)*text) ? strtoul(text, end, 10) : 0;
}

bool value_count(const char *option, const char *value, size_t most, size_t *count, char **error) {
  char *end;
  *count = read_count(value + (*value == '='), &end); // llvm-reduce's users write -j=8.
  return (*count >= 1 && *count <= most && !*end) ||
         FAIL(error, "--%s takes a whole number from 1 to %zu, not '%s'", option, most, value);
}

bool value_seconds(const char *option, const char *value, double *seconds, char **error) {
  char *end;
  *seconds = strtod(value, &end);
  return (*seconds >= 1e-3 && *seconds < 1e9 && (!*end || strcmp(end, "s") == 0)) ||
         FAIL(error, "--%s takes a positive number of seconds, not '%s'", option, value);
}

bool value_passes(const char *value, struct pass_set *passes, char **error) {
  FREED_BY(list_free) struct list names = list_split(value, ", ");
  bool ok =
      names.count || FAIL(error, "the list of passes is empty; --list-passes shows their names");
  for (size_t i = 0; ok && i < names.count; i++) {
    bool found = false;
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
      if (strcmp(pass_infos[pass].name, names.items[i]) == 0 &&
          !(pass_infos[pass].properties & HIDDEN))
        found = passes->has[pass] = true;
    ok =
        found ||
        FAIL(error, "unknown pass '%s'; --list-passes shows them, and opt's -passes= goes after --",
             names.items[i]);
  }
  return ok;
}

bool value_shard(const char *value, size_t *shard, size_t *count, char **error) {
  char *end;
  *shard = read_count(value, &end);
  *count = *end == '/' ? read_count(end + 1, &end) : 0;
  return (*shard >= 1 && *shard <= *count && *count <= UINT32_MAX && !*end) ||
         FAIL(error, "--shard takes K/N with K from 1 to N, not '%s'", value);
}

// Checks that the script can be executed. For Windows line ends or a missing "#!" line, the kernel
// would say only "No such file" or "Exec format error".
static bool check_first_line(const char *path, char **error) {
  char line[256] = "";
  FILE *script = fopen(path, "re");
  if (!script)
    return true;
  (void)!fgets(line, sizeof line, script);
  fclose(script);
  if (starts_with(line, "#!"))
    return !strchr(line, '\r') ||
           FAIL(error, "the test script %s has Windows line ends; run dos2unix on it", path);
  return starts_with(line, "\177ELF") ||
         FAIL(error, "the test script %s must start with a line such as #!/bin/sh", path);
}

// As in llvm-reduce, a bare name is a file in the current folder. If there is no such file, the
// name is looked up in PATH.
bool value_script(const char *value, struct list *scripts, char **error) {
  struct stat status;
  bool is_file = stat(value, &status) == 0 && !S_ISDIR(status.st_mode);
  FREED char *found = is_file || strchr(value, '/') ? NULL : program_find(value);
  if (!is_file && !found)
    return FAIL(error, "the test script %s does not exist", value);

  if (is_file && access(value, X_OK) != 0)
    return FAIL(error, "the test script %s is not executable; run chmod +x on it", value);
  if (is_file && !check_first_line(value, error))
    return false;
  list_adopt(scripts, xformat("%s%s", is_file && !strchr(value, '/') ? "./" : "", value));
  return true;
}

bool value_worse(const char *value, struct worse_options *worse, char **error) {
  FREED char *name = xstrndup(value, strcspn(value, "="));
  FREED_BY(list_free) struct list names = {0};
  for (size_t i = 0; i < METRIC_COUNT; i++) {
    list_add(&names, metric_infos[i].name);
    worse->metric = strcmp(name, metric_infos[i].name) == 0 ? (enum metric)i : worse->metric;
  }
  FREED char *known = list_join(&names, ", ");
  if (!list_contains(&names, name))
    return FAIL(error, "--worse takes one of %s; not '%s'", known, name);
  const char *margin = strchr(value, '=');
  char *end = NULL;
  worse->margin = margin ? strtod(margin + 1, &end) : 0;
  worse->is_percentage = end && *end == '%';
  return !end || (worse->margin > 0 && isfinite(worse->margin) && !end[worse->is_percentage]) ||
         FAIL(error, "--worse takes a margin above 0, such as %s=4 or %s=10%%; not '%s'", name,
              name, margin + 1);
}
