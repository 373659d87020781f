// Gives tests the two halves of execute/ apart.
//
//   run_kernel reference FILE   prints a generated launch of the module's first kernel, and the
//   bytes
//                               that the reference leaves in each buffer; ".." is a byte left open
//   run_kernel directed         runs the cases of tests/execute/directed.py from standard input,
//   and
//                               names each mnemonic that has none
//   run_kernel planted          plants a fault in each row in turn, and names those that no case
//   notices
#include "execute/generator.h"
#include "execute/isa/rows.h"
#include "support/file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static int print_reference(const char *path) {
  FREED_BY(text_free) struct text text = {0};
  FREED char *error = NULL;
  if (!file_read(path, SIZE_MAX, &text, &error))
    return EXIT_FAILURE;
  FREED_BY(module_free) struct module *module = module_read(text.data, 0);
  size_t index = 0;
  while (!module->functions.items[index]->is_kernel)
    index++;
  uint64_t steps = 0;
  FREED_BY(launch_free)
  struct launch launch = launch_generate(
      module, module_function(module, module->functions.items[index]->name), 0, &steps);
  FREED_BY(expectation_free)
  struct expectation expectation = expectation_of(module, &launch, STEPS_IF_GIVEN, NO_WORK_ITEM);
  json_t *buffers = json_array();
  FOR_ITEMS(region, expectation.execution.arguments) {
    FREED_BY(text_free) struct text bytes = {0};
    text_add(&bytes, "");
    for (size_t i = 0; i < region->size; i++)
      text_format(&bytes, region->cells[i].state == DEFINED ? "%02x" : "..", region->bytes[i]);
    json_array_append_new(buffers, json_string(bytes.data));
  }
  json_t *all = json_pack("{so so ss?}", "launch", launch_to_json(&launch), "buffers", buffers,
                          "why", expectation.execution.why);
  json_dumpf(all, stdout, 0);
  json_decref(all);
  return EXIT_SUCCESS;
}

// A case has the mnemonics that it is about, its assembly, its launch, and the words that the first
// buffer must have afterwards. Each word is an index, a mask and a value.
static bool passes(const json_t *test, bool tells) {
  FREED_BY(assembly_free)
  struct assembly *assembly = assembly_read(json_string_value(json_object_get(test, "assembly")),
                                            /*is_target_stripped=*/false);
  const char *given = json_string_value(json_object_get(test, "launch")),
             *name = json_string_value(json_object_get(test, "name"));
  FREED_BY(launch_free) struct launch launch = {0};
  FREED char *error = NULL;
  if (!launch_from_text(given, strlen(given), &launch, &error))
    abort();
  FREED_BY(execution_free)
  struct execution run = executor_run(assembly, "k", &launch,
                                      &(struct executor_options){10000, .watched = NO_WORK_ITEM});
  if (run.ending != ENDED && tells)
    printf("%s: %s\n", name, run.why);
  const json_t *words = json_object_get(test, "words");
  for (size_t i = 0; run.ending == ENDED && i < json_array_size(words); i++) {
    json_int_t index, mask, expected;
    uint32_t actual;
    json_unpack(json_array_get(words, i), "[III]", &index, &mask, &expected);
    memcpy(&actual, run.arguments.items->bytes + 4 * index, sizeof actual);
    if ((actual & mask) == expected)
      continue;
    if (tells)
      printf("%s: word %lld is %#x, and should be %#llx\n", name, index, actual, expected);
    return false;
  }
  return run.ending == ENDED;
}

static bool is_about(const json_t *test, const char *mnemonic) {
  const json_t *about = json_object_get(test, "about");
  for (size_t i = 0; i < json_array_size(about); i++)
    if (strcmp(json_string_value(json_array_get(about, i)), mnemonic) == 0)
      return true;
  return false;
}

// Returns the number of cases about the mnemonic. With `failed`, also runs them.
static size_t count_cases(const json_t *cases, const char *mnemonic, bool *failed) {
  size_t count = 0;
  for (size_t i = 0; i < json_array_size(cases); i++) {
    if (!is_about(json_array_get(cases, i), mnemonic))
      continue;
    count++;
    if (failed && !*failed)
      *failed = !passes(json_array_get(cases, i), /*tells=*/false);
  }
  return count;
}

static int run_directed(const json_t *cases) {
  size_t faults = 0, mnemonics = 0;
  for (size_t i = 0; i < json_array_size(cases); i++)
    faults += !passes(json_array_get(cases, i), /*tells=*/true);
  for (size_t table = 0; table < COUNT_OF(row_tables); table++) {
    for (const struct row *row = row_tables[table]; row->names; row++) {
      FREED_BY(list_free) struct list names = row_mnemonics(row);
      mnemonics += names.count;
      FOR_ITEMS(name, names)
        if (!count_cases(cases, *name, NULL) && ++faults)
          printf("%s has no case\n", *name);
    }
  }
  printf("%zu cases for %zu mnemonics, %zu faults\n", json_array_size(cases), mnemonics, faults);
  return faults ? EXIT_FAILURE : EXIT_SUCCESS;
}

static double value_of_row(const struct row *row, struct lane *lane) {
  return row->real ? row->real(lane) : row->integer ? (double)row->integer(lane) : 0;
}

// Many rows differ only in their types, so that the function of one would be no fault in the other.
static bool does_the_same(const struct row *row, const struct row *other) {
  if (row->execute != execute_arithmetic)
    return other->execute == row->execute && other->number == row->number &&
           other->options == row->options;
  FREED_BY(list_free) struct list names = row_mnemonics(row);
  struct machine_instruction instruction = {0};
  row_find(names.items[0], &instruction);
  bool is_same = true;
  for (int turn = 0; turn < 6; turn++) {
    int128 integers[] = {0x81f3, 5, 0x21f};
    double reals[] = {-2.75, 1.5, NAN};
    struct lane lane = {integers[turn % 3],
                        integers[turn / 2],
                        integers[2 - turn % 3],
                        reals[turn % 3],
                        reals[turn / 2],
                        reals[1 - turn % 2],
                        32,
                        37,
                        turn % 2,
                        &instruction},
                copy = lane;
    double one = value_of_row(row, &lane), two = value_of_row(other, &copy);
    is_same &= one == two || (isnan(one) && isnan(two));
  }
  return is_same;
}

// The fault is the likeliest slip in a table: the row does what the next row of its sort does.
static void plant_fault(struct row *row, const struct row *first) {
  const struct row *other = row;
  do
    other = other[1].names ? other + 1 : first;
  while (other != row && (!other->real != !row->real || does_the_same(row, other)));
  if (row->execute == execute_arithmetic) {
    row->integer = other->integer;
    row->real = other->real;
  } else {
    *row = (struct row){row->names,     row->variants, row->signature,
                        other->options, other->number, .execute = other->execute};
  }
}

static int run_planted(const json_t *cases) {
  size_t rows = 0, noticed = 0;
  for (size_t table = 0; table < COUNT_OF(row_tables); table++) {
    for (struct row *row = row_tables[table]; row->names; row++) {
      FREED_BY(list_free) struct list names = row_mnemonics(row);
      struct row sound = *row;
      bool failed = false;
      plant_fault(row, row_tables[table]);
      FOR_ITEMS(name, names)
        count_cases(cases, *name, &failed);
      *row = sound;
      rows++;
      noticed += failed;
      if (!failed)
        printf("no case notices a fault in %s\n", row->names);
    }
  }
  printf("%zu of %zu planted faults are noticed\n", noticed, rows);
  return 100 * noticed >= 95 * rows ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
  if (argc == 3)
    return print_reference(argv[2]);
  json_t *cases = json_loadf(stdin, 0, NULL);
  int status = argc != 2 || !cases               ? EXIT_FAILURE
               : strcmp(argv[1], "planted") == 0 ? run_planted(cases)
                                                 : run_directed(cases);
  json_decref(cases);
  return status;
}
