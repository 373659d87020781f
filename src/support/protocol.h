// The messages between the driver and an engine.
//
// An engine is a tree of servers. The root has only loaded LLVM. Asked for a job, a server forks;
// the child may take flags, then a module, and then either serves in its turn or runs one test.
// So flags are parsed once for a run, and a large module is parsed once for all its tests.
//
// For a small module, the fork and its page faults cost several times the compile. So a child may
// be asked to stay: after a test it waits for another request on the same channel.
#pragma once

#include "support/list.h"
#include "support/passes.h"
#include "support/text.h"

// The root finds its control socket here.
enum { ENGINE_CONTROL_DESCRIPTOR = 3 };

// What a server is sent on its control socket, with the descriptors below.
enum call {
  CALL_JOB,
  CALL_INLINE, // no fork: the server itself loads the request's module, or lists its pass's sites
};
enum {
  CALL_CHANNEL,     // a stream for the request and its replies
  CALL_DIAGNOSTICS, // the child's standard error
  CALL_LIFELINE,    // a pipe: when the driver closes it, or dies, the child is killed
  CALL_CONTROL,     // where the child serves
  CALL_DESCRIPTORS
};

enum tool { TOOL_LLC, TOOL_OPT, TOOL_NONE };

enum action {
  ACTION_SERVE,
  ACTION_EDIT,    // only make the candidate: another program judges it
  ACTION_COMPILE, // make the candidate, if there is one, and compile
  ACTION_VERIFY,  // the same up to instruction selection, then run the IR verifier as llc does
  ACTION_WRITE_BITCODE,
  ACTION_LIST_GPUS,
};

// The order that every accepted candidate must lower; earlier members weigh more.
struct size {
  uint64_t code;       // instructions, and two more for each with undef, poison or null
  uint64_t complexity; // the tokens of the text, weighted
  uint64_t names;      // names that are not regular yet
};

struct module_facts {
  struct size size;
  uint64_t functions, instructions;
};

// What edits of a module may do.
struct edit_policy {
  unsigned guards; // enum guard
  uint64_t passes;
  bool anonymizes, keeps_use_order;
};

// The part of a request that travels as it lies in memory.
struct request_header {
  enum action action;

  bool configures; // with `flags`
  enum tool tool;
  bool only_edits; // another program compiles: flags that name no target are left alone
  bool warms;      // compile a small function for `triple` and `gpu` first

  bool loads;        // `module`
  bool is_printed;   // an engine printed it
  bool keeps_module; // the server has it already, and takes only the policy and the hints
  bool is_measured;  // `facts` are its own, and no REPLY_LOADED is sent
  struct module_facts facts;
  struct edit_policy policy;

  bool stays;    // for another request, if the process is still sound; it then awaits a go-ahead
  bool recovers; // a fatal error leaves it sound enough, and no stack dump is needed

  bool edits; // with `pass` and `sites`
  enum pass_id pass;
  bool may_grow;
  bool stops_at_error;
  bool wants_output;
  bool reports_progress; // with REPLY_RUNNING
  double timeout_seconds, processor_limit_seconds;
  uint64_t memory_limit_mb, stack_limit_kb;
};

// Strings may be NULL. A received request points into the frame that carried it.
struct request {
  struct request_header is;
  struct list flags;
  const char *triple, *gpu;
  struct text module;
  const char *function, *operation, *subject; // what the diagnostics said about this module
  const char *stop_after;
  const struct site_range *sites;
  size_t site_ranges;
};

enum reply_kind {
  REPLY_REFUSED,      // bad flags or a bad module; `text` says why
  REPLY_UNKNOWN_FLAG, // `text` is a flag that LLVM's libraries do not know
  REPLY_LOADED,       // `facts`; `text` is the triple, and on a second line a function's GPU
  REPLY_SERVING,
  REPLY_SITES,       // `text` holds a weight for each of `count` sites, then a label for each
  REPLY_INVALID,     // the edit gave invalid IR; `text` says why
  REPLY_NOT_SMALLER, // nothing was compiled
  REPLY_EDITED,      // `facts` and `text` are the candidate's; the compile comes next
  REPLY_RUNNING,     // a long compile goes on; `text` is its stack dump
  REPLY_ENDED,       // `ending`, `code`, `left_broken_ir`; `text` is the output
};

struct reply_header {
  enum reply_kind kind;
  struct module_facts facts;
  uint64_t count;
  int ending, code;
  uint64_t peak_memory_kb;
  double processor_seconds; // of the compile
  bool left_broken_ir;
  bool stays;
};

int size_compare(const struct size *one, const struct size *other);

bool call_send(int control, enum call call, const int *descriptors, size_t count);
// Returns the number of descriptors; 0 once the driver is gone.
size_t call_receive(int control, enum call *call, int descriptors[CALL_DESCRIPTORS]);

bool request_send(int channel, const struct request *request);
bool request_receive(int channel, struct request *request, struct text *frame);

// After REPLY_EDITED, a child that stays waits to hear whether the candidate is worth compiling.
bool go_ahead_send(int channel, bool compiles);
bool go_ahead_receive(int channel);

// Allocates nothing, so that a signal handler may call it.
bool reply_send(int channel, const struct reply_header *reply, const char *text, size_t length);
bool reply_receive(int channel, struct reply_header *reply, struct text *text);
