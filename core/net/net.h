/* The event loop: HTTP, WebSockets, a local socket, folder changes and signals. It is polled: what
 * happens during rz_net_wait is queued, and the caller takes it with rz_net_next. */
#ifndef RZ_NET_H
#define RZ_NET_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

/* The bound on one message, and on the unsent output, of a local connection, in bytes. */
#define RZ_NET_LOCAL_LIMIT ((size_t)64 << 20)

typedef struct rz_net rz_net; /* Used by one thread at a time. */

/* Names one request or one connection. Counts from 1 and is never reused. */
typedef uint64_t rz_net_id;

typedef enum rz_net_kind {
  RZ_NET_REQUEST,       /* data: fields. Answer with rz_net_respond. */
  RZ_NET_BODY,          /* data: the body that rz_net_receive asked for, or its last piece. */
  RZ_NET_PIECE,         /* data: the next part of a body that was asked for in pieces. */
  RZ_NET_OPEN,          /* data: the fields of a new WebSocket. */
  RZ_NET_MESSAGE,       /* data: a whole WebSocket message. */
  RZ_NET_CLOSE,         /* data: why. Ends every connection, and a request left unanswered. */
  RZ_NET_LOCAL_OPEN,    /* A client came to the local socket. */
  RZ_NET_LOCAL_MESSAGE, /* data: a whole message. */
  RZ_NET_CHANGED,       /* data: the folder, a zero byte, and the name of the entry. */
  RZ_NET_SIGNAL,        /* data: "TERM", "INT" or "HUP". */
  RZ_NET_READABLE       /* id: the descriptor. */
} rz_net_kind;

/* A field is one of these bytes, then a name and a value that each end in a zero byte. */
enum {
  RZ_NET_DETAIL = 'd', /* "method", "path" (decoded, without dot segments) or "address". */
  RZ_NET_HEADER = 'h', /* A standard or X-Forwarded header, named in lower case. */
  RZ_NET_QUERY = 'q'   /* A decoded argument from the query string. */
};

typedef struct rz_net_event {
  rz_net_kind kind;
  rz_net_id id;
  const char *data;
  size_t size;
  uint64_t length; /* Of a request's body, in bytes. */
} rz_net_event;

typedef struct rz_net_options {
  const char *host;       /* A name, or an IPv4 or IPv6 address. */
  int port;               /* 0 picks a free one. */
  const char *cert, *key; /* Paths of PEM files, or both NULL for plain HTTP. */
  size_t max_message;     /* Bytes. A longer WebSocket message closes with code 1009. */
  size_t max_queue;       /* Bytes that may wait for one client when another message is sent. */
  int max_connections;    /* 1 to 100000, and lowered to what the process may open. */
  int timeout; /* Seconds, 1 to 3600, that a client may stall. Also the time between pings. */
} rz_net_options;

typedef struct rz_net_header {
  const char *name, *value;
} rz_net_header;

/* On RZ_OK the caller owns *out and releases it with rz_net_free. Otherwise *out is NULL:
 * RZ_ERR_MEMORY or RZ_ERR_IO. From here on the process ignores SIGPIPE. */
rz_status rz_net_new(rz_net **out);

/* Sends what can be sent without waiting, then closes everything. Accepts NULL. */
void rz_net_free(rz_net *net);

/* Says in a sentence why the last call that opens or watches something failed. */
const char *rz_net_error(const rz_net *net);

/* Sends what is waiting, and runs the loop until an event is queued or `seconds` have passed.
 * Infinity is allowed; anything not above 0 polls once. */
void rz_net_wait(rz_net *net, double seconds);

/* From now on a WebSocket message that begins with `prefix` does not end a wait that has at most
 * `seconds` left. RZ_ERR_RANGE unless the prefix has under 32 bytes and `seconds` is 0 to 3600. */
rz_status rz_net_defer(rz_net *net, const char *prefix, double seconds);

/* Returns a descriptor that is readable when rz_net_wait has work, as of its last call. */
int rz_net_descriptor(const rz_net *net);

/* Returns the oldest event, valid until the next call of this function, or NULL. A connection is
 * not read while many of its messages wait here. */
const rz_net_event *rz_net_next(rz_net *net);

/* Returns what rz_net_next would, and leaves it queued. It is valid until the loop is next used. */
const rz_net_event *rz_net_peek(const rz_net *net);

/* Serves HTTP and WebSockets, and sets *port to the port in use. RZ_ERR_RANGE for bad options or a
 * second call, RZ_ERR_FORMAT for a bad certificate, RZ_ERR_IO, RZ_ERR_MEMORY. */
rz_status rz_net_listen(rz_net *net, const rz_net_options *options, int *port);

/* Starts to read a request's body, whole or in pieces. RZ_ERR_FULL if it is longer than `limit`
 * bytes, and the request still needs its answer; RZ_ERR_MISSING if it is gone or was asked before.
 */
rz_status rz_net_receive(rz_net *net, rz_net_id id, size_t limit, bool in_pieces);

/* Answers a request, adding Content-Length. The body is copied, and left out for HEAD.
 * RZ_ERR_RANGE unless `status` is 200 to 599, RZ_ERR_FORMAT for a header with a malformed name or a
 * control character, RZ_ERR_MISSING if the request is gone or answered, RZ_ERR_MEMORY. */
rz_status rz_net_respond(rz_net *net, rz_net_id id, int status, const rz_net_header *headers,
                         size_t header_count, const char *body, size_t size);

/* Queues a message for a WebSocket or a local connection. RZ_ERR_MISSING if that is gone or
 * closing. After RZ_ERR_FULL or RZ_ERR_MEMORY the connection is dropped, so a client that stays
 * never misses a message. */
rz_status rz_net_send(rz_net *net, rz_net_id id, const char *data, size_t size, bool binary);

/* Returns the bytes that wait to be sent to `id`, with a small charge for each message. */
size_t rz_net_queued(const rz_net *net, rz_net_id id);

/* Closes a connection after what is queued for it, and discards its messages not yet taken. A
 * WebSocket is told `code` and the first 123 bytes of `reason`. An unknown id is ignored. */
void rz_net_disconnect(rz_net *net, rz_net_id id, int code, const char *reason);

/* Serves a Unix socket that only its owner may use, in place of a dead one, and removes it at the
 * end. A second call serves it again if it has been removed.
 * On the wire a message follows its size, four bytes with the highest first. RZ_ERR_BUSY if
 * the path is being served, RZ_ERR_RANGE for a second path, RZ_ERR_IO, RZ_ERR_MEMORY. */
rz_status rz_net_serve_local(rz_net *net, const char *path);

/* Connects to such a socket. RZ_ERR_MISSING if nobody serves it, RZ_ERR_IO, RZ_ERR_MEMORY. */
rz_status rz_net_connect_local(rz_net *net, const char *path, rz_net_id *id);

/* Sends SIGUSR1 to the process at the other end of a local connection, which reaches it even while
 * it is too busy to read. Does nothing if that process cannot be named or signalled from here. */
void rz_net_signal_peer(rz_net *net, rz_net_id id);

/* Reports changes to the entries of one folder, and not to those of the folders in it. Watching it
 * again follows a folder that has been replaced. Entries whose names begin with `ignored`, unless
 * that is empty, do not even end a wait. RZ_ERR_IO, RZ_ERR_MEMORY. */
rz_status rz_net_watch(rz_net *net, const char *folder, const char *ignored);
void rz_net_unwatch(rz_net *net, const char *folder);

/* Reports `descriptor` for as long as it has something to read, and makes it non-blocking. It stays
 * the caller's, who unwatches it before closing it. RZ_ERR_IO, RZ_ERR_MEMORY. */
rz_status rz_net_watch_fd(rz_net *net, int descriptor);
void rz_net_unwatch_fd(rz_net *net, int descriptor);

/* Turns SIGTERM, SIGINT and SIGHUP into events. RZ_ERR_IO, RZ_ERR_MEMORY. */
rz_status rz_net_catch_signals(rz_net *net);

/* Lets those signals end the process again. */
void rz_net_release_signals(rz_net *net);

#endif
