#pragma once
extern "C" {
__device__ inline const char *label() { return R"x(raw)x" "a\"b"; }
}
