#include "engine/server.h"

#include "engine/compile.h"
#include "engine/crash.h"
#include "engine/ir/attributes.h"
#include "engine/ir/values.h"

#include <fcntl.h>
#include <llvm-c/BitWriter.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void reply(int channel, struct reply_header header, const char *text) {
  reply_send(channel, &header, text, text ? strlen(text) : 0);
}

static _Noreturn void reply_and_exit(int channel, enum reply_kind kind, const char *text) {
  reply(channel, (struct reply_header){.kind = kind}, text);
  _exit(0);
}

// The kernel kills this process when the driver closes the pipe, even if the driver was killed.
static void hold_lifeline(int lifeline) {
  fcntl(lifeline, F_SETOWN, getpid());
  fcntl(lifeline, F_SETSIG, SIGKILL);
  fcntl(lifeline, F_SETFL, O_ASYNC);
  if (poll(&(struct pollfd){.fd = lifeline}, 1, 0) != 0)
    _exit(0);
}

static const char *first_function_gpu(LLVMModuleRef module) {
  FOR_FUNCTIONS(function, module) {
    const char *gpu = function_string(function, "target-cpu");
    if (gpu && !LLVMIsDeclaration(function))
      return gpu;
  }
  return "";
}

static void load(struct subject *subject, const struct request *request, int channel) {
  subject->settings = *request;
  if (request->is.keeps_use_order)
    target_set_option("-preserve-ll-uselistorder");
  struct unit *unit = &subject->unit;
  char *error = NULL;
  if (!unit_read(unit, &subject->target, request->module.data, request->module.length,
                 request->is.is_printed, &error) ||
      (!request->is.is_printed &&
       (!unit_verify(unit, &error) || !compile_check_pipeline(&subject->target, &error))))
    reply_and_exit(channel, REPLY_REFUSED, error);
  candidate_measure(subject);
  reply(channel, (struct reply_header){.kind = REPLY_LOADED, .facts = subject->facts},
        xformat("%s\n%s", unit->triple, first_function_gpu(unit->module)));
}

static void edit(struct subject *subject, const struct request *request, int channel) {
  struct size before = subject->facts.size;
  char *error = NULL;
  if (!candidate_make(subject, request->is.pass, request->sites, request->site_ranges, &error))
    reply_and_exit(channel, REPLY_INVALID, error);
  if (!request->is.may_grow && size_compare(&subject->facts.size, &before) >= 0)
    reply_and_exit(channel, REPLY_NOT_SMALLER, NULL);
  reply(channel, (struct reply_header){.kind = REPLY_EDITED, .facts = subject->facts},
        subject->unit.text);
}

// Returns only if the job is to serve. A job's memory lasts as long as its process.
static void do_job(struct subject *subject, int channel) {
  struct request request;
  if (!request_receive(channel, &request, &(struct text){0}))
    _exit(0);
  crash_report_to(channel);
  char *error = NULL;
  bool unknown = false;
  if (request.is.configures && !target_configure(&subject->target, &request, &unknown, &error))
    reply_and_exit(channel, unknown ? REPLY_UNKNOWN_FLAG : REPLY_REFUSED, error);
  if (request.is.warms)
    compile_warm_up(&subject->target, request.triple, request.gpu);
  if (request.is.loads)
    load(subject, &request, channel);
  if (request.is.edits)
    edit(subject, &request, channel);

  switch (request.is.action) {
  case ACTION_SERVE:
    crash_report_to(-1);
    reply(channel, (struct reply_header){.kind = REPLY_SERVING}, NULL);
    return;
  case ACTION_COMPILE:
  case ACTION_VERIFY:
    compile_and_end(&subject->target, &subject->unit, &request);
  case ACTION_WRITE_BITCODE: {
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(subject->unit.module);
    crash_end(ENDING_EXITED, 0, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
  }
  case ACTION_LIST_GPUS:
    compile_list_gpus(request.triple);
    break;
  case ACTION_EDIT:
    break;
  }
  crash_end(ENDING_EXITED, 0, NULL, 0);
}

// Done in the server itself, so that every child inherits the list.
static void send_sites(struct subject *subject, int channel) {
  struct request request;
  struct text frame = {0}, body = {0};
  if (request_receive(channel, &request, &frame)) {
    const struct sites *sites = candidate_sites(subject, request.is.pass);
    for (size_t i = 0; i < sites->count; i++)
      text_append(&body, (const char *)&sites->items[i].weight, sizeof(uint32_t));
    for (size_t i = 0; i < sites->count && sites->items[i].label; i++)
      text_append(&body, sites->items[i].label, strlen(sites->items[i].label) + 1);
    reply_send(channel, &(struct reply_header){.kind = REPLY_SITES, .count = sites->count},
               body.data, body.length);
  }
  text_free(&frame);
  text_free(&body);
}

void server_run(int control) {
  struct subject subject = {0};
  enum call call;
  int descriptors[CALL_DESCRIPTORS];
  for (size_t count; (count = call_receive(control, &call, descriptors));) {
    if (call == CALL_LIST) {
      send_sites(&subject, descriptors[CALL_CHANNEL]);
    } else if (fork() == 0) {
      close(control);
      hold_lifeline(descriptors[CALL_LIFELINE]);
      dup2(descriptors[CALL_DIAGNOSTICS], STDERR_FILENO);
      close(descriptors[CALL_DIAGNOSTICS]);
      do_job(&subject, descriptors[CALL_CHANNEL]);
      close(descriptors[CALL_CHANNEL]);
      control = descriptors[CALL_CONTROL];
      continue;
    }
    for (size_t i = 0; i < count; i++)
      close(descriptors[i]);
  }
}
