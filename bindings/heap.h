/* How a Lua state that runs a world gets its memory and collects its garbage. */
#ifndef RZ_HEAP_H
#define RZ_HEAP_H
#include <stdbool.h>

#include "glue.h"

/* Puts the state's small blocks in a pool from now on, and has it collect in short steps. This
 * lasts until the state is gone, so the library is linked never to be unloaded. One state at a
 * time. */
void rz_heap_install(lua_State *L);

/* While most of what is allocated stays alive, a cycle finds little, so they come less often. */
void rz_heap_expect_growth(lua_State *L, bool growing);

#endif
