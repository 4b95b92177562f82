// The parts of the C++ library that device code can use, from CUDA's own port of it.
#ifndef WT_CXX_LIBRARY
#define WT_CXX_LIBRARY
#include <cuda/std/array>
#include <cuda/std/limits>
#include <cuda/std/type_traits>
#include <cuda/std/utility>

namespace std {
using namespace ::cuda::std;
}
#endif
