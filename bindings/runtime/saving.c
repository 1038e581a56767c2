/* Saving `state`. A marked script is saved in this frame. Any other that ran joins a queue, which
 * is served at a pace that would empty it within PERIOD at the longest it has lately been. So each
 * is saved in time, and no frame saves them all. */
#include <math.h>
#include <sodium.h>
#include <string.h>
#include <uv.h>

#include "dispatcher.h"
#include "store.h"

/* Each commit waits for the disk, so the queue is served only every REST, unless a BATCH is due
 * sooner. In microseconds, PERIOD and REST are five seconds less a few frames. */
enum { PERIOD = 4600000, REST = 200000, BATCH = 200 };

enum { SAVING_TIME = 6000 }; /* Nanoseconds, roughly, to pack and commit a small state. */

static bool id_of(lua_State *L, int index, lua_Integer *out) {
  const rz_handle *handle = rz_test_handle(L, index);
  if (handle) *out = handle->id;
  return handle != NULL;
}

static void resolve(lua_State *L, lua_Integer id) {
  lua_getfield(L, RZ_HOOKS, "resolve");
  lua_pushinteger(L, id);
  lua_call(L, 1, 1);
}

static const rz_pack_handles by_id = {id_of, resolve};

void rz_mark_for_saving(lua_State *L, rz_dispatcher *dispatcher, rz_script *script) {
  if (script->marked || script->detached) return;
  rz_enqueue(L, dispatcher->marked, &script, sizeof(rz_script *));
  dispatcher->marks++;
  script->marked = true;
  script->pins++;
}

double rz_budget_clock(const rz_dispatcher *dispatcher) {
  return ((double)uv_hrtime() + (double)dispatcher->marks * SAVING_TIME) / 1e9;
}

static int budget_clock(lua_State *L) {
  lua_pushnumber(L, rz_budget_clock(rz_dispatcher_of(L)));
  return 1;
}

void rz_note_change(lua_State *L, rz_dispatcher *dispatcher, rz_script *script) {
  if (!script->handle->stored || script->detached) return;
  if (dispatcher->urgent) rz_mark_for_saving(L, dispatcher, script);
  if (script->marked || script->unsaved) return;
  if (dispatcher->unsaved.count++ == 0) {
    dispatcher->unsaved.first = script;
    dispatcher->unsaved.served_at = dispatcher->now;
  } else {
    dispatcher->unsaved.last->next_unsaved = script;
  }
  dispatcher->unsaved.last = script;
  if (dispatcher->unsaved.count > dispatcher->unsaved.peak)
    dispatcher->unsaved.peak = dispatcher->unsaved.count;
  script->unsaved = true;
  script->pins++;
}

/* Scripts a microsecond. */
static double pace(const rz_dispatcher *dispatcher) {
  return fmax((double)dispatcher->unsaved.peak, (double)dispatcher->unsaved.earlier_peak) / PERIOD;
}

double rz_until_save(const rz_dispatcher *dispatcher) {
  if (rz_bus_bytes(dispatcher->marked)) return 0;
  if (dispatcher->unsaved.count == 0) return INFINITY;
  double wait = fmax((1 - dispatcher->unsaved.credit) / pace(dispatcher),
                     fmin(REST, BATCH / pace(dispatcher)));
  return ceil(wait) - (double)(dispatcher->now - dispatcher->unsaved.served_at);
}

static uint64_t hash_of(const void *bytes, size_t size) {
  static const unsigned char key[crypto_shorthash_KEYBYTES] = {0};
  unsigned char digest[crypto_shorthash_BYTES];
  uint64_t hash;
  crypto_shorthash(digest, bytes, size, key);
  memcpy(&hash, digest, sizeof hash);
  return hash;
}

/* The stack of the functions that save. */
enum { STORE = 1, ARGUMENT, ENVIRONMENT, STATE };

static void push_name(lua_State *L, const rz_script *script) {
  rz_push_slot(L, script->source);
  lua_pushvalue(L, RZ_KEY_NAME);
  lua_rawget(L, -2);
  lua_replace(L, -2);
}

/* Expects the name of the row's part on top, and takes it. */
static void put_row(lua_State *L, lua_Integer id, const void *bytes, size_t size) {
  rz_put_item(L, id, lua_gettop(L), bytes, size);
  lua_pop(L, 1);
}

static void save_script(lua_State *L, rz_dispatcher *dispatcher, rz_script *script) {
  if (script->detached || !script->handle->stored) return;
  rz_packer *packer = &dispatcher->packer;
  packer->limit = dispatcher->limits[script->level].state_size;
  packer->handles = &by_id;
  rz_push_slot(L, script->environment);
  lua_pushvalue(L, RZ_KEY_STATE);
  bool fit = lua_rawget(L, -2) == LUA_TTABLE && rz_pack(L, packer, STATE, 1, "state");
  const void *bytes = packer->bytes;
  size_t size = packer->size;
  if (!fit) {
    lua_getfield(L, RZ_HOOKS, "salvage");
    rz_push_script(L, script);
    lua_pushvalue(L, STATE);
    lua_pushinteger(L, (lua_Integer)packer->limit);
    lua_call(L, 3, 1);
    bytes = lua_tolstring(L, -1, &size);
  }
  uint64_t hash = bytes ? hash_of(bytes, size) : script->saved_hash;
  if (hash != script->saved_hash) {
    push_name(L, script);
    put_row(L, script->handle->id, bytes, size);
    script->saved_hash = hash;
  }
  if (fit && script->unfit) {
    lua_getfield(L, RZ_HOOKS, "saved_whole");
    rz_push_script(L, script);
    lua_call(L, 1, 0);
  }
  script->unfit = !fit;
  lua_settop(L, ARGUMENT);
}

/* Returns how many of the queue are due. */
static int64_t take_due(rz_dispatcher *dispatcher) {
  double elapsed = (double)(dispatcher->now - dispatcher->unsaved.served_at);
  double credit = dispatcher->unsaved.credit + elapsed * pace(dispatcher) + 1e-9;
  if (elapsed < REST && credit < BATCH) return 0;
  double due = fmin(floor(credit), (double)dispatcher->unsaved.count);
  dispatcher->unsaved.credit = due < (double)dispatcher->unsaved.count ? credit - due : 0;
  dispatcher->unsaved.served_at = dispatcher->now;
  if (dispatcher->now >= dispatcher->unsaved.period_end) {
    dispatcher->unsaved.period_end = dispatcher->now + PERIOD;
    dispatcher->unsaved.earlier_peak = dispatcher->unsaved.peak;
    dispatcher->unsaved.peak = dispatcher->unsaved.count;
  }
  return (int64_t)due;
}

/* A script leaves its queue only after the store has taken its state. */
static int save_states(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  size_t size;
  lua_settop(L, ARGUMENT);
  for (rz_script **entry; (entry = rz_bus_peek(dispatcher->marked, &size));) {
    rz_script *script = *entry;
    if (script->marked) save_script(L, dispatcher, script);
    rz_bus_pop(dispatcher->marked);
    dispatcher->marks--;
    script->marked = false;
    rz_unpin_script(L, script);
  }
  int64_t due = take_due(dispatcher);
  if (lua_toboolean(L, ARGUMENT))
    due = lua_isinteger(L, ARGUMENT) ? lua_tointeger(L, ARGUMENT) : INT64_MAX;
  for (; due > 0 && dispatcher->unsaved.count > 0; due--) {
    rz_script *script = dispatcher->unsaved.first;
    save_script(L, dispatcher, script);
    dispatcher->unsaved.first = script->next_unsaved;
    dispatcher->unsaved.count--;
    script->unsaved = false;
    rz_unpin_script(L, script);
  }
  lua_pushinteger(L, dispatcher->unsaved.count);
  return 1;
}

/* save(store [, true | count]) returns how many scripts still wait. */
static int save(lua_State *L) { return rz_run_frame_work(L, save_states); }

/* save_item(store, handle, ...) writes an item's own row: those values, its pose, and its
 * scripts' names. Their states follow at once if they are due, since SQLite is quickest with rows
 * that come in order. */
static int save_item(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  const rz_handle *handle = rz_check_handle(L, 2);
  for (int i = 0; i < 7; i++) {
    lua_Integer whole; /* Which takes two bytes or so, in place of nine. */
    if (floor(handle->pose[i]) == handle->pose[i] && lua_numbertointeger(handle->pose[i], &whole)) {
      lua_pushinteger(L, whole);
    } else {
      lua_pushnumber(L, handle->pose[i]);
    }
  }
  for (const rz_script *script = handle->scripts; script; script = script->next) {
    luaL_checkstack(L, 8, "too many scripts");
    push_name(L, script);
  }
  dispatcher->packer.limit = RZ_PACK_MAX;
  dispatcher->packer.handles = NULL;
  if (!rz_pack(L, &dispatcher->packer, ARGUMENT + 1, lua_gettop(L) - ARGUMENT, "item"))
    return lua_error(L);
  lua_settop(L, ARGUMENT);
  lua_pushliteral(L, "");
  put_row(L, handle->id, dispatcher->packer.bytes, dispatcher->packer.size);
  for (rz_script *script = handle->scripts; script; script = script->next) {
    if (script->marked) save_script(L, dispatcher, script);
    script->marked = false;
  }
  return 0;
}

static int keep(lua_State *L) {
  rz_mark_for_saving(L, rz_dispatcher_of(L), rz_check_script(L, 1));
  return 0;
}

/* pack(value [, limit]) */
static int pack(lua_State *L) {
  size_t limit = (size_t)luaL_optinteger(L, 2, RZ_PACK_MAX);
  return rz_pack_encode(L, &rz_dispatcher_of(L)->packer, limit, &by_id);
}

static int unpack(lua_State *L) { return rz_pack_decode(L, &by_id); }

const luaL_Reg rz_saving_functions[] = {
    {"save", save}, {"keep", keep},     {"save_item", save_item},
    {"pack", pack}, {"unpack", unpack}, {"budget_clock", budget_clock},
    {NULL, NULL}};
