// Declares the passes over plain IR, which is IR that is edited as text. Each pass stands in for
// the engine's pass of the same name. A pass has a function that lists its sites, and may have a
// function that applies its edit at one site; passes.c pairs them.
#pragma once

#include "format/text_ir/outline.h"
#include "protocol/guards.h"
#include "protocol/messages.h"
#include "syntax/splice.h"
#include "toolchain/testcase.h"

// This is the module that a pass looks at, with its test case and the policy for edits.
struct plain_module {
  struct text text; // layout_module() has laid out this text.
  struct outline outline;
  const struct testcase *testcase;
  const struct edit_policy *policy;
};

struct plain_site {
  const struct line *line;
  // Unless the pass has an `apply` function, its edit puts `replacement` in the place of the text
  // from `begin` to `end`.
  const char *begin, *end;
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

// passes.c runs the passes. The search sees plain_pass_count() sites, which may be fewer than were
// listed. The chosen sites borrow their strings from the listed sites.
bool plain_has_pass(size_t pass);
void plain_pass_list(const struct plain_module *module, size_t pass, struct plain_sites *sites);
size_t plain_pass_count(size_t pass, const struct plain_sites *sites);
struct plain_sites plain_pass_choose(const struct plain_sites *all, const struct trial *trial);
struct splices plain_pass_apply(const struct plain_module *module, size_t pass,
                                const struct plain_sites *chosen);
void plain_sites_free(struct plain_sites *sites);
void plain_module_free(struct plain_module *module);

// symbols.c has the passes over functions and variables.
plain_list plain_list_focus, plain_list_functions, plain_list_globals, plain_list_initializers,
    plain_list_arguments, plain_list_conventions;
plain_apply plain_keep_alone, plain_declare;
// code.c has the passes over instructions and blocks.
plain_list plain_list_cuts, plain_list_flatten, plain_list_branches, plain_list_exits,
    plain_list_forward, plain_list_returns, plain_list_constants, plain_list_expressions,
    plain_list_operations;
plain_apply plain_flatten, plain_return, plain_cut_keeping_inputs;
// details.c has the passes over attributes, metadata and keywords.
plain_list plain_list_debug_info, plain_list_attributes, plain_list_metadata, plain_list_header,
    plain_list_linkage, plain_list_flags, plain_list_alignments;
bool plain_has_guarded_attribute(const struct plain_module *module);

// names.c has the pass that gives regular names.
plain_list plain_list_names;
// Replaces the name at each chosen site with the site's replacement, and removes the site's line if
// it has one. All sites are applied at once, as a name may be used anywhere in the module.
void plain_substitute(const struct plain_module *module, const struct plain_sites *chosen,
                      struct splices *splices);

bool is_calling_convention(struct token word);
// Whether the token is a floating-point literal other than 0.000000e+00 and 1.000000e+00.
bool is_nontrivial_float_literal(struct token token);
