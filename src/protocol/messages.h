// The messages between the driver and an engine.
//
// An engine is a tree of fork servers. The root has only loaded LLVM. For each job a server forks,
// and the child obeys the messages on the job's channel one by one. It may take flags, then a
// module, and then serve in its turn; or edit its module and compile it.
#pragma once

#include "protocol/calls.h"
#include "protocol/passes.h"
#include "protocol/problem.h"
#include "support/process_result.h"
#include "syntax/command.h"

// A call to a server is these descriptors. With the channel alone, the server does not fork, but
// obeys the messages itself.
enum {
  CALL_CHANNEL,     // a stream for messages and replies
  CALL_DIAGNOSTICS, // the child's standard error
  CALL_LIFELINE,    // a pipe: when the driver closes it, or dies, the child is killed
  CALL_CONTROL,     // where the child serves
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
  uint64_t invalid_accesses; // see engine/ir/invalid_accesses.h
};

// Each is "" if the module has none.
enum module_detail {
  DETAIL_TRIPLE,
  DETAIL_GPU,                // of the first definition that names one
  DETAIL_UNKNOWN_INTRINSICS, // those in use, which to this release are plain functions
  DETAIL_INCLUDING_ASSEMBLY, // as printed, if it may name files
  DETAIL_HAS_LINES,          // not empty if instructions have places in the source
  DETAIL_UNOPTIMIZED,        // likewise if it waits for clang's optimizer
  DETAIL_COUNT
};

// What the failure is about.
enum suspicion { SUSPECT_OPERATION, SUSPECT_STORAGE, SUSPECT_ASSEMBLY };

// What edits of a module may do.
struct edit_policy {
  unsigned guards; // enum guard
  struct pass_set passes;
  bool anonymizes, keeps_use_order;
  enum suspicion suspicion;
};

// Zero is no limit.
struct limits {
  double timeout_seconds, processor_seconds;
  uint64_t memory_mb;
};

// Work that a compile may skip on the way to a certain failure; see compiler/shortcuts.h.
struct shortcuts {
  char stop_after[24]; // a pass, as -stop-after takes it; or ""
  bool only_verifies;  // stop before instruction selection, and run the IR verifier as llc does
  bool stops_at_error;
  bool trusts_mir_repair; // to leave no subregister without a value
  bool reuses_children;   // for a small module, the fork costs several times the compile
  bool skips_stack_dump;  // such a child jumps out of a fatal error, and goes on
  uint64_t stack_limit_kb;
};

// In parentheses: the reply, unless it is REPLY_PROBLEM, or REPLY_ENDED after a crash.
enum message_kind {
  MESSAGE_CONFIGURE,     // `configure`; the strings are the flags
  MESSAGE_WARM_UP,       // compile a small function; the strings are a triple and a GPU
  MESSAGE_SET_POLICY,    // `policy`; the strings are a failure's function, operation and subject
  MESSAGE_LOAD,          // `load`; the bytes are the module (LOADED, unless it is measured)
  MESSAGE_LIST_SITES,    // `edit` (SITES)
  MESSAGE_EDIT,          // `edit`; the bytes are ranges of sites (EDITED)
  MESSAGE_COMPILE,       // `compile` (perhaps RUNNING, then ENDED)
  MESSAGE_WRITE_BITCODE, // (ENDED)
  MESSAGE_LIST_GPUS,     // print -mcpu=help; the string is a triple (ENDED)
  MESSAGE_SELF_TEST,     // (ENDED; the output is what -version prints)
  MESSAGE_SERVE,         // (SERVING)
};

// A sent message borrows its bytes and strings, and a received one owns them.
struct message {
  enum message_kind kind;
  union {
    struct configure_message {
      enum tool tool;
      bool only_edits; // another program compiles: flags that name no target are left alone
    } configure;
    struct edit_policy policy;
    struct load_message {
      bool is_printed;    // by an engine
      bool is_measured;   // `facts` are its own
      bool only_compiles; // so its size does not matter

      struct module_facts facts;
      struct limits limits;
    } load;
    unsigned edit; // enum pass_id or enum derivation
    struct compile_message {
      struct limits limits;
      struct shortcuts shortcuts;
      bool wants_output, reports_progress;
    } compile;
  };
  struct text bytes;
  struct list strings;
  size_t strings_length; // set as it is sent
};

// Each comes with a text.
enum reply_kind {
  REPLY_PROBLEM,    // `problem`
  REPLY_LOADED,     // `facts`; the strings of enum module_detail, each with its NUL
  REPLY_NOT_FORKED, // `count` is the error number
  REPLY_SERVING,
  REPLY_SITES,   // a weight for each of `count` sites, then a label for each
  REPLY_EDITED,  // `facts`; the candidate
  REPLY_RUNNING, // the stack dump of a long compile
  REPLY_ENDED,   // `ended`; the output
};

struct reply {
  enum reply_kind kind;
  bool can_go_on; // the child is idle, and sound enough for another module
  union {
    enum problem_kind problem;
    struct module_facts facts;
    uint64_t count;
    struct {
      enum process_end kind;
      int code;
      uint64_t peak_memory_kb;
      double processor_seconds;
      bool left_broken_ir, faults_at_null;
    } ended;
  };
  size_t text_length; // set as it is sent
};

int size_compare(const struct size *one, const struct size *other);

// When to give up on a child that reads or edits a module; 0 for never.
double edit_deadline(const struct limits *limits);

// The text of REPLY_LOADED, and one of its strings.
struct text module_details_join(const char *const details[DETAIL_COUNT]);
const char *module_detail(const struct text *details, enum module_detail wanted);

// In one write, so that the child wakes once.
bool messages_send(int channel, const struct message *messages, size_t count);
bool message_receive(int channel, struct message *message);

// Allocates nothing, so that a signal handler may call it.
bool reply_send(int channel, struct reply reply, const char *text, size_t length);
bool reply_receive(int channel, struct reply *reply, struct text *text);
