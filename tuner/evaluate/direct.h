/* One launch in this very process, for a profiler or a sanitizer to watch. */
#pragma once

#include "evaluate/subject.h"
#include "gpu/device.h"

/* Fills the buffers, then launches the variant once between cuProfilerStart and cuProfilerStop. The trial tells of a
 * failure to compile or run, and of writes to guard zones and inputs; the outputs are compared with nothing. */
Trial *direct_launch(const Subject *subject, Foundry *foundry, const Device *device, const GArray *point,
                     const Value *size, GError **error);
