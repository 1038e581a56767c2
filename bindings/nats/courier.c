#include "courier.h"

#include <fcntl.h>
#include <nats/nats.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAX_QUEUED = 16 << 20, PATIENCE_MS = 2000, PAUSE_MS = 250, LOOK_MS = 100 };

typedef struct envelope {
  rz_letter letter;
  struct envelope *next;
  natsSubscription *subscription; /* For one that is kept among `subjects`. */
  size_t bytes;
  char text[];
} envelope;

typedef struct queue {
  envelope *first, *last;
  size_t bytes;
} queue;

struct rz_courier {
  atomic_int holders; /* The owner, and each subscription that may still deliver. */
  char *settings[RZ_COURIER_SETTINGS];
  int bell[2]; /* A pipe that holds one byte while `incoming` is not empty. */
  pthread_t thread;
  envelope *taken; /* The loop's. */

  pthread_mutex_t lock; /* For these four. */
  pthread_cond_t posted;
  queue incoming, outgoing;
  bool stopping;

  natsConnection *connection; /* The thread's, from here on. */
  envelope *subjects;
  int reported; /* The kind of the last letter about the connection. */
};

static const char *copy_text(char **at, const char *text, size_t size) {
  char *start = memcpy(*at, text, size);
  start[size] = '\0';
  *at += size + 1;
  return start;
}

static envelope *seal(const rz_letter *letter) {
  size_t subject = strlen(letter->subject), reply = strlen(letter->reply);
  size_t revision = strlen(letter->revision);
  size_t bytes = sizeof(envelope) + subject + reply + revision + letter->size + 4;
  envelope *sealed = calloc(1, bytes);
  if (!sealed) return NULL;
  char *at = sealed->text;
  sealed->bytes = bytes;
  sealed->letter = *letter;
  sealed->letter.subject = copy_text(&at, letter->subject, subject);
  sealed->letter.reply = copy_text(&at, letter->reply, reply);
  sealed->letter.revision = copy_text(&at, letter->revision, revision);
  sealed->letter.data = copy_text(&at, letter->data, letter->size);
  return sealed;
}

/* Only messages are ever turned away: a lost subscription or change of state would stay lost. */
static bool push(rz_courier *courier, queue *to, const rz_letter *letter) {
  envelope *sealed = seal(letter);
  if (!sealed) return false;
  bool message = letter->kind == RZ_LETTER_MESSAGE || letter->kind == RZ_LETTER_PUBLISH;
  pthread_mutex_lock(&courier->lock);
  bool fits = !message || to->bytes < MAX_QUEUED;
  if (fits && to == &courier->incoming && !to->first) fits = write(courier->bell[1], "", 1) == 1;
  if (fits) {
    *(to->first ? &to->last->next : &to->first) = sealed;
    to->last = sealed;
    to->bytes += sealed->bytes;
    if (to == &courier->outgoing) pthread_cond_signal(&courier->posted);
  }
  pthread_mutex_unlock(&courier->lock);
  if (!fits) free(sealed);
  return fits;
}

static void free_envelopes(envelope *first) {
  for (envelope *next = NULL; first; first = next) {
    next = first->next;
    free(first);
  }
}

static void release(void *held) {
  rz_courier *courier = held;
  if (atomic_fetch_sub(&courier->holders, 1) > 1) return;
  free_envelopes(courier->incoming.first);
  free_envelopes(courier->outgoing.first);
  free_envelopes(courier->subjects);
  free(courier->taken);
  for (int i = 0; i < RZ_COURIER_SETTINGS; i++) free(courier->settings[i]);
  for (int i = 0; i < 2; i++)
    if (courier->bell[i] >= 0) close(courier->bell[i]);
  pthread_cond_destroy(&courier->posted);
  pthread_mutex_destroy(&courier->lock);
  free(courier);
}

static void report(rz_courier *courier, rz_letter_kind kind, const char *cause) {
  if (courier->reported == (int)kind) return;
  rz_letter letter = {kind, "", "", "", cause, strlen(cause)};
  if (push(courier, &courier->incoming, &letter)) courier->reported = (int)kind;
}

static void on_message(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                       void *held) {
  (void)connection, (void)subscription;
  rz_courier *courier = held;
  const char *reply = natsMsg_GetReply(message), *data = natsMsg_GetData(message);
  rz_letter letter = {
      .kind = natsMsg_IsNoResponders(message) ? RZ_LETTER_UNHEARD : RZ_LETTER_MESSAGE,
      .subject = natsMsg_GetSubject(message),
      .reply = reply ? reply : "",
      .revision = "",
      .data = data ? data : "",
      .size = (size_t)natsMsg_GetDataLength(message),
  };
  push(courier, &courier->incoming, &letter);
  natsMsg_Destroy(message);
}

/* Without a handler libnats prints. What such an error loses is noticed as a missing answer. */
static void on_error(natsConnection *connection, natsSubscription *subscription, natsStatus status,
                     void *held) {
  (void)connection, (void)subscription, (void)status, (void)held;
}

static void subscribe(rz_courier *courier, envelope *subject) {
  if (!courier->connection || subject->subscription) return;
  if (natsConnection_Subscribe(&subject->subscription, courier->connection, subject->letter.subject,
                               on_message, courier) != NATS_OK)
    return;
  atomic_fetch_add(&courier->holders, 1);
  if (natsSubscription_SetOnCompleteCB(subject->subscription, release, courier) != NATS_OK)
    atomic_fetch_sub(&courier->holders, 1);
}

static void unsubscribe(rz_courier *courier, const char *subject) {
  envelope **at = &courier->subjects;
  while (*at && strcmp((*at)->letter.subject, subject) != 0) at = &(*at)->next;
  envelope *found = *at;
  if (!found) return;
  *at = found->next;
  natsSubscription_Destroy(found->subscription);
  free(found);
}

static void publish(rz_courier *courier, const rz_letter *letter) {
  natsMsg *message = NULL;
  if (natsConnection_Status(courier->connection) != NATS_CONN_STATUS_CONNECTED) return;
  natsStatus status =
      natsMsg_Create(&message, letter->subject, *letter->reply ? letter->reply : NULL, letter->data,
                     (int)letter->size);
  if (status == NATS_OK && *letter->revision)
    status = natsMsgHeader_Set(message, "Nats-Expected-Last-Subject-Sequence", letter->revision);
  if (status == NATS_OK) natsConnection_PublishMsg(courier->connection, message);
  natsMsg_Destroy(message);
}

static natsStatus set_servers(natsOptions *options, const char *list) {
  enum { MAX_SERVERS = 32 };
  const char *servers[MAX_SERVERS];
  int count = 0;
  char *copy = strdup(list), *rest = NULL;
  if (!copy) return NATS_NO_MEMORY;
  for (char *word = strtok_r(copy, ", ", &rest); word && count < MAX_SERVERS;
       word = strtok_r(NULL, ", ", &rest))
    servers[count++] = word;
  natsStatus status = natsOptions_SetServers(options, servers, count);
  free(copy);
  return status;
}

static natsStatus give_jwt(char **jwt, char **error, void *held) {
  (void)error;
  const rz_courier *courier = held;
  *jwt = strdup(courier->settings[RZ_COURIER_JWT]);
  return *jwt ? NATS_OK : NATS_NO_MEMORY;
}

static natsStatus sign(char **error, unsigned char **signature, int *size, const char *nonce,
                       void *held) {
  (void)error;
  const rz_courier *courier = held;
  return nats_Sign(courier->settings[RZ_COURIER_SEED], nonce, signature, size);
}

static natsStatus configure(natsOptions *options, rz_courier *courier) {
  char *const *settings = courier->settings;
  const char *servers = settings[RZ_COURIER_SERVERS], *authority = settings[RZ_COURIER_AUTHORITY];
  const char *certificate = settings[RZ_COURIER_CERTIFICATE];
  natsOptions_SetTimeout(options, PATIENCE_MS);
  natsOptions_SetWriteDeadline(options, PATIENCE_MS);
  natsOptions_SetPingInterval(options, PATIENCE_MS);
  natsOptions_SetMaxReconnect(options, -1);
  natsOptions_SetReconnectWait(options, PAUSE_MS);
  natsOptions_SetSendAsap(options, true);
  natsOptions_SetNoEcho(options, true);
  natsOptions_UseGlobalMessageDelivery(options, true); /* One thread, which keeps the order. */
  natsOptions_SetErrorHandler(options, on_error, NULL);
  natsStatus status = set_servers(options, servers);
  if (status == NATS_OK && (strstr(servers, "tls://") || *authority || *certificate))
    status = natsOptions_SetSecure(options, true);
  if (status == NATS_OK && *authority)
    status = natsOptions_LoadCATrustedCertificates(options, authority);
  if (status == NATS_OK && *certificate)
    status = natsOptions_LoadCertificatesChain(options, certificate, settings[RZ_COURIER_KEY]);
  if (status == NATS_OK && *settings[RZ_COURIER_JWT])
    status = natsOptions_SetUserCredentialsCallbacks(options, give_jwt, courier, sign, courier);
  return status;
}

/* The cause is the status's own text, since the library's longer one may quote a password. */
static void connect_once(rz_courier *courier) {
  natsOptions *options = NULL;
  natsStatus status = natsOptions_Create(&options);
  if (status == NATS_OK) status = configure(options, courier);
  if (status == NATS_OK) status = natsConnection_Connect(&courier->connection, options);
  natsOptions_Destroy(options);
  if (status == NATS_OK) return;
  bool absent = status == NATS_NO_SERVER || status == NATS_TIMEOUT || status == NATS_IO_ERROR ||
                status == NATS_SYS_ERROR || status == NATS_CONNECTION_CLOSED;
  report(courier, absent ? RZ_LETTER_DOWN : RZ_LETTER_DENIED, natsStatus_GetText(status));
}

static void disconnect(rz_courier *courier) {
  for (envelope *subject = courier->subjects; subject; subject = subject->next) {
    natsSubscription_Destroy(subject->subscription);
    subject->subscription = NULL;
  }
  natsConnection_Destroy(courier->connection);
  courier->connection = NULL;
}

/* libnats finds its way back to a server by itself, but gives up on one that refuses it. */
static void look_at_connection(rz_courier *courier) {
  if (natsConnection_IsClosed(courier->connection)) disconnect(courier);
  if (natsConnection_Status(courier->connection) != NATS_CONN_STATUS_CONNECTED) {
    if (courier->reported == RZ_LETTER_UP) report(courier, RZ_LETTER_DOWN, "Connection lost");
    return;
  }
  for (envelope *subject = courier->subjects; subject; subject = subject->next)
    subscribe(courier, subject);
  report(courier, RZ_LETTER_UP, "");
}

/* Waits a moment for letters, and carries them out. Returns whether to go on. */
static bool do_rounds(rz_courier *courier) {
  struct timespec until;
  timespec_get(&until, TIME_UTC);
  until.tv_nsec += (courier->connection ? LOOK_MS : PAUSE_MS) * 1000000L;
  until.tv_sec += until.tv_nsec / 1000000000L;
  until.tv_nsec %= 1000000000L;
  pthread_mutex_lock(&courier->lock);
  if (!courier->outgoing.first && !courier->stopping)
    pthread_cond_timedwait(&courier->posted, &courier->lock, &until);
  envelope *each = courier->outgoing.first;
  courier->outgoing = (queue){0};
  bool stopping = courier->stopping;
  pthread_mutex_unlock(&courier->lock);

  for (envelope *next = NULL; each; each = next) {
    next = each->next;
    if (each->letter.kind == RZ_LETTER_SUBSCRIBE) {
      each->next = courier->subjects;
      courier->subjects = each;
      subscribe(courier, each);
      continue;
    }
    if (each->letter.kind == RZ_LETTER_UNSUBSCRIBE) unsubscribe(courier, each->letter.subject);
    if (each->letter.kind == RZ_LETTER_PUBLISH) publish(courier, &each->letter);
    free(each);
  }
  return !stopping;
}

static void *run(void *held) {
  rz_courier *courier = held;
  do {
    if (!courier->connection) connect_once(courier);
    if (courier->connection) look_at_connection(courier);
  } while (do_rounds(courier));
  if (courier->reported == RZ_LETTER_UP) natsConnection_FlushTimeout(courier->connection, PAUSE_MS);
  disconnect(courier);
  nats_ReleaseThreadMemory();
  return NULL;
}

/* Signals are for the loop. The threads that libnats starts inherit the mask. */
static bool start_thread(rz_courier *courier) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool started = pthread_create(&courier->thread, NULL, run, courier) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

rz_courier *rz_courier_start(const char *const settings[RZ_COURIER_SETTINGS]) {
  rz_courier *courier = malloc(sizeof *courier);
  if (!courier) return NULL;
  *courier = (rz_courier){.holders = 1,
                          .bell = {-1, -1},
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .posted = PTHREAD_COND_INITIALIZER,
                          .reported = -1};
  bool ready = pipe(courier->bell) == 0;
  for (int i = 0; ready && i < 2; i++) ready = fcntl(courier->bell[i], F_SETFD, FD_CLOEXEC) == 0;
  for (int i = 0; ready && i < RZ_COURIER_SETTINGS; i++) {
    courier->settings[i] = strdup(settings[i]);
    ready = courier->settings[i] != NULL;
  }
  if (ready && start_thread(courier)) return courier;
  release(courier);
  return NULL;
}

int rz_courier_descriptor(const rz_courier *courier) { return courier->bell[0]; }

bool rz_courier_post(rz_courier *courier, const rz_letter *letter) {
  return push(courier, &courier->outgoing, letter);
}

const rz_letter *rz_courier_take(rz_courier *courier) {
  free(courier->taken);
  pthread_mutex_lock(&courier->lock);
  envelope *oldest = courier->incoming.first;
  char byte = 0;
  if (oldest && !oldest->next && read(courier->bell[0], &byte, 1) != 1) oldest = NULL;
  if (oldest) {
    courier->incoming.first = oldest->next;
    courier->incoming.bytes -= oldest->bytes;
  }
  pthread_mutex_unlock(&courier->lock);
  courier->taken = oldest;
  return oldest ? &oldest->letter : NULL;
}

void rz_courier_stop(rz_courier *courier) {
  if (!courier) return;
  pthread_mutex_lock(&courier->lock);
  courier->stopping = true;
  pthread_cond_signal(&courier->posted);
  pthread_mutex_unlock(&courier->lock);
  pthread_join(courier->thread, NULL);
  release(courier);
}
