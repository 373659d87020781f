#include "protocol/messages.h"

#include "support/clock.h"
#include "support/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

int size_compare(const struct size *one, const struct size *other) {
  if (one->code != other->code)
    return COMPARE(one->code, other->code);
  if (one->complexity != other->complexity)
    return COMPARE(one->complexity, other->complexity);
  return COMPARE(one->names, other->names);
}

double edit_deadline(const struct limits *limits) {
  const double grace_seconds = 30; // the limits are meant for compiles
  return limits->timeout_seconds > 0 ? clock_seconds() + limits->timeout_seconds + grace_seconds
                                     : 0;
}

union descriptor_space {
  struct cmsghdr header;
  char bytes[CMSG_SPACE(CALL_DESCRIPTORS * sizeof(int))];
};

bool call_send(int control, const int *descriptors, size_t count) {
  union descriptor_space space = {.bytes = {0}};
  struct msghdr call = {.msg_iov = &(struct iovec){"", 1},
                        .msg_iovlen = 1,
                        .msg_control = &space,
                        .msg_controllen = CMSG_SPACE(count * sizeof(int))};
  space.header.cmsg_level = SOL_SOCKET;
  space.header.cmsg_type = SCM_RIGHTS;
  space.header.cmsg_len = CMSG_LEN(count * sizeof(int));
  memcpy(space.bytes + CMSG_LEN(0), descriptors, count * sizeof(int));
  return TEMP_FAILURE_RETRY(sendmsg(control, &call, MSG_NOSIGNAL)) > 0;
}

size_t call_receive(int control, int descriptors[CALL_DESCRIPTORS]) {
  union descriptor_space space;
  struct msghdr call = {.msg_iov = &(struct iovec){&(char){0}, 1},
                        .msg_iovlen = 1,
                        .msg_control = &space,
                        .msg_controllen = sizeof space};
  if (TEMP_FAILURE_RETRY(recvmsg(control, &call, MSG_CMSG_CLOEXEC)) <= 0 || !CMSG_FIRSTHDR(&call))
    return 0;
  size_t bytes = space.header.cmsg_len - CMSG_LEN(0);
  memcpy(descriptors, space.bytes + CMSG_LEN(0), bytes);
  return bytes / sizeof(int);
}

static bool send_all(int channel, struct iovec *parts, size_t count) {
  while (count) {
    struct msghdr rest = {.msg_iov = parts, .msg_iovlen = count};
    ssize_t result = TEMP_FAILURE_RETRY(sendmsg(channel, &rest, MSG_NOSIGNAL));
    if (result < 0)
      return false;
    size_t sent = (size_t)result;
    for (; count && sent >= parts->iov_len; count--)
      sent -= parts++->iov_len;
    if (count)
      *parts = (struct iovec){(char *)parts->iov_base + sent, parts->iov_len - sent};
  }
  return true;
}

static bool receive_all(int channel, void *bytes, size_t length) {
  for (char *next = bytes; length;) {
    ssize_t got = TEMP_FAILURE_RETRY(recv(channel, next, length, MSG_WAITALL));
    if (got <= 0)
      return false;
    next += got;
    length -= (size_t)got;
  }
  return true;
}

// A text travels as its length and its bytes.
static void put_text(struct text *packet, const char *bytes, size_t length) {
  text_append(packet, (const char *)&length, sizeof length);
  text_append(packet, bytes, length);
}

static bool receive_text(int channel, struct text *text) {
  size_t length;
  text_truncate(text, 0);
  return receive_all(channel, &length, sizeof length) &&
         receive_all(channel, text_extend(text, length), length);
}

bool messages_send(int channel, const struct message *messages, size_t count) {
  FREED_BY(text_free) struct text packet = {0};
  for (const struct message *message = messages; message < messages + count; message++) {
    text_append(&packet, (const char *)message, sizeof *message);
    put_text(&packet, message->bytes.data, message->bytes.length);
    for (size_t i = 0; i < message->strings.count; i++)
      put_text(&packet, message->strings.items[i], strlen(message->strings.items[i]));
  }
  return send_all(channel, &(struct iovec){packet.data, packet.length}, 1);
}

bool message_receive(int channel, struct message *message) {
  if (!receive_all(channel, message, sizeof *message))
    return false;
  size_t count = message->strings.count;
  message->bytes = (struct text){0};
  message->strings = (struct list){0};
  bool ok = receive_text(channel, &message->bytes);
  while (ok && message->strings.count < count) {
    struct text string = {0};
    ok = receive_text(channel, &string);
    list_adopt(&message->strings, text_take(&string));
  }
  return ok;
}

bool reply_send(int channel, const struct reply *reply, const char *text, size_t length) {
  struct iovec parts[] = {
      {(void *)reply, sizeof *reply}, {&length, sizeof length}, {(void *)text, length}};
  return send_all(channel, parts, COUNT_OF(parts));
}

bool reply_receive(int channel, struct reply *reply, struct text *text) {
  return receive_all(channel, reply, sizeof *reply) && receive_text(channel, text);
}
