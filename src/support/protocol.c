#include "support/protocol.h"

#include "support/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static int compare_numbers(uint64_t one, uint64_t other) {
  return (one > other) - (one < other);
}

int size_compare(const struct size *one, const struct size *other) {
  if (one->code != other->code)
    return compare_numbers(one->code, other->code);
  if (one->complexity != other->complexity)
    return compare_numbers(one->complexity, other->complexity);
  return compare_numbers(one->names, other->names);
}

union descriptor_space {
  struct cmsghdr header;
  char bytes[CMSG_SPACE(CALL_DESCRIPTORS * sizeof(int))];
};

bool call_send(int control, enum call call, const int *descriptors, size_t count) {
  union descriptor_space space = {.bytes = {0}};
  struct msghdr message = {.msg_iov = &(struct iovec){&call, sizeof call},
                           .msg_iovlen = 1,
                           .msg_control = &space,
                           .msg_controllen = CMSG_SPACE(count * sizeof(int))};
  space.header.cmsg_level = SOL_SOCKET;
  space.header.cmsg_type = SCM_RIGHTS;
  space.header.cmsg_len = CMSG_LEN(count * sizeof(int));
  memcpy(space.bytes + CMSG_LEN(0), descriptors, count * sizeof(int));
  return TEMP_FAILURE_RETRY(sendmsg(control, &message, MSG_NOSIGNAL)) > 0;
}

size_t call_receive(int control, enum call *call, int descriptors[CALL_DESCRIPTORS]) {
  union descriptor_space space;
  struct msghdr message = {.msg_iov = &(struct iovec){call, sizeof *call},
                           .msg_iovlen = 1,
                           .msg_control = &space,
                           .msg_controllen = sizeof space};
  if (TEMP_FAILURE_RETRY(recvmsg(control, &message, MSG_CMSG_CLOEXEC)) <= 0 ||
      !CMSG_FIRSTHDR(&message))
    return 0;
  size_t bytes = space.header.cmsg_len - CMSG_LEN(0);
  memcpy(descriptors, space.bytes + CMSG_LEN(0), bytes);
  return bytes / sizeof(int);
}

// A frame is a header of fixed size, the length of the body, and the body.
static bool frame_send(int channel, const void *header, size_t header_size, const char *body,
                       size_t length) {
  struct iovec parts[] = {
      {(void *)header, header_size}, {&length, sizeof length}, {(void *)body, length}};
  for (size_t left = header_size + sizeof length + length; left;) {
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)};
    ssize_t result = TEMP_FAILURE_RETRY(sendmsg(channel, &message, MSG_NOSIGNAL));
    if (result <= 0)
      return false;
    size_t sent = (size_t)result;
    left -= sent;
    for (struct iovec *part = parts; sent; part++) {
      size_t done = sent < part->iov_len ? sent : part->iov_len;
      *part = (struct iovec){(char *)part->iov_base + done, part->iov_len - done};
      sent -= done;
    }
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

static bool frame_receive(int channel, void *header, size_t header_size, struct text *body) {
  size_t length;
  text_truncate(body, 0);
  return receive_all(channel, header, header_size) &&
         receive_all(channel, &length, sizeof length) &&
         receive_all(channel, text_extend(body, length), length);
}

// A field is its length, then its bytes, then NULs up to a multiple of eight.
static size_t padded(size_t length) {
  return (length + 8) & ~(size_t)7;
}

static void put_field(struct text *body, const void *bytes, size_t length) {
  text_append(body, (const char *)&length, sizeof length);
  text_append(body, bytes, length);
  text_append(body, (const char[8]){0}, padded(length) - length);
}

static struct text take_field(char **cursor) {
  struct text field = {.data = *cursor + sizeof field.length};
  memcpy(&field.length, *cursor, sizeof field.length);
  *cursor = field.data + padded(field.length);
  return field;
}

static void put_string(struct text *body, const char *string) {
  put_field(body, string, string ? strlen(string) : 0);
}

bool request_send(int channel, const struct request *request) {
  struct text body = {0};
  const char *strings[] = {request->triple,    request->gpu,     request->function,
                           request->operation, request->subject, request->stop_after};
  for (size_t i = 0; i < COUNT_OF(strings); i++)
    put_string(&body, strings[i]);
  put_field(&body, request->sites, request->site_ranges * sizeof *request->sites);
  put_field(&body, request->module.data, request->module.length);
  for (size_t i = 0; i < request->flags.count; i++)
    put_string(&body, request->flags.items[i]);
  bool sent = frame_send(channel, &request->is, sizeof request->is, body.data, body.length);
  text_free(&body);
  return sent;
}

bool request_receive(int channel, struct request *request, struct text *frame) {
  *request = (struct request){0};
  if (!frame_receive(channel, &request->is, sizeof request->is, frame))
    return false;
  char *cursor = frame->data;
  const char **strings[] = {&request->triple,    &request->gpu,     &request->function,
                            &request->operation, &request->subject, &request->stop_after};
  for (size_t i = 0; i < COUNT_OF(strings); i++)
    *strings[i] = take_field(&cursor).data;
  struct text sites = take_field(&cursor);
  request->sites = (const void *)sites.data;
  request->site_ranges = sites.length / sizeof *request->sites;
  request->module = take_field(&cursor);
  while (cursor < frame->data + frame->length)
    list_add(&request->flags, take_field(&cursor).data);
  return true;
}

bool reply_send(int channel, const struct reply_header *reply, const char *text, size_t length) {
  return frame_send(channel, reply, sizeof *reply, text, length);
}

bool reply_receive(int channel, struct reply_header *reply, struct text *text) {
  return frame_receive(channel, reply, sizeof *reply, text);
}

bool go_ahead_send(int channel, bool compiles) {
  return TEMP_FAILURE_RETRY(send(channel, &compiles, sizeof compiles, MSG_NOSIGNAL)) > 0;
}

bool go_ahead_receive(int channel) {
  bool compiles;
  return receive_all(channel, &compiles, sizeof compiles) && compiles;
}
