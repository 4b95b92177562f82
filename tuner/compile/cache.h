/* Cubins on disk, in $WARPTUNE_CACHE or the user's cache folder, within $WARPTUNE_CACHE_MB. Several runs may share it.
 * It only saves time: an entry that is damaged, missing or cannot be written costs a compilation and nothing else. */
#pragma once

#include "model/unit.h"

/* `key` is a digest of the unit, the compiler and the architecture. Sets `*cubin` when it finds the entry. */
Binary *cache_find(const char *key, GBytes **cubin);
void cache_add_cubin(const char *digest, GBytes *cubin);
void cache_add_binary(const char *key, const Binary *binary);
