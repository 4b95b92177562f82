"""Every layout, order and way of passing must give what a hand-written kernel gives."""

import json

SOURCE = """
WT_KERNEL(mix) {
  const int i = blockIdx.x, j = threadIdx.x;
  Item item = in(i, j);
  item.x += scale * in(i, j).v[j % 3];
  item.w[1].y = item.tag + in.columns;
  out(i, j) = item;
}

__global__ void plain(Item *out, const Item *in, float scale) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
  out[i].x += scale * in[i].v[threadIdx.x % 3];
  out[i].w[1].y = in[i].tag + 37;
}
"""

SWEEP = """
[kernel]
source = mix.cu
name = mix
[record Item]
tag = short
x = float
v = float[3]
w = float2[2]
[generate]
layout_out = aos, soa, aosoa32
layout_in = aos, soa, aosoa8
order_in = row, column
passing = scalars, struct, pointer
[launch]
block = 37
grid = 5
[arguments]
out = out Item[5, 37]
in = in Item[5, 37] uniform(1, 100)
scale = float 0.5
[check]
reference = plain
"""


def test_every_layout_matches_a_plain_kernel(warptune, tmp_path):
    (tmp_path / "mix.cu").write_text(SOURCE)
    (tmp_path / "mix.ini").write_text(SWEEP)
    done = warptune("tune", tmp_path / "mix.ini", "--out", tmp_path / "out", "--json")
    variants = json.loads(done.stdout)["results"][0]["variants"]
    assert [variant["status"] for variant in variants] == ["ok"] * 54
