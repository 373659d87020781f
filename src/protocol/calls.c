#include "protocol/calls.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

// The buffer for the control message that carries the descriptors. The header aligns it.
union descriptor_space {
  struct cmsghdr header;
  char bytes[CMSG_SPACE(CALL_DESCRIPTORS * sizeof(int))];
};

bool call_send(int control, const int *descriptors, size_t count) {
  union descriptor_space space = {.bytes = {0}};
  // Descriptors travel only along with data, so a call has one byte that means nothing.
  struct msghdr call = {.msg_iov = &(struct iovec){"", 1},
                        .msg_iovlen = 1,
                        .msg_control = &space,
                        .msg_controllen = CMSG_SPACE(count * sizeof(int))};
  space.header.cmsg_level = SOL_SOCKET;
  space.header.cmsg_type = SCM_RIGHTS;
  space.header.cmsg_len = CMSG_LEN(count * sizeof(int));
  memcpy(space.bytes + CMSG_LEN(0), descriptors, count * sizeof(int));
  // With MSG_NOSIGNAL, a dead server makes the call fail instead of killing the sender.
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
