// Tells a GPU's generation and wave sizes from its name, and finds such names in a text. Also
// chooses the GPUs that stand for all the others in the matrix of where a module fails.
#pragma once

#include "support/list.h"

// Returns 9 for gfx90a and 11 for gfx11-generic. Returns 0 for other kinds of name, such as fiji.
int gpu_generation(const char *name);
// Whether the GPU runs both wave32, which is then its default, and wave64.
bool gpu_has_two_waves(const char *name);
int gpu_default_wave(const char *name);

// Adds the representative GPUs among `known` to `chosen`, unless they are there already.
void gpus_choose(const struct list *known, struct list *chosen);
// Sorts the GPUs, oldest first.
void gpus_sort(struct list *gpus);
// Adds each name in the text that is like gfx942, gfx90a or gfx1100, unless the list has it.
void gpus_add_named_in(const char *text, struct list *gpus);
