/* Makes the core's allocations fail on demand. A test that includes this is linked with --wrap. */
#ifndef RZ_SCARCE_H
#define RZ_SCARCE_H
#include <stddef.h>

/* How many allocations succeed before one fails. Negative, as it is after that, for no failure. */
static long allocations_left = -1;

static int allocation_fails(void) { return allocations_left >= 0 && allocations_left-- == 0; }

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size) { return allocation_fails() ? NULL : __real_malloc(size); }

void *__wrap_calloc(size_t count, size_t size) {
  return allocation_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
  return allocation_fails() ? NULL : __real_realloc(old, size);
}

#endif
