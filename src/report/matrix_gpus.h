// Which GPUs stand for all the others in the table of where a module fails.
#pragma once

#include "support/list.h"

// 9 for gfx90a, 11 for gfx11-generic; 0 for other names, such as fiji.
int gpu_generation(const char *name);
// Whether it runs both wave32, its default, and wave64.
bool gpu_has_two_waves(const char *name);
int gpu_default_wave(const char *name);

// Adds to `chosen` those of `known` that it should hold and does not.
void gpus_choose(const struct list *known, struct list *chosen);
// Oldest first.
void gpus_sort(struct list *gpus);
