/* The cards that this process can see. */
#pragma once

#include "model/card.h"

typedef struct {
  int index;
  char *uuid; /* as NVML spells it */
  Card *card;
} Device;
DECLARE_RECORD(Device, device_schema)

/* A list of Device. With no driver or no card the error is ERROR_NO_CUDA. It starts the driver, but makes no context.
 */
GPtrArray *device_list(GError **error);
