#include "preload/capture/driver_socket.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct {
  struct sockaddr_un address;
  socklen_t length;
} drivers[MAX_DRIVERS];
static size_t driver_count;

void driver_find(void) {
  const char *names = getenv(CAPTURE_VARIABLE);
  for (size_t length; names && driver_count < MAX_DRIVERS && (length = strcspn(names, " "));
       names += length + (names[length] == ' '), driver_count++)
    drivers[driver_count].length = capture_address(names, &drivers[driver_count].address);
}

bool driver_is_known(void) {
  return driver_count != 0;
}

// After the driver has ended, another user could take the socket's name.
static bool belongs_to_this_user(int connection) {
  struct ucred peer;
  socklen_t size = sizeof peer;
  return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid();
}

static void send_all(int connection, const void *bytes, size_t length) {
  for (const char *next = bytes; length;) {
    ssize_t sent = TEMP_FAILURE_RETRY(send(connection, next, length, MSG_NOSIGNAL));
    if (sent < 0)
      return;
    next += sent;
    length -= (size_t)sent;
  }
}

// Returns the connection for the event's payload, or -1.
static int announce(size_t driver, const struct capture_header *header) {
  int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connection < 0)
    return -1;
  char answer;
  if (TEMP_FAILURE_RETRY(connect(connection, (struct sockaddr *)&drivers[driver].address,
                                 drivers[driver].length)) == 0 &&
      belongs_to_this_user(connection)) {
    send_all(connection, header, sizeof *header);
    // The driver answers once it has read this process's details from /proc.
    if (TEMP_FAILURE_RETRY(recv(connection, &answer, 1, 0)) == 1)
      return connection;
  }
  close(connection);
  return -1;
}

struct driver_event driver_begin_event(enum capture_event event, int exit_status) {
  struct capture_header header = {event, exit_status, (int32_t)syscall(SYS_gettid)};
  struct driver_event begun = {.count = 0};
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &begun.cancel_state);
  for (size_t i = 0; i < driver_count; i++) {
    begun.connections[begun.count] = announce(i, &header);
    begun.count += begun.connections[begun.count] >= 0;
  }
  if (!begun.count)
    pthread_setcancelstate(begun.cancel_state, NULL);
  return begun;
}

void driver_send(const struct driver_event *event, const void *bytes, size_t length) {
  for (size_t i = 0; i < event->count; i++)
    send_all(event->connections[i], bytes, length);
}

void driver_send_field(const struct driver_event *event, unsigned tag, int number,
                       const char *bytes, size_t length) {
  struct capture_field field = {tag, (uint32_t)number, length};
  driver_send(event, &field, sizeof field);
  driver_send(event, bytes, length);
}

void driver_end_event(const struct driver_event *event) {
  for (size_t i = 0; i < event->count; i++)
    shutdown(event->connections[i], SHUT_WR);
  for (size_t i = 0; i < event->count; i++) {
    char nothing;
    (void)TEMP_FAILURE_RETRY(recv(event->connections[i], &nothing, 1, 0));
    close(event->connections[i]);
  }
  if (event->count)
    pthread_setcancelstate(event->cancel_state, NULL);
}
