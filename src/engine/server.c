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

// A child frees next to nothing, so it takes only so many modules, or grows only by so much.
enum { MAX_MODULES = 256, MAX_GROWTH_BYTES = 32 << 20 };

struct server {
  struct loaded_module loaded;
  int channel;
  bool is_inline; // it obeys a job itself, and has not forked for it
  unsigned modules;
  const char *first_heap_end;
  sigjmp_buf next_message;
};

// The kernel kills this process when the driver closes the pipe, even if the driver was killed.
static void hold_lifeline(int lifeline) {
  fcntl(lifeline, F_SETOWN, getpid());
  fcntl(lifeline, F_SETSIG, SIGKILL);
  fcntl(lifeline, F_SETFL, O_ASYNC);
  if (poll(&(struct pollfd){.fd = lifeline}, 1, 0) != 0)
    _exit(0);
}

static bool can_go_on(const struct server *server) {
  return server->modules < MAX_MODULES &&
         (char *)sbrk(0) - server->first_heap_end < MAX_GROWTH_BYTES;
}

static void send_text(const struct server *server, struct reply reply, const char *text) {
  reply_send(server->channel, reply, text, strlen(text));
}

static bool load(struct server *server, const struct message *message, struct problem *problem) {
  struct loaded_module *loaded = &server->loaded;
  bool is_limited = message->load.limits.processor_seconds > 0;
  if (server->is_inline) // in a child, a compile may have left it in any state
    parsed_module_free(&loaded->parsed);
  server->modules++;
  lseek(STDERR_FILENO, 0, SEEK_SET);
  if (is_limited)
    crash_limit(&(struct compile_message){.limits = message->load.limits});
  if (!loaded_module_read(loaded, &message->bytes, &message->load, problem))
    return false;
  if (is_limited)
    crash_limit(&(struct compile_message){0});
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

static void edit(struct server *server, const struct message *message) {
  struct loaded_module *loaded = &server->loaded;
  struct problem problem = {0};
  if (candidate_make(loaded, message->edit, (const void *)message->bytes.data,
                     message->bytes.length / sizeof(struct site_range), &problem))
    send_text(server, (struct reply){REPLY_EDITED, can_go_on(server), .facts = loaded->facts},
              loaded->parsed.text);
  else
    send_text(server, (struct reply){REPLY_PROBLEM, can_go_on(server), .problem = problem.kind},
              problem.text);
}

static _Noreturn void write_bitcode(const struct parsed_module *parsed) {
  LLVMSetTarget(parsed->module, parsed->triple); // there is no RUN line to name it
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(parsed->module);
  crash_end(PROCESS_EXITED, 0, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
}

static bool test_self(struct problem *problem) {
  FREED char *version = library_options_version();
  if (self_test_run(problem))
    crash_end(PROCESS_EXITED, 0, version, strlen(version));
  return false;
}

// False if the messages that follow cannot be obeyed.
static bool obey(struct server *server, const struct message *message, struct problem *problem) {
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
    if (message->compile.shortcuts.reuses_children && can_go_on(server))
      crash_resume_at(&server->next_message);
    compile_and_end(&loaded->target, &loaded->parsed, &message->compile);
  case MESSAGE_WRITE_BITCODE:
    write_bitcode(&loaded->parsed);
  case MESSAGE_LIST_GPUS:
    compile_list_gpus(message->strings.items[0]);
    crash_end(PROCESS_EXITED, 0, NULL, 0);
  case MESSAGE_SELF_TEST:
    return test_self(problem);
  case MESSAGE_SERVE:
    send_text(server, (struct reply){.kind = REPLY_SERVING}, "");
  }
  return true;
}

// Returns whether the job ends with the order to serve.
static bool do_job(struct server *server) {
  struct message message = {0};
  sigsetjmp(server->next_message, 0);
  do {
    struct problem problem = {0};
    // If a server dies, the driver starts another, and hears the reason from that.
    crash_reply_to(server->is_inline ? -1 : server->channel);
    if (!message_receive(server->channel, &message))
      return false;
    if (!obey(server, &message, &problem)) {
      send_text(server, (struct reply){REPLY_PROBLEM, .problem = problem.kind}, problem.text);
      _exit(0);
    }
    if (message.kind != MESSAGE_LOAD)
      text_free(&message.bytes);
  } while (message.kind != MESSAGE_SERVE);
  crash_reply_to(-1);
  return true;
}

void server_run(int control) {
  static struct server server;
  target_configure(&server.loaded.target, &(struct configure_message){0}, &(struct list){0}, NULL);
  loaded_module_set_policy(&server.loaded, &(struct edit_policy){0}, &(struct list){0});
  int descriptors[CALL_DESCRIPTORS];
  for (size_t count; (count = call_receive(control, descriptors));) {
    server.channel = descriptors[CALL_CHANNEL];
    server.is_inline = count == 1;
    pid_t child = server.is_inline ? 0 : fork();
    if (server.is_inline) {
      do_job(&server);
    } else if (child < 0) {
      send_text(&server, (struct reply){REPLY_NOT_FORKED, .count = (uint64_t)errno}, "");
    } else if (child == 0) {
      close(control);
      hold_lifeline(descriptors[CALL_LIFELINE]);
      dup2(descriptors[CALL_DIAGNOSTICS], STDERR_FILENO);
      close(descriptors[CALL_DIAGNOSTICS]);
      server.modules = 0;
      server.first_heap_end = sbrk(0);
      if (!do_job(&server))
        _exit(0);
      close(server.channel);
      control = descriptors[CALL_CONTROL];
      continue;
    }
    for (size_t i = 0; i < count; i++)
      close(descriptors[i]);
  }
}
