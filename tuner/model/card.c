#include "model/card.h"

SCHEMA(limit_schema, Limit, FIELD(Limit, name, TEXT), FIELD(Limit, value, INT64));
SCHEMA(card_schema, Card, FIELD(Card, name, TEXT), FIELD(Card, driver, TEXT), FIELD(Card, arch, INT),
       FIELD_OF(Card, limits, LIST, limit_schema));

const char *const card_limit_names[LIMIT_COUNT + 1] = {
    [LIMIT_SMS] = "DEVICE_SMS",
    [LIMIT_ARCH] = "DEVICE_ARCH",
    [LIMIT_WARP_SIZE] = "DEVICE_WARP_SIZE",
    [LIMIT_THREADS_PER_BLOCK] = "DEVICE_THREADS_PER_BLOCK",
    [LIMIT_THREADS_PER_SM] = "DEVICE_THREADS_PER_SM",
    [LIMIT_BLOCKS_PER_SM] = "DEVICE_BLOCKS_PER_SM",
    [LIMIT_REGISTERS_PER_SM] = "DEVICE_REGISTERS_PER_SM",
    [LIMIT_SHARED_PER_BLOCK] = "DEVICE_SHARED_PER_BLOCK",
    [LIMIT_SHARED_PER_SM] = "DEVICE_SHARED_PER_SM",
    [LIMIT_L2_BYTES] = "DEVICE_L2_BYTES",
    [LIMIT_MEMORY_BYTES] = "DEVICE_MEMORY_BYTES",
};

char *card_arch_name(const Card *card) {
  return g_strdup_printf("sm_%d", card->arch);
}
