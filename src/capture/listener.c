#include "capture/listener.h"

#include "process/thread_pool.h"
#include "support/clock.h"
#include "support/error.h"

#include <errno.h>
#include <sys/random.h>
#include <unistd.h>

// A client is one connection from a watched process, which carries one event.
struct client {
  struct listener *listener;
  struct capture_message message;
};

// Waits for bytes from the sender, and returns their number, or 0 at the end. Bytes that have
// arrived are still read after the listener has begun to close.
static size_t receive(const struct client *client, void *bytes, size_t size) {
  cancel_wait(&client->listener->is_closing, client->message.connection, 0);
  ssize_t length = recv(client->message.connection, bytes, size, MSG_DONTWAIT);
  return length > 0 ? (size_t)length : 0;
}

static bool may_lead_to_module(uint32_t event) {
  return event == CAPTURE_CRASHES || event == CAPTURE_EXITS || event == CAPTURE_COMGR_ACTION ||
         event == CAPTURE_ENTERS_BACK_END || event == CAPTURE_DEVICE_JOB;
}

// Reads one event. Only processes of this user are accepted, because the driver runs the programs
// that a sender names.
static bool read_message(struct client *client) {
  struct capture_message *message = &client->message;
  struct ucred peer;
  socklen_t size = sizeof peer;
  if (getsockopt(message->connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
      peer.uid != geteuid() ||
      receive(client, &message->header, sizeof message->header) != sizeof message->header)
    return false;
  message->sender = peer.pid;
  // The sender waits for the byte that is sent below, so it is still there to be read from /proc. A
  // process that cannot be read is left as zeros.
  if (may_lead_to_module(message->header.event) &&
      !watched_process_read(peer.pid, &message->process))
    watched_process_free(&message->process);
  send(message->connection, "", 1, MSG_NOSIGNAL);
  char block[1 << 16];
  text_add(&message->payload, "");
  for (size_t length; (length = receive(client, block, sizeof block));)
    text_append(&message->payload, block, length);
  return true;
}

// A child that is being forked may hold a copy of the descriptor, so closing is not enough.
void capture_message_release(struct capture_message *message) {
  if (message->connection < 0)
    return;
  shutdown(message->connection, SHUT_RDWR);
  close(message->connection);
  message->connection = -1;
}

static void *handle_client(void *argument) {
  struct client *client = argument;
  struct listener *listener = client->listener;
  if (read_message(client))
    listener->handle(listener->context, &client->message);
  capture_message_release(&client->message);
  watched_process_free(&client->message.process);
  text_free(&client->message.payload);
  free(client);
  pthread_mutex_lock(&listener->lock);
  listener->running_handlers--;
  pthread_cond_signal(&listener->handler_ended);
  pthread_mutex_unlock(&listener->lock);
  return NULL;
}

static void *accept_clients(void *argument) {
  const double retry_seconds = 0.01;
  struct listener *listener = argument;
  while (cancel_wait(&listener->is_closing, listener->socket, 0) == WAIT_READY) {
    int connection = accept4(listener->socket, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0) { // The descriptors have run out, until some handler ends.
      cancel_wait(&listener->is_closing, -1, clock_seconds() + retry_seconds);
      continue;
    }
    struct client *client = xcalloc(1, sizeof *client);
    *client = (struct client){listener, {.connection = connection}};
    pthread_mutex_lock(&listener->lock);
    listener->running_handlers++;
    pthread_mutex_unlock(&listener->lock);
    pthread_t handler;
    thread_start(&handler, handle_client, client);
    pthread_detach(handler);
  }
  return NULL;
}

bool listener_start(struct listener *listener, char **error) {
  // The random part keeps the name unique among containers, whose process ids may be equal.
  unsigned long long noise = 0;
  (void)!getrandom(&noise, sizeof noise, 0);
  FREED char *name = xformat("amdgpu-reduce-%d-%016llx", getpid(), noise);
  struct sockaddr_un address;
  socklen_t length = capture_address(name, &address);
  listener->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (listener->socket < 0 || bind(listener->socket, (struct sockaddr *)&address, length) != 0 ||
      listen(listener->socket, SOMAXCONN) != 0) {
    *error = error_with_errno("cannot open the socket through which the command is watched");
    if (listener->socket >= 0)
      close(listener->socket);
    return false;
  }
  listener->name = xstrdup(name);
  pthread_mutex_init(&listener->lock, NULL);
  pthread_cond_init(&listener->handler_ended, NULL);
  cancel_init(&listener->is_closing);
  thread_start(&listener->acceptor, accept_clients, listener);
  return true;
}

void listener_stop(struct listener *listener) {
  cancel_fire(&listener->is_closing);
  pthread_join(listener->acceptor, NULL);
  close(listener->socket);
  pthread_mutex_lock(&listener->lock);
  while (listener->running_handlers)
    pthread_cond_wait(&listener->handler_ended, &listener->lock);
  pthread_mutex_unlock(&listener->lock);
  cancel_free(&listener->is_closing);
  free(listener->name);
}
