#include "diagnostics/kernel_usage.h"

#include "diagnostics/assembly_symbols.h"
#include "diagnostics/occupancy.h"
#include "support/text.h"
#include "syntax/tokens.h"

#include <string.h>

// clang-format off
const struct metric_info metric_infos[METRIC_COUNT] = {
    [METRIC_VGPRS] = {"vgprs", "VGPRs", "NumVgprs: ", .key = "vgpr_count:"},
    [METRIC_SGPRS] = {"sgprs", "SGPRs", "NumSgprs: ", .key = "sgpr_count:"},
    // The key matches SGPR and VGPR spills.
    [METRIC_SPILLS] = {"spills", "spills", .key = "gpr_spill_count:"},
    [METRIC_SCRATCH] = {"scratch", "bytes of scratch", "ScratchSize: ", .key = "private_segment_fixed_size:"},
    [METRIC_LDS] = {"lds", "bytes of LDS", "LDSByteSize: ", .key = "group_segment_fixed_size:"},
    [METRIC_OCCUPANCY] = {"occupancy", "waves per SIMD", "Occupancy: ", .is_better_if_higher = true},
    [METRIC_CODE_SIZE] = {"code-size", "bytes of code", .comment = "codeLenInByte = "},
    [METRIC_TIME] = {"time", .unit = "s of processor time"},
};
// clang-format on

// YAML gives a name that could pass for another type a tag, as in `!str n`.
static char *name_at(const char *at) {
  at += strspn(at, " ");
  at += starts_with(at, "!str ") ? strlen("!str ") : 0;
  at += strspn(at, "'\"");
  return xstrndup(at, strcspn(at, "'\"\n"));
}

// Reads a metric from a comment such as "; NumVgprs: 45". From LLVM 20 on, the comments of a kernel
// with calls hold expressions, and the SGPRs are called a total. The total of VGPRs is not wanted,
// as it includes the AGPRs.
static void read_comment(const char *line, struct assembly_symbols *symbols,
                         struct kernel_usage *usage) {
  line += starts_with(line, "; TotalNumSgprs") ? strlen("; Total") : strlen("; ");
  for (size_t i = 0; i < METRIC_COUNT; i++) {
    const char *value =
        metric_infos[i].comment ? after_prefix(line, metric_infos[i].comment) : NULL;
    if (value && i == METRIC_OCCUPANCY)
      usage->occupancy = value;
    if (value)
      usage->values[i] = (double)assembly_evaluate(symbols, &value);
  }
}

static struct kernel_usage unknown_usage(void) {
  struct kernel_usage usage = {0};
  for (size_t i = 0; i < METRIC_COUNT; i++)
    usage.values[i] = -1;
  return usage;
}

// Gives a kernel the values of its metadata entry that its comments lacked, and resets the entry.
static void merge_metadata_entry(struct kernel_usages *all, struct kernel_usage *entry) {
  struct kernel_usage *usage =
      (struct kernel_usage *)(entry->name ? kernel_usages_find(all, entry->name) : NULL);
  for (size_t i = 0; usage && i < METRIC_COUNT; i++)
    usage->values[i] = usage->values[i] < 0 ? entry->values[i] : usage->values[i];
  if (usage && usage->occupancy && usage->values[METRIC_OCCUPANCY] < 0)
    usage->values[METRIC_OCCUPANCY] = (double)occupancy_evaluate(
        usage->occupancy, (long)entry->values[METRIC_SGPRS], (long)entry->values[METRIC_VGPRS]);
  free(entry->name);
  *entry = unknown_usage();
}

// Reads the YAML list of kernels in the HSA metadata. A kernel's own keys have their dot in the
// fifth column; deeper keys describe its arguments.
static void read_metadata(const char *list, struct kernel_usages *all) {
  enum { KEY_OFFSET = 5 };
  struct kernel_usage entry = unknown_usage();
  for (const char *line = line_after(list); *line == ' '; line = line_after(line)) {
    if (starts_with(line, "  - "))
      merge_metadata_entry(all, &entry);
    if (!starts_with(line, "  - .") && !starts_with(line, "    ."))
      continue;
    if (starts_with(line + KEY_OFFSET, "name:"))
      replace_string(&entry.name, name_at(line + KEY_OFFSET + strlen("name:")));
    for (size_t i = 0; i < METRIC_COUNT; i++) {
      // The key of spills lacks its first letter, so that "sgpr_spill_count" and "vgpr_spill_count"
      // both match it, and their values are added.
      const char *value =
          metric_infos[i].key && line[KEY_OFFSET]
              ? after_prefix(line + KEY_OFFSET + (i == METRIC_SPILLS), metric_infos[i].key)
              : NULL;
      if (value)
        entry.values[i] = (entry.values[i] > 0 ? entry.values[i] : 0) + strtod(value, NULL);
    }
  }
  merge_metadata_entry(all, &entry);
}

// llc prints a block of comments, "; Kernel info:", after the code of each kernel. The metadata of
// all kernels comes at the end, and supplies the values that the comments lack.
struct kernel_usages kernel_usages_read(const char *assembly) {
  static const char opening[] = "; -- Begin function ";
  struct kernel_usages all = {0};
  const char *function = NULL, *begin = NULL;
  bool is_in_info = false;
  FREED_BY(assembly_symbols_free) struct assembly_symbols symbols = {.assembly = assembly};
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
      read_comment(line, &symbols, &all.items[all.count - 1]);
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
