/* A whole conversation over loopback, with each allocation failing in turn. The specs cover what
 * happens when memory is plentiful. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <arpa/inet.h>
#include <cmocka.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "net/net.h"
#include "scarce.h"

enum { ROUNDS = 30 };

static const char post[] = "POST /up?a=1 HTTP/1.1\r\ncontent-length: 4\r\n\r\nbody";
static const char upgrade[] = "GET / HTTP/1.1\r\nhost: x\r\nconnection: upgrade\r\n"
                              "upgrade: websocket\r\nsec-websocket-version: 13\r\n"
                              "sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
                              "\x01\x82\0\0\0\0ec"
                              "\x80\x82\0\0\0\0ho";

typedef struct conversation {
  int opened, closed;
  bool heard_locally, signalled, changed;
} conversation;

static bool succeeded(rz_status status) {
  assert_true(status == RZ_OK || status == RZ_ERR_MEMORY || status == RZ_ERR_MISSING);
  return status == RZ_OK;
}

static int dial(int port, const char *bytes, size_t size) {
  struct sockaddr_in address = {
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  int descriptor = socket(AF_INET, SOCK_STREAM, 0);
  assert_int_equal(connect(descriptor, (struct sockaddr *)&address, sizeof address), 0);
  assert_int_equal(write(descriptor, bytes, size), size);
  return descriptor;
}

/* Closes the client's socket, and returns whether what it had been sent ends in `ending`. */
static bool hang_up(int descriptor, const char *ending) {
  char bytes[1024];
  ssize_t size = recv(descriptor, bytes, sizeof bytes, MSG_DONTWAIT);
  ssize_t wanted = (ssize_t)strlen(ending);
  close(descriptor);
  return size >= wanted && memcmp(bytes + size - wanted, ending, wanted) == 0;
}

static void answer(rz_net *net, const rz_net_event *event, conversation *seen) {
  switch (event->kind) {
  case RZ_NET_REQUEST:
    assert_int_not_equal(rz_net_receive(net, event->id, 4, true), RZ_ERR_FULL);
    break;
  case RZ_NET_BODY:
    succeeded(rz_net_respond(net, event->id, 200, NULL, 0, event->data, event->size));
    break;
  case RZ_NET_OPEN: seen->opened++; break;
  case RZ_NET_MESSAGE:
    assert_int_equal(event->size, 4);
    succeeded(rz_net_send(net, event->id, event->data, event->size, false));
    break;
  case RZ_NET_LOCAL_MESSAGE: seen->heard_locally = memcmp(event->data, "local", 5) == 0; break;
  case RZ_NET_SIGNAL: seen->signalled = true; break;
  case RZ_NET_CHANGED: seen->changed = true; break;
  case RZ_NET_CLOSE: seen->closed++; break;
  default: break;
  }
}

static void run(rz_net *net, conversation *seen) {
  for (int round = 0; round < ROUNDS; round++) {
    rz_net_wait(net, 0);
    for (const rz_net_event *event; (event = rz_net_next(net));) answer(net, event, seen);
  }
}

/* Returns whether everything came through. */
static bool converse(rz_net *net, const char *folder, const char *path) {
  rz_net_options options = {
      .host = "127.0.0.1", .max_message = 9, .max_queue = 99, .max_connections = 9, .timeout = 9};
  int port;
  rz_net_id local;
  if (!succeeded(rz_net_listen(net, &options, &port)) ||
      !succeeded(rz_net_watch(net, folder, "")) || !succeeded(rz_net_catch_signals(net)) ||
      !succeeded(rz_net_serve_local(net, path)) ||
      !succeeded(rz_net_connect_local(net, path, &local)) ||
      !succeeded(rz_net_send(net, local, "local", 5, false)))
    return false;
  raise(SIGHUP);
  int poster = dial(port, post, sizeof post - 1), talker = dial(port, upgrade, sizeof upgrade - 1);
  conversation seen = {0};
  run(net, &seen);
  bool posted = hang_up(poster, "\r\n\r\nbody"), echoed = hang_up(talker, "\4echo");
  run(net, &seen);
  assert_true(seen.closed >= seen.opened);
  return posted && echoed && seen.heard_locally && seen.signalled && seen.changed;
}

static void any_allocation_may_fail(void **state) {
  (void)state;
  char folder[] = "/tmp/rezmela-net-XXXXXX", path[64];
  assert_non_null(mkdtemp(folder));
  snprintf(path, sizeof path, "%s/socket", folder);
  long allowed = 0;
  for (bool plentiful = false; !plentiful; allowed++) {
    allocations_left = allowed;
    rz_net *net;
    bool whole = succeeded(rz_net_new(&net)) && converse(net, folder, path);
    rz_net_free(net);
    plentiful = allocations_left >= 0;
    allocations_left = -1;
    assert_true(whole || !plentiful);
    assert_int_not_equal(access(path, F_OK), 0);
  }
  assert_true(allowed > 20);
  assert_int_equal(rmdir(folder), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
