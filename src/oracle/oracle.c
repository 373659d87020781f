#include "oracle/oracle.h"

#include "diagnostics/lines.h"
#include "oracle/word_match.h"
#include "support/error.h"
#include "support/regex.h"

#include <string.h>

struct condition {
  // This mask has a bit for each accepted kind of failure. It is 0 in a condition on lines, which
  // has a regex or words instead.
  unsigned kinds;
  regex_t *regex;
  struct list words;
  // If this is set, the condition holds only if no line matches.
  bool rejects;
  char *wording; // The wording completes "the failure does not ...".
};

struct oracle {
  ARRAY(struct condition) conditions;
};

struct oracle *oracle_create(void) {
  return xcalloc(1, sizeof(struct oracle));
}

void oracle_free(struct oracle *oracle) {
  if (!oracle)
    return;
  for (size_t i = 0; i < oracle->conditions.count; i++) {
    struct condition *condition = &oracle->conditions.items[i];
    if (condition->regex)
      regfree(condition->regex);
    free(condition->regex);
    list_free(&condition->words);
    free(condition->wording);
  }
  free(oracle->conditions.items);
  free(oracle);
}

// Sets the bit of the named kind in `kinds`. The loop also gathers the known names for the error.
static bool add_kind(unsigned *kinds, const char *name, char **error) {
  FREED_BY(text_free) struct text known = {0};
  for (unsigned kind = 0; kind < FAILURE_WRONG_CODE; kind++) {
    if (strcmp(name, failure_kind_name(kind)) == 0) {
      *kinds |= 1U << kind;
      return true;
    }
    text_format(&known, "%s%s", kind ? ", " : "", failure_kind_name(kind));
  }
  return FAIL(error, "unknown kind \"%s\"; the kinds are %s", name, known.data);
}

bool oracle_add_kinds(struct oracle *oracle, const char *names, char **error) {
  FREED_BY(list_free) struct list list = list_split(names, ", \t");
  unsigned kinds = 0;
  bool ok = list.count || FAIL(error, "no kind is named");
  for (size_t i = 0; ok && i < list.count; i++)
    ok = add_kind(&kinds, list.items[i], error);
  if (ok) {
    FREED char *choice = list_join(&list, " or ");
    ARRAY_PUSH(oracle->conditions,
               (struct condition){.kinds = kinds, .wording = xformat("have the kind %s", choice)});
  }
  return ok;
}

bool oracle_add_match(struct oracle *oracle, const char *words, char **error) {
  struct condition condition = {0};
  word_match_split(&condition.words, words);
  if (!condition.words.count)
    return FAIL(error, "\"%s\" holds no word to match; use a regex for punctuation", words);
  condition.wording = xformat("match the words \"%s\"", words);
  ARRAY_PUSH(oracle->conditions, condition);
  return true;
}

static bool add_pattern(struct oracle *oracle, const char *pattern, bool rejects, char **error) {
  regex_t *regex = xcalloc(1, sizeof *regex);
  if (!regex_compile(regex, pattern, error)) {
    free(regex);
    return false;
  }
  char *wording = xformat("%s the pattern \"%s\"", rejects ? "avoid" : "match", pattern);
  ARRAY_PUSH(oracle->conditions,
             (struct condition){.regex = regex, .rejects = rejects, .wording = wording});
  return true;
}

bool oracle_add_regex(struct oracle *oracle, const char *pattern, char **error) {
  return add_pattern(oracle, pattern, /*rejects=*/false, error);
}

bool oracle_add_reject(struct oracle *oracle, const char *pattern, char **error) {
  return add_pattern(oracle, pattern, /*rejects=*/true, error);
}

static bool some_line_matches(const struct condition *condition, const struct text *diagnostics) {
  FREED_BY(lines_close) struct lines lines = lines_open(diagnostics->data, diagnostics->length);
  bool found = false;
  for (const char *line; !found && (line = lines_next(&lines));)
    // A stack dump repeats the command, whose paths and flags could match by chance.
    if (!line_is_command(line))
      found = condition->regex ? regexec(condition->regex, line, 0, NULL, 0) == 0
                               : word_match_found(&condition->words, line);
  return found;
}

const char *oracle_unmet(const struct oracle *oracle, const struct failure *failure,
                         const struct text *diagnostics) {
  for (size_t i = 0; i < oracle->conditions.count; i++) {
    const struct condition *condition = &oracle->conditions.items[i];
    bool holds = condition->kinds ? (condition->kinds & 1U << failure->kind) != 0
                                  : some_line_matches(condition, diagnostics) != condition->rejects;
    if (!holds)
      return condition->wording;
  }
  return NULL;
}

bool oracle_asks_for_hang(const struct oracle *oracle) {
  // All conditions must hold, so only the kinds that each of them accepts remain.
  unsigned kinds = ~0U;
  for (size_t i = 0; i < oracle->conditions.count; i++)
    if (oracle->conditions.items[i].kinds)
      kinds &= oracle->conditions.items[i].kinds;
  return kinds == 1U << FAILURE_HANG;
}

void oracle_describe(const struct oracle *oracle, struct list *conditions) {
  for (size_t i = 0; i < oracle->conditions.count; i++)
    list_add(conditions, oracle->conditions.items[i].wording);
}
