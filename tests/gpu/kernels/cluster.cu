// Each block reads its neighbour's shared memory, with an instruction that only sm_90a has.
#include <cooperative_groups.h>

__global__ void neighbours(float *y, const float *x) {
  __shared__ float tile[128];
  const auto cluster = cooperative_groups::this_cluster();
  asm volatile("wgmma.fence.sync.aligned;");
  tile[threadIdx.x] = x[blockIdx.x * 128 + threadIdx.x];
  cluster.sync();
  y[blockIdx.x * 128 + threadIdx.x] = cluster.map_shared_rank(tile, cluster.block_rank() ^ 1)[threadIdx.x];
  cluster.sync();
}

__global__ void plain(float *y, const float *x) {
  y[blockIdx.x * 128 + threadIdx.x] = x[(blockIdx.x ^ 1) * 128 + threadIdx.x];
}
