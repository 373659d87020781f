// A budget is the time and the memory that one run of a compiler may take. budget_for() chooses the
// budget for each purpose, and a few callers then adjust it.
#pragma once

#include "protocol/messages.h"

struct budget {
  double seconds, processor_seconds; // Either time may be NO_LIMIT, but neither may be 0.
  uint64_t memory_mb;
};

// The limits that the user has asked for.
struct asked_limits {
  double timeout_seconds; // The timeout is 0 without --timeout.
  size_t memory_mb;       // The limit is 0 without --memory-limit.
};

// The reason for which a compiler is run.
enum purpose {
  PURPOSE_READING,         // LLVM reads the user's input.
  PURPOSE_WATCHED_TEST,    // The input's first test runs, and the user can interrupt it.
  PURPOSE_UNATTENDED_TEST, // The input's first test runs, and has to end by itself.
  PURPOSE_CANDIDATE,       // The search tests a candidate.
  PURPOSE_PROBE,           // An analysis compiles a result under other flags or releases.
};

// What is known of the module that is to be compiled.
struct workload {
  size_t input_bytes;
  double usual_seconds; // The time that such a module has taken to compile or to fail.
  bool seeks_hang;      // The failure is a hang, so the time limit is what defines it.
};

struct budget budget_for(enum purpose purpose, const struct asked_limits *asked,
                         struct workload workload);

// Converts a budget to the form that an engine is sent.
struct limits budget_limits(const struct budget *budget);
