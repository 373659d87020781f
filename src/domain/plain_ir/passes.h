// The passes over plain IR. Each stands in for the engine's pass of the same name.
#pragma once

#include "domain/plain_ir/outline.h"
#include "domain/plain_ir/splice.h"
#include "protocol/guards.h"
#include "protocol/messages.h"
#include "testcase/testcase.h"

// What a pass looks at.
struct plain_module {
  struct text text; // laid out
  struct outline outline;
  const struct testcase *testcase;
  const struct edit_policy *policy;
};

struct plain_site {
  const struct line *line;
  const char *begin, *end; // these three are its edit, unless the pass has an `apply`
  char *replacement;
  char *label;
  uint32_t weight;
  const struct line *function;
};

struct plain_sites {
  struct plain_site *items;
  size_t count;
};

#define ADD_PLAIN_SITE(sites, ...) ARRAY_PUSH(*(sites), (struct plain_site){.line = __VA_ARGS__})

typedef void plain_list(const struct plain_module *module, struct plain_sites *sites);
typedef void plain_apply(const struct plain_module *module, const struct plain_site *site,
                         struct splices *splices);

// passes.c. The search sees plain_pass_count() sites; the chosen ones borrow from the listed.
void plain_pass_list(const struct plain_module *module, size_t pass, struct plain_sites *sites);
size_t plain_pass_count(size_t pass, const struct plain_sites *sites);
struct plain_sites plain_pass_choose(const struct plain_sites *all, const struct trial *trial);
struct splices plain_pass_apply(const struct plain_module *module, size_t pass,
                                const struct plain_sites *chosen);
void plain_sites_free(struct plain_sites *sites);
void plain_module_free(struct plain_module *module);

// symbols.c
plain_list plain_list_focus, plain_list_functions, plain_list_globals, plain_list_initializers,
    plain_list_arguments, plain_list_conventions;
plain_apply plain_keep_alone, plain_declare;
// code.c
plain_list plain_list_cuts, plain_list_flatten, plain_list_branches, plain_list_exits,
    plain_list_forward, plain_list_returns, plain_list_constants, plain_list_expressions,
    plain_list_operations;
plain_apply plain_flatten, plain_return, plain_cut_keeping_inputs;
// details.c
plain_list plain_list_debug_info, plain_list_attributes, plain_list_metadata, plain_list_header,
    plain_list_linkage, plain_list_flags, plain_list_alignments;
bool plain_has_guarded_attribute(const struct plain_module *module);

// names.c
plain_list plain_list_names;
// Each site is a name that gives way to its replacement, and a line that goes, if it has one. All
// at once, as a name may stand anywhere.
void plain_substitute(const struct plain_module *module, const struct plain_sites *chosen,
                      struct splices *splices);

bool is_calling_convention(struct token word);
bool is_floating_literal(struct token token);
