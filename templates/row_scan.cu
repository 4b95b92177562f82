// The running sum along each row of a matrix, a block to a row, from CUB's block-wide parts.
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

#define PASTE(prefix, suffix) prefix##suffix
#define CUB_CHOICE(prefix, suffix) cub::PASTE(prefix, suffix)

extern "C" __global__ void __launch_bounds__(THREADS) row_scan(int *sums, const int *values, int columns) {
  using Load = cub::BlockLoad<int, THREADS, ITEMS, CUB_CHOICE(BLOCK_LOAD_, ACCESS)>;
  using Scan = cub::BlockScan<int, THREADS, CUB_CHOICE(BLOCK_SCAN_, SCAN)>;
  using Store = cub::BlockStore<int, THREADS, ITEMS, CUB_CHOICE(BLOCK_STORE_, ACCESS)>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } shared;

  constexpr int TILE = THREADS * ITEMS;
  int before = 0;
  for (int start = 0; start < columns; start += TILE) {
    const size_t offset = size_t{blockIdx.x} * columns + start;
    // CUB's unguarded forms may use vectors, which need whole, aligned tiles.
    const bool whole = start + TILE <= columns && columns % 4 == 0;
    const int count = min(TILE, columns - start);
    int items[ITEMS], total;

    if (whole) Load(shared.load).Load(values + offset, items);
    else Load(shared.load).Load(values + offset, items, count, 0);
    __syncthreads();
    Scan(shared.scan).InclusiveSum(items, items, total);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < ITEMS; i++) items[i] += before;
    before += total;
    if (whole) Store(shared.store).Store(sums + offset, items);
    else Store(shared.store).Store(sums + offset, items, count);
    __syncthreads();
  }
}
