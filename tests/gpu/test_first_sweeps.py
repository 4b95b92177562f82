"""Sweeps that nobody edited: those that `init` writes, and a T1 file."""

import json

import pytest

KERNELS = """
#ifndef TILE
#define TILE 16
#endif
__global__ void flip(float *to, const float *from, int height, int width) {
  __shared__ float tile[TILE][TILE + 1];
  const int x = blockIdx.x * TILE, y = blockIdx.y * TILE;
  tile[threadIdx.y][threadIdx.x] = from[(y + threadIdx.y) * width + x + threadIdx.x];
  __syncthreads();
  to[(x + threadIdx.y) * height + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void count(unsigned *bins, const unsigned char *values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[values[i]], 1u);
}
"""

FILTER = """
__constant__ float taps[5];
__global__ void filter(float *y, const float *copy) {
  float sum = 0;
#pragma unroll loop_unroll_factor_k
  for (int k = 0; k < 5; k++) sum += use_constant ? taps[k] : copy[k];
  y[blockIdx.x * block_size_x + threadIdx.x] = sum;
}
"""


def statuses(warptune, sweep):
    result = warptune.json("tune", sweep, "--set", "timing.finals=1")["results"][0]
    return {variant["status"] for variant in result["variants"]}


@pytest.mark.parametrize("kernel", ["flip", "count"])
def test_a_first_sweep_tunes(warptune, tmp_path, kernel):
    (tmp_path / "k.cu").write_text(KERNELS)
    warptune("init", "k.cu", kernel)
    assert statuses(warptune, "k.ini") == {"ok"}


def test_t1_constant_memory_equals_its_argument(warptune, tmp_path):
    values = {"block_size_x": "[32, 64]", "use_constant": "[0, 1]", "loop_unroll_factor_k": "[0, 1]"}
    vector = {"Type": "float", "MemoryType": "Vector"}
    document = {
        "ConfigurationSpace": {"TuningParameters": [{"Name": name, "Values": text} for name, text in values.items()]},
        "KernelSpecification": {
            "KernelFile": "filter.cu",
            "KernelName": "filter",
            "ProblemSize": [4096],
            "Arguments": [
                {**vector, "Name": "y", "Size": "ProblemSize[0]", "FillType": "Constant", "FillValue": 0},
                {**vector, "Name": "taps", "Size": 5, "FillType": "Random", "MemType": "Constant"},
            ],
        },
    }
    (tmp_path / "filter.cu").write_text(FILTER)
    (tmp_path / "filter.json").write_text(json.dumps(document))
    assert statuses(warptune, "filter.json") == {"ok"}
