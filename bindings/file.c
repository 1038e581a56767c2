/* core.file: what Lua's io library cannot promise. */
#include "file.h"

#include <string.h>

#include "glue.h"

static int file_replace(lua_State *L) {
  size_t path_size, size;
  const char *path = luaL_checklstring(L, 1, &path_size);
  const char *bytes = luaL_checklstring(L, 2, &size);
  if (strlen(path) != path_size) return rz_refuse(L, "%s: the name holds a zero byte", path);
  int error = rz_file_replace(path, bytes, size, lua_toboolean(L, 3));
  if (error) return rz_refuse(L, "%s: %s", path, strerror(error));
  lua_pushboolean(L, 1);
  return 1;
}

int rz_open_file(lua_State *L) {
  static const luaL_Reg functions[] = {{"replace", file_replace}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
