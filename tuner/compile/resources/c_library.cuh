// The parts of the C library that device code can use. NVRTC itself declares printf, malloc, memcpy and assert.
#ifndef WT_C_LIBRARY
#define WT_C_LIBRARY
#include <cuda/std/cstdint>

#ifndef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#endif

namespace std {
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::intptr_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::uintptr_t;
using ::size_t; using ::ptrdiff_t; using ::abs; using ::memcpy; using ::memset; using ::printf;
}
#endif
