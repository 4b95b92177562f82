// A second translation unit with the same companion.
#include "mixed_tuned.cuh"

bool other_unit_launches() {
  struct {
    float gain;
  } field = {1};
  const mixed_tuned_config empty = mixed_tuned_find(nullptr, 90, 0);
  return mixed_tuned::launch(empty, nullptr, nullptr, nullptr, nullptr, 1, field, 2) != cudaErrorInvalidConfiguration;
}
