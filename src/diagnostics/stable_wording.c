#include "diagnostics/stable_wording.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

// Skips a leading source location, such as "<unknown>:0:0: " or "my file.cl:12:3: ".
static char *skip_location(char *message) {
  for (char *colon = strchr(message, ':'); colon && colon[1] != ' ';) {
    size_t digits = strspn(colon + 1, DIGITS);
    if (digits && starts_with(colon + 1 + digits, ": "))
      return colon + digits + 3;
    colon = strchr(colon + 1, ':');
  }
  return message;
}

static bool starts_with_type(const char *text) {
  static const char *const types[] = {"void ", "ptr ", "half", "bfloat", "float", "double",
                                      "fp128", "<",    "{",    "[",      "%"};
  return STARTS_WITH_ANY(text, types) ||
         ((*text == 'i' || *text == 'b') && isdigit((unsigned char)text[1]));
}

// Skips a leading "in function NAME TYPE: ", and sets `function` to a copy of the name. The name is
// not quoted and may hold spaces.
static char *skip_function(char *message, char **function) {
  const char *name = after_prefix(message, "in function ");
  char *end = name ? strstr(message + (name - message), "): ") : NULL;
  if (!end)
    return message;
  const char *type = name;
  while (type < end && !(*type == ' ' && starts_with_type(type + 1)))
    type++;
  *function = xstrndup(name, type < end ? (size_t)(type - name) : strcspn(name, " "));
  return end + strlen("): ");
}

char *wording_strip_place(char *message, char **function) {
  static const struct {
    const char *open, *close;
  } mentions[] = {{" (in function: ", ")"}, {" in function '", "'"}};

  message = skip_function(skip_location(message), function);
  for (size_t i = 0; i < COUNT_OF(mentions); i++) {
    char *mention = strstr(message, mentions[i].open);
    if (!mention)
      continue;
    const char *name = mention + strlen(mentions[i].open);
    if (!*name || !ends_with(name, mentions[i].close))
      continue;
    if (!*function)
      *function = xstrndup(name, strlen(name) - 1);
    *mention = '\0';
  }
  // Older releases end a complaint about inline assembly with its !srcloc.
  char *cookie = strstr(message, " at line ");
  if (cookie)
    *cookie = '\0';
  return message;
}

static const char *skip_quoted(const char *quote) {
  const char *close = strchrnul(quote + 1, *quote == '`' ? '\'' : *quote);
  return *close ? close + 1 : close;
}

// Whether the word is a number, such as 12 or 0x7f00, or a node's name, such as t12 in a build with
// assertions.
static bool is_number(const char *word, size_t length) {
  return isdigit((unsigned char)*word) ||
         (*word == 't' && length > 1 && strspn(word + 1, DIGITS) == length - 1);
}

// Appends the general form of the token at `next`, and returns what follows it.
static const char *generalize_token(struct text *out, const char *next, bool inside_word) {
  size_t length = 0;
  // Address spaces and the names of intrinsics tell bugs apart, so they are copied unchanged. Other
  // names, quoted text and numbers change in a reduction, and become placeholders.
  if (starts_with(next, "addrspace(") || starts_with(next, "addrspace ")) {
    length = strlen("addrspace(") + strspn(next + strlen("addrspace("), DIGITS);
  } else if (starts_with(next + 1, "llvm.") && strchr("@%", *next)) {
    length = 1 + strspn(next + 1, WORD_CHARACTERS ".");
  } else if (strchr("@%$", *next)) {
    text_format(out, "%c_", *next++);
    return *next == '"' ? skip_quoted(next) : next + strspn(next, WORD_CHARACTERS ".$-");
  } else if (strchr("'\"`", *next) && !inside_word) {
    text_add(out, "'_'");
    return skip_quoted(next);
  } else if (starts_with(next, " (") && (length = strspn(next + 2, DIGITS)) > 0 &&
             next[2 + length] == ')') {
    // Drop the sizes in a message such as "local memory (67584) exceeds limit (65536)".
    return next + length + 3;
  } else if ((length = strspn(next, WORD_CHARACTERS)) > 0 && is_number(next, length)) {
    text_add(out, "N");
    return next + length;
  }
  length = length ? length : 1;
  text_append(out, next, length);
  return next + length;
}

char *wording_generalize(const char *message) {
  struct text out = {0};
  for (const char *next = message; *next;)
    next = generalize_token(&out, next, next > message && isalnum((unsigned char)next[-1]));
  while (out.length && strchr(".!: \t", out.data[out.length - 1]))
    text_truncate(&out, out.length - 1);
  // The first letter is put in lower case, unless it starts a name such as SGPR or G_PHI.
  if (out.length > 1 && !isupper((unsigned char)out.data[1]) && out.data[1] != '_')
    out.data[0] = (char)tolower((unsigned char)out.data[0]);
  return text_take(&out);
}

void wording_respell(char **signature) {
  static const struct {
    const char *newer, *older;
  } spellings[] = {
      // LLVM 23 changed these spellings.
      {"could not allocate ", "couldn't allocate "},
      {"cannot handle indirect ", "don't know how to handle indirect "},
      {"cannot handle tied ", "don't know how to handle tied "},
      {"_ZERO_POISON", "_ZERO_UNDEF"},
      {"_zero_poison", "_zero_undef"},
  };
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    const char *found = strstr(*signature, spellings[i].newer);
    if (!found)
      continue;
    replace_string(signature, xformat("%.*s%s%s", (int)(found - *signature), *signature,
                                      spellings[i].older, found + strlen(spellings[i].newer)));
  }
}
