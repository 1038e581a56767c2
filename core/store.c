/* SQLite forgets a transaction that fails, so the stage keeps every write until it is durable. A
 * read first plays the stage into an open transaction, which stays in memory until the commit. */
#include "store.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"
#include "stage.h"

#define APPLICATION_ID 0x527A4D6C /* "RzMl" */

/* Changed pages leave the cache early only while a large commit or a backup runs. */
#define HOLD_PAGES "PRAGMA cache_spill = 999999999;"
#define SPILL_PAGES "PRAGMA cache_spill = 1;"
enum { LARGE_COMMIT = 256 << 10, COPY_PATIENCE_MS = 5000 };

/* MIGRATIONS[n] turns format n into format n + 1. To change the format, add a step and raise
 * RZ_STORE_FORMAT. Records keep a rowid because their values can be large. */
static const char *const MIGRATIONS[RZ_STORE_FORMAT] = {
    "CREATE TABLE items (id INTEGER NOT NULL, part TEXT NOT NULL, bytes BLOB NOT NULL,"
    "  PRIMARY KEY (id, part)) WITHOUT ROWID;"
    "CREATE TABLE records (space TEXT NOT NULL, key TEXT NOT NULL, bytes BLOB NOT NULL,"
    "  PRIMARY KEY (space, key));",
};

enum { GET = RZ_STORE_CLEAR + 1, SEEK_KEY, SEEK_ITEM, LAST_ID, PUT_ITEMS, STATEMENTS };

/* Starting a statement costs SQLite as much as writing a row, so item rows go in batches. */
enum { BATCH = 32 };
#define FOUR_TIMES(text) text "," text "," text "," text
#define SIXTEEN_ROWS FOUR_TIMES(FOUR_TIMES("(?, ?, ?)"))

/* Parameters and results alike are the id or space, then the key, then the value. */
static const struct {
  bool by_id;
  const char *text;
} SQL[STATEMENTS] = {
    [RZ_STORE_PUT_ITEM] = {true, "INSERT OR REPLACE INTO items VALUES (?, ?, ?)"},
    [RZ_STORE_DROP_ITEM] = {true, "DELETE FROM items WHERE id = ?"},
    [RZ_STORE_PUT] = {false, "INSERT INTO records VALUES (?, ?, ?)"
                             " ON CONFLICT (space, key) DO UPDATE SET bytes = excluded.bytes"},
    [RZ_STORE_DELETE] = {false, "DELETE FROM records WHERE space = ? AND key = ?"},
    [RZ_STORE_CLEAR] = {false, "DELETE FROM records WHERE space = ?"},
    [GET] = {false, "SELECT 0, key, bytes FROM records WHERE space = ? AND key = ?"},
    [SEEK_KEY] = {false, "SELECT 0, key, '' FROM records WHERE space = ? AND key >= ?"
                         " ORDER BY key"},
    [SEEK_ITEM] = {true, "SELECT id, part, bytes FROM items WHERE (id, part) >= (?, ?)"
                         " ORDER BY id, part"},
    [LAST_ID] = {true, "SELECT id, '', '' FROM items ORDER BY id DESC"},
    [PUT_ITEMS] = {true, "INSERT OR REPLACE INTO items VALUES " SIXTEEN_ROWS "," SIXTEEN_ROWS},
};

struct rz_store {
  sqlite3 *db;
  sqlite3_stmt *statements[STATEMENTS];
  sqlite3_stmt *reading; /* Owns the bytes that were handed out last. */
  rz_stage stage;
  size_t played; /* How much of the stage the open transaction holds. */
  bool retrying;
  const char *next_step; /* One more migration, or NULL. */
  rz_lock lock;
  char path[PATH_MAX], error[RZ_STORE_ERROR_SIZE];
};

static rz_status fail(rz_store *store, rz_status status, const char *cause) {
  snprintf(store->error, sizeof store->error, "%s", cause);
  return status;
}

static rz_status damaged(rz_store *store, const char *detail) {
  snprintf(store->error, sizeof store->error, "the file is damaged (%.200s)", detail);
  return RZ_ERR_FORMAT;
}

static rz_status foreign(rz_store *store) {
  return fail(store, RZ_ERR_FORMAT, "the file is damaged, or is not a RezMela world");
}

static rz_status status_of(rz_store *store, int result) {
  const char *cause = sqlite3_errstr(result);
  int error = sqlite3_system_errno(store->db);
  switch (result) {
  case SQLITE_OK:
  case SQLITE_ROW:
  case SQLITE_DONE: return RZ_OK;
  case SQLITE_NOMEM: return fail(store, RZ_ERR_MEMORY, cause);
  case SQLITE_BUSY: return fail(store, RZ_ERR_BUSY, "another program has locked the file");
  case SQLITE_NOTADB: return foreign(store);
  case SQLITE_ERROR:
  case SQLITE_CORRUPT: return damaged(store, sqlite3_errmsg(store->db));
  case SQLITE_IOERR:
  case SQLITE_CANTOPEN: return fail(store, RZ_ERR_IO, error ? strerror(error) : cause);
  default: return fail(store, RZ_ERR_IO, cause);
  }
}

static rz_status execute(rz_store *store, const char *sql) {
  return status_of(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
}

/* Runs a statement and keeps the text of its first result. */
static rz_status ask(rz_store *store, const char *sql, char answer[RZ_STORE_ERROR_SIZE]) {
  sqlite3_stmt *statement;
  int result = sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL);
  if (result == SQLITE_OK) result = sqlite3_step(statement);
  const unsigned char *text = result == SQLITE_ROW ? sqlite3_column_text(statement, 0) : NULL;
  snprintf(answer, RZ_STORE_ERROR_SIZE, "%s", text ? (const char *)text : "");
  rz_status status = status_of(store, result == SQLITE_ROW && !text ? SQLITE_NOMEM : result);
  sqlite3_finalize(statement);
  return status;
}

/* SQLite would take a null pointer for NULL, where an empty string is meant. */
static const char *data_of(rz_bytes bytes) { return bytes.data ? bytes.data : ""; }

static int step(rz_store *store, int which, const rz_row *row) {
  sqlite3_stmt *statement = store->statements[which];
  int count = sqlite3_bind_parameter_count(statement);
  if (count >= 1 && SQL[which].by_id)
    sqlite3_bind_int64(statement, 1, row->id);
  else if (count >= 1)
    sqlite3_bind_text(statement, 1, data_of(row->space), (int)row->space.size, SQLITE_STATIC);
  if (count >= 2)
    sqlite3_bind_text(statement, 2, data_of(row->key), (int)row->key.size, SQLITE_STATIC);
  if (count >= 3)
    sqlite3_bind_blob(statement, 3, data_of(row->value), (int)row->value.size, SQLITE_STATIC);
  return sqlite3_step(statement);
}

static void end_read(rz_store *store) {
  sqlite3_reset(store->reading);
  store->reading = NULL;
}

static void roll_back(rz_store *store) {
  end_read(store);
  if (!sqlite3_get_autocommit(store->db)) sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
  store->played = 0;
}

/* Binds the next BATCH writes and moves past them, if all of them put item rows. */
static bool bind_batch(rz_store *store) {
  rz_row rows[BATCH];
  size_t offset = store->played;
  for (int i = 0; i < BATCH; i++)
    if (offset == store->stage.size ||
        rz_stage_read(&store->stage, &offset, &rows[i]) != RZ_STORE_PUT_ITEM)
      return false;
  sqlite3_stmt *statement = store->statements[PUT_ITEMS];
  for (int i = 0; i < BATCH; i++) {
    const rz_bytes key = rows[i].key, value = rows[i].value;
    sqlite3_bind_int64(statement, 3 * i + 1, rows[i].id);
    sqlite3_bind_text(statement, 3 * i + 2, key.data, (int)key.size, SQLITE_STATIC);
    sqlite3_bind_blob(statement, 3 * i + 3, value.data, (int)value.size, SQLITE_STATIC);
  }
  store->played = offset;
  return true;
}

/* Playing the stage again from its start is harmless, so a failed rollback is too. */
static rz_status play_stage(rz_store *store) {
  end_read(store);
  rz_status status = RZ_OK;
  if (sqlite3_get_autocommit(store->db)) { /* Reads share it too, which spares each a lock. */
    store->played = 0;
    status = execute(store, "BEGIN");
  }
  while (status == RZ_OK && store->played < store->stage.size) {
    rz_row row;
    int which =
        bind_batch(store) ? PUT_ITEMS : (int)rz_stage_read(&store->stage, &store->played, &row);
    sqlite3_stmt *statement = store->statements[which];
    status =
        status_of(store, which == PUT_ITEMS ? sqlite3_step(statement) : step(store, which, &row));
    sqlite3_reset(statement);
  }
  if (status != RZ_OK) roll_back(store);
  return status;
}

static bool too_long(const rz_row *row) {
  return row->space.size + row->key.size + row->value.size > RZ_STORE_MAX_ROW;
}

static rz_bytes column(sqlite3_stmt *statement, int index) {
  const char *data = sqlite3_column_blob(statement, index);
  return (rz_bytes){data, (size_t)sqlite3_column_bytes(statement, index)};
}

static rz_status read_row(rz_store *store, int which, rz_row *row) {
  if (too_long(row)) return RZ_ERR_MISSING;
  rz_status status = play_stage(store);
  if (status != RZ_OK) return status;
  store->reading = store->statements[which];
  int result = step(store, which, row);
  if (result != SQLITE_ROW)
    return result == SQLITE_DONE ? RZ_ERR_MISSING : status_of(store, result);
  row->id = sqlite3_column_int64(store->reading, 0);
  row->key = column(store->reading, 1);
  row->value = column(store->reading, 2);
  return status_of(store, sqlite3_errcode(store->db));
}

rz_status rz_store_get(rz_store *store, rz_row *row) { return read_row(store, GET, row); }

rz_status rz_store_seek_key(rz_store *store, rz_row *row) { return read_row(store, SEEK_KEY, row); }

rz_status rz_store_seek_item(rz_store *store, rz_row *row) {
  return read_row(store, SEEK_ITEM, row);
}

rz_status rz_store_last_id(rz_store *store, rz_row *row) { return read_row(store, LAST_ID, row); }

rz_status rz_store_write(rz_store *store, rz_store_action action, const rz_row *row) {
  return too_long(row) ? RZ_ERR_RANGE : rz_stage_add(&store->stage, action, row);
}

bool rz_store_pending(const rz_store *store) { return store->stage.size > 0; }

const char *rz_store_error(const rz_store *store) { return store->error; }

/* Failing to change this costs only memory, or a write that comes early. */
static void set_spilling(rz_store *store, bool spilling) {
  sqlite3_exec(store->db, spilling ? SPILL_PAGES : HOLD_PAGES, NULL, NULL, NULL);
}

rz_status rz_store_commit(rz_store *store) {
  if (!rz_store_pending(store)) {
    roll_back(store);
    return RZ_OK;
  }
  if (store->retrying) { /* A disk that stays full must not fill the memory too. */
    roll_back(store);
    rz_stage_compact(&store->stage);
  }
  bool large = store->stage.size > LARGE_COMMIT;
  if (large) set_spilling(store, true);
  rz_status status = play_stage(store);
  if (status == RZ_OK) status = execute(store, "COMMIT");
  store->retrying = status != RZ_OK;
  if (status == RZ_OK) {
    rz_stage_clear(&store->stage);
    store->played = 0;
  } else {
    roll_back(store);
    sqlite3_wal_checkpoint(store->db, NULL); /* The next attempt can then reuse the log's room. */
  }
  if (large) set_spilling(store, false);
  return status;
}

static rz_status examine(rz_store *store, const char *sql) {
  char verdict[RZ_STORE_ERROR_SIZE];
  rz_status status = ask(store, sql, verdict);
  if (status != RZ_OK || strcmp(verdict, "ok") == 0) return status;
  const char *last_line = strrchr(verdict, '\n');
  return damaged(store, last_line ? last_line + 1 : verdict);
}

rz_status rz_store_check(rz_store *store) {
  roll_back(store);
  sqlite3_db_release_memory(store->db); /* It is the file that is in doubt, not the cache. */
  return examine(store, "PRAGMA integrity_check(1)");
}

static bool is_own_file(const rz_store *store, const char *path) {
  size_t size = strlen(store->path);
  if (strncmp(path, store->path, size) != 0) return false;
  const char *rest = path + size;
  return !*rest || !strcmp(rest, "-wal") || !strcmp(rest, "-shm") || !strcmp(rest, "-lock");
}

static rz_status copy_into(rz_store *store, const char *path) {
  char sql[2 * PATH_MAX + 32];
  sqlite3_snprintf(sizeof sql, sql, "VACUUM INTO %Q", path);
  set_spilling(store, true);
  rz_status status = execute(store, sql);
  set_spilling(store, false);
  return status;
}

rz_status rz_store_backup(rz_store *store, const char *path) {
  rz_status status = rz_store_commit(store);
  if (status != RZ_OK) return status;
  rz_draft draft;
  int error = rz_draft_begin(&draft, path, true);
  if (error) return fail(store, RZ_ERR_IO, strerror(error));
  status = is_own_file(store, draft.target)
               ? fail(store, RZ_ERR_RANGE, "a world cannot be its own backup")
               : copy_into(store, draft.path);
  if (status != RZ_OK) {
    rz_draft_discard(&draft);
    return status;
  }
  error = rz_draft_publish(&draft);
  return error ? fail(store, RZ_ERR_IO, strerror(error)) : RZ_OK;
}

static int latest_format(const rz_store *store) {
  return RZ_STORE_FORMAT + (store->next_step ? 1 : 0);
}

static rz_status migrate(rz_store *store, long format) {
  char finish[96];
  snprintf(finish, sizeof finish, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
           APPLICATION_ID, latest_format(store));
  rz_status status = execute(store, "BEGIN");
  for (; status == RZ_OK && format < latest_format(store); format++)
    status = execute(store, format < RZ_STORE_FORMAT ? MIGRATIONS[format] : store->next_step);
  return status == RZ_OK ? execute(store, finish) : status;
}

static rz_status upgrade(rz_store *store, long format) {
  char path[PATH_MAX + 32], cause[RZ_STORE_ERROR_SIZE];
  snprintf(path, sizeof path, "%s.format-%ld", store->path, format);
  rz_status status = rz_store_backup(store, path);
  if (status == RZ_OK) return migrate(store, format);
  memcpy(cause, store->error, sizeof cause);
  snprintf(store->error, sizeof store->error, "the backup before its upgrade failed (%.200s)",
           cause);
  return status;
}

static rz_status connect_to(rz_store *store, const char *path) {
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
  return status_of(store, sqlite3_open_v2(path, &store->db, flags, NULL));
}

/* The file appears whole, so that an empty one is always damage and never a new world. */
static rz_status create(rz_store *store) {
  rz_status status = connect_to(store, ":memory:");
  if (status == RZ_OK) status = migrate(store, 0);
  if (status != RZ_OK) return status;
  sqlite3_int64 size;
  unsigned char *image = sqlite3_serialize(store->db, "main", &size, 0);
  if (!image) return status_of(store, SQLITE_NOMEM);
  sqlite3_close(store->db);
  store->db = NULL;

  char log[PATH_MAX + sizeof "-wal"];
  snprintf(log, sizeof log, "%s-wal", store->path);
  unlink(log); /* The log of a deleted world would be played into the new one. */
  int error = rz_file_replace(store->path, image, (size_t)size, true);
  sqlite3_free(image);
  return error ? fail(store, RZ_ERR_IO, strerror(error)) : RZ_OK;
}

/* Only reads. */
static rz_status recognize(rz_store *store, long *format) {
  char answer[RZ_STORE_ERROR_SIZE];
  rz_status status = ask(store, "PRAGMA application_id", answer);
  if (status != RZ_OK) return status;
  if (strtol(answer, NULL, 10) != APPLICATION_ID) return foreign(store);
  status = ask(store, "PRAGMA user_version", answer);
  if (status != RZ_OK) return status;
  *format = strtol(answer, NULL, 10);
  if (*format < 1) return foreign(store);
  if (*format <= latest_format(store)) return examine(store, "PRAGMA quick_check(1)");
  snprintf(store->error, sizeof store->error,
           "the file has format %ld, and this RezMela reads up to %d; a newer RezMela is needed",
           *format, latest_format(store));
  return RZ_ERR_FORMAT;
}

static rz_status start(rz_store *store) {
  long format = 0;
  rz_status status = connect_to(store, store->path);
  if (status != RZ_OK) return status;
  /* Closing would otherwise fold the log into a file that has just been refused. */
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
  status = execute(store, "PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY;"
                          "PRAGMA cache_size = -1024; PRAGMA journal_size_limit = 4194304;"
                          "PRAGMA secure_delete = FAST;" HOLD_PAGES);
  if (status == RZ_OK) status = recognize(store, &format);
  if (status == RZ_OK && format < latest_format(store)) status = upgrade(store, format);
  for (int i = 0; status == RZ_OK && i < STATEMENTS; i++)
    status = status_of(store,
                       sqlite3_prepare_v2(store->db, SQL[i].text, -1, &store->statements[i], NULL));
  if (status == RZ_OK) status = execute(store, "PRAGMA journal_mode = WAL");
  if (status == RZ_OK) sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
  return status;
}

static rz_status open_file(rz_store *store, const char *path) {
  int error = rz_lock_take(&store->lock, path);
  if (error == EWOULDBLOCK) return fail(store, RZ_ERR_BUSY, "the world is already open");
  if (error) return fail(store, RZ_ERR_IO, strerror(error));
  error = rz_file_resolve(path, store->path);
  if (error) return fail(store, RZ_ERR_IO, strerror(error));

  struct stat file;
  if (lstat(store->path, &file) != 0) {
    rz_status status = errno == ENOENT ? create(store) : fail(store, RZ_ERR_IO, strerror(errno));
    if (status != RZ_OK) return status;
  } else if (file.st_size == 0) {
    return damaged(store, "it is empty");
  }
  return start(store);
}

rz_status rz_store_open(const char *path, rz_store **out, char error[RZ_STORE_ERROR_SIZE]) {
  return rz_store_open_next(path, NULL, out, error);
}

rz_status rz_store_open_next(const char *path, const char *step, rz_store **out,
                             char error[RZ_STORE_ERROR_SIZE]) {
  rz_store *store = calloc(1, sizeof *store);
  if (store) store->next_step = step;
  rz_status status = store ? open_file(store, path) : RZ_ERR_MEMORY;
  *out = status == RZ_OK ? store : NULL;
  if (status == RZ_OK) return RZ_OK;
  snprintf(error, RZ_STORE_ERROR_SIZE, "%s", store ? store->error : rz_status_text(status));
  rz_store_close(store);
  return status;
}

/* A reader of a write-ahead log sees one commit throughout, and needs no claim on the file. */
static rz_status copy_file(rz_store *store, const char *path, const char *target) {
  int error = rz_file_resolve(path, store->path);
  if (error) return fail(store, RZ_ERR_IO, strerror(error));
  rz_status status = connect_to(store, store->path);
  if (status != RZ_OK) return status;
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
  sqlite3_busy_timeout(store->db, COPY_PATIENCE_MS);
  long format = 0;
  status = recognize(store, &format);
  if (status != RZ_OK) return status;
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
  return rz_store_backup(store, target);
}

rz_status rz_store_copy(const char *path, const char *target, char error[RZ_STORE_ERROR_SIZE]) {
  rz_store *store = calloc(1, sizeof *store);
  rz_status status = store ? copy_file(store, path, target) : RZ_ERR_MEMORY;
  snprintf(error, RZ_STORE_ERROR_SIZE, "%s", store ? store->error : rz_status_text(status));
  rz_store_close(store);
  return status;
}

void rz_store_close(rz_store *store) {
  if (!store) return;
  for (int i = 0; i < STATEMENTS; i++) sqlite3_finalize(store->statements[i]);
  sqlite3_close(store->db);
  rz_lock_release(&store->lock);
  rz_stage_clear(&store->stage);
  free(store);
}
