/* core.database: queries another program's SQLite file, from a copy in memory. */
#include <sqlite3.h>
#include <string.h>

#include "glue.h"

#define DATABASE "rezmela.Database"
#define STATEMENT "rezmela.Statement"

enum { JOURNAL_VERSIONS = 18 }; /* Where the file's header has two bytes that may ask for a WAL. */

static int database_close(lua_State *L) {
  sqlite3_close_v2(rz_take_box(L, 1, DATABASE));
  return 0;
}

static int statement_close(lua_State *L) {
  sqlite3_finalize(rz_take_box(L, 1, STATEMENT));
  return 0;
}

static int database_open(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  sqlite3 **box = (sqlite3 **)rz_new_box(L, DATABASE, 0);
  unsigned char *copy = sqlite3_open(":memory:", box) ? NULL : sqlite3_malloc64(size + 1);
  if (!copy) return luaL_error(L, "not enough memory to read a database");
  memcpy(copy, bytes, size);
  if (size >= JOURNAL_VERSIONS + 2) memset(copy + JOURNAL_VERSIONS, 1, 2);
  /* A view could run for ever; tables cannot. */
  sqlite3_db_config(*box, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
  sqlite3_db_config(*box, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  if (sqlite3_deserialize(*box, "main", copy, (sqlite3_int64)size, (sqlite3_int64)size,
                          SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_READONLY))
    return luaL_error(L, "cannot read a database: %s", sqlite3_errmsg(*box));
  return 1;
}

static void push_row(lua_State *L, sqlite3_stmt *statement) {
  lua_newtable(L);
  for (int column = 0; column < sqlite3_column_count(statement); column++) {
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL: continue;
    case SQLITE_INTEGER: lua_pushinteger(L, sqlite3_column_int64(statement, column)); break;
    case SQLITE_FLOAT: lua_pushnumber(L, sqlite3_column_double(statement, column)); break;
    default: {
      /* OpenSimulator's files keep text as UTF-16, which only the text call converts. */
      const void *bytes = sqlite3_column_type(statement, column) == SQLITE_TEXT
                              ? sqlite3_column_text(statement, column)
                              : sqlite3_column_blob(statement, column);
      lua_pushlstring(L, bytes, sqlite3_column_bytes(statement, column));
    }
    }
    lua_seti(L, -2, column + 1);
  }
}

static int database_rows(lua_State *L) {
  sqlite3 *database = rz_check_box(L, 1, DATABASE);
  const char *sql = luaL_checkstring(L, 2), *parameter = luaL_optstring(L, 3, NULL);
  sqlite3_stmt **box = (sqlite3_stmt **)rz_new_box(L, STATEMENT, 0);
  lua_toclose(L, -1);
  int result = sqlite3_prepare_v2(database, sql, -1, box, NULL);
  if (result == SQLITE_OK && parameter)
    result = sqlite3_bind_text(*box, 1, parameter, -1, SQLITE_STATIC);
  if (result != SQLITE_OK) return rz_refuse(L, "%s", sqlite3_errmsg(database));
  lua_newtable(L);
  for (lua_Integer count = 1; (result = sqlite3_step(*box)) == SQLITE_ROW; count++) {
    push_row(L, *box);
    lua_seti(L, -2, count);
  }
  return result == SQLITE_DONE ? 1 : rz_refuse(L, "%s", sqlite3_errmsg(database));
}

int rz_open_database(lua_State *L) {
  static const luaL_Reg methods[] = {{"rows", database_rows}, {NULL, NULL}};
  static const luaL_Reg none[] = {{NULL, NULL}};
  rz_define_type(L, STATEMENT, none, statement_close);
  rz_define_type(L, DATABASE, methods, database_close);
  lua_pushcfunction(L, database_open);
  return 1;
}
