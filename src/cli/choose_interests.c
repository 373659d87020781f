#include "cli/choose_interests.h"

#include "cli/option_values.h"
#include "protocol/guards.h"
#include "support/error.h"
#include "support/file.h"
#include "syntax/lookalikes.h"

static bool read_launch(struct options *options, char **error) {
  enum { MAX_BYTES = 8 * MAX_LAUNCH_BYTES };
  FREED_BY(text_free) struct text content = {0};
  FREED char *reason = NULL;
  if (!file_read(options->launch_path, MAX_BYTES, &content, error))
    return false;
  text_add(&content, "");
  lookalikes_replace(&content);
  return launch_from_text(content.data, content.length, &options->launch, &reason) ||
         FAIL(error, "--launch: %s is not valid: %s", options->launch_path, reason);
}

static const struct launch *given_launch(const struct options *options) {
  return options->launch_path ? &options->launch : NULL;
}

// Adds the interest that runs the compile command. No such interest is added if only scripts judge.
static bool add_main_interest(struct options *options, char **error) {
  struct settings *settings = &options->settings;
  struct interest *interest = NULL;
  if (options->wrong_code) {
    interest = interest_in_wrong_code(
        (struct wrong_code_options){given_launch(options), .holds_cures = !settings->is_loose,
                                    .keeps_names = !settings->anonymizes});
  } else if (options->worse && settings->compilers.good) {
    // While kernels keep their names, each candidate is measured in the same kernel as the input.
    // --anonymize must rename them, and then the kernel with the widest gap counts.
    struct worse_options worse = {.keeps_names = options->keeps_abi || !settings->anonymizes,
                                  .jobs = settings->jobs};
    if (!value_worse(options->worse, &worse, error))
      return false;
    interest = interest_in_worse(settings->compilers.good, worse);
  } else if (options->output_patterns.count) {
    interest = interest_in_output(&options->output_patterns, error);
    if (!interest)
      return false;
  } else if (settings->asks_for_failure || !options->scripts.count) {
    // The failure must keep the input's signature, unless --loose accepts any failure that meets
    // the conditions, or a script decides which failure is the right one.
    interest = interest_in_failure(
        (struct failure_options){.oracle = settings->oracle,
                                 .holds_signature = !settings->is_loose && !options->scripts.count,
                                 .counts_hangs = settings->limits.timeout_seconds > 0 ||
                                                 oracle_asks_for_hang(settings->oracle),
                                 .reads_past_first_error = options->reads_past_first_error});
  }
  if (interest)
    interests_add(&settings->interests, interest);
  return true;
}

// Interests are asked in order, so the compile command comes before the scripts, which cost more.
bool choose_interests(struct options *options, char **error) {
  struct interests *interests = &options->settings.interests;
  struct toolchain *good = options->settings.compilers.good;
  if ((options->launch_path && !read_launch(options, error)) || !add_main_interest(options, error))
    return false;
  if (options->scripts.count && options->keeps_abi && !options->wrong_code)
    interests_add(interests, interest_in_defined_behaviour(given_launch(options)));
  if (options->scripts.count)
    interests_add(interests, interest_in_scripts(&options->scripts, &options->script_arguments));
  // The interest of --worse runs the good compiler itself.
  if (good && !options->worse)
    interests_add(interests, interest_in_good(good));
  // Under --keep-abi a host program must still be able to run the kernels.
  if (options->keeps_abi)
    interests->guards = GUARDS_OF_LAUNCH | GUARD_KERNEL_NAMES;
  return true;
}
