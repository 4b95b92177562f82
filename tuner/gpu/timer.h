/* Times work on the card between two events. */
#pragma once

#include "gpu/gpu.h"

/* Queues the work to be timed on the card's stream. */
typedef bool (*QueueWork)(const void *work, GError **error);

/* Times it with the stream held, so that the host's launch cost stays outside the events. The work must have run once
 * already: loading its code behind the hold would wait for the hold. */
bool timer_held(Gpu *gpu, QueueWork queue, const void *work, bool flush, double timeout_s, double *time_us,
                GError **error);
/* Times a first launch, with no hold. The time includes the host's launch cost, and is NAN if that was large. */
bool timer_plain(Gpu *gpu, QueueWork queue, const void *work, double timeout_s, double *time_us, GError **error);

/* The time of an empty kernel. */
bool timer_floor(Gpu *gpu, double *floor_us, GError **error);
/* The rate of a large copy, counting bytes read and written; NAN if the card has no room for one. */
bool timer_copy_rate(Gpu *gpu, double *gbps, GError **error);
