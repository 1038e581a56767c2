/* Carries letters between an event loop and NATS. Any call of libnats may wait for the network, so
 * a thread of the courier's own makes them all, and none of these functions waits but the last. */
#ifndef RZ_COURIER_H
#define RZ_COURIER_H
#include <stdbool.h>
#include <stddef.h>

typedef enum rz_letter_kind {
  /* From the courier. */
  RZ_LETTER_MESSAGE,
  RZ_LETTER_UNHEARD, /* Nobody subscribes to the request whose reply subject this has. */
  RZ_LETTER_UP,
  RZ_LETTER_DOWN,   /* `data` is the cause. The courier keeps trying. */
  RZ_LETTER_DENIED, /* The same, for a cause that lies in the settings. */
  /* To the courier. */
  RZ_LETTER_PUBLISH, /* Dropped unless the connection is up. */
  RZ_LETTER_SUBSCRIBE,
  RZ_LETTER_UNSUBSCRIBE,
} rz_letter_kind;

/* A text that is absent is empty, never NULL. */
typedef struct rz_letter {
  rz_letter_kind kind;
  const char *subject, *reply;
  const char *revision; /* Of the subject in JetStream: the message is refused if it has another. */
  const char *data;
  size_t size;
} rz_letter;

/* An empty text is not used. None of them ever appears in a letter. */
enum {
  RZ_COURIER_SERVERS, /* Addresses with commas between. */
  RZ_COURIER_JWT,     /* A user's, with the seed of their key. */
  RZ_COURIER_SEED,
  RZ_COURIER_AUTHORITY, /* The rest are paths. */
  RZ_COURIER_CERTIFICATE,
  RZ_COURIER_KEY,
  RZ_COURIER_SETTINGS
};

typedef struct rz_courier rz_courier;

/* Copies the settings. Returns NULL if memory, descriptors or threads have run out. */
rz_courier *rz_courier_start(const char *const settings[RZ_COURIER_SETTINGS]);

/* Readable while a letter waits. */
int rz_courier_descriptor(const rz_courier *courier);

/* Copies the letter. Returns false if memory has run out or too much waits already. */
bool rz_courier_post(rz_courier *courier, const rz_letter *letter);

/* Returns the oldest letter, which lasts until the next call, or NULL. */
const rz_letter *rz_courier_take(rz_courier *courier);

/* Sends what waits, for a few seconds at most, and frees the courier. Accepts NULL. */
void rz_courier_stop(rz_courier *courier);
#endif
