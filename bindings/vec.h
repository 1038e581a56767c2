/* Vectors for the other bindings. */
#ifndef RZ_VEC_H
#define RZ_VEC_H
#include <lua.h>

/* Returns the x, y and z of the vec at `index`, or NULL if it is anything else. */
const double *rz_test_vec(lua_State *L, int index);

/* As rz_test_vec, but raises in place of returning NULL. */
const double *rz_check_vec(lua_State *L, int index);

/* Raises unless all three are finite. */
void rz_push_vec(lua_State *L, double x, double y, double z);

/* Returns the number at `index`. Raises if it is NaN, infinite or no number. */
double rz_check_finite(lua_State *L, int index);

#endif
