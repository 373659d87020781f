#include "diagnostics/kernel_usage.h"

#include "support/text.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// clang-format off
const struct metric_info metric_infos[METRIC_COUNT] = {
    [METRIC_VGPRS] = {"vgprs", "VGPRs", "NumVgprs: ", .key = "vgpr_count:"},
    [METRIC_SGPRS] = {"sgprs", "SGPRs", "NumSgprs: ", .key = "sgpr_count:"},
    [METRIC_SPILLS] = {"spills", "spills", .key = "gpr_spill_count:"}, // of both kinds
    [METRIC_SCRATCH] = {"scratch", "bytes of scratch", "ScratchSize: ", .key = "private_segment_fixed_size:"},
    [METRIC_LDS] = {"lds", "bytes of LDS", "LDSByteSize: ", .key = "group_segment_fixed_size:"},
    [METRIC_OCCUPANCY] = {"occupancy", "waves per SIMD", "Occupancy: ", .is_better_if_higher = true},
    [METRIC_CODE_SIZE] = {"code-size", "bytes of code", .comment = "codeLenInByte = "},
    [METRIC_TIME] = {"time", .unit = "s of processor time"},
};
// clang-format on

static char *name_at(const char *at) {
  at += strspn(at, " '\"");
  return xstrndup(at, strcspn(at, "'\"\n"));
}

// From LLVM 20 on, a kernel with calls has expressions in its comments.
static void read_comment(const char *line, struct kernel_usage *usage) {
  line += starts_with(line, "; Total") ? strlen("; Total") : strlen("; ");
  for (size_t i = 0; i < METRIC_COUNT; i++) {
    const char *value =
        metric_infos[i].comment ? after_prefix(line, metric_infos[i].comment) : NULL;
    if (value && isdigit((unsigned char)*value) &&
        strchr(" \n", value[strspn(value, "0123456789")]))
      usage->values[i] = strtod(value, NULL);
  }
}

static struct kernel_usage unknown_usage(void) {
  struct kernel_usage usage = {0};
  for (size_t i = 0; i < METRIC_COUNT; i++)
    usage.values[i] = -1;
  return usage;
}

static void add_entry(struct kernel_usages *all, struct kernel_usage *entry) {
  struct kernel_usage *usage =
      (struct kernel_usage *)(entry->name ? kernel_usages_find(all, entry->name) : NULL);
  for (size_t i = 0; usage && i < METRIC_COUNT; i++)
    usage->values[i] = usage->values[i] < 0 ? entry->values[i] : usage->values[i];
  free(entry->name);
  *entry = unknown_usage();
}

// The kernels of HSA's metadata are a YAML list; their own keys start in the fifth column.
static void read_metadata(const char *list, struct kernel_usages *all) {
  enum { KEY = 5 };
  struct kernel_usage entry = unknown_usage();
  for (const char *line = line_after(list); *line == ' '; line = line_after(line)) {
    if (starts_with(line, "  - "))
      add_entry(all, &entry);
    if (!starts_with(line, "  - .") && !starts_with(line, "    ."))
      continue;
    if (starts_with(line + KEY, "name:"))
      replace_string(&entry.name, name_at(line + KEY + strlen("name:")));
    for (size_t i = 0; i < METRIC_COUNT; i++) {
      const char *value = metric_infos[i].key && line[KEY]
                              ? after_prefix(line + KEY + (i == METRIC_SPILLS), metric_infos[i].key)
                              : NULL;
      if (value)
        entry.values[i] = (entry.values[i] > 0 ? entry.values[i] : 0) + strtod(value, NULL);
    }
  }
  add_entry(all, &entry);
}

struct kernel_usages kernel_usages_read(const char *assembly) {
  static const char opening[] = "; -- Begin function ";
  struct kernel_usages all = {0};
  const char *function = NULL, *begin = NULL;
  bool is_in_info = false;
  FOR_LINES(line, assembly) {
    const char *found = memmem(line, strcspn(line, "\n"), opening, strlen(opening));
    function = found ? found + strlen(opening) : function;
    begin = found ? line : begin;
    is_in_info &= *line == ';';
    if (function && starts_with(line, "; Kernel info:")) {
      struct kernel_usage usage = unknown_usage();
      usage.name = name_at(function);
      usage.begin = begin;
      usage.end = line;
      ARRAY_PUSH(all, usage);
      is_in_info = true;
    } else if (is_in_info && starts_with(line, "; ")) {
      read_comment(line, &all.items[all.count - 1]);
    } else if (starts_with(line, "amdhsa.kernels:")) {
      read_metadata(line, &all);
    }
  }
  return all;
}

const struct kernel_usage *kernel_usages_find(const struct kernel_usages *all, const char *name) {
  FOR_ITEMS(usage, *all)
    if (strcmp(usage->name, name) == 0)
      return usage;
  return NULL;
}

void kernel_usages_free(struct kernel_usages *all) {
  FOR_ITEMS(usage, *all)
    free(usage->name);
  free(all->items);
  *all = (struct kernel_usages){0};
}

char *metric_number(enum metric metric, double value) {
  return xformat("%.*f", metric == METRIC_TIME ? 2 : 0, value);
}

char *metric_describe(enum metric metric, double value) {
  FREED char *number = metric_number(metric, value);
  return xformat("%s %s", number, metric_infos[metric].unit);
}
