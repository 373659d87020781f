// Judges all kernels of a module on generated launches, and simplifies a launch that shows wrong
// code.
#pragma once

#include "execute/judge.h"

struct survey {
  // The first wrong code; or else the first kernel that cannot be judged; or else "right".
  struct judgement judgement;
  struct launch launch; // The launch that shows the wrong code.
  size_t kernels, judged_kernels, judged_launches;
};

// The function ends early, with a survey that means nothing, once `is_stopped` returns true.
struct survey survey_kernels(struct module *module, struct assembly *assembly,
                             bool (*is_stopped)(const void *context), const void *context);
// Judges only the kernel of this launch.
struct survey survey_launch(struct module *module, struct assembly *assembly,
                            const struct launch *launch);
void survey_free(struct survey *survey);

// Makes the launch's grid smaller and its buffers shorter, as long as `holds` accepts the launch.
// It first tries to give all work-items the values that `work_item` loads.
void launch_simplify(struct module *module, struct launch *launch, uint32_t work_item,
                     bool (*holds)(void *context, const struct launch *launch), void *context);
