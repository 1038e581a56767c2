/* The store for the other bindings. */
#ifndef RZ_STORE_ROWS_H
#define RZ_STORE_ROWS_H
#include "glue.h"

/* As store:put_item(id, "", bytes) for the store at index 1, without making a string. */
void rz_stage_item(lua_State *L, lua_Integer id, const void *bytes, size_t size);

#endif
