/* Folders, descriptors and signals. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "private.h"

typedef struct rz_watch {
  union {
    uv_handle_t any;
    uv_fs_event_t folder;
    uv_poll_t descriptor;
    uv_signal_t signal;
  } handle;
  struct rz_watch *next;
  rz_net *net;
  rz_net_kind kind;
  char *ignored; /* How the names of a folder's unreported entries begin, or NULL. */
  int number;    /* The descriptor, or 0. */
  char name[];   /* Of the folder or the signal, or empty. */
} rz_watch;

static rz_watch *new_watch(rz_net *net, rz_net_kind kind, int number, const char *name) {
  size_t size = strlen(name) + 1;
  rz_watch *watch = malloc(sizeof *watch + size);
  if (!watch) return NULL;
  *watch = (rz_watch){.net = net, .kind = kind, .number = number};
  memcpy(watch->name, name, size);
  return watch;
}

static void free_watch(rz_watch *watch) {
  free(watch->ignored);
  free(watch);
}

static void on_closed(uv_handle_t *handle) { free_watch((rz_watch *)handle); }

static void remove_watch(rz_net *net, rz_net_kind kind, int number, const char *name) {
  for (rz_watch **link = &net->watches; *link; link = &(*link)->next) {
    rz_watch *watch = *link;
    if (watch->kind != kind || watch->number != number || strcmp(watch->name, name) != 0) continue;
    *link = watch->next;
    uv_close(&watch->handle.any, on_closed);
    return;
  }
}

/* Keeps a watch that has started, in place of any like it, or else disposes of it. */
static rz_status settle(rz_watch *watch, int error) {
  rz_net *net = watch->net;
  if (error) {
    rz_net_fail(net, RZ_ERR_IO, "cannot watch %s: %s", *watch->name ? watch->name : "a descriptor",
                uv_strerror(error));
    if (watch->handle.any.loop)
      uv_close(&watch->handle.any, on_closed);
    else
      free_watch(watch);
    return RZ_ERR_IO;
  }
  remove_watch(net, watch->kind, watch->number, watch->name);
  watch->next = net->watches;
  net->watches = watch;
  return RZ_OK;
}

/* An event that repeats the newest one is left out: one save makes several. */
static void report(rz_watch *watch, const char *entry) {
  size_t size = strlen(watch->name) + (entry ? 1 : 0), entry_size = entry ? strlen(entry) : 0;
  rz_event *event = rz_event_new(watch->kind, size + entry_size), *last = watch->net->last;
  if (!event) return;
  rz_event_append(&event, watch->name, size);
  rz_event_append(&event, entry, entry_size);
  if (last && last->shown.kind == watch->kind && last->shown.id == (rz_net_id)watch->number &&
      last->shown.size == event->shown.size &&
      memcmp(last->bytes, event->bytes, event->shown.size) == 0)
    free(event);
  else
    rz_event_push(watch->net, event, (rz_net_id)watch->number);
}

static void on_changed(uv_fs_event_t *handle, const char *entry, int events, int status) {
  (void)events, (void)status;
  rz_watch *watch = (rz_watch *)handle;
  if (!entry) entry = "";
  if (!watch->ignored || strncmp(entry, watch->ignored, strlen(watch->ignored)) != 0)
    report(watch, entry);
}

static void on_readable(uv_poll_t *handle, int status, int events) {
  (void)status, (void)events;
  report((rz_watch *)handle, NULL);
}

static void on_signal(uv_signal_t *handle, int number) {
  (void)number;
  report((rz_watch *)handle, NULL);
}

static rz_status lack_memory(rz_net *net) {
  return rz_net_fail(net, RZ_ERR_MEMORY, "not enough memory for a watch");
}

rz_status rz_net_watch(rz_net *net, const char *folder, const char *ignored) {
  rz_watch *watch = new_watch(net, RZ_NET_CHANGED, 0, folder);
  if (!watch) return lack_memory(net);
  if (*ignored && !(watch->ignored = strdup(ignored))) {
    free_watch(watch);
    return lack_memory(net);
  }
  uv_fs_event_init(&net->loop, &watch->handle.folder);
  return settle(watch, uv_fs_event_start(&watch->handle.folder, on_changed, folder, 0));
}

void rz_net_unwatch(rz_net *net, const char *folder) {
  remove_watch(net, RZ_NET_CHANGED, 0, folder);
}

rz_status rz_net_watch_fd(rz_net *net, int descriptor) {
  rz_watch *watch = new_watch(net, RZ_NET_READABLE, descriptor, "");
  if (!watch) return lack_memory(net);
  rz_net_unwatch_fd(net, descriptor); /* libuv allows one handle for each. */
  watch->handle.any.loop = NULL;
  int error =
      descriptor < 0 ? UV_EBADF : uv_poll_init(&net->loop, &watch->handle.descriptor, descriptor);
  if (!error) error = uv_poll_start(&watch->handle.descriptor, UV_READABLE, on_readable);
  return settle(watch, error);
}

void rz_net_unwatch_fd(rz_net *net, int descriptor) {
  remove_watch(net, RZ_NET_READABLE, descriptor, "");
}

static const struct {
  int number;
  const char *name;
} signals[] = {{SIGTERM, "TERM"}, {SIGINT, "INT"}, {SIGHUP, "HUP"}, {0, NULL}};

static rz_status catch_signal(rz_net *net, int number, const char *name) {
  rz_watch *watch = new_watch(net, RZ_NET_SIGNAL, 0, name);
  if (!watch) return lack_memory(net);
  uv_signal_init(&net->loop, &watch->handle.signal);
  return settle(watch, uv_signal_start(&watch->handle.signal, on_signal, number));
}

rz_status rz_net_catch_signals(rz_net *net) {
  rz_status status = RZ_OK;
  for (int i = 0; signals[i].name && status == RZ_OK; i++)
    status = catch_signal(net, signals[i].number, signals[i].name);
  if (status != RZ_OK) rz_net_release_signals(net);
  return status;
}

void rz_net_release_signals(rz_net *net) {
  for (int i = 0; signals[i].name; i++) remove_watch(net, RZ_NET_SIGNAL, 0, signals[i].name);
}

void rz_watch_stop(rz_net *net) {
  while (net->watches) {
    rz_watch *watch = net->watches;
    net->watches = watch->next;
    uv_close(&watch->handle.any, on_closed);
  }
}
