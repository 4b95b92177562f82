// <assert.h>. NVRTC defines assert before the source's first line, and so before any NDEBUG in it.
#include <stddef.h>
#ifdef NDEBUG
#undef assert
#define assert(...) ((void)0)
#endif
