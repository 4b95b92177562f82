#include "gpu/device.h"

#include "gpu/driver.h"

SCHEMA(device_schema, Device, FIELD(Device, index, INT), FIELD(Device, uuid, TEXT),
       FIELD_OF(Device, card, RECORD, card_schema));

static const CUdevice_attribute limit_attributes[LIMIT_COUNT] = {
    [LIMIT_SMS] = CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
    [LIMIT_WARP_SIZE] = CU_DEVICE_ATTRIBUTE_WARP_SIZE,
    [LIMIT_THREADS_PER_BLOCK] = CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
    [LIMIT_THREADS_PER_SM] = CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR,
    [LIMIT_BLOCKS_PER_SM] = CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR,
    [LIMIT_REGISTERS_PER_SM] = CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR,
    [LIMIT_SHARED_PER_BLOCK] = CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
    [LIMIT_SHARED_PER_SM] = CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
    [LIMIT_L2_BYTES] = CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE,
};

static char *spell_uuid(const CUuuid *uuid) {
  GString *text = g_string_new("GPU");
  for (guint i = 0; i < sizeof uuid->bytes; i++)
    g_string_append_printf(text, "%s%02x", i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "",
                           (guchar)uuid->bytes[i]);
  return g_string_free(text, FALSE);
}

static bool describe_device(Device *device, GError **error) {
  CUdevice handle = 0;
  CUuuid uuid;
  char name[256];
  size_t memory_bytes = 0;
  int major = 0;
  int minor = 0;
  if (!CU(DeviceGet, &handle, device->index) || !CU(DeviceGetName, name, sizeof name, handle) ||
      !CU(DeviceGetUuid, &uuid, handle) || !CU(DeviceTotalMem, &memory_bytes, handle) ||
      !CU(DeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, handle) ||
      !CU(DeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, handle))
    return false;

  device->uuid = spell_uuid(&uuid);
  Card *card = device->card = record_new(&card_schema);
  card->name = g_strdup(name);
  card->driver = g_strdup(driver.version);
  card->arch = major * 10 + minor;
  for (LimitKind kind = 0; kind < LIMIT_COUNT; kind++) {
    int value = card->arch;
    if (limit_attributes[kind] && !CU(DeviceGetAttribute, &value, limit_attributes[kind], handle)) return false;
    Limit *limit = record_append(card->limits, &limit_schema);
    limit->name = g_strdup(card_limit_names[kind]);
    /* Whole 256 MiB: cards of one model differ a little in what they reserve. */
    limit->value = kind == LIMIT_MEMORY_BYTES ? (int64_t)(memory_bytes >> 28 << 28) : value;
  }
  return true;
}

GPtrArray *device_list(GError **error) {
  int count = 0;
  if (!driver_load(error) || !CU(DeviceGetCount, &count)) return NULL;
  g_autoptr(GPtrArray) devices = record_list_new();
  for (int index = 0; index < count; index++) {
    Device *device = record_append(devices, &device_schema);
    device->index = index;
    if (!describe_device(device, error)) return NULL;
  }
  if (count) return g_steal_pointer(&devices);
  error_set(error, ERROR_NO_CUDA, "no GPU: the driver lists none");
  return NULL;
}
