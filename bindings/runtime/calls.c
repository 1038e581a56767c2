/* The one way into a script's code, and the accounts that pay for what it does. */
#include "dispatcher.h"

enum { MAX_DEPTH = 24 }; /* Lua allows 200 nested C calls, and a rez inside a rez takes several. */

static const rz_allowance unlimited = {INT64_MAX, SIZE_MAX};

bool rz_push_handler(lua_State *L, rz_script *script, int event) {
  if (script->detached || script->suspended) return false;
  rz_push_slot(L, script->environment);
  lua_pushvalue(L, RZ_KEY_ON);
  if (lua_rawget(L, -2) != LUA_TTABLE) {
    lua_pop(L, 2);
    return false;
  }
  lua_pushvalue(L, event);
  if (lua_rawget(L, -2) == LUA_TNIL) {
    lua_pop(L, 3);
    return false;
  }
  return true;
}

/* Calls the hook with the script, the message on top, which stays, and a flag. */
static void report(lua_State *L, const char *hook, const rz_script *script, bool flag) {
  luaL_checkstack(L, 4, NULL);
  lua_getfield(L, RZ_HOOKS, hook);
  rz_push_script(L, script);
  lua_pushvalue(L, -3);
  lua_pushboolean(L, flag);
  lua_call(L, 3, 0);
}

/* lua_pcall under the guard. A stopped call has failed even if it managed to return. */
static inline bool run(lua_State *L, rz_dispatcher *dispatcher, rz_script *script, rz_call *call,
                       int arguments, int results, int locator) {
  rz_script *caller = dispatcher->running;
  dispatcher->running = script;
  dispatcher->depth++;
  rz_guard_enter(L, call);
  int status = lua_pcall(L, arguments, results, locator);
  rz_guard_leave(call);
  dispatcher->depth--;
  dispatcher->running = caller;
  if (call->stop) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    rz_guard_push_cause(L, call);
    return false;
  }
  return status == LUA_OK;
}

static void weigh(lua_State *L, rz_script *script) {
  script->until_weighed = INT32_MAX;
  luaL_checkstack(L, 2, NULL);
  lua_getfield(L, RZ_HOOKS, "weigh");
  rz_push_script(L, script);
  lua_call(L, 1, 0);
}

static void report_time(lua_State *L, rz_script *script, int64_t microseconds, const void *body) {
  script->seconds += (float)microseconds / 1e6F;
  if (script->detached) return;
  luaL_checkstack(L, 4, NULL);
  lua_getfield(L, RZ_HOOKS, "sampled");
  rz_push_script(L, script);
  lua_pushnumber(L, (double)microseconds / 1e6);
  lua_pushfstring(L, "%p", body);
  lua_call(L, 3, 0);
}

bool rz_dispatch(lua_State *L, rz_dispatcher *dispatcher, rz_script *script, int arguments,
                 int results, int locator) {
  if (dispatcher->depth == MAX_DEPTH) {
    lua_pushfstring(L, "handlers are nested more than %d deep; does it rez itself?", MAX_DEPTH);
    report(L, "failed", script, false);
    return false;
  }
  rz_call call;
  call.allowance = script ? &dispatcher->limits[script->level].call : &unlimited;
  call.account = script ? script->handle->payer : NULL;
  call.sliced = NULL;
  bool caller_excused = dispatcher->excused;
  dispatcher->excused = false;
  const void *body = lua_topointer(L, -arguments - 1);
  bool ok = run(L, dispatcher, script, &call, arguments, results, locator);
  bool overran = call.stop != RZ_RUNNING, excused = dispatcher->excused && !overran;
  dispatcher->excused = caller_excused;
  if (script && (!script->unsaved || dispatcher->urgent)) rz_note_change(L, dispatcher, script);
  if (!ok) report(L, excused ? "cut_short" : "failed", script, overran);
  if (!script) return ok;
  if (call.sampled) report_time(L, script, call.sampled, body);
  if (call.allocated < (size_t)script->until_weighed) {
    script->until_weighed -= (int32_t)call.allocated;
  } else if (!script->detached) {
    weigh(L, script);
  }
  return ok;
}

/* Returns to Lua true and the values above `base`, or nil and the message on top. */
static int return_outcome(lua_State *L, bool ok, int base) {
  luaL_checkstack(L, 1, NULL);
  if (ok) {
    lua_pushboolean(L, true);
    lua_insert(L, base + 1);
    return lua_gettop(L) - base;
  }
  lua_pushnil(L);
  lua_insert(L, -2);
  return 2;
}

/* For (receiver, event, ...) with the locator at `top` + 1. Leaves what the handler left. */
static bool call_event(lua_State *L, rz_dispatcher *dispatcher, rz_script *script, int top) {
  luaL_checkstack(L, top + LUA_MINSTACK, NULL);
  if (!rz_push_handler(L, script, 2)) return true;
  if (script->handle->traced) {
    lua_getfield(L, RZ_HOOKS, "trace");
    rz_push_slot(L, script->handle->slot);
    lua_pushliteral(L, "in");
    for (int i = 2; i <= top; i++) lua_pushvalue(L, i);
    lua_call(L, top + 1, 0);
  }
  lua_replace(L, -3);
  lua_pop(L, 1);
  for (int i = 3; i <= top; i++) lua_pushvalue(L, i);
  return rz_dispatch(L, dispatcher, script, top - 2, LUA_MULTRET, top + 1);
}

static int call_script(lua_State *L) {
  rz_script *script = rz_check_script(L, 1);
  luaL_checkstring(L, 2);
  int top = lua_gettop(L);
  lua_pushcfunction(L, rz_guard_locate);
  return return_outcome(L, call_event(L, rz_dispatcher_of(L), script, top), top + 1);
}

/* Every script gets the event. The first failure is the result. */
static int emit(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  rz_script *script = rz_check_handle(L, 1)->scripts;
  luaL_checkstring(L, 2);
  int top = lua_gettop(L);
  bool all_ok = true;
  lua_pushcfunction(L, rz_guard_locate);
  for (lua_pushnil(L); script; script = script->next) {
    if (!call_event(L, dispatcher, script, top) && all_ok) {
      all_ok = false;
      lua_replace(L, top + 2);
    }
    lua_settop(L, top + 2);
  }
  return return_outcome(L, all_ok, top + 2);
}

/* start_scripts(scripts, param, failed) has the listed scripts saved in this frame, and calls
 * on.rez(param) in each and then on.start() in each. An on.rez that fails is followed at once by
 * failed(script, message, param). It empties the list. */
static int start_scripts(lua_State *L) {
  enum { SCRIPTS = 1, EVENT, PARAM, LOCATOR, FAILED };
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  luaL_checktype(L, SCRIPTS, LUA_TTABLE);
  lua_settop(L, 3);
  lua_pushvalue(L, 2);
  lua_insert(L, PARAM);
  lua_pushcfunction(L, rz_guard_locate);
  lua_insert(L, LOCATOR);
  for (int top = PARAM; top >= EVENT; top--) {
    lua_copy(L, top == PARAM ? RZ_KEY_REZ : RZ_KEY_START, EVENT);
    lua_copy(L, LOCATOR, top + 1);
    for (lua_Integer i = 1; lua_rawgeti(L, SCRIPTS, i) != LUA_TNIL; i++) {
      rz_script *script = rz_check_script(L, -1);
      rz_mark_for_saving(L, dispatcher, script);
      if (!call_event(L, dispatcher, script, top) && top == PARAM) {
        lua_pushvalue(L, FAILED);
        rz_push_script(L, script);
        lua_pushvalue(L, -3);
        lua_pushvalue(L, PARAM);
        lua_call(L, 3, 0);
      }
      lua_settop(L, FAILED);
      if (top == PARAM) continue;
      lua_pushnil(L);
      lua_rawseti(L, SCRIPTS, i);
    }
  }
  return 0;
}

static int handles(lua_State *L) {
  rz_script *script = rz_check_handle(L, 1)->scripts;
  luaL_checkstring(L, 2);
  while (script && !rz_push_handler(L, script, 2)) script = script->next;
  lua_pushboolean(L, script != NULL);
  return 1;
}

/* protect(script | handle | nil, f, ...) */
static int protect(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  rz_script *script = NULL;
  luaL_checkany(L, 2);
  if (!lua_isnil(L, 1)) {
    script = rz_test_handle(L, 1) ? rz_check_handle(L, 1)->scripts : rz_check_script(L, 1);
    if (!script || script->detached) return rz_refuse(L, "the script has ended");
    if (script->suspended) return rz_refuse(L, "the script is suspended");
  }
  lua_pushcfunction(L, rz_guard_locate);
  lua_replace(L, 1);
  return return_outcome(L, rz_dispatch(L, dispatcher, script, lua_gettop(L) - 2, LUA_MULTRET, 1),
                        1);
}

/* unguarded(script | nil, sliced_coroutine | nil, f, ...) runs f with no limits and reports
 * nothing. It returns like protect, but false alone if the coroutine was suspended at the end of a
 * slice. */
static int unguarded(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  rz_script *script = lua_isnil(L, 1) ? NULL : rz_check_script(L, 1);
  luaL_checkany(L, 3);
  if (script && script->detached) return rz_refuse(L, "the script has ended");
  rz_call call = {.allowance = &unlimited, .sliced = lua_tothread(L, 2)};
  lua_pushcfunction(L, rz_guard_locate);
  lua_replace(L, 1);
  bool ok = run(L, dispatcher, script, &call, lua_gettop(L) - 3, LUA_MULTRET, 1);
  if (!ok || !call.yielded) return return_outcome(L, ok, 2);
  lua_pushboolean(L, false);
  return 1;
}

int rz_report_refusal(lua_State *L, rz_dispatcher *dispatcher) {
  report(L, "refused", dispatcher->running, false);
  return return_outcome(L, false, 0);
}

/* Returns by how much the account was already over its limit, or a negative number if `amount`
 * fits. */
static int64_t spend(lua_State *L, const rz_script *script, rz_rate rate, int64_t amount) {
  const rz_dispatcher *dispatcher = script->handle->dispatcher;
  rz_account *account = rz_account_of(L, script->handle->payer);
  int64_t second = dispatcher->now / 1000000, limit = dispatcher->limits[script->level].rates[rate];
  if (account->second != second) {
    account->second = second;
    for (int i = 0; i < RZ_RATES; i++) account->used[i] = 0;
  }
  int64_t before = account->used[rate];
  account->used[rate] += amount;
  if (before + amount <= limit) return -1;
  return before > limit ? before - limit : 0;
}

bool rz_charge(lua_State *L, rz_dispatcher *dispatcher, rz_rate rate, int64_t amount) {
  static const char *const names[] = {"messages", "chat lines", "rezzes"};
  const rz_script *script = dispatcher->running;
  int64_t excess = script ? spend(L, script, rate, amount) : -1;
  if (excess < 0) return true;
  lua_Integer limit = dispatcher->limits[script->level].rates[rate];
  lua_pushfstring(L, "more than %I %s in a second; the rest are refused", limit, names[rate]);
  dispatcher->excused = true;
  if (excess == 0) report(L, "refused", script, true);
  return false;
}

static int charge_rez(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  const rz_script *script = dispatcher->running;
  if (script) {
    lua_Integer limit = dispatcher->limits[script->level].items;
    if (rz_account_of(L, script->handle->payer)->items >= limit) {
      lua_pushfstring(L, "an object and what it rezzes may hold at most %I items", limit);
      dispatcher->excused = true;
      return rz_report_refusal(L, dispatcher);
    }
  }
  lua_settop(L, 0);
  return return_outcome(L, rz_charge(L, dispatcher, RZ_REZZES, 1), 0);
}

static int charge_chat(lua_State *L) {
  lua_settop(L, 0);
  return return_outcome(L, rz_charge(L, rz_dispatcher_of(L), RZ_CHATS, 1), 0);
}

static int excuse(lua_State *L) {
  rz_dispatcher_of(L)->excused = true;
  return 0;
}

/* Returns whether the script may log a line and, if not, whether this is the first it may not. */
static int charge_log(lua_State *L) {
  const rz_script *script = rz_check_script(L, 1);
  int64_t excess = script->handle ? spend(L, script, RZ_LOG_LINES, 1) : -1;
  lua_pushboolean(L, excess < 0);
  lua_pushboolean(L, excess == 0);
  return 2;
}

const luaL_Reg rz_call_functions[] = {{"call", call_script},
                                      {"emit", emit},
                                      {"start_scripts", start_scripts},
                                      {"handles", handles},
                                      {"protect", protect},
                                      {"unguarded", unguarded},
                                      {"excuse", excuse},
                                      {"charge_rez", charge_rez},
                                      {"charge_log", charge_log},
                                      {"charge_chat", charge_chat},
                                      {NULL, NULL}};
