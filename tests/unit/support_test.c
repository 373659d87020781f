#include "protocol/messages.h"
#include "support/file.h"
#include "support/map.h"
#include "support/memory.h"
#include "support/printable.h"
#include "syntax/command_flags.h"
#include "syntax/gpus.h"
#include "syntax/operation_names.h"
#include "syntax/token_weights.h"
#include "syntax/tokens.h"
#include "syntax/triple.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cmocka.h>

static void assert_and_free(char *actual, const char *expected) {
  assert_string_equal(actual, expected);
  free(actual);
}

static void a_flag_replaces_its_namesake_in_place(void **state) {
  (void)state;
  struct list flags = {0};
  list_add_split(&flags,
                 "-O2 -mcpu=gfx900 -mattr=+a -global-isel-abort=0 -mattr=-b,+c -global-isel=false",
                 " ");
  struct list features = {0};
  flags_list_features(&flags, &features);
  assert_and_free(list_join(&features, ","), "+a,-b,+c");
  list_free(&features);
  assert_false(flags_enabled(&flags, "global-isel"));
  flags_set(&flags, "-O0");
  flags_set(&flags, "-mattr=+d");
  flags_set(&flags, "-global-isel");
  flags_set(&flags, "-new");
  assert_and_free(list_join(&flags, " "),
                  "-O0 -mcpu=gfx900 -mattr=+d -global-isel-abort=0 -global-isel -new");
  assert_true(flags_enabled(&flags, "global-isel"));
  assert_null(flags_get(&flags, "mcp"));
  list_free(&flags);
}

static void triples_and_gpus_name_each_other(void **state) {
  (void)state;
  static const char *const pairs[][2] = {
      {"gfx900", "amdgpu9.00-amd-amdhsa"},    {"gfx90a", "amdgpu9.0a-amd-amdhsa"},
      {"gfx1030", "amdgpu10.30-amd-amdhsa"},  {"gfx1250-strict", "amdgpu12.50s-amd-amdhsa"},
      {"gfx9-generic", "amdgpu9-amd-amdhsa"}, {"gfx10-3-generic", "amdgpu10.3-amd-amdhsa"},
      {"fiji", "amdgpu8.03-amd-amdhsa"}};
  for (size_t i = 0; i < COUNT_OF(pairs); i++) {
    char *triple = triple_with_gpu("amdgcn-amd-amdhsa", pairs[i][0]),
         *gpu = triple_gpu(pairs[i][1]), *plain = triple_without_gpu(pairs[i][1]);
    assert_string_equal(triple, pairs[i][1]);
    assert_true(gpu_same(gpu, pairs[i][0]));
    assert_string_equal(plain, "amdgcn-amd-amdhsa");
    free(triple);
    free(gpu);
    free(plain);
  }
  assert_null(triple_with_gpu("amdgcn", "generic"));
  assert_null(triple_with_gpu("r600--", "gfx900"));
  static const char *const nameless[] = {"amdgcn", "amdgpu-amd-amdhsa", "amdgpu8", "r600--"};
  for (size_t i = 0; i < COUNT_OF(nameless); i++) {
    char *gpu = triple_gpu(nameless[i]);
    assert_string_equal(gpu, "");
    free(gpu);
  }
}

static void floats_of_every_spelling_are_numbers(void **state) {
  (void)state;
  size_t count = 0;
  FOR_TOKENS(token, "f0x3EAAAAAB +inf -inf +qnan 1.000000e-01 1.0e+00 0xH3C00") {
    assert_int_equal(token.kind, TOKEN_NUMBER);
    count++;
  }
  assert_int_equal(count, 7);
}

static void splits_printed_ir_into_tokens(void **state) {
  (void)state;
  struct list seen = {0};
  FOR_TOKENS(token, "\"a b\":\n  %\"x;y\" = fadd <2 x float> -1.5e+00, @g.1, !dbg !7 #0 ; note")
    list_adopt(&seen, token_copy(token));
  assert_and_free(list_join(&seen, "|"),
                  "\"a b\":|\n|%\"x;y\"|=|fadd|<|2|x|float|>|-1.5e+00|,|@g.1|,|!dbg|!7|#0");
  list_free(&seen);
  assert_string_equal(token_closing(token_at("{ [2 x i8], <{ }> } rest")).end, " rest");
  assert_false(token_in(token_at("add"), " fadd added "));
  assert_false(line_has("%load = add\nload", " load "));
}

static void shows_bad_bytes_as_text(void **state) {
  (void)state;
  assert_and_free(printable("caf\xc3\xa9\t\xf0\x9f\x99\x82\n"), "caf\xc3\xa9\t\xf0\x9f\x99\x82\n");
  assert_and_free(printable("\033[2J\r\x7f"), "\\x1b[2J\\x0d\\x7f");
  assert_and_free(printable("\xc2\x9b \xc0\xaf \xed\xa0\x80 \xe2\x80\xa8 \xe2"),
                  "\\xc2\\x9b \\xc0\\xaf \\xed\\xa0\\x80 \\xe2\\x80\\xa8 \\xe2");
}

static void a_map_keeps_what_it_is_given(void **state) {
  (void)state;
  struct map map = {0};
  for (uintptr_t key = 1; key <= 5000; key++)
    map_put_word(&map, key * 64, key);
  map_put_word(&map, 64, 9);
  assert_int_equal(map.count, 5000);
  assert_int_equal(map_get_word(&map, 64), 9);
  assert_int_equal(map_get_word(&map, 320000), 5000);
  assert_int_equal(map_get_word(&map, 65), 0);
  map_free(&map);
}

static void messages_arrive_as_they_were_sent(void **state) {
  (void)state;
  int ends[2];
  assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
  struct message sent[] = {{MESSAGE_EDIT, .edit = PASS_cuts, .bytes = {"BC\0x", 4, 0}},
                           {MESSAGE_CONFIGURE, .strings = {(char *[]){"-O0", "", "-S"}, 3}}},
                 received[2];
  assert_true(messages_send(ends[0], sent, 2));
  close(ends[0]);
  assert_true(message_receive(ends[1], &received[0]));
  assert_true(message_receive(ends[1], &received[1]));
  assert_int_equal(received[0].edit, PASS_cuts);
  assert_memory_equal(received[0].bytes.data, "BC\0x", 5);
  assert_int_equal(received[1].kind, MESSAGE_CONFIGURE);
  assert_and_free(list_join(&received[1].strings, " "), "-O0  -S");
  assert_false(message_receive(ends[1], &(struct message){0}));
  close(ends[1]);
  list_free(&received[1].strings);
  text_free(&received[0].bytes);
  text_free(&received[1].bytes);
}

static unsigned weight_of(const char *line) {
  unsigned weight = 0;
  struct token previous = token_at("");
  FOR_LINE_TOKENS(token, line) {
    weight += token_weight(token, previous);
    previous = token;
  }
  return weight;
}

static void plainer_text_weighs_less(void **state) {
  (void)state;
  static const char *const pairs[][2] = {{"%a = add i32 %b, 0", "%a = xor i32 %b, 0"},
                                         {"icmp eq", "icmp ult"},
                                         {"0", "1"},
                                         {"1", "2"},
                                         {"2", "4096"},
                                         {"i32", "i64"},
                                         {"i64", "i128"},
                                         {"i8", "b8"},
                                         {"float", "double"},
                                         {"double", "fp128"},
                                         {"double", "float float float"},
                                         {"monotonic", "seq_cst"},
                                         {"@g = external global i8", "@g = global i8 0"},
                                         {"i32 %a, i32 %b, i32 %c", "poison"},
                                         {"inreg inreg inreg inreg", "amdgpu_kernel"}};
  for (size_t i = 0; i < COUNT_OF(pairs); i++)
    if (weight_of(pairs[i][0]) >= weight_of(pairs[i][1]))
      fail_msg("%s should weigh less than %s", pairs[i][0], pairs[i][1]);
  assert_int_equal(weight_of("align 4"), weight_of("align 4096"));
  assert_string_equal(plainest_operation(token_at("ugt"), token_at("fcmp")), "oeq");
  assert_string_equal(plainest_operation(token_at("ugt"), token_at("icmp")), "eq");
  assert_null(plainest_operation(token_at("add"), token_at("=")));
}

static void a_node_resembles_the_ir_that_it_came_from(void **state) {
  (void)state;
  assert_and_free(operation_normalize("G_FP_TO_UINT"), "gfptouint");
  assert_int_equal(operation_longest_word("gfptouint", "or fptoui int"), 6);
  assert_int_equal(operation_longest_word("gfptouint", "load"), 0);
  assert_int_equal(operation_intrinsic_letters("fsin", "llvm.sin.f64"), 3);
  assert_int_equal(operation_intrinsic_letters("fsin", "my.sin"), 0);
  assert_int_equal(operation_intrinsic_letters("xor", "llvm.vp.or"), 0);
}

static void a_file_that_cannot_be_opened_names_the_limit(void **state) {
  (void)state;
  struct rlimit before;
  assert_int_equal(getrlimit(RLIMIT_NOFILE, &before), 0);
  assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, before.rlim_max}), 0);
  char *error = NULL;
  bool is_written = file_replace("/dev/null", "", 0, &error);
  assert_int_equal(setrlimit(RLIMIT_NOFILE, &before), 0);
  assert_false(is_written);
  assert_and_free(error, "cannot write /dev/null: Too many open files "
                         "(raise the limit on open files, ulimit -n)");
}

static void gpus_are_sorted_by_generation(void **state) {
  (void)state;
  struct list gpus = list_split("gfx1310 gfx1250-strict gfx10-3-generic gfx1250 gfx90a", " ");
  gpus_sort(&gpus);
  assert_and_free(list_join(&gpus, " "), "gfx90a gfx10-3-generic gfx1250 gfx1250-strict gfx1310");
  list_free(&gpus);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(plainer_text_weighs_less),
      cmocka_unit_test(a_node_resembles_the_ir_that_it_came_from),
      cmocka_unit_test(a_flag_replaces_its_namesake_in_place),
      cmocka_unit_test(triples_and_gpus_name_each_other),
      cmocka_unit_test(gpus_are_sorted_by_generation),
      cmocka_unit_test(floats_of_every_spelling_are_numbers),
      cmocka_unit_test(splits_printed_ir_into_tokens),
      cmocka_unit_test(a_file_that_cannot_be_opened_names_the_limit),
      cmocka_unit_test(shows_bad_bytes_as_text),
      cmocka_unit_test(a_map_keeps_what_it_is_given),
      cmocka_unit_test(messages_arrive_as_they_were_sent),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
