#include "domain/handover_domain.h"

#include "domain/plain_ir/layout.h"
#include "domain/plain_ir/repair.h"
#include "domain/plain_ir_domain.h"

struct handover_domain {
  struct domain base;
  struct domain *plain, *library, *active;
  const struct editors *editors;
  struct session *session;
  struct text offered;   // the current plain text, as a library would have it
  struct session reader; // that has read that, if any has
  const struct testcase *current;
  bool has_asked;
};

static bool set_current(struct domain *domain, const struct testcase *current, char **error) {
  struct handover_domain *own = (struct handover_domain *)domain;
  if (!current->is_edited_as_text && !own->session->setup.engine)
    own->session->setup.engine = own->reader.setup.engine;
  session_close(&own->reader);
  own->has_asked = false;
  own->current = current;
  own->active = current->is_edited_as_text ? own->plain : own->library;
  return own->active->set_current(own->active, current, error);
}

static void find_reader(struct handover_domain *own) {
  const struct engine *chosen = own->session->setup.engine;
  own->has_asked = true;
  text_free(&own->offered);
  own->offered = layout_module(own->current->module.data);
  declare_intrinsics(&own->offered);
  for (size_t i = 0; i < own->editors->count; i++) {
    own->reader = (struct session){own->session->setup, .cancel = own->session->cancel};
    own->reader.setup.engine = own->editors->items[i];
    if ((!chosen || chosen == own->editors->items[i]) &&
        session_load(&own->reader, &(struct session_module){.bytes = own->offered}, NULL))
      return;
    session_close(&own->reader);
  }
}

// The library's print comes before the plain domain's own site.
static bool list(struct domain *domain, size_t pass, const uint32_t **weights, size_t *count) {
  static const uint32_t equal[2];
  struct handover_domain *own = (struct handover_domain *)domain;
  bool ok = own->active->list(own->active, pass, weights, count);
  if (pass == PASS_reprint && own->active == own->plain) {
    if (!own->has_asked)
      find_reader(own);
    *count += own->reader.setup.engine != NULL;
    *weights = equal;
  }
  return ok;
}

static struct candidate make(struct domain *domain, const struct trial *trial, enum child_use use) {
  struct handover_domain *own = (struct handover_domain *)domain;
  if (trial->pass == PASS_reprint && own->reader.setup.engine && trial_has_site(trial, 0))
    return candidate_of_site(own->current->command, &own->reader, PASS_reprint, 0);
  return own->active->make(own->active, trial, use);
}

static void labels(struct domain *domain, size_t edit, struct list *all) {
  struct domain *active = ((struct handover_domain *)domain)->active;
  active->labels(active, edit, all);
}

static struct candidate unchanged(struct domain *domain) {
  struct domain *active = ((struct handover_domain *)domain)->active;
  return active->unchanged(active);
}

static void free_domain(struct domain *domain) {
  struct handover_domain *own = (struct handover_domain *)domain;
  session_close(&own->reader);
  text_free(&own->offered);
  own->plain->free(own->plain);
  own->library->free(own->library);
  free(own);
}

struct domain *domain_with_handover(struct session *session, const struct editors *editors,
                                    const struct edit_policy *policy) {
  struct handover_domain *own = xcalloc(1, sizeof *own);
  *own = (struct handover_domain){.plain = domain_of_plain_ir(policy),
                                  .library = domain_of_ir(session, policy),
                                  .editors = editors,
                                  .session = session};
  own->base = (struct domain){pass_infos,         PASS_COUNT,  set_current, list,     make,
                              own->library->size, free_domain, labels,      unchanged};
  return &own->base;
}
