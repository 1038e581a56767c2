/* Making and closing a dispatcher, and what its parts share. */
#include "dispatcher.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DISPATCHER_TYPE "rezmela.dispatcher"

rz_dispatcher *rz_dispatcher_of(lua_State *L) {
  rz_dispatcher *dispatcher = lua_touserdata(L, RZ_DISPATCHER);
  if (dispatcher->closed) luaL_error(L, "the world is closed");
  return dispatcher;
}

static void push_upvalues(lua_State *L) {
  luaL_checkstack(L, RZ_UPVALUES + LUA_MINSTACK, NULL);
  for (int i = 1; i <= RZ_UPVALUES; i++) lua_pushvalue(L, lua_upvalueindex(i));
}

void rz_add_functions(lua_State *L, const luaL_Reg *functions) {
  push_upvalues(L);
  luaL_setfuncs(L, functions, RZ_UPVALUES);
}

int rz_anchor(lua_State *L, int index) {
  lua_pushvalue(L, index);
  return luaL_ref(L, RZ_ANCHORS);
}

void *rz_new_anchored(lua_State *L, size_t size, int values, int *slot) {
  void *block = memset(lua_newuserdatauv(L, size, values), 0, size);
  *slot = rz_anchor(L, -1);
  return block;
}

void rz_enqueue(lua_State *L, rz_bus *queue, const void *bytes, size_t size) {
  void *entry;
  rz_check_status(L, rz_bus_post(queue, size, &entry), "queue work");
  memcpy(entry, bytes, size);
}

void rz_resource_add(rz_resource **list, rz_resource *resource) {
  resource->next = *list;
  resource->back = list;
  if (*list) (*list)->back = &resource->next;
  *list = resource;
}

void rz_resource_remove(lua_State *L, rz_resource *resource) {
  if (resource->back) *resource->back = resource->next;
  if (resource->next) resource->next->back = resource->back;
  luaL_unref(L, RZ_ANCHORS, resource->slot);
  resource->slot = 0;
}

int rz_run_frame_work(lua_State *L, lua_CFunction work) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  if (dispatcher->busy || dispatcher->running)
    return luaL_error(L, "cannot run a frame from inside a frame or a handler");
  int arguments = lua_gettop(L), hop = dispatcher->hop;
  bool urgent = dispatcher->urgent;
  push_upvalues(L);
  lua_pushcclosure(L, work, RZ_UPVALUES);
  lua_insert(L, 1);
  dispatcher->busy = true;
  int status = lua_pcall(L, arguments, LUA_MULTRET, 0);
  dispatcher->busy = false;
  dispatcher->urgent = urgent;
  dispatcher->hop = hop;
  return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

rz_share rz_share_until(lua_State *L, int deadline) {
  rz_share share = {.dispatcher = rz_dispatcher_of(L),
                    .deadline = luaL_checknumber(L, deadline),
                    .ticks = rz_the_guard.ticks};
  lua_settop(L, 0);
  return share;
}

bool rz_share_check(rz_share *share) {
  share->ticks = rz_the_guard.ticks;
  return rz_budget_clock(share->dispatcher) >= share->deadline;
}

static void release(rz_dispatcher *dispatcher) {
  rz_heartbeat_free(dispatcher->heartbeat);
  for (int level = 0; level < RZ_LEVELS; level++) rz_timers_free(dispatcher->timers[level]);
  rz_channels_free(dispatcher->channels);
  rz_bus_free(dispatcher->bus);
  rz_bus_free(dispatcher->receivers);
  rz_bus_free(dispatcher->releases);
  rz_bus_free(dispatcher->marked);
  free(dispatcher->packer.bytes);
  *dispatcher = (rz_dispatcher){.closed = true};
}

static int collect(lua_State *L) {
  release(luaL_checkudata(L, 1, DISPATCHER_TYPE));
  return 0;
}

static int close_dispatcher(lua_State *L) {
  rz_dispatcher *dispatcher = lua_touserdata(L, RZ_DISPATCHER);
  if (dispatcher->busy || dispatcher->depth)
    return luaL_error(L, "cannot close the world from inside a frame or a handler");
  release(dispatcher);
  return 0;
}

static int anchor(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_pushinteger(L, rz_anchor(L, 1));
  return 1;
}

/* Reads the number `prefix .. key` from the table at `index`, times `scale`. */
static int64_t setting(lua_State *L, int index, const char *prefix, const char *key, double scale) {
  lua_pushfstring(L, "%s%s", prefix, key);
  lua_gettable(L, index);
  double value = lua_tonumber(L, -1) * scale;
  lua_pop(L, 1);
  return llround(fmin(value, (double)(SIZE_MAX / 16)));
}

static rz_limits read_limits(lua_State *L, int index, const char *level) {
  return (rz_limits){
      .call = {setting(L, index, level, "time", 1e6),
               (size_t)setting(L, index, level, "memory", 1 << 20)},
      .rates = {[RZ_MESSAGES] = setting(L, index, level, "messages", 1),
                [RZ_CHATS] = setting(L, index, level, "chats", 1),
                [RZ_REZZES] = setting(L, index, level, "rezzes", 1),
                [RZ_LOG_LINES] = setting(L, index, level, "log_lines", 1)},
      .items = setting(L, index, level, "items", 1),
      .timers = setting(L, index, level, "timers", 1),
      .listeners = setting(L, index, level, "listeners", 1),
      .message_size = (size_t)setting(L, index, level, "message_size", 1 << 20),
      .state_size = (size_t)setting(L, index, level, "state_size", 1 << 20),
  };
}

static int open_functions(lua_State *L) {
  static const luaL_Reg own[] = {{"close", close_dispatcher}, {"anchor", anchor}, {NULL, NULL}};
  lua_newtable(L);
  rz_add_functions(L, own);
  rz_add_functions(L, rz_handle_functions);
  rz_add_functions(L, rz_script_functions);
  rz_add_functions(L, rz_call_functions);
  rz_add_functions(L, rz_message_functions);
  rz_add_functions(L, rz_clock_functions);
  rz_add_functions(L, rz_saving_functions);
  return 1;
}

/* new(heartbeat, limits, hooks) returns the table of a new dispatcher's functions. They may be
 * called only during a loan from core.host. */
static int dispatcher_new(lua_State *L) {
  for (int i = 1; i <= 3; i++) luaL_checktype(L, i, LUA_TTABLE);
  lua_newtable(L);
  rz_dispatcher *dispatcher = lua_newuserdatauv(L, sizeof *dispatcher, 0);
  *dispatcher = (rz_dispatcher){
      .limits = {read_limits(L, 2, "object_"), read_limits(L, 2, "system_")},
      .frame_messages = setting(L, 2, "", "frame_messages", 1),
      .queue_size = (size_t)setting(L, 2, "", "queue_size", 1 << 20),
  };
  luaL_setmetatable(L, DISPATCHER_TYPE);
  int64_t frames = setting(L, 1, "", "frames", 1), target = setting(L, 1, "", "interval", 1e6);
  rz_check_status(L, rz_heartbeat_new(frames, target, &dispatcher->heartbeat), "make a heartbeat");
  if (rz_timers_new(&dispatcher->timers[RZ_OBJECT]) ||
      rz_timers_new(&dispatcher->timers[RZ_SYSTEM]) || rz_channels_new(&dispatcher->channels) ||
      rz_bus_new(dispatcher->queue_size, &dispatcher->bus) ||
      rz_bus_new(SIZE_MAX, &dispatcher->receivers) || rz_bus_new(SIZE_MAX, &dispatcher->releases) ||
      rz_bus_new(SIZE_MAX, &dispatcher->marked))
    rz_check_status(L, RZ_ERR_MEMORY, "make a dispatcher");
  lua_pushvalue(L, 3);
  lua_pushliteral(L, "on");
  lua_pushliteral(L, "state");
  lua_pushliteral(L, "message");
  lua_pushliteral(L, "heartbeat");
  lua_pushliteral(L, "rez");
  lua_pushliteral(L, "start");
  lua_pushliteral(L, "name");
  lua_pushliteral(L, "self");
  lua_pushcclosure(L, open_functions, RZ_UPVALUES);
  lua_call(L, 0, 1);
  return 1;
}

int rz_open_dispatcher(lua_State *L) {
  static const luaL_Reg functions[] = {{"new", dispatcher_new}, {NULL, NULL}};
  rz_define_type(L, DISPATCHER_TYPE, (const luaL_Reg[]){{NULL, NULL}}, collect);
  luaL_newlib(L, functions);
  luaL_setfuncs(L, rz_handle_readers, 0);
  return 1;
}
