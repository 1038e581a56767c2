/* core.net: the event loop. */
#include "net.h"

#include <limits.h>
#include <string.h>

#define NET_TYPE "rezmela.net"

enum { MOST_HEADERS = 64 };

rz_net *rz_check_net(lua_State *L, int index) { return rz_check_box(L, index, NET_TYPE); }

static rz_net *check_net(lua_State *L) { return rz_check_net(L, 1); }

static rz_net_id check_id(lua_State *L) { return (rz_net_id)luaL_checkinteger(L, 2); }

static int clamp(lua_Integer value) {
  return value > INT_MAX ? INT_MAX : value < INT_MIN ? INT_MIN : (int)value;
}

/* Returns true, or nil and the loop's own message. */
static int outcome(lua_State *L, rz_net *net, rz_status status) {
  if (status != RZ_OK) return rz_refuse(L, "%s", rz_net_error(net));
  lua_pushboolean(L, true);
  return 1;
}

/* The string stays on the stack, which keeps it alive. */
static const char *text_option(lua_State *L, const char *name, const char *absent) {
  if (lua_getfield(L, 2, name) == LUA_TNIL) return absent;
  if (lua_type(L, -1) != LUA_TSTRING) luaL_error(L, "option '%s' must be a string", name);
  return lua_tostring(L, -1);
}

static lua_Integer count_option(lua_State *L, const char *name, lua_Integer absent) {
  int is_integer = 1;
  lua_Integer value =
      lua_getfield(L, 2, name) == LUA_TNIL ? absent : lua_tointegerx(L, -1, &is_integer);
  if (!is_integer || value < 0) luaL_error(L, "option '%s' must be a whole number", name);
  lua_pop(L, 1);
  return value;
}

static int net_listen(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  rz_net_options options = {
      .host = text_option(L, "host", "127.0.0.1"),
      .port = clamp(count_option(L, "port", 0)),
      .cert = text_option(L, "cert", NULL),
      .key = text_option(L, "key", NULL),
      .max_message = (size_t)count_option(L, "max_message", 1 << 20),
      .max_queue = (size_t)count_option(L, "max_queue", 8 << 20),
      .max_connections = clamp(count_option(L, "max_connections", 1000)),
      .timeout = clamp(count_option(L, "timeout", 20)),
  };
  rz_net *net = check_net(L);
  int port;
  if (rz_net_listen(net, &options, &port) != RZ_OK) return rz_refuse(L, "%s", rz_net_error(net));
  lua_pushinteger(L, port);
  return 1;
}

static int net_wait(lua_State *L) {
  rz_net_wait(check_net(L), luaL_checknumber(L, 2));
  return 0;
}

static int net_defer(lua_State *L) {
  rz_status status = rz_net_defer(check_net(L), luaL_checkstring(L, 2), luaL_checknumber(L, 3));
  rz_check_status(L, status, "defer messages");
  return 0;
}

static void push_request(lua_State *L, const rz_net_event *event) {
  lua_createtable(L, 0, 6);
  int request = lua_gettop(L), headers = request + 1, query = request + 2;
  lua_newtable(L);
  lua_newtable(L);
  for (const char *field = event->data; field < event->data + event->size;) {
    const char *name = field + 1, *value = name + strlen(name) + 1;
    lua_pushstring(L, value);
    lua_setfield(L,
                 *field == RZ_NET_HEADER  ? headers
                 : *field == RZ_NET_QUERY ? query
                                          : request,
                 name);
    field = value + strlen(value) + 1;
  }
  lua_setfield(L, request, "query");
  lua_setfield(L, request, "headers");
  lua_pushinteger(L, (lua_Integer)event->length);
  lua_setfield(L, request, "length");
}

static int net_next(lua_State *L) {
  static const char *const kinds[] = {
      [RZ_NET_REQUEST] = "request",       [RZ_NET_BODY] = "body",
      [RZ_NET_PIECE] = "piece",           [RZ_NET_OPEN] = "open",
      [RZ_NET_MESSAGE] = "message",       [RZ_NET_CLOSE] = "close",
      [RZ_NET_LOCAL_OPEN] = "local_open", [RZ_NET_LOCAL_MESSAGE] = "local_message",
      [RZ_NET_CHANGED] = "changed",       [RZ_NET_SIGNAL] = "signal",
      [RZ_NET_READABLE] = "readable",
  };
  const rz_net_event *event = rz_net_next(check_net(L));
  if (!event) return 0;
  lua_settop(L, 1);
  lua_pushstring(L, kinds[event->kind]);
  if (event->kind != RZ_NET_CHANGED && event->kind != RZ_NET_SIGNAL)
    lua_pushinteger(L, (lua_Integer)event->id);
  switch (event->kind) {
  case RZ_NET_REQUEST:
  case RZ_NET_OPEN: push_request(L, event); break;
  case RZ_NET_LOCAL_OPEN:
  case RZ_NET_READABLE: break;
  case RZ_NET_CHANGED: {
    size_t skipped = strlen(event->data) + 1;
    lua_pushstring(L, event->data);
    lua_pushlstring(L, event->data + skipped, event->size - skipped);
    break;
  }
  default: lua_pushlstring(L, event->data, event->size);
  }
  return lua_gettop(L) - 1;
}

static int net_receive(lua_State *L) {
  lua_Integer limit = luaL_checkinteger(L, 3);
  luaL_argcheck(L, limit >= 0, 3, "must not be negative");
  rz_status status = rz_net_receive(check_net(L), check_id(L), (size_t)limit, lua_toboolean(L, 4));
  if (status == RZ_ERR_FULL) return rz_refuse(L, "the body is larger than %I bytes", limit);
  if (status != RZ_OK) return rz_refuse(L, "the request is gone");
  lua_pushboolean(L, true);
  return 1;
}

static const char *header_text(lua_State *L, int index) {
  size_t size;
  const char *text = lua_tolstring(L, index, &size);
  luaL_argcheck(L, text && strlen(text) == size, 4, "a header must be text");
  return text;
}

/* Leaves the values on the stack, since a number's text lives nowhere else. */
static size_t read_headers(lua_State *L, rz_net_header *headers) {
  size_t count = 0;
  if (lua_isnil(L, 4)) return 0;
  luaL_checktype(L, 4, LUA_TTABLE);
  luaL_checkstack(L, MOST_HEADERS + 4, NULL);
  for (lua_pushnil(L); lua_next(L, 4); lua_insert(L, -2)) {
    luaL_argcheck(L, count < MOST_HEADERS, 4, "too many headers");
    luaL_argcheck(L, lua_type(L, -2) == LUA_TSTRING, 4, "a header's name must be a string");
    headers[count++] = (rz_net_header){header_text(L, -2), header_text(L, -1)};
  }
  return count;
}

static int net_respond(lua_State *L) {
  lua_settop(L, 5);
  rz_net_id id = check_id(L);
  int code = clamp(luaL_checkinteger(L, 3));
  size_t size;
  const char *body = luaL_optlstring(L, 5, "", &size);
  rz_net_header headers[MOST_HEADERS];
  size_t count = read_headers(L, headers);
  rz_status status = rz_net_respond(check_net(L), id, code, headers, count, body, size);
  luaL_argcheck(L, status != RZ_ERR_RANGE, 3, "must be 200 to 599");
  luaL_argcheck(L, status != RZ_ERR_FORMAT, 4, "a header has a character that it may not have");
  if (status != RZ_ERR_MISSING) rz_check_status(L, status, "respond");
  lua_pushboolean(L, status == RZ_OK);
  return 1;
}

static int net_send(lua_State *L) {
  size_t size;
  const char *data = luaL_checklstring(L, 3, &size);
  lua_pushboolean(L,
                  rz_net_send(check_net(L), check_id(L), data, size, lua_toboolean(L, 4)) == RZ_OK);
  return 1;
}

/* Joining them in Lua would leave as much garbage as is sent. */
rz_status rz_send_array(lua_State *L, rz_net *net, rz_net_id id, int texts, const char *last,
                        size_t size) {
  lua_Integer count = luaL_len(L, texts);
  luaL_Buffer array;
  luaL_buffinit(L, &array);
  luaL_addchar(&array, '[');
  for (lua_Integer i = 1; i <= count; i++) {
    luaL_argcheck(L, lua_geti(L, texts, i) == LUA_TSTRING, texts, "must hold only strings");
    luaL_addvalue(&array);
    if (i < count || size > 0) luaL_addchar(&array, ',');
    lua_pushnil(L);
    lua_seti(L, texts, i);
  }
  luaL_addlstring(&array, last, size);
  luaL_addchar(&array, ']');
  return rz_net_send(net, id, luaL_buffaddr(&array), luaL_bufflen(&array), false);
}

static int net_send_array(lua_State *L) {
  lua_pushboolean(L, rz_send_array(L, check_net(L), check_id(L), 3, "", 0) == RZ_OK);
  return 1;
}

static int net_queued(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)rz_net_queued(check_net(L), check_id(L)));
  return 1;
}

static int net_disconnect(lua_State *L) {
  lua_Integer code = luaL_optinteger(L, 3, 1000);
  luaL_argcheck(L, code >= 1000 && code <= 4999, 3, "must be 1000 to 4999");
  const char *reason = luaL_optstring(L, 4, "");
  rz_net_disconnect(check_net(L), check_id(L), (int)code, reason);
  return 0;
}

static int net_serve_local(lua_State *L) {
  rz_net *net = check_net(L);
  return outcome(L, net, rz_net_serve_local(net, luaL_checkstring(L, 2)));
}

static int net_connect_local(lua_State *L) {
  rz_net *net = check_net(L);
  rz_net_id id;
  rz_status status = rz_net_connect_local(net, luaL_checkstring(L, 2), &id);
  if (status == RZ_OK) {
    lua_pushinteger(L, (lua_Integer)id);
    return 1;
  }
  outcome(L, net, status);
  lua_pushboolean(L, status == RZ_ERR_MISSING);
  return 3;
}

static int net_signal_peer(lua_State *L) {
  rz_net_signal_peer(check_net(L), check_id(L));
  return 0;
}

static int net_descriptor(lua_State *L) {
  lua_pushinteger(L, rz_net_descriptor(check_net(L)));
  return 1;
}

static int net_watch(lua_State *L) {
  rz_net *net = check_net(L);
  return outcome(L, net, rz_net_watch(net, luaL_checkstring(L, 2), luaL_optstring(L, 3, "")));
}

static int net_unwatch(lua_State *L) {
  rz_net_unwatch(check_net(L), luaL_checkstring(L, 2));
  return 0;
}

static int net_watch_fd(lua_State *L) {
  rz_net *net = check_net(L);
  return outcome(L, net, rz_net_watch_fd(net, clamp(luaL_checkinteger(L, 2))));
}

static int net_unwatch_fd(lua_State *L) {
  rz_net_unwatch_fd(check_net(L), clamp(luaL_checkinteger(L, 2)));
  return 0;
}

static int net_catch_signals(lua_State *L) {
  rz_check_status(L, rz_net_catch_signals(check_net(L)), "catch signals");
  return 0;
}

static int net_release_signals(lua_State *L) {
  rz_net_release_signals(check_net(L));
  return 0;
}

static int net_close(lua_State *L) {
  rz_net_free(rz_take_box(L, 1, NET_TYPE));
  return 0;
}

static int net_new(lua_State *L) {
  rz_check_status(L, rz_net_new((rz_net **)rz_new_box(L, NET_TYPE, 0)), "make an event loop");
  return 1;
}

int rz_open_net(lua_State *L) {
  static const luaL_Reg methods[] = {{"listen", net_listen},
                                     {"wait", net_wait},
                                     {"defer", net_defer},
                                     {"next", net_next},
                                     {"receive", net_receive},
                                     {"respond", net_respond},
                                     {"send", net_send},
                                     {"send_array", net_send_array},
                                     {"queued", net_queued},
                                     {"disconnect", net_disconnect},
                                     {"serve_local", net_serve_local},
                                     {"connect_local", net_connect_local},
                                     {"signal_peer", net_signal_peer},
                                     {"descriptor", net_descriptor},
                                     {"watch", net_watch},
                                     {"unwatch", net_unwatch},
                                     {"watch_fd", net_watch_fd},
                                     {"unwatch_fd", net_unwatch_fd},
                                     {"catch_signals", net_catch_signals},
                                     {"release_signals", net_release_signals},
                                     {NULL, NULL}};
  static const luaL_Reg functions[] = {{"new", net_new}, {NULL, NULL}};
  rz_define_type(L, NET_TYPE, methods, net_close);
  luaL_newlib(L, functions);
  return 1;
}
