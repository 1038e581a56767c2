#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int name_draft(rz_draft *draft, const char *target) {
  char copy[PATH_MAX];
  if (!realpath(target, draft->target) &&
      snprintf(draft->target, PATH_MAX, "%s", target) >= PATH_MAX)
    return ENAMETOOLONG;
  snprintf(copy, PATH_MAX, "%s", draft->target);
  snprintf(draft->folder, PATH_MAX, "%s", dirname(copy));
  int size = snprintf(draft->path, PATH_MAX, "%s/.draft-%08x", draft->folder, randombytes_random());
  return size < PATH_MAX ? 0 : ENAMETOOLONG;
}

int rz_draft_begin(rz_draft *draft, const char *target, bool owner_only) {
  struct stat old;
  bool exists = stat(target, &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) return S_ISDIR(old.st_mode) ? EISDIR : ENOTSUP;
  int error = name_draft(draft, target);
  if (error) return error;
  int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
  draft->descriptor = open(draft->path, flags, owner_only ? 0600 : 0666);
  if (draft->descriptor < 0) return errno;
  /* Some file systems have no permissions to keep, which is no reason to lose the bytes. */
  if (exists && !owner_only) (void)fchmod(draft->descriptor, old.st_mode & 0777);
  return 0;
}

static int sync_folder(const char *path) {
  int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return errno;
  int error = fsync(folder) == 0 ? 0 : errno;
  close(folder);
  return error;
}

int rz_draft_publish(rz_draft *draft) {
  if (fsync(draft->descriptor) != 0 || rename(draft->path, draft->target) != 0) {
    int error = errno;
    rz_draft_discard(draft);
    return error;
  }
  close(draft->descriptor);
  return sync_folder(draft->folder);
}

void rz_draft_discard(rz_draft *draft) {
  close(draft->descriptor);
  unlink(draft->path);
}

int rz_file_replace(const char *path, const void *bytes, size_t size, bool owner_only) {
  rz_draft draft;
  int error = rz_draft_begin(&draft, path, owner_only);
  if (error) return error;
  for (size_t done = 0; done < size;) {
    ssize_t written = write(draft.descriptor, (const char *)bytes + done, size - done);
    if (written >= 0) {
      done += (size_t)written;
    } else if (errno != EINTR) {
      error = errno;
      rz_draft_discard(&draft);
      return error;
    }
  }
  return rz_draft_publish(&draft);
}
