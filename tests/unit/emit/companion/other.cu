// A second translation unit with the same companion. Neither of its sizes can be launched.
#include "mixed_tuned.cuh"

bool other_unit_launches() {
  struct {
    float gain;
  } field = {1};
  const mixed_tuned_config empty = mixed_tuned_find(nullptr, 90, 0),
                           beyond_int = mixed_tuned_find(nullptr, 90, 1LL << 31);
  if (mixed_tuned::launch(beyond_int, nullptr, nullptr, nullptr, nullptr, 1, field, 2) != cudaErrorInvalidValue)
    return true;
  return mixed_tuned::launch(empty, nullptr, nullptr, nullptr, nullptr, 1, field, 2) != cudaErrorInvalidConfiguration;
}
