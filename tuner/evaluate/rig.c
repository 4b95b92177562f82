#include "evaluate/rig.h"

#include "evaluate/workers.h"
#include "model/error.h"
#include "process/cluster.h"

enum { MOST_DEVICES = 64 };

static void scout_free(void *channel) {
  if (channel) channel_free(channel);
}

Rig *rig_new(int jobs) {
  Rig *rig = g_new0(Rig, 1);
  rig->stations = g_ptr_array_new_with_free_func((GDestroyNotify)station_free);
  rig->cards = record_list_new();
  rig->scouts = g_ptr_array_new_with_free_func(scout_free);
  for (int host = 0; host < cluster_size(); host++) g_ptr_array_add(rig->scouts, channel_new(host, GPU_ROLE));
  if (jobs >= 0) rig->foundry = foundry_new(jobs);
  return rig;
}

void rig_free(Rig *rig) {
  g_ptr_array_unref(rig->scouts);
  g_ptr_array_unref(rig->stations);
  g_ptr_array_unref(rig->cards);
  g_clear_pointer(&rig->foundry, foundry_free);
  g_free(rig);
}

/* Sets a bit for each index. */
static bool parse_devices(const char *devices, guint64 *chosen, GError **error) {
  g_auto(GStrv) words = g_strsplit(devices, ",", -1);
  bool readable = *words;
  *chosen = 0;
  for (char **word = words; *word; word++) {
    guint64 index = 0;
    readable &= g_ascii_string_to_unsigned(g_strstrip(*word), 10, 0, MOST_DEVICES - 1, &index, NULL);
    *chosen |= 1ULL << index;
  }
  return readable || error_set(error, ERROR_INPUT,
                               "--device takes a list of numbers such as 0,1 or the word all, not \"%s\"", devices);
}

static Reply *await_greeting(Channel *scout, GError **error) {
  while (channel_state(scout) == CHANNEL_OPEN) {
    Reply *reply = channel_take(scout);
    if (reply || !channels_wait(error)) return reply;
  }
  Reply *reply = record_new(&reply_schema);
  reply->failure = g_strdup("no GPU: the driver crashed or hung as it started");
  return reply;
}

static void add_station(Rig *rig, int host, const Device *device) {
  g_ptr_array_add(rig->stations, station_new(host, device, g_steal_pointer(&rig->scouts->pdata[host])));
  if (!g_ptr_array_find_with_equal_func(rig->cards, device->card, record_equal, NULL))
    g_ptr_array_add(rig->cards, record_ref(device->card));
}

bool rig_find_cards(Rig *rig, const char *devices, GError **error) {
  const bool all = devices ? g_ascii_strcasecmp(devices, "all") == 0 : cluster_size() > 1;
  guint64 chosen = G_MAXUINT64;
  if (!all && !parse_devices(devices ? devices : "0", &chosen, error)) return false;

  g_autoptr(GHashTable) uuids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *failure = NULL;
  guint64 present = 0;
  for (int host = 0; host < cluster_size(); host++) {
    g_autoptr(Reply) reply = await_greeting(rig->scouts->pdata[host], error);
    if (!reply) return false;
    if (!failure) failure = g_strdup(reply->failure);
    FOR_EACH (const Device, device, reply->devices) {
      const guint64 bit = device->index < MOST_DEVICES ? 1ULL << device->index : 0;
      present |= bit;
      if (chosen & bit && g_hash_table_add(uuids, g_strdup(device->uuid))) add_station(rig, host, device);
    }
  }
  g_ptr_array_set_size(rig->scouts, 0);
  if (!present) return error_set(error, ERROR_NO_CUDA, "%s", failure);
  if (!all && chosen & ~present)
    return error_set(error, ERROR_INPUT, "--device %s: the cards here are numbered 0 to %u", devices,
                     g_bit_storage(present) - 1);
  return true;
}
