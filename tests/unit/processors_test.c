#include "process/processors.h"
#include "support/file.h"
#include "support/memory.h"

#include <libgen.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define V2_MOUNT "30 20 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1_MOUNTS                                       \
  "31 20 0:27 / /cg/set rw - cgroup cgroup rw,cpuset\n" \
  "32 20 0:28 / /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"

// `files` are paths and contents in turn, up to a NULL.
static size_t granted(const char *mounts, const char *groups, const char *const *files) {
  char *error = NULL, *root = folder_create_temporary(&error);
  const char *const proc[] = {"proc/self/mountinfo", mounts, "proc/self/cgroup", groups, NULL};
  const char *const *const lists[] = {proc, files};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    for (const char *const *file = lists[i]; *file; file += 2) {
      char *path = xformat("%s/%s", root, file[0]), *copy = xstrdup(path);
      assert_true(folder_create(dirname(copy), &error));
      assert_true(file_replace(path, file[1], strlen(file[1]), &error));
      free(copy);
      free(path);
    }
  }
  size_t count = processors_granted(root);
  folder_remove(root);
  free(root);
  return count;
}

#define GRANTED(mounts, groups, ...) granted(mounts, groups, (const char *[]){__VA_ARGS__, NULL})

static void a_quota_is_rounded_up(void **state) {
  (void)state;
  assert_int_equal(GRANTED(V2_MOUNT, "0::/a\n", "cg/a/cpu.max", "250000 100000\n"), 3);
  assert_int_equal(GRANTED(V2_MOUNT, "0::/a\n", "cg/a/cpu.max", "200000 100000\n"), 2);
  assert_int_equal(GRANTED(V2_MOUNT, "0::/\n", "cg/cpu.max", "1000 100000\n"), 1);
}

static void the_tightest_ancestor_counts_and_no_sibling(void **state) {
  (void)state;
  assert_int_equal(GRANTED(V2_MOUNT, "0::/a/b/c\n", "cg/a/b/c/cpu.max", "max 100000\n",
                           "cg/a/b/cpu.max", "800000 100000\n", "cg/a/cpu.max", "400000 100000\n",
                           "cg/other/cpu.max", "100000 100000\n"),
                   4);
}

static void version_1_follows_the_cpu_controller(void **state) {
  (void)state;
  assert_int_equal(GRANTED(V1_MOUNTS V2_MOUNT, "3:cpuset:/other\n2:cpu,cpuacct:/a/b\n0::/\n",
                           "cg/cpu/a/b/cpu.cfs_quota_us", "-1\n", "cg/cpu/a/b/cpu.cfs_period_us",
                           "100000\n", "cg/cpu/a/cpu.cfs_quota_us", "150000\n",
                           "cg/cpu/a/cpu.cfs_period_us", "50000\n", "cg/cpu/other/cpu.cfs_quota_us",
                           "1\n", "cg/cpu/other/cpu.cfs_period_us", "1\n"),
                   3);
}

static void a_container_sees_only_its_own_part_of_the_tree(void **state) {
  (void)state;
  static const char mount[] = "30 20 0:26 /box/7 /cg rw - cgroup2 cgroup2 rw\n";
  assert_int_equal(GRANTED(mount, "0::/box/7\n", "cg/cpu.max", "5 1\n"), 5);
  assert_int_equal(
      GRANTED(mount, "0::/box/7/job\n", "cg/cpu.max", "5 1\n", "cg/job/cpu.max", "2 1\n"), 2);
}

static void what_cannot_be_read_limits_nothing(void **state) {
  (void)state;
  assert_int_equal(processors_granted("/nonexistent"), SIZE_MAX);
  assert_int_equal(GRANTED(V2_MOUNT, "0::/\n", "cg/cpu.max", "max 100000\n"), SIZE_MAX);
  assert_int_equal(GRANTED(V2_MOUNT, "0::/\n", "cg/cpu.max", "100 0\n"), SIZE_MAX);
  assert_int_equal(GRANTED("x\n - cgroup2 \n", "junk\n0::/\n", "cg/cpu.max", "1 1\n"), SIZE_MAX);
}

static void slurm_can_only_lower_the_count(void **state) {
  (void)state;
  static const struct {
    const char *value;
    size_t count;
  } rows[] = {{"2", 2}, {"9", 4}, {"0", 4}, {"-1", 4}, {"many", 4}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    setenv("SLURM_CPUS_PER_TASK", rows[i].value, true);
    assert_int_equal(GRANTED(V2_MOUNT, "0::/\n", "cg/cpu.max", "4 1\n"), rows[i].count);
  }
  unsetenv("SLURM_CPUS_PER_TASK");
}

static void the_affinity_mask_counts(void **state) {
  (void)state;
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET((size_t)sched_getcpu(), &one);
  assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
  assert_int_equal(processors_available(), 1);
}

int main(void) {
  unsetenv("SLURM_CPUS_PER_TASK");
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_quota_is_rounded_up),
      cmocka_unit_test(the_tightest_ancestor_counts_and_no_sibling),
      cmocka_unit_test(version_1_follows_the_cpu_controller),
      cmocka_unit_test(a_container_sees_only_its_own_part_of_the_tree),
      cmocka_unit_test(what_cannot_be_read_limits_nothing),
      cmocka_unit_test(slurm_can_only_lower_the_count),
      cmocka_unit_test(the_affinity_mask_counts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
