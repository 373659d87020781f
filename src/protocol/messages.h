// The messages between the driver and an engine.
//
// An engine is a tree of fork servers. The root has only loaded LLVM. For each job a server forks,
// and the child obeys the messages on the job's channel one by one. A child may take flags or a
// module and then become a server itself, or it may edit its module and compile it.
#pragma once

#include "protocol/calls.h"
#include "protocol/passes.h"
#include "protocol/problem.h"
#include "support/process_result.h"
#include "syntax/command.h"

// The descriptors of a call to a server, in order. If a call has only the channel, the server does
// not fork, but obeys the messages itself.
enum {
  CALL_CHANNEL,     // The stream socket for messages and replies.
  CALL_DIAGNOSTICS, // The child's standard error.
  CALL_LIFELINE,    // The child is killed when the driver closes this pipe, or dies.
  CALL_CONTROL,     // The child's own control socket, in case it becomes a server.
};

// The size of a module, which every accepted candidate must lower. Sizes are compared member by
// member, in this order.
struct size {
  uint64_t code; // The number of instructions, plus two for each that uses undef, poison or null.
  uint64_t complexity; // The weighted number of tokens in the module's text.
  uint64_t names;      // The number of names that are not in their regular form yet.
};

struct module_facts {
  struct size size;
  uint64_t functions, instructions;
  // Under GUARD_MEANING, no edit may raise one of these.
  struct hazards {
    uint64_t invalid_accesses;                 // See engine/ir/invalid_accesses.h.
    uint64_t divergent_scalars, false_returns; // See engine/ir/misuses.h.
    uint64_t lds_bytes;                        // See engine/ir/lds_reach.h.
  } hazards;
};

// The strings that an engine reports about a module. A detail is "" if the module does not have it.
enum module_detail {
  DETAIL_TRIPLE,
  DETAIL_GPU,                // The GPU of the first function definition that names one.
  DETAIL_UNKNOWN_INTRINSICS, // The intrinsics in use that this release takes for plain functions.
  DETAIL_INCLUDING_ASSEMBLY, // The module's printed assembly code, if that may include files.
  DETAIL_HAS_LINES,          // This detail is not empty if instructions have source locations.
  DETAIL_UNOPTIMIZED,        // This detail is not empty if clang has yet to optimize the module.
  DETAIL_SOURCE_FILE,        // The module's source_filename.
  DETAIL_COUNT
};

// What the failure is about, which tells the pass `suspects` where to look.
enum suspicion { SUSPECT_OPERATION, SUSPECT_STORAGE, SUSPECT_ASSEMBLY };

// What edits of a module may do.
struct edit_policy {
  unsigned guards; // The bits are those of enum guard.
  struct pass_set passes;
  bool anonymizes, keeps_use_order;
  enum suspicion suspicion;
};

// The limits of one load or compile. Zero means no limit.
struct limits {
  double timeout_seconds, processor_seconds;
  uint64_t memory_mb;
};

// Work that a compile may skip on the way to a certain failure; see toolchain/shortcuts.h.
struct shortcuts {
  char stop_after[24]; // The last pass to run, as -stop-after names it, or "" for all passes.
  // The compile stops before instruction selection, and runs the IR verifier as llc does.
  bool only_verifies;
  bool stops_at_error;
  // A child runs many tests, because a fork costs several times the compile of a small module.
  bool reuses_children;
  // A reused child jumps out of a fatal error without a stack dump, and goes on.
  bool skips_stack_dump;
  uint64_t stack_limit_kb;
};

// Each comment names the members that the message uses, and its reply if it has one. The reply may
// also be REPLY_PROBLEM, or REPLY_ENDED after a crash.
enum message_kind {
  // Applies `configure` and the flags, which are the strings.
  MESSAGE_CONFIGURE,
  // Compiles a small function. The strings are a triple and a GPU.
  MESSAGE_WARM_UP,
  // Sets `policy`. The strings are a failure's function, operation and subject.
  MESSAGE_SET_POLICY,
  // Reads the module in the bytes as `load` says. The reply is REPLY_LOADED, but there is no reply
  // if the module is measured already.
  MESSAGE_LOAD,
  // Lists the sites of `edit`. The reply is REPLY_SITES.
  MESSAGE_LIST_SITES,
  // Applies `edit` to the ranges of sites in the bytes. The reply is REPLY_EDITED.
  MESSAGE_EDIT,
  // Compiles the module as `compile` says. The replies are any number of REPLY_RUNNING, and then
  // REPLY_ENDED.
  MESSAGE_COMPILE,
  // Writes the module as bitcode. The reply is REPLY_ENDED.
  MESSAGE_WRITE_BITCODE,
  // Prints -mcpu=help for the triple, which is the only string. The reply is REPLY_ENDED.
  MESSAGE_LIST_GPUS,
  // Runs the engine's self-test. The reply is REPLY_ENDED, whose output is what -version prints.
  MESSAGE_SELF_TEST,
  // Makes the child a fork server. The reply is REPLY_SERVING.
  MESSAGE_SERVE,
};

// A sent message borrows its bytes and strings, and a received one owns them.
struct message {
  enum message_kind kind;
  union {
    struct configure_message {
      enum tool tool;
      // Another program compiles, so the engine ignores all flags but those that name the target.
      bool only_edits;
    } configure;
    struct edit_policy policy;
    struct load_message {
      bool is_printed;    // An engine has printed the module.
      bool is_measured;   // `facts` describes the module, so the engine need not measure it.
      bool only_compiles; // The module will not be edited, so its size does not matter.

      struct module_facts facts;
      struct limits limits;
    } load;
    unsigned edit; // The edit is an enum pass_id or an enum derivation.
    struct compile_message {
      struct limits limits;
      struct shortcuts shortcuts;
      bool wants_output, reports_progress;
    } compile;
  };
  struct text bytes;
  struct list strings;
  size_t strings_length; // messages_send() sets this length.
};

// Every reply comes with a text. Each comment names the member of struct reply that is set, and
// says what the text holds.
enum reply_kind {
  REPLY_PROBLEM,    // `problem` is set, and the text describes the problem.
  REPLY_LOADED,     // `facts` is set, and the text is each enum module_detail, with its NUL.
  REPLY_NOT_FORKED, // `count` is the error number of the fork that has failed.
  REPLY_SERVING,
  REPLY_SITES,   // The text is a weight for each of `count` sites, then a label for each.
  REPLY_EDITED,  // `facts` is set, and the text is the candidate.
  REPLY_RUNNING, // The text is the stack dump of a long compile that is still running.
  REPLY_ENDED,   // `ended` is set, and the text is the output.
};

struct reply {
  enum reply_kind kind;
  bool is_reusable; // The child is idle, and sound enough to take another module.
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
  size_t text_length; // reply_send() sets this length.
};

int size_compare(const struct size *one, const struct size *other);

// Joins the details into the text of REPLY_LOADED.
struct text module_details_join(const char *const details[DETAIL_COUNT]);
// Returns one detail from the text of REPLY_LOADED, or "" if the text is empty.
const char *module_detail(const struct text *details, enum module_detail wanted);

// Sends all the messages in one write, so that the child wakes only once.
bool messages_send(int channel, const struct message *messages, size_t count);
bool message_receive(int channel, struct message *message);

// Sends a reply. The function allocates nothing, so that a signal handler may call it.
bool reply_send(int channel, struct reply reply, const char *text, size_t length);
bool reply_receive(int channel, struct reply *reply, struct text *text);
