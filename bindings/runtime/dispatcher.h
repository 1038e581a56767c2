/* The dispatcher runs every handler, and owns the handles, scripts, messages and timers of one
 * world. Its parts are the files named below; lua/rezmela/runtime/ is its only user.
 *
 * All its Lua functions are closures over the upvalues below, so the helpers here may be called
 * only from those. Handles, scripts, timers and listeners are userdata, kept alive by a numbered
 * slot in the table of anchors. */
#ifndef RZ_DISPATCHER_H
#define RZ_DISPATCHER_H
#include "bus/bus.h"
#include "bus/channels.h"
#include "guard.h"
#include "heartbeat/heartbeat.h"
#include "heartbeat/timers.h"
#include "pack.h"

#define RZ_ANCHORS lua_upvalueindex(1)
#define RZ_DISPATCHER lua_upvalueindex(2)
#define RZ_HOOKS lua_upvalueindex(3) /* Lua's side, which Runtime:connect fills in. */
#define RZ_KEY_ON lua_upvalueindex(4)
#define RZ_KEY_STATE lua_upvalueindex(5)
#define RZ_KEY_MESSAGE lua_upvalueindex(6)
#define RZ_KEY_HEARTBEAT lua_upvalueindex(7)
#define RZ_KEY_REZ lua_upvalueindex(8)
#define RZ_KEY_START lua_upvalueindex(9)
#define RZ_KEY_NAME lua_upvalueindex(10)
#define RZ_KEY_SELF lua_upvalueindex(11)
enum { RZ_UPVALUES = 11 };

#define RZ_CONTAINER(pointer, type, field) ((type *)((char *)(pointer)-offsetof(type, field)))

enum { RZ_HOT_VALUES = 5 };
enum { RZ_OBJECT, RZ_SYSTEM, RZ_LEVELS };
enum { RZ_HANDLE_TAG = 0x68a4d1e7, RZ_SCRIPT_TAG = 0x73c9b25f };

/* What an account may do only so often in a second. */
typedef enum rz_rate { RZ_MESSAGES, RZ_CHATS, RZ_REZZES, RZ_LOG_LINES, RZ_RATES } rz_rate;

typedef struct rz_limits {
  rz_allowance call;
  int64_t rates[RZ_RATES], items, timers, listeners;
  size_t message_size, state_size;
} rz_limits;

typedef struct rz_dispatcher rz_dispatcher;
typedef struct rz_handle rz_handle;
typedef struct rz_script rz_script;

/* Few handles need one, so it is made on first use. */
typedef struct rz_account {
  int slot;
  int64_t second, used[RZ_RATES];   /* What it did in that second of world time, */
  int64_t items, timers, kilobytes; /* and what it holds. */
} rz_account;

/* Its user value is the framework's record. Messages point at handles, so a retired one keeps its
 * slot until its pins are gone. */
struct rz_handle {
  uint32_t tag;
  int slot;
  rz_dispatcher *dispatcher;
  rz_script *scripts;
  rz_handle *payer; /* Itself, unless it descends from another item. */
  rz_account *account;
  unsigned pins : 29, retired : 1, stored : 1, traced : 1;
  lua_Integer id;
  double pose[7];
};

/* The head of a timer or a listener: something that ends with the code that made it. */
typedef struct rz_resource {
  struct rz_resource *next, **back;
  rz_script *script;
  int slot;
  uint32_t generation;
} rz_resource;

struct rz_script {
  uint32_t tag;
  int slot, environment, source; /* Slots. */
  rz_handle *handle;
  rz_script *next; /* Kept when it is detached, so that a walk over the item's scripts can go on. */
  rz_subscription subscription;
  uint32_t generation; /* Of its running code; unique, and also its heartbeat key. */
  unsigned pins : 8, level : 1, detached : 1, suspended : 1, unsaved : 1, marked : 1, unfit : 1;
  int32_t until_weighed; /* Bytes that it may allocate before its data is measured again. */
  int32_t kilobytes;
  float seconds;
  rz_resource *timers, *listeners;
  rz_script *next_unsaved;
  uint64_t saved_hash;
  const void *hot[RZ_HOT_VALUES]; /* What its heartbeat uses; only to prefetch, so it may dangle. */
};

struct rz_dispatcher {
  bool closed, busy;
  bool excused; /* Whether the running call has been refused something through no mistake. */
  bool urgent;  /* Whether a script that runs now is saved in this frame. */
  int hop;      /* How many messages and events in a row have led to it. */
  int depth;
  rz_script *running;
  uint32_t generations;
  int highest_script; /* The highest slot that a script has had. */
  int64_t now;        /* Microseconds of world time, */
  int64_t lost;       /* and how many of them objects' scripts have spent in a pause. */
  bool paused;
  rz_limits limits[RZ_LEVELS];
  int64_t frame_messages;
  size_t queue_size;
  rz_packer packer;

  rz_heartbeat *heartbeat;
  size_t system_listeners;      /* Those of the heartbeat that go on in a pause. */
  rz_timers *timers[RZ_LEVELS]; /* Each by its level's clock. No script's is a system timer. */
  uint64_t timers_started;
  rz_channels *channels;

  rz_bus *bus;
  uint64_t posted, delivered, last_urgent;
  rz_bus *receivers; /* The scripts that the oldest message has yet to reach. */
  bool delivering;
  rz_bus *releases; /* Pins to drop once earlier messages have been delivered. */

  rz_bus *marked; /* Scripts to save in this frame, */
  int64_t marks;  /* and how many. */
  struct {
    rz_script *first, *last;
    int64_t count, peak, earlier_peak, period_end, served_at;
    double credit;
  } unsaved;
};

/* The part of a frame's budget that one kind of work has been given. */
typedef struct rz_share {
  const rz_dispatcher *dispatcher;
  double deadline; /* By rz_budget_clock; may be infinite. */
  int ticks, calls;
} rz_share;

/* dispatcher.c */
rz_dispatcher *rz_dispatcher_of(lua_State *L);                  /* Raises if it is closed. */
void rz_add_functions(lua_State *L, const luaL_Reg *functions); /* To the table on top. */
int rz_anchor(lua_State *L, int index);
void *rz_new_anchored(lua_State *L, size_t size, int values, int *slot); /* Zeroed and pushed. */
void rz_enqueue(lua_State *L, rz_bus *queue, const void *bytes, size_t size);
void rz_resource_add(rz_resource **list, rz_resource *resource);
void rz_resource_remove(lua_State *L, rz_resource *resource);
int rz_run_frame_work(lua_State *L, lua_CFunction work); /* Refuses to nest. */
rz_share rz_share_until(lua_State *L, int deadline);     /* Empties the stack. */
bool rz_share_check(rz_share *share);

/* The clock is read now and then, and after a slow handler. */
static inline bool rz_share_spent(rz_share *share) {
  return (++share->calls % 64 == 0 || share->ticks != rz_the_guard.ticks) && rz_share_check(share);
}

static inline void rz_push_slot(lua_State *L, int slot) { lua_rawgeti(L, RZ_ANCHORS, slot); }

/* handles.c */
extern const luaL_Reg rz_handle_functions[], rz_handle_readers[];
rz_handle *rz_test_handle(lua_State *L, int index);
rz_handle *rz_check_handle(lua_State *L, int index);
rz_account *rz_account_of(lua_State *L, rz_handle *handle);
void rz_keep_for_message(lua_State *L, int index); /* The handle there outlives the next post. */
void rz_release_later(lua_State *L, rz_handle *handle, rz_script *script);
void rz_release_due(lua_State *L);
void rz_unpin_script(lua_State *L, rz_script *script);

/* scripts.c */
extern const luaL_Reg rz_script_functions[];
rz_script *rz_check_script(lua_State *L, int index);
rz_script *rz_check_running(lua_State *L, const char *caller);
void rz_push_script(lua_State *L, const rz_script *script); /* Pushes nil for NULL. */
void rz_detach(lua_State *L, rz_script *script);

/* calls.c */
extern const luaL_Reg rz_call_functions[];
/* Pushes the environment, `on` and on[event] and returns true, or pushes nothing. */
bool rz_push_handler(lua_State *L, rz_script *script, int event);
/* lua_pcall as `script`, or as the console for NULL, with rz_guard_locate at index `locator`. On
 * failure it has reported the message, and leaves it on top. */
bool rz_dispatch(lua_State *L, rz_dispatcher *dispatcher, rz_script *script, int arguments,
                 int results, int locator);
/* Counts against the running script's account. On refusal, reports why and leaves that on top.
 * How often a script is asked to act is not up to it, so the call is excused if it then fails. */
bool rz_charge(lua_State *L, rz_dispatcher *dispatcher, rz_rate rate, int64_t amount);
/* Reports the message on top as a refusal, and returns nil and that message to Lua. */
int rz_report_refusal(lua_State *L, rz_dispatcher *dispatcher);

/* messages.c */
extern const luaL_Reg rz_message_functions[], rz_message_methods[];

/* listeners.c */
extern const luaL_Reg rz_listener_methods[];
int32_t rz_check_channel(lua_State *L, int index);
bool rz_listens(const rz_script *script, int32_t channel);
rz_script *rz_listening_script(const rz_listener *listener);
void rz_move_listeners(rz_handle *handle);
void rz_end_listeners(lua_State *L, rz_script *script, uint32_t kept_generation);

/* clock.c */
extern const luaL_Reg rz_clock_functions[];
void rz_set_listening(lua_State *L, rz_script *script, bool listens); /* To the heartbeat. */
void rz_end_timers(lua_State *L, rz_script *script, uint32_t kept_generation);

/* saving.c */
extern const luaL_Reg rz_saving_functions[];
void rz_mark_for_saving(lua_State *L, rz_dispatcher *dispatcher,
                        rz_script *script); /* Saves it this frame. */
void rz_note_change(lua_State *L, rz_dispatcher *dispatcher, rz_script *script);
/* Seconds on the monotonic clock, and those that saving the marked scripts is yet to take. */
double rz_budget_clock(const rz_dispatcher *dispatcher);
double rz_until_save(const rz_dispatcher *dispatcher); /* Microseconds; may be infinite. */

#endif
