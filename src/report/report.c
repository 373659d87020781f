#include "report/report.h"

#include "report/result.h"
#include "support/error.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>

static bool write_file(const char *folder, const char *name, char *content, char **error) {
  char *path = xformat("%s/%s", folder, name);
  bool ok = file_replace(path, content, strlen(content), error);
  free(path);
  free(content);
  return ok;
}

bool report_write(const struct run_facts *facts, const char *folder, const struct cancel *cancel,
                  char **error) {
  if (cancel_is_fired(cancel))
    return FAIL(error, "stopped before the report in %s was whole", folder);
  const struct specimen *result = &facts->reduction->result;
  char *text = result_text(facts->finding, result), *path = xformat("%s/result.json", folder);
  bool ok = folder_create(folder, error) &&
            write_file(folder, "reduced.ll", xstrdup(text), error) &&
            write_file(folder, "report.md", xformat("```llvm\n%s```\n", text), error) &&
            json_deliver(json_of_run(facts), path, error);
  free(path);
  free(text);
  return ok;
}
