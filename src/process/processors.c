#include "process/processors.h"

#include "support/file.h"
#include "support/list.h"
#include "support/memory.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

static size_t least(size_t one, size_t other) {
  return one < other ? one : other;
}

// Reads a file and splits it at the separators. The list is empty if the file cannot be read.
static struct list read_split(const char *folder, const char *name, const char *separators) {
  enum { MAX_BYTES = 16 << 20 };
  FREED char *path = xformat("%s/%s", folder, name), *error = NULL;
  FREED_BY(text_free) struct text text = {0};
  struct list pieces = {0};
  if (file_read(path, MAX_BYTES, &text, &error))
    list_add_split(&pieces, text.data, separators);
  return pieces;
}

// Returns the number at this index among the words of a file, or 0 if the word is missing or is
// "max".
static long long read_number(const char *folder, const char *name, size_t index) {
  FREED_BY(list_free) struct list words = read_split(folder, name, " \n");
  return index < words.count ? strtoll(words.items[index], NULL, 10) : 0;
}

// Returns the CPU quota of the cgroup in the folder, or SIZE_MAX. The quota is rounded up, because
// a part of a CPU is still worth a worker.
static size_t quota_in(const char *folder, bool is_v2) {
  long long quota = read_number(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
  // Version 2 keeps both numbers in one file, where the period is the second word.
  long long period = read_number(folder, is_v2 ? "cpu.max" : "cpu.cfs_period_us", is_v2);
  return quota > 0 && period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
}

static bool names_cpu(const char *names, size_t length) {
  FREED char *padded = xformat(",%.*s,", (int)length, names);
  return strstr(padded, ",cpu,");
}

// Returns the path of this process's cgroup for CPUs, or NULL. The lines of /proc/self/cgroup are
// NUMBER:CONTROLLERS:PATH, and version 2 lists no controller.
static const char *own_cgroup(const struct list *groups, bool is_v2) {
  for (size_t i = 0; i < groups->count; i++) {
    const char *first = strchr(groups->items[i], ':'),
               *last = first ? strchr(first + 1, ':') : NULL;
    if (last && (is_v2 ? last == first + 1 : names_cpu(first + 1, (size_t)(last - first - 1))))
      return last + 1;
  }
  return NULL;
}

// Returns the smallest quota of the cgroup and of its ancestors under the mount point. A
// container's mount shows only the tree below `top`.
static size_t least_quota_up_to_mount(const char *root, const char *point, const char *top,
                                      const char *group, bool is_v2) {
  const char *below = strcmp(top, "/") == 0 ? group : after_prefix(group, top);
  bool is_visible = below && *below == '/' && !starts_with(below, "/..");
  FREED char *folder = xformat("%s%s%s/", root, point, is_visible ? below : "");
  size_t quota = SIZE_MAX;
  for (char *slash; (slash = strrchr(folder + strlen(root) + strlen(point), '/'));) {
    *slash = '\0';
    quota = least(quota, quota_in(folder, is_v2));
  }
  return quota;
}

// Returns the CPU quota that one mount imposes, or SIZE_MAX. A line of mountinfo reads ID PARENT
// DEVICE TOP POINT ... - TYPE SOURCE OPTIONS.
static size_t quota_of_mount(const char *root, const char *line, const struct list *groups) {
  enum { TOP = 3, POINT = 4 };
  const char *options = strrchr(line, ' ');
  bool is_v2 = strstr(line, " - cgroup2 ");
  bool is_v1 = options && strstr(line, " - cgroup ") && names_cpu(options + 1, strlen(options + 1));
  const char *group = is_v1 || is_v2 ? own_cgroup(groups, is_v2) : NULL;
  FREED_BY(list_free) struct list fields = list_split(line, " ");
  return group && fields.count > POINT
             ? least_quota_up_to_mount(root, fields.items[POINT], fields.items[TOP], group, is_v2)
             : SIZE_MAX;
}

size_t processors_granted(const char *root) {
  const char *slurm = getenv("SLURM_CPUS_PER_TASK");
  long for_task = slurm ? strtol(slurm, NULL, 10) : 0;
  size_t granted = for_task > 0 ? (size_t)for_task : SIZE_MAX;
  FREED_BY(list_free)
  struct list mounts = read_split(root, "proc/self/mountinfo", "\n"),
              groups = read_split(root, "proc/self/cgroup", "\n");
  for (size_t i = 0; i < mounts.count; i++)
    granted = least(granted, quota_of_mount(root, mounts.items[i], &groups));
  return granted;
}

size_t processors_available(void) {
  // One cpu_set_t is too small for a kernel built for more than 1,024 CPUs.
  cpu_set_t allowed[16];
  bool is_known = sched_getaffinity(0, sizeof allowed, allowed) == 0;
  return least(is_known ? (size_t)CPU_COUNT_S(sizeof allowed, allowed) : 1, processors_granted(""));
}
