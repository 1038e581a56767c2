/* Messages between scripts. Each is packed when it is sent and unpacked for each receiver; who
 * receives it is decided when its turn comes. */
#include <math.h>
#include <string.h>

#include "dispatcher.h"

enum { DIRECT, EVENT, LINK, CHAT };
enum {
  URGENT_HOPS = 100,     /* Scripts that answer each other for ever must not hold up an answer. */
  BYTES_A_MESSAGE = 256, /* A long message counts as several against the account. */
  MAX_VALUES = 250
};

/* On the bus this is followed by a `chat_area` if it is chat, then by the packed values. */
typedef struct envelope {
  rz_handle *target; /* For chat, the speaker or NULL. */
  int sender;        /* A slot, or LUA_NOREF. */
  int32_t address; /* A channel, a link target, or the source of a direct message's only script. */
  uint8_t kind, hop;
  bool urgent;
} envelope;

typedef struct chat_area {
  double origin[3], range;
} chat_area;

static bool slot_of(lua_State *L, int index, lua_Integer *out) {
  const rz_handle *handle = rz_test_handle(L, index);
  if (!handle || handle->dispatcher != lua_touserdata(L, RZ_DISPATCHER)) return false;
  rz_keep_for_message(L, index);
  *out = handle->slot;
  return true;
}

static void push_slot(lua_State *L, lua_Integer slot) { rz_push_slot(L, (int)slot); }

static const rz_pack_handles by_slot = {slot_of, push_slot};

static size_t head_size(const envelope *head) {
  return sizeof *head + (head->kind == CHAT ? sizeof(chat_area) : 0);
}

/* Pushes the name of the event and what its handler gets, and returns how many those are. */
static int push_event(lua_State *L, const envelope *head, size_t size) {
  int count = 0;
  if (head->kind == DIRECT) {
    rz_push_slot(L, head->sender);
    count++;
  }
  const char *values = (const char *)head + head_size(head);
  return count + rz_unpack(L, values, size - head_size(head), &by_slot);
}

/* Calls trace(handle, direction, event, ...). A direct message starts with the other item. */
static void trace(lua_State *L, const rz_handle *handle, bool outgoing, const envelope *head,
                  size_t size) {
  lua_getfield(L, RZ_HOOKS, "trace");
  rz_push_slot(L, handle->slot);
  lua_pushstring(L, outgoing ? "out" : "in");
  if (head->kind == DIRECT) lua_pushvalue(L, RZ_KEY_MESSAGE);
  int values = push_event(L, head, size);
  if (head->kind == DIRECT && outgoing) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    rz_push_slot(L, head->target->slot);
    lua_replace(L, -1 - values);
  }
  lua_call(L, 2 + (head->kind == DIRECT) + values, 0);
}

static int refuse(lua_State *L, rz_dispatcher *dispatcher, const char *why) {
  lua_pushfstring(L, "message not sent: %s", why);
  return rz_report_refusal(L, dispatcher);
}

static int next_hop_of(const rz_dispatcher *dispatcher) {
  return dispatcher->hop + (dispatcher->hop < URGENT_HOPS);
}

/* Whether answers wait for what is caused now. */
static bool awaited(const rz_dispatcher *dispatcher) {
  return dispatcher->urgent && dispatcher->hop < URGENT_HOPS;
}

/* Queues the values from index `first` up, and returns to Lua true, or nil and why not. Except in
 * a direct message, the first value is the name of the event. */
static int post(lua_State *L, rz_dispatcher *dispatcher, const envelope *head,
                const chat_area *area, int first) {
  const rz_script *script = dispatcher->running;
  const rz_limits *limits = &dispatcher->limits[script ? script->level : RZ_SYSTEM];
  rz_packer *packer = &dispatcher->packer;
  int count = lua_gettop(L) - first + 1;
  if (head->kind != CHAT && head->target->retired)
    return refuse(L, dispatcher, lua_pushfstring(L, "item %I is gone", head->target->id));
  if (count > MAX_VALUES) return refuse(L, dispatcher, "it has more than 250 values");
  packer->limit = limits->message_size;
  packer->handles = &by_slot;
  if (!rz_pack(L, packer, first, count, "value")) return refuse(L, dispatcher, lua_tostring(L, -1));
  bool paid = head->kind == CHAT ? rz_charge(L, dispatcher, RZ_CHATS, 1)
                                 : rz_charge(L, dispatcher, RZ_MESSAGES,
                                             1 + (int64_t)(packer->size / BYTES_A_MESSAGE));
  if (!paid) return rz_refuse(L, "%s", lua_tostring(L, -1));

  /* Objects get half the queue, so that they cannot silence the application. */
  bool crowded = limits == &dispatcher->limits[RZ_OBJECT] &&
                 rz_bus_bytes(dispatcher->bus) > dispatcher->queue_size / 2;
  size_t size = head_size(head) + packer->size;
  void *room = NULL;
  rz_status status = crowded ? RZ_ERR_FULL : rz_bus_post(dispatcher->bus, size, &room);
  if (status != RZ_OK) {
    dispatcher->excused = true;
    return refuse(L, dispatcher, status == RZ_ERR_FULL ? "the queue is full" : "not enough memory");
  }
  envelope *queued = room;
  *queued = (envelope){.target = head->target,
                       .sender = script ? script->handle->slot : LUA_NOREF,
                       .address = head->address,
                       .kind = head->kind,
                       .hop = (uint8_t)next_hop_of(dispatcher),
                       .urgent = dispatcher->urgent};
  if (area) *(chat_area *)(queued + 1) = *area;
  memcpy((char *)room + head_size(head), packer->bytes, packer->size);
  dispatcher->posted++;
  if (awaited(dispatcher)) dispatcher->last_urgent = dispatcher->posted;
  if (script && script->handle->retired) {
    rz_push_slot(L, queued->sender);
    rz_keep_for_message(L, -1);
  }
  if (script && script->handle->traced) trace(L, script->handle, true, queued, size);
  lua_pushboolean(L, true);
  return 1;
}

static int send_message(lua_State *L) {
  envelope head = {.target = rz_check_handle(L, 1), .kind = DIRECT};
  return post(L, rz_dispatcher_of(L), &head, NULL, 2);
}

static int send_to(lua_State *L) {
  const rz_script *script = rz_check_script(L, 1);
  luaL_argcheck(L, !script->detached, 1, "the script has ended");
  envelope head = {.target = script->handle, .address = script->source, .kind = DIRECT};
  return post(L, rz_dispatcher_of(L), &head, NULL, 2);
}

static int post_event(lua_State *L) {
  envelope head = {.target = rz_check_handle(L, 1), .kind = EVENT};
  luaL_checktype(L, 2, LUA_TSTRING);
  return post(L, rz_dispatcher_of(L), &head, NULL, 2);
}

/* post_linked(handle, address, event, ...) goes to the items that the hook `linked` names. */
static int post_linked(lua_State *L) {
  envelope head = {
      .target = rz_check_handle(L, 1), .address = (int32_t)luaL_checkinteger(L, 2), .kind = LINK};
  luaL_checktype(L, 3, LUA_TSTRING);
  return post(L, rz_dispatcher_of(L), &head, NULL, 3);
}

/* chat(speaker | nil, channel, text [, range]) */
static int chat(lua_State *L) {
  envelope head = {.kind = CHAT, .address = rz_check_channel(L, 2)};
  luaL_checkstring(L, 3);
  chat_area area = {.range = luaL_optnumber(L, 4, INFINITY)};
  luaL_argcheck(L, area.range >= 0, 4, "a range cannot be negative");
  if (lua_isnil(L, 1)) {
    area.range = INFINITY;
  } else {
    head.target = rz_check_handle(L, 1);
    memcpy(area.origin, head.target->pose, sizeof area.origin);
  }
  lua_settop(L, 4);
  lua_pushliteral(L, "chat");
  lua_pushinteger(L, head.address);
  lua_pushvalue(L, 1);
  lua_pushvalue(L, 3);
  return post(L, rz_dispatcher_of(L), &head, &area, 5);
}

static void add_receiver(lua_State *L, rz_dispatcher *dispatcher, rz_script *script) {
  rz_enqueue(L, dispatcher->receivers, &script, sizeof(rz_script *));
}

static void add_item(lua_State *L, rz_dispatcher *dispatcher, const rz_handle *handle) {
  for (rz_script *script = handle->scripts; script; script = script->next)
    add_receiver(L, dispatcher, script);
}

static void add_linked(lua_State *L, rz_dispatcher *dispatcher, const envelope *head) {
  lua_getfield(L, RZ_HOOKS, "linked");
  rz_push_slot(L, head->target->slot);
  lua_pushinteger(L, head->address);
  lua_call(L, 2, 1);
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
    add_item(L, dispatcher, rz_check_handle(L, -1));
    lua_pop(L, 1);
  }
  lua_pop(L, 2);
}

static void find_receivers(lua_State *L, rz_dispatcher *dispatcher, const envelope *head) {
  if (head->kind == CHAT) {
    const chat_area *area = (const chat_area *)(head + 1);
    rz_listener *const *found;
    size_t count =
        rz_channels_find(dispatcher->channels, head->address, area->origin, area->range, &found);
    for (size_t i = 0; i < count; i++) {
      rz_script *script = rz_listening_script(found[i]);
      if (script->handle != head->target) add_receiver(L, dispatcher, script);
    }
  } else if (head->kind == LINK) {
    add_linked(L, dispatcher, head);
  } else {
    add_item(L, dispatcher, head->target);
  }
}

/* Expects the locator, and nothing else, on the stack. */
static void deliver(lua_State *L, rz_dispatcher *dispatcher, rz_script *script,
                    const envelope *head, size_t size) {
  if (head->kind == CHAT && !rz_listens(script, head->address)) return;
  if (script->handle->traced && (head->kind == CHAT || script == script->handle->scripts))
    trace(L, script->handle, false, head, size);
  if (head->kind == DIRECT) {
    bool meant = !head->address || head->address == script->source;
    if (meant && rz_push_handler(L, script, RZ_KEY_MESSAGE))
      rz_dispatch(L, dispatcher, script, push_event(L, head, size), 0, 1);
  } else {
    int arguments = push_event(L, head, size) - 1;
    if (rz_push_handler(L, script, 2)) {
      lua_replace(L, 2);
      lua_pop(L, 2);
      rz_dispatch(L, dispatcher, script, arguments, 0, 1);
    }
  }
  lua_settop(L, 1);
}

static rz_script *next_receiver(rz_dispatcher *dispatcher) {
  size_t size;
  rz_script **entry = rz_bus_peek(dispatcher->receivers, &size);
  rz_script *script = entry ? *entry : NULL;
  rz_bus_pop(dispatcher->receivers);
  return script;
}

/* Takes one step with the oldest message: at most one handler. Returns whether it is finished. */
static bool step(lua_State *L, rz_dispatcher *dispatcher, const envelope *head, size_t size) {
  if (!dispatcher->delivering) {
    dispatcher->delivering = true;
    rz_script *only = head->kind <= EVENT ? head->target->scripts : NULL;
    if (only && !only->next) {
      deliver(L, dispatcher, only, head, size);
      return true;
    }
    find_receivers(L, dispatcher, head);
  }
  rz_script *script = next_receiver(dispatcher);
  if (script) deliver(L, dispatcher, script, head, size);
  return rz_bus_bytes(dispatcher->receivers) == 0;
}

static int drain_bus(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  rz_share share = rz_share_until(L, 1);
  size_t size;
  lua_pushcfunction(L, rz_guard_locate);
  for (int64_t steps = 0; steps < dispatcher->frame_messages; steps++) {
    const envelope *head = rz_bus_peek(dispatcher->bus, &size);
    if (!head) break;
    /* The reaction to an event is saved with its cause, however that came about. */
    dispatcher->urgent = head->urgent && (head->hop < URGENT_HOPS || head->kind == EVENT);
    dispatcher->hop = head->hop;
    if (step(L, dispatcher, head, size)) {
      rz_bus_pop(dispatcher->bus);
      dispatcher->delivered++;
      dispatcher->delivering = false;
    }
    if (rz_share_spent(&share)) break;
  }
  rz_release_due(L);
  lua_pushboolean(L, dispatcher->delivered == dispatcher->posted);
  return 1;
}

static int drain(lua_State *L) { return rz_run_frame_work(L, drain_bus); }

static int set_urgent(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  bool urgent = lua_toboolean(L, 1);
  lua_Integer hop = luaL_optinteger(L, 2, 0);
  luaL_argcheck(L, hop >= 0 && hop <= URGENT_HOPS, 2, "not a hop");
  lua_pushboolean(L, dispatcher->urgent);
  lua_pushinteger(L, dispatcher->hop);
  dispatcher->urgent = urgent;
  dispatcher->hop = (int)hop;
  return 2;
}

static int next_hop(lua_State *L) {
  lua_pushinteger(L, next_hop_of(rz_dispatcher_of(L)));
  return 1;
}

static int is_urgent(lua_State *L) {
  lua_pushboolean(L, rz_dispatcher_of(L)->urgent);
  return 1;
}

static int is_awaited(lua_State *L) {
  lua_pushboolean(L, awaited(rz_dispatcher_of(L)));
  return 1;
}

static int urgent_pending(lua_State *L) {
  const rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  lua_pushboolean(L, dispatcher->last_urgent > dispatcher->delivered);
  return 1;
}

const luaL_Reg rz_message_functions[] = {{"post", post_event},
                                         {"post_linked", post_linked},
                                         {"send_to", send_to},
                                         {"chat", chat},
                                         {"drain", drain},
                                         {"set_urgent", set_urgent},
                                         {"is_urgent", is_urgent},
                                         {"is_awaited", is_awaited},
                                         {"next_hop", next_hop},
                                         {"urgent_pending", urgent_pending},
                                         {NULL, NULL}};

const luaL_Reg rz_message_methods[] = {{"send", send_message}, {NULL, NULL}};
