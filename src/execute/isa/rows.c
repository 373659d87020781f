#include "execute/isa/rows.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

struct row *const row_tables[4] = {vector_rows, scalar_rows, memory_rows, control_rows};

struct mnemonic {
  const struct row *row;
  char variant[12];
};

static ARRAY(struct mnemonic) mnemonics;
static struct map mnemonic_numbers;

struct list row_mnemonics(const struct row *row) {
  FREED_BY(list_free)
  struct list names = list_split(row->names, " "), variants = list_split(row->variants, " ");
  struct list all = {0};
  // The mnemonic with the index i has the variant with the index i modulo their number.
  FOR_ITEMS(name, names) {
    int stem = (int)strcspn(*name, "*");
    if (!variants.count)
      list_add(&all, *name);
    FOR_ITEMS(variant, variants)
      list_adopt(&all, xformat("%.*s%s%s", stem, *name, *variant, *name + stem + 1));
  }
  return all;
}

static void index_mnemonics(void) {
  for (size_t table = 0; table < COUNT_OF(row_tables); table++) {
    for (const struct row *row = row_tables[table]; row->names; row++) {
      FREED_BY(list_free)
      struct list all = row_mnemonics(row), variants = list_split(row->variants, " ");
      for (size_t i = 0; i < all.count; i++) {
        struct mnemonic mnemonic = {.row = row};
        snprintf(mnemonic.variant, sizeof mnemonic.variant, "%s",
                 variants.count ? variants.items[i % variants.count] : "");
        ARRAY_PUSH(mnemonics, mnemonic);
        map_put_word(&mnemonic_numbers, hash_string(all.items[i]) | 1, mnemonics.count);
      }
    }
  }
}

static char letter_of(const char *variant) {
  const char *letters = ends_with(variant, "64") ? "UId" : ends_with(variant, "16") ? "hse" : "uif";
  return letters[*variant == 'f' ? 2 : *variant == 'i'];
}

static bool find_as(const char *mnemonic, enum form form, struct machine_instruction *instruction) {
  size_t number = map_get_word(&mnemonic_numbers, hash_string(mnemonic) | 1);
  if (!number)
    return false;
  const struct row *row = instruction->row = mnemonics.items[number - 1].row;
  instruction->variant = mnemonics.items[number - 1].variant;
  instruction->form = form == FORM_PLAIN && row->execute == execute_arithmetic && *mnemonic == 's'
                          ? FORM_SCALAR
                          : form;
  snprintf(instruction->signature, sizeof instruction->signature, "%s", row->signature);
  for (char *letter = instruction->signature; (letter = strchr(letter, '*'));)
    *letter = letter_of(instruction->variant);
  return form == FORM_PLAIN || row->execute == execute_arithmetic;
}

bool row_find(const char *mnemonic, struct machine_instruction *instruction) {
  // A mnemonic without a row is looked up again with `part` replaced by `base`. The scalar unit has
  // the vector unit's comparisons, and its operations on reals.
  static const struct {
    const char *part, *base, *needs;
    enum form form;
  } forms[] = {{"v_dual_", "v_", "", FORM_PLAIN},     {"v_pk_", "v_", "", FORM_PACKED},
               {"v_cmpx_", "v_cmp_", "", FORM_CMPX},  {"_saveexec_", "_", "", FORM_SAVEEXEC},
               {"s_cmp_", "v_cmp_", "", FORM_SCALAR}, {"s_cmpk_", "v_cmp_", "", FORM_SCALAR},
               {"v_s_", "v_", "", FORM_SCALAR},       {"s_", "v_", "_f", FORM_SCALAR}};
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, index_mnemonics);
  if (find_as(mnemonic, FORM_PLAIN, instruction))
    return true;
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    const char *part = strstr(mnemonic, forms[i].part);
    if (!part || (part > mnemonic && *part != '_') || !strstr(mnemonic, forms[i].needs))
      continue;
    FREED char *base = xformat("%.*s%s%s", (int)(part - mnemonic), mnemonic, forms[i].base,
                               part + strlen(forms[i].part));
    return find_as(base, forms[i].form, instruction);
  }
  return false;
}
