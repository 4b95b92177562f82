// Holds a sweep's declared arguments against a kernel's real signature. It is included after the parameters' macros,
// once for each variant of a group, so it has no guard, includes nothing and starts every name with wt_.
// Constants are enumerators, since NVRTC would put a static member in the cubin.

// wt_other is any class, and wt_raw a CUDA vector, which may stand for anything. An incomplete type has size 0.
enum wt_kind { wt_absent, wt_other, wt_raw, wt_integer, wt_real, wt_half, wt_pointer, wt_record };
struct wt_nothing;

template <class wt_T> __device__ char (&wt_size_of(int (*)[sizeof(wt_T) != 0]))[sizeof(wt_T) + 1];
template <class wt_T> __device__ char wt_size_of(...);

template <class wt_T> struct wt_kind_of {
  enum { wt_is = wt_other };
};
#define WT_KIND(wt_T, wt_which) template <> struct wt_kind_of<const volatile wt_T> { enum { wt_is = wt_which }; };
WT_KIND(wt_nothing, wt_absent)
#define WT_INTEGER(wt_T) WT_KIND(signed wt_T, wt_integer) WT_KIND(unsigned wt_T, wt_integer)
WT_INTEGER(char) WT_INTEGER(short) WT_INTEGER(int) WT_INTEGER(long) WT_INTEGER(long long)
WT_KIND(char, wt_integer) WT_KIND(bool, wt_integer) WT_KIND(float, wt_real) WT_KIND(double, wt_real)
WT_KIND(float2, wt_raw) WT_KIND(float4, wt_raw) WT_KIND(double2, wt_raw)
WT_KIND(int2, wt_raw) WT_KIND(int4, wt_raw) WT_KIND(uint2, wt_raw) WT_KIND(uint4, wt_raw)
#undef WT_INTEGER
#undef WT_KIND

template <class wt_T> struct wt_type : wt_kind_of<const volatile wt_T> {
  enum { wt_size = sizeof(wt_size_of<wt_T>(0)) - 1 };
  typedef wt_nothing wt_target;
};
template <class wt_T> struct wt_type<wt_T *> {
  enum { wt_is = wt_pointer };
  enum { wt_size = sizeof(wt_T *) };
  typedef wt_T wt_target;
};
template <class wt_T> struct wt_type<wt_T *__restrict__> : wt_type<wt_T *> {};
template <class wt_T, size_t wt_N> struct wt_type<wt_T[wt_N]> : wt_type<wt_T> {};

// The kernel's parameter of this index, as a wt_type; wt_left counts it and those after it.
template <int wt_index, class wt_Kernel> struct wt_parameter : wt_type<wt_nothing> {
  enum { wt_left = 0 };
};
template <int wt_index, class wt_First, class... wt_Rest>
struct wt_parameter<wt_index, void (*)(wt_First, wt_Rest...)> : wt_parameter<wt_index - 1, void (*)(wt_Rest...)> {};
template <class wt_First, class... wt_Rest> struct wt_parameter<0, void (*)(wt_First, wt_Rest...)> : wt_type<wt_First> {
  enum { wt_left = 1 + sizeof...(wt_Rest) };
};

// In these, wt_declared and wt_scalar are the kind and size of the declared scalar, and wt_whole is its element's size.
// A parameter that is absent passes, since the count reports it. A 64-bit integer may be an address, such as null.
__host__ __device__ constexpr bool wt_holds(int wt_is, int wt_declared) {
  return wt_declared == wt_record || (wt_is == wt_real      ? wt_declared == wt_real
                                      : wt_is == wt_integer ? wt_declared != wt_real
                                                            : wt_is != wt_pointer || wt_declared == wt_integer);
}

__host__ __device__ constexpr bool wt_views(int wt_is, int wt_size, int wt_declared, int wt_scalar, int wt_whole) {
  return wt_size <= 1 || wt_scalar == 1 || wt_is == wt_raw ||
         (wt_declared == wt_record ? wt_is != wt_other || wt_size == wt_whole
          : wt_is == wt_other      ? wt_size >= wt_scalar
          : wt_declared == wt_half ? wt_is == wt_integer
          : wt_is == wt_pointer    ? wt_declared == wt_integer && wt_size == wt_scalar
                                   : wt_is == wt_declared &&
                                         (wt_size == wt_scalar || (wt_is == wt_integer && wt_size == wt_whole)));
}

template <class wt_P> __host__ __device__ constexpr bool wt_takes_value(int wt_declared, int wt_whole) {
  return +wt_P::wt_is == wt_absent || (wt_P::wt_size == wt_whole && wt_holds(wt_P::wt_is, wt_declared));
}

template <class wt_P> __host__ __device__ constexpr bool wt_takes_buffer() {
  return +wt_P::wt_is == wt_absent || +wt_P::wt_is == wt_pointer;
}

template <class wt_P, class wt_Target = wt_type<typename wt_P::wt_target>>
__host__ __device__ constexpr bool wt_points_to(int wt_declared, int wt_scalar, int wt_whole) {
  return wt_views(wt_Target::wt_is, wt_Target::wt_size, wt_declared, wt_scalar, wt_whole);
}
