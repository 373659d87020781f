#include "execute/miscompilation.h"

static char *copy_or_null(const char *string) {
  return string ? xstrdup(string) : NULL;
}

struct miscompilation *miscompilation_copy(const struct miscompilation *miscompilation) {
  if (!miscompilation)
    return NULL;
  struct miscompilation *copy = xcalloc(1, sizeof *copy);
  *copy =
      (struct miscompilation){launch_copy(&miscompilation->launch), miscompilation->judgement,
                              miscompilation->most_steps, copy_or_null(miscompilation->assembly),
                              .needs_no_optional_pass = miscompilation->needs_no_optional_pass};
  struct judgement *judgement = &copy->judgement;
  char **strings[] = {&judgement->sentence, &judgement->expected, &judgement->actual,
                      &judgement->approximation};
  for (size_t i = 0; i < COUNT_OF(strings); i++)
    *strings[i] = copy_or_null(*strings[i]);
  list_add_all(&copy->witnesses, &miscompilation->witnesses);
  list_add_all(&copy->loads, &miscompilation->loads);
  list_add_all(&copy->trace, &miscompilation->trace);
  return copy;
}

void miscompilation_free(struct miscompilation *miscompilation) {
  if (!miscompilation)
    return;
  launch_free(&miscompilation->launch);
  judgement_free(&miscompilation->judgement);
  free(miscompilation->assembly);
  list_free(&miscompilation->witnesses);
  list_free(&miscompilation->loads);
  list_free(&miscompilation->trace);
  free(miscompilation);
}
