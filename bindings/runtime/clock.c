/* World time: the heartbeat and timers. Objects' scripts have a clock of their own, which is world
 * time less the pauses. */
#include <math.h>

#include "dispatcher.h"

/* A longer tick is a stall, during which world time stands still: what a script showed just before
 * it then still lasts as long as the script meant. */
enum { LONGEST_TICK = 5 * RZ_TICK, TIMER_SLACK = 2 * RZ_TICK };

enum { CACHE_LINE = 64, NOTE_EVERY = 64 /* Beats. */ };

#define LONGEST_SECONDS 1e11

/* Its user value is the function to call. */
typedef struct timer {
  rz_resource resource; /* The slot is 0 once it has ended. */
  rz_timer schedule;
  rz_dispatcher *dispatcher;
  uint64_t order; /* Among those of both levels. */
} timer;

static int level_of(const rz_script *script) { return script ? script->level : RZ_SYSTEM; }

static int64_t clock_of(const rz_dispatcher *dispatcher, int level) {
  return dispatcher->now - (level == RZ_OBJECT ? dispatcher->lost : 0);
}

/* Microseconds, which are negative once it is late. */
static int64_t time_left(const timer *waiting) {
  return waiting->schedule.due - clock_of(waiting->dispatcher, level_of(waiting->resource.script));
}

/* Returns the timer that is to fire first, or NULL. */
static timer *first_timer(const rz_dispatcher *dispatcher) {
  timer *first = NULL;
  for (int level = dispatcher->paused ? RZ_SYSTEM : RZ_OBJECT; level < RZ_LEVELS; level++) {
    rz_timer *schedule = rz_timers_first(dispatcher->timers[level]);
    if (!schedule) continue;
    timer *rival = RZ_CONTAINER(schedule, timer, schedule);
    int64_t lead = first ? time_left(first) - time_left(rival) : 1;
    if (lead > 0 || (lead == 0 && rival->order < first->order)) first = rival;
  }
  return first;
}

static bool anyone_listens(const rz_dispatcher *dispatcher) {
  if (dispatcher->paused) return dispatcher->system_listeners > 0;
  return rz_heartbeat_listeners(dispatcher->heartbeat) > 0;
}

void rz_set_listening(lua_State *L, rz_script *script, bool listens) {
  rz_dispatcher *dispatcher = script->handle->dispatcher;
  if (listens == (script->subscription != 0)) return;
  if (listens) {
    rz_check_status(L, rz_heartbeat_join(dispatcher->heartbeat, &script->subscription), "listen");
    dispatcher->system_listeners += script->level == RZ_SYSTEM;
  } else {
    rz_heartbeat_leave(dispatcher->heartbeat, &script->subscription);
    dispatcher->system_listeners -= script->level == RZ_SYSTEM;
  }
}

static int64_t check_microseconds(lua_State *L, int index) {
  double seconds = luaL_checknumber(L, index);
  luaL_argcheck(L, seconds >= 0 && seconds <= LONGEST_SECONDS, index,
                "seconds must be finite and not negative");
  return llround(seconds * 1e6);
}

static int push_seconds(lua_State *L, double microseconds) {
  lua_pushnumber(L, microseconds / 1e6);
  return 1;
}

static void end(lua_State *L, timer *ended) {
  const rz_script *script = ended->resource.script;
  if (script) script->handle->payer->account->timers--;
  rz_timers_stop(ended->dispatcher->timers[level_of(script)], &ended->schedule);
  rz_resource_remove(L, &ended->resource);
}

void rz_end_timers(lua_State *L, rz_script *script, uint32_t kept_generation) {
  for (rz_resource *resource = script->timers, *next; resource; resource = next) {
    next = resource->next;
    if (resource->generation != kept_generation) end(L, (timer *)resource);
  }
}

/* The metatable of timers is kept in the hooks. */
static int cancel(lua_State *L) {
  lua_getfield(L, RZ_HOOKS, "timer");
  bool is_timer = lua_type(L, 1) == LUA_TUSERDATA && lua_getmetatable(L, 1);
  luaL_argexpected(L, is_timer && lua_rawequal(L, -1, -2), 1, "timer");
  timer *cancelled = lua_touserdata(L, 1);
  if (cancelled->resource.slot && !cancelled->dispatcher->closed) end(L, cancelled);
  return 0;
}

static int start_timer(lua_State *L, bool repeats) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  rz_script *script = dispatcher->running;
  int64_t delay = check_microseconds(L, 1);
  luaL_checktype(L, 2, LUA_TFUNCTION);
  if (delay == 0) delay = 1; /* Not before the next tick. */
  rz_account *account = script ? rz_account_of(L, script->handle->payer) : NULL;
  if (script && account->timers >= dispatcher->limits[script->level].timers) {
    /* A crowd's requests can ask for this many. Timers that breed in a tick are a mistake. */
    if (dispatcher->urgent) dispatcher->excused = true;
    return luaL_error(L, "at most %I timers may be waiting at once", (lua_Integer)account->timers);
  }

  int slot, level = level_of(script);
  int64_t due = clock_of(dispatcher, level) + delay;
  timer *started = rz_new_anchored(L, sizeof *started, 1, &slot);
  *started = (timer){.resource = {.script = script, .slot = slot},
                     .schedule = {.due = due, .period = repeats ? delay : 0},
                     .dispatcher = dispatcher,
                     .order = dispatcher->timers_started++};
  lua_getfield(L, RZ_HOOKS, "timer");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, 2);
  lua_setiuservalue(L, -2, 1);
  bool ended = script && (script->detached || script->suspended);
  rz_status status = ended ? RZ_OK : rz_timers_start(dispatcher->timers[level], &started->schedule);
  if (ended || status != RZ_OK) {
    rz_resource_remove(L, &started->resource);
    rz_check_status(L, status, "start a timer");
  } else if (script) {
    started->resource.generation = script->generation;
    rz_resource_add(&script->timers, &started->resource);
    account->timers++;
  }
  return 1;
}

static int after(lua_State *L) { return start_timer(L, false); }

static int every(lua_State *L) { return start_timer(L, true); }

static int heartbeat_listen(lua_State *L) {
  rz_script *script = rz_check_running(L, "heartbeat.listen");
  if (!script->detached && !script->suspended) rz_set_listening(L, script, true);
  lua_pushinteger(L, script->generation);
  return 1;
}

static int heartbeat_unlisten(lua_State *L) {
  rz_set_listening(L, rz_check_running(L, "heartbeat.unlisten"), false);
  return 0;
}

static int interval(lua_State *L) {
  return push_seconds(L, rz_heartbeat_interval(rz_dispatcher_of(L)->heartbeat));
}

static int target_interval(lua_State *L) {
  return push_seconds(L, (double)rz_heartbeat_target(rz_dispatcher_of(L)->heartbeat));
}

/* Expects the environment, `on` and the handler on top of the stack, and leaves them. */
static void note_hot_values(lua_State *L, rz_script *script) {
  int top = lua_gettop(L);
  lua_pushvalue(L, RZ_KEY_STATE);
  lua_rawget(L, top - 2);
  for (int i = 0; i < 4; i++) script->hot[i] = lua_topointer(L, -1 - i);
  script->hot[4] = lua_getupvalue(L, top, 1) ? lua_upvalueid(L, top, 1) : NULL;
  lua_settop(L, top);
}

/* GCC drops a call that only prefetches, unless it has been inlined. */
#define PREFETCHER __attribute__((always_inline)) static inline void

PREFETCHER prefetch(const void *block, size_t size) {
  for (size_t at = 0; at < size - 1; at += CACHE_LINE) __builtin_prefetch((const char *)block + at);
  __builtin_prefetch((const char *)block + size - 1);
}

/* Waiting for memory would make a beat among 100,000 scripts take half as long again. */
PREFETCHER prefetch_later_scripts(const rz_heartbeat *heartbeat) {
  const rz_subscription *far = rz_heartbeat_peek(heartbeat, 12);
  const rz_subscription *near = rz_heartbeat_peek(heartbeat, 4);
  if (far) prefetch(RZ_CONTAINER(far, rz_script, subscription), sizeof(rz_script));
  if (!near) return;
  const rz_script *script = RZ_CONTAINER(near, rz_script, subscription);
  __builtin_prefetch(&script->handle->payer);
  for (int i = 0; i < RZ_HOT_VALUES; i++)
    if (script->hot[i]) prefetch(script->hot[i], CACHE_LINE);
}

static int run_beat(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  rz_share share = rz_share_until(L, 1);
  lua_pushcfunction(L, rz_guard_locate);
  lua_Integer count = rz_heartbeat_count(dispatcher->heartbeat);
  for (rz_subscription *subscription; (subscription = rz_heartbeat_next(dispatcher->heartbeat));) {
    rz_script *script = RZ_CONTAINER(subscription, rz_script, subscription);
    prefetch_later_scripts(dispatcher->heartbeat);
    if (dispatcher->paused && script->level == RZ_OBJECT) continue;
    if (!rz_push_handler(L, script, RZ_KEY_HEARTBEAT)) continue;
    if (!script->hot[1] || (count + script->generation) % NOTE_EVERY == 0)
      note_hot_values(L, script);
    lua_pushinteger(L, count);
    lua_pushinteger(L, script->generation);
    rz_dispatch(L, dispatcher, script, 2, 0, 1);
    lua_settop(L, 1);
    if (rz_share_spent(&share)) break;
  }
  return 0;
}

static int run_timers(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  rz_share share = rz_share_until(L, 1);
  lua_pushcfunction(L, rz_guard_locate);
  for (timer *fired; (fired = first_timer(dispatcher)) && time_left(fired) <= 0;) {
    rz_push_slot(L, fired->resource.slot);
    lua_getiuservalue(L, -1, 1);
    if (fired->schedule.period) {
      int level = level_of(fired->resource.script);
      rz_timers_repeat(dispatcher->timers[level], &fired->schedule, clock_of(dispatcher, level),
                       TIMER_SLACK);
    } else {
      end(L, fired);
    }
    rz_dispatch(L, dispatcher, fired->resource.script, 0, 0, 1);
    lua_settop(L, 1);
    if (rz_share_spent(&share)) break;
  }
  return 0;
}

static int beat(lua_State *L) { return rz_run_frame_work(L, run_beat); }

static int fire_timers(lua_State *L) { return rz_run_frame_work(L, run_timers); }

static void pass_time(rz_dispatcher *dispatcher, int64_t elapsed) {
  dispatcher->now += elapsed;
  if (dispatcher->paused) dispatcher->lost += elapsed;
}

static int tick(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  int64_t elapsed = check_microseconds(L, 1);
  pass_time(dispatcher, elapsed < LONGEST_TICK ? elapsed : LONGEST_TICK);
  if (dispatcher->paused && !anyone_listens(dispatcher)) {
    rz_heartbeat_skip(dispatcher->heartbeat, elapsed);
  } else {
    rz_heartbeat_tick(dispatcher->heartbeat, elapsed);
  }
  return 0;
}

static int skip(lua_State *L) {
  rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  int64_t elapsed = check_microseconds(L, 1);
  pass_time(dispatcher, elapsed);
  rz_heartbeat_skip(dispatcher->heartbeat, elapsed);
  return 0;
}

static int now(lua_State *L) { return push_seconds(L, (double)rz_dispatcher_of(L)->now); }

static int script_now(lua_State *L) {
  const rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  return push_seconds(L, (double)clock_of(dispatcher, level_of(dispatcher->running)));
}

static int pause_objects(lua_State *L) {
  rz_dispatcher_of(L)->paused = lua_toboolean(L, 1);
  return 0;
}

static int idle_for(lua_State *L) {
  const rz_dispatcher *dispatcher = rz_dispatcher_of(L);
  if (dispatcher->delivered < dispatcher->posted || anyone_listens(dispatcher))
    return push_seconds(L, 0);
  const timer *first = first_timer(dispatcher);
  double until_timer = first ? (double)time_left(first) : INFINITY;
  return push_seconds(L, fmax(0, fmin(until_timer, rz_until_save(dispatcher))));
}

const luaL_Reg rz_clock_functions[] = {{"after", after},
                                       {"every", every},
                                       {"cancel", cancel},
                                       {"listen", heartbeat_listen},
                                       {"unlisten", heartbeat_unlisten},
                                       {"interval", interval},
                                       {"target_interval", target_interval},
                                       {"tick", tick},
                                       {"beat", beat},
                                       {"fire_timers", fire_timers},
                                       {"skip", skip},
                                       {"now", now},
                                       {"script_now", script_now},
                                       {"pause_objects", pause_objects},
                                       {"idle_for", idle_for},
                                       {NULL, NULL}};
