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

struct text module_details_join(const char *const details[DETAIL_COUNT]) {
  struct text text = {0};
  for (size_t i = 0; i < DETAIL_COUNT; i++)
    text_append(&text, details[i], strlen(details[i]) + 1);
  return text;
}

const char *module_detail(const struct text *details, enum module_detail wanted) {
  const char *detail = details->length ? details->data : "";
  for (unsigned i = 0; details->length && i < wanted; i++)
    detail += strlen(detail) + 1;
  return detail;
}

// Sends all the parts, and changes them to track what is left after a partial write. MSG_NOSIGNAL
// turns a dead peer into an error instead of a SIGPIPE.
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

static bool receive_text(int channel, struct text *text, size_t length) {
  text_truncate(text, 0);
  return receive_all(channel, text_extend(text, length), length);
}

// Each message is sent as its structure, followed by its strings with their NULs, and then its
// bytes.
bool messages_send(int channel, const struct message *messages, size_t count) {
  FREED_BY(text_free) struct text packet = {0};
  for (size_t m = 0; m < count; m++) {
    struct message message = messages[m];
    for (size_t i = 0; i < message.strings.count; i++)
      message.strings_length += strlen(message.strings.items[i]) + 1;
    text_append(&packet, (const char *)&message, sizeof message);
    for (size_t i = 0; i < message.strings.count; i++)
      text_append(&packet, message.strings.items[i], strlen(message.strings.items[i]) + 1);
    text_append(&packet, message.bytes.data, message.bytes.length);
  }
  return send_all(channel, &(struct iovec){packet.data, packet.length}, 1);
}

bool message_receive(int channel, struct message *message) {
  FREED_BY(text_free) struct text strings = {0};
  if (!receive_all(channel, message, sizeof *message) ||
      !receive_text(channel, &strings, message->strings_length))
    return false;
  // The structure has arrived with the sender's pointers in it, which mean nothing in this process.
  // Only the length is kept, and the strings and bytes are built anew.
  size_t length = message->bytes.length;
  message->bytes = (struct text){0};
  message->strings = (struct list){0};
  for (size_t at = 0; at < strings.length; at += strlen(strings.data + at) + 1)
    list_add(&message->strings, strings.data + at);
  return receive_text(channel, &message->bytes, length);
}

bool reply_send(int channel, struct reply reply, const char *text, size_t length) {
  reply.text_length = length;
  return send_all(channel, (struct iovec[]){{&reply, sizeof reply}, {(void *)text, length}}, 2);
}

bool reply_receive(int channel, struct reply *reply, struct text *text) {
  return receive_all(channel, reply, sizeof *reply) &&
         receive_text(channel, text, reply->text_length);
}
