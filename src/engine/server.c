#include "engine/server.h"

#include "engine/compile.h"
#include "engine/crash.h"
#include "engine/ir/attributes.h"
#include "engine/ir/values.h"
#include "engine/library_options.h"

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

static bool load(struct subject *subject, const struct request *request, char **error) {
  candidate_forget_sites(subject);
  subject->settings = *request;
  if (request->is.policy.keeps_use_order && !subject->keeps_use_order)
    library_options_set("-preserve-ll-uselistorder");
  subject->keeps_use_order |= request->is.policy.keeps_use_order;
  struct unit *unit = &subject->unit;
  if (!unit_read(unit, &subject->target, request->module.data, request->module.length,
                 request->is.is_printed, error) ||
      (!request->is.is_printed &&
       (!unit_verify(unit, error) || !compile_check_pipeline(&subject->target, error))))
    return false;
  if (request->is.is_measured)
    subject->facts = request->is.facts;
  else
    candidate_measure(subject);
  return true;
}

static void announce_module(const struct subject *subject, int channel) {
  char *names = xformat("%s\n%s", subject->unit.triple, first_function_gpu(subject->unit.module));
  reply(channel, (struct reply_header){.kind = REPLY_LOADED, .facts = subject->facts}, names);
  free(names);
}

static void edit(struct subject *subject, const struct request *request, int channel) {
  struct size before = subject->facts.size;
  char *error = NULL;
  if (!candidate_make(subject, request->is.pass, request->sites, request->site_ranges, &error))
    crash_end_with(REPLY_INVALID, error);
  if (!request->is.may_grow && size_compare(&subject->facts.size, &before) >= 0)
    crash_end_with(REPLY_NOT_SMALLER, NULL);
  reply(channel, (struct reply_header){.kind = REPLY_EDITED, .facts = subject->facts},
        subject->unit.text);
  if (request->is.stays && !go_ahead_receive(channel))
    crash_end(ENDING_NOT_RUN, 0, NULL, 0);
}

static void prepare(struct subject *subject, const struct request *request, int channel) {
  char *error = NULL;
  bool unknown = false;
  if (request->is.configures && !target_configure(&subject->target, request, &unknown, &error)) {
    crash_begin_job(channel, NULL, false); // with half its options set, it cannot stay
    crash_end_with(unknown ? REPLY_UNKNOWN_FLAG : REPLY_REFUSED, error);
  }
  if (request->is.warms)
    compile_warm_up(&subject->target, request->triple, request->gpu);
  bool is_limited = request->is.action == ACTION_SERVE; // a test has its limits from the compile on
  if (is_limited)
    crash_limit(&request->is);
  if (request->is.loads && !load(subject, request, &error))
    crash_end_with(REPLY_REFUSED, error);
  if (is_limited)
    crash_limit(&(struct request_header){0});
  if (request->is.loads && !request->is.is_measured)
    announce_module(subject, channel);
  if (request->is.edits)
    edit(subject, request, channel);
}

static _Noreturn void act(struct subject *subject, const struct request *request) {
  if (request->is.action == ACTION_COMPILE || request->is.action == ACTION_VERIFY)
    compile_and_end(&subject->target, &subject->unit, request);
  if (request->is.action == ACTION_WRITE_BITCODE) { // which has no RUN line to name the triple
    LLVMSetTarget(subject->unit.module, subject->unit.triple);
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(subject->unit.module);
    crash_end(ENDING_EXITED, 0, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
  }
  if (request->is.action == ACTION_LIST_GPUS)
    compile_list_gpus(request->triple);
  crash_end(ENDING_EXITED, 0, NULL, 0);
}

// Returns only if the job is to serve. Nothing is freed: a job's memory lasts as long as its
// process, which therefore stays only until it has grown by so much.
static void do_jobs(struct subject *subject, int channel) {
  enum { MAX_GROWTH_BYTES = 16 << 20, MAX_JOBS = 256 };
  const char *const first_heap_end = sbrk(0);
  volatile unsigned jobs = 0;
  sigjmp_buf resume;
  sigsetjmp(resume, false);

  struct request request;
  if (!request_receive(channel, &request, &(struct text){0}))
    _exit(0);
  bool stays =
      request.is.stays && ++jobs < MAX_JOBS && (char *)sbrk(0) - first_heap_end < MAX_GROWTH_BYTES;
  lseek(STDERR_FILENO, 0, SEEK_SET);
  crash_begin_job(channel, stays ? &resume : NULL, request.is.recovers);
  prepare(subject, &request, channel);
  if (request.is.action != ACTION_SERVE)
    act(subject, &request);
  crash_begin_job(-1, NULL, false);
  reply(channel, (struct reply_header){.kind = REPLY_SERVING}, NULL);
}

// Sites are listed in the server itself, so that every child inherits the list.
static void send_sites(struct subject *subject, enum pass_id pass, int channel) {
  const struct sites *sites = candidate_sites(subject, pass);
  struct text body = {0};
  for (size_t i = 0; i < sites->count; i++)
    text_append(&body, (const char *)&sites->items[i].weight, sizeof(uint32_t));
  for (size_t i = 0; i < sites->count && sites->items[i].label; i++)
    text_append(&body, sites->items[i].label, strlen(sites->items[i].label) + 1);
  reply_send(channel, &(struct reply_header){.kind = REPLY_SITES, .count = sites->count}, body.data,
             body.length);
  text_free(&body);
}

static void answer_inline(struct subject *subject, int channel) {
  struct request request;
  struct text frame = {0};
  char *error = NULL;
  if (!request_receive(channel, &request, &frame))
    return;
  if (!request.is.loads) {
    send_sites(subject, request.is.pass, channel);
    text_free(&frame);
    return;
  }
  if (request.is.keeps_module) {
    candidate_forget_sites(subject);
    request.module = subject->settings.module;
    subject->settings = request;
    return;
  }
  unit_free(&subject->unit);
  if (!load(subject, &request, &error))
    _exit(0); // the driver starts another server, and hears the reason from that
}

void server_run(int control) {
  struct subject subject = {0};
  enum call call;
  int descriptors[CALL_DESCRIPTORS];
  for (size_t count; (count = call_receive(control, &call, descriptors));) {
    if (call == CALL_INLINE) {
      answer_inline(&subject, descriptors[CALL_CHANNEL]);
    } else if (fork() == 0) {
      close(control);
      hold_lifeline(descriptors[CALL_LIFELINE]);
      dup2(descriptors[CALL_DIAGNOSTICS], STDERR_FILENO);
      close(descriptors[CALL_DIAGNOSTICS]);
      do_jobs(&subject, descriptors[CALL_CHANNEL]);
      close(descriptors[CALL_CHANNEL]);
      control = descriptors[CALL_CONTROL];
      continue;
    }
    for (size_t i = 0; i < count; i++)
      close(descriptors[i]);
  }
}
