#include "engine/server.h"

#include "engine/candidate.h"
#include "engine/compile.h"
#include "engine/crash.h"
#include "engine/library_options.h"
#include "engine/module_details.h"
#include "engine/self_test.h"

#include <errno.h>
#include <fcntl.h>
#include <llvm-c/BitWriter.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A child frees almost no memory, so it is not reused after this many modules or this much growth
// of its heap.
enum { MAX_MODULES = 256, MAX_GROWTH_BYTES = 32 << 20 };

struct server {
  struct loaded_module loaded;
  int channel;
  bool is_inline;        // Whether the server handles the current job itself, without forking.
  unsigned module_count; // How many modules this process has loaded.
  const char *initial_heap_end; // The end of the heap when this process was forked.
  sigjmp_buf next_message;      // Where a reused child resumes after a compile.
};

// Has the kernel kill this process when the driver's end of the pipe closes, which also happens if
// the driver is killed.
static void die_with_driver(int lifeline) {
  fcntl(lifeline, F_SETOWN, getpid());
  fcntl(lifeline, F_SETSIG, SIGKILL);
  fcntl(lifeline, F_SETFL, O_ASYNC);
  // No signal comes for a pipe that was closed before the calls above.
  if (poll(&(struct pollfd){.fd = lifeline}, 1, 0) != 0)
    _exit(0);
}

// Whether this child may be reused for another module.
static bool is_reusable(const struct server *server) {
  return server->module_count < MAX_MODULES &&
         (char *)sbrk(0) - server->initial_heap_end < MAX_GROWTH_BYTES;
}

static void send_text(const struct server *server, struct reply reply, const char *text) {
  reply_send(server->channel, reply, text, strlen(text));
}

// Reads the message's module in place of the current one. The facts and details are sent only if
// the driver does not have them yet.
static bool load(struct server *server, const struct message *message, struct problem *problem) {
  struct loaded_module *loaded = &server->loaded;
  bool is_limited = message->load.limits.processor_seconds > 0;
  // Only a server frees its old module. In a child, a compile may have left the module in any
  // state.
  if (server->is_inline)
    parsed_module_free(&loaded->parsed);
  server->module_count++;
  // Standard error is a file. Rewinding it makes this module's diagnostics replace the last one's.
  lseek(STDERR_FILENO, 0, SEEK_SET);
  if (is_limited)
    crash_set_limits(&(struct compile_message){.limits = message->load.limits});
  if (!loaded_module_read(loaded, &message->bytes, &message->load, problem))
    return false;
  // The time limits are only for reading, and an empty request stops their timers.
  if (is_limited)
    crash_set_limits(&(struct compile_message){0});
  if (!message->load.is_measured) {
    FREED_BY(text_free) struct text details = module_details(&loaded->parsed);
    reply_send(server->channel, (struct reply){REPLY_LOADED, .facts = loaded->facts}, details.data,
               details.length);
  }
  return true;
}

// Sites are listed in the server itself, so that every child inherits the list.
static void send_sites(struct server *server, unsigned edit) {
  const struct sites *sites = loaded_module_sites(&server->loaded, edit);
  FREED_BY(text_free) struct text body = {0};
  FOR_SITES(site, sites)
    text_append(&body, (const char *)&site->weight, sizeof site->weight);
  for (size_t i = 0; i < sites->count && sites->items[i].label; i++)
    text_append(&body, sites->items[i].label, strlen(sites->items[i].label) + 1);
  reply_send(server->channel, (struct reply){REPLY_SITES, .count = sites->count}, body.data,
             body.length);
}

// Makes a candidate from the ranges of sites in the message, and sends its text or the problem. A
// child whose edit was invalid may still be reused.
static void edit(struct server *server, const struct message *message) {
  struct loaded_module *loaded = &server->loaded;
  struct problem problem = {0};
  if (candidate_make(loaded, message->edit, (const void *)message->bytes.data,
                     message->bytes.length / sizeof(struct site_range), &problem))
    send_text(
        server,
        (struct reply){REPLY_EDITED, .is_reusable = is_reusable(server), .facts = loaded->facts},
        loaded->parsed.text);
  else
    send_text(
        server,
        (struct reply){REPLY_PROBLEM, .is_reusable = is_reusable(server), .problem = problem.kind},
        problem.text);
}

static _Noreturn void write_bitcode(const struct parsed_module *parsed) {
  LLVMSetTarget(parsed->module, parsed->triple); // Bitcode has no RUN line to name the triple.
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(parsed->module);
  crash_end(PROCESS_EXITED, 0, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
}

static bool run_self_test(struct problem *problem) {
  FREED char *version = library_options_version();
  if (self_test_run(problem))
    crash_end(PROCESS_EXITED, 0, version, strlen(version));
  return false;
}

// Handles one message. Returns false and sets `problem` if the message failed, so that the job's
// later messages cannot be handled.
static bool handle_message(struct server *server, const struct message *message,
                           struct problem *problem) {
  struct loaded_module *loaded = &server->loaded;
  switch (message->kind) {
  case MESSAGE_CONFIGURE:
    return target_configure(&loaded->target, &message->configure, &message->strings, problem);
  case MESSAGE_WARM_UP:
    compile_warm_up(&loaded->target, message->strings.items[0], message->strings.items[1]);
    break;
  case MESSAGE_SET_POLICY:
    loaded_module_set_policy(loaded, &message->policy, &message->strings);
    break;
  case MESSAGE_LOAD:
    return load(server, message, problem);
  case MESSAGE_LIST_SITES:
    send_sites(server, message->edit);
    break;
  case MESSAGE_EDIT:
    edit(server, message);
    break;
  case MESSAGE_COMPILE:
    // A reused child continues in run_job() after the compile. Neither this case nor the next two
    // fall through, as their last calls never return.
    if (message->compile.shortcuts.reuses_children && is_reusable(server))
      crash_resume_at(&server->next_message);
    compile_and_end(&loaded->target, &loaded->parsed, &message->compile);
  case MESSAGE_WRITE_BITCODE:
    write_bitcode(&loaded->parsed);
  case MESSAGE_LIST_GPUS:
    compile_list_gpus(message->strings.items[0]);
    crash_end(PROCESS_EXITED, 0, NULL, 0);
  case MESSAGE_SELF_TEST:
    return run_self_test(problem);
  case MESSAGE_SERVE:
    send_text(server, (struct reply){.kind = REPLY_SERVING}, "");
  }
  return true;
}

// Handles the messages of one job. Returns true if the job ends with MESSAGE_SERVE, and false if
// the driver closes the channel.
static bool run_job(struct server *server) {
  struct message message = {0};
  // A reused child jumps back here when a compile has ended.
  sigsetjmp(server->next_message, 0);
  do {
    struct problem problem = {0};
    // A server that crashes sends no reply. The driver then starts another server, and learns the
    // reason from that attempt.
    crash_reply_to(server->is_inline ? -1 : server->channel);
    if (!message_receive(server->channel, &message))
      return false;
    if (!handle_message(server, &message, &problem)) {
      send_text(server, (struct reply){REPLY_PROBLEM, .problem = problem.kind}, problem.text);
      _exit(0);
    }
    // The loaded module keeps pointing to the text that it was read from.
    if (message.kind != MESSAGE_LOAD)
      text_free(&message.bytes);
  } while (message.kind != MESSAGE_SERVE);
  crash_reply_to(-1);
  return true;
}

void server_run(int control) {
  static struct server server;
  // The root starts with no tool, no flags and an empty policy. Messages set them later.
  target_configure(&server.loaded.target, &(struct configure_message){0}, &(struct list){0}, NULL);
  loaded_module_set_policy(&server.loaded, &(struct edit_policy){0}, &(struct list){0});
  int descriptors[CALL_DESCRIPTORS];
  for (size_t count; (count = call_receive(control, descriptors));) {
    server.channel = descriptors[CALL_CHANNEL];
    // A call with only a channel asks the server to do the job itself, so that later children
    // inherit the result.
    server.is_inline = count == 1;
    pid_t child = server.is_inline ? 0 : fork();
    if (server.is_inline) {
      run_job(&server);
    } else if (child < 0) {
      send_text(&server, (struct reply){REPLY_NOT_FORKED, .count = (uint64_t)errno}, "");
    } else if (child == 0) {
      close(control);
      die_with_driver(descriptors[CALL_LIFELINE]);
      dup2(descriptors[CALL_DIAGNOSTICS], STDERR_FILENO);
      close(descriptors[CALL_DIAGNOSTICS]);
      server.module_count = 0;
      server.initial_heap_end = sbrk(0);
      if (!run_job(&server))
        _exit(0);
      // The job has ended with MESSAGE_SERVE, so this child now runs the loop as a server, on its
      // own control socket.
      close(server.channel);
      control = descriptors[CALL_CONTROL];
      continue;
    }
    for (size_t i = 0; i < count; i++)
      close(descriptors[i]);
  }
}
