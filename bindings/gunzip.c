/* core.gunzip: unpacks gzip a piece at a time, so that the caller decides how much it will hold. */
#define ZLIB_CONST
#include <limits.h>
#include <zlib.h>

#include "glue.h"

#define STREAM "rezmela.Gunzip"

static int stream_close(lua_State *L) {
  inflateEnd(luaL_checkudata(L, 1, STREAM));
  return 0;
}

static int stream_read(lua_State *L) {
  z_stream *stream = luaL_checkudata(L, 1, STREAM);
  lua_Integer size = luaL_checkinteger(L, 2);
  luaL_argcheck(L, size > 0 && size <= INT_MAX, 2, "out of range");
  luaL_Buffer buffer;
  stream->next_out = (Bytef *)luaL_buffinitsize(L, &buffer, size);
  stream->avail_out = (uInt)size;
  int result = inflate(stream, Z_SYNC_FLUSH);
  if (result == Z_MEM_ERROR) rz_check_status(L, RZ_ERR_MEMORY, "unpack gzip");
  if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR)
    return rz_refuse(L, "%s", stream->msg ? stream->msg : zError(result));
  luaL_pushresultsize(&buffer, size - stream->avail_out);
  return 1;
}

static int stream_open(lua_State *L) {
  size_t size;
  const Bytef *bytes = (const Bytef *)luaL_checklstring(L, 1, &size);
  luaL_argcheck(L, size <= UINT_MAX, 1, "too long");
  z_stream *stream = lua_newuserdatauv(L, sizeof *stream, 1);
  *stream = (z_stream){.next_in = bytes, .avail_in = (uInt)size};
  luaL_setmetatable(L, STREAM);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  enum { GZIP_ONLY = 16 };
  if (inflateInit2(stream, MAX_WBITS + GZIP_ONLY) != Z_OK)
    rz_check_status(L, RZ_ERR_MEMORY, "unpack gzip");
  return 1;
}

int rz_open_gunzip(lua_State *L) {
  static const luaL_Reg methods[] = {{"read", stream_read}, {NULL, NULL}};
  rz_define_type(L, STREAM, methods, stream_close);
  lua_pushcfunction(L, stream_open);
  return 1;
}
