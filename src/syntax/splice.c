#include "syntax/splice.h"

#include "support/memory.h"

void splices_add(struct splices *splices, const char *begin, const char *end, char *replacement) {
  ARRAY_PUSH(*splices, (struct splice){begin, end, replacement, .order = splices->count});
}

static int compare_places(const void *left, const void *right) {
  const struct splice *one = left, *other = right;
  return one->begin != other->begin ? COMPARE(one->begin, other->begin)
                                    : COMPARE(one->order, other->order);
}

void splices_apply(struct splices *splices, const char *original, struct text *text) {
  if (!splices->count && original == text->data)
    return;
  struct text spliced = {0};
  ARRAY_SORT(*splices, compare_places);
  FOR_ITEMS(splice, *splices) {
    if (splice->begin >= original) {
      text_append(&spliced, original, (size_t)(splice->begin - original));
      text_add(&spliced, splice->replacement ? splice->replacement : "");
      original = splice->end;
    }
    free(splice->replacement);
  }
  text_add(&spliced, original);
  free(splices->items);
  *splices = (struct splices){0};
  text_free(text);
  *text = spliced;
}
