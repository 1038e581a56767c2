#include "glue.h"

#include <stdarg.h>
#include <stdbool.h>

void rz_define_type(lua_State *L, const char *type, const luaL_Reg *methods, lua_CFunction close) {
  luaL_newmetatable(L, type);
  lua_pushcfunction(L, close);
  lua_setfield(L, -2, "__gc");
  lua_pushcfunction(L, close);
  lua_setfield(L, -2, "__close");
  lua_newtable(L);
  luaL_setfuncs(L, methods, 0);
  lua_pushcfunction(L, close);
  lua_setfield(L, -2, "close");
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

/* `type` spares each method call a look-up of the metatable by name. */
typedef struct typed_box {
  void *held;
  const char *type;
} typed_box;

void **rz_new_box(lua_State *L, const char *type, int values) {
  typed_box *box = lua_newuserdatauv(L, sizeof *box, values);
  *box = (typed_box){NULL, type};
  luaL_setmetatable(L, type);
  return &box->held;
}

void *rz_check_box(lua_State *L, int index, const char *type) {
  const typed_box *box = lua_touserdata(L, index);
  bool known = box && lua_rawlen(L, index) == sizeof *box && box->type == type;
  if (!known) box = luaL_checkudata(L, index, type);
  if (!box->held) luaL_error(L, "attempt to use a closed %s", type);
  return box->held;
}

void *rz_take_box(lua_State *L, int index, const char *type) {
  void **box = luaL_checkudata(L, index, type);
  void *held = *box;
  *box = NULL;
  return held;
}

void rz_check_status(lua_State *L, rz_status status, const char *action) {
  if (status != RZ_OK) luaL_error(L, "cannot %s: %s", action, rz_status_text(status));
}

int rz_refuse(lua_State *L, const char *format, ...) {
  va_list arguments;
  luaL_pushfail(L);
  va_start(arguments, format);
  lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  return 2;
}
