/* Durable replacement of whole files. These return 0, or the errno that says why not. */
#ifndef RZ_FILE_H
#define RZ_FILE_H
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* A hidden file beside its target, which takes the target's place only once it is whole. */
typedef struct rz_draft {
  int descriptor;
  char path[PATH_MAX], target[PATH_MAX], folder[PATH_MAX];
} rz_draft;

/* Creates an empty draft. A link is followed, and a target that is not a regular file is refused.
 * A private file is for its owner alone; any other keeps the permissions that it had. */
int rz_draft_begin(rz_draft *draft, const char *target, bool owner_only);

/* Ends the draft by putting it in place, and returns once the disk has it. */
int rz_draft_publish(rz_draft *draft);

/* Ends the draft by removing it. */
void rz_draft_discard(rz_draft *draft);

/* Writes `bytes` to `path` through a draft. */
int rz_file_replace(const char *path, const void *bytes, size_t size, bool owner_only);

#endif
