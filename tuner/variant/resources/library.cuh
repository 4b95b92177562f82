// What is generated around a template. A variant gets only the sections that it needs; a section ends at a blank line.
// Of a section of functions it gets only those that it calls, one a line. A $name is filled in for each record.

// [Strided]
template <class Item> struct Strided {
  Item *first;
  size_t pitch;
  __host__ __device__ Item &operator[](int k) const { return first[k * pitch]; }
};

// [RowMajor]
template <class Array> struct RowMajor {
  Array data;
  int rows, columns;
  template <class Row, class Column> __host__ __device__ auto operator()(Row i, Column j) const -> decltype(data[i]) {
    return data[i * columns + j];
  }
};

// [ColumnMajor]
template <class Array> struct ColumnMajor {
  Array data;
  int rows, columns;
  template <class Row, class Column> __host__ __device__ auto operator()(Row i, Column j) const -> decltype(data[i]) {
    return data[j * rows + i];
  }
};

// [double]
__device__ inline double exp(double x) { return ::exp(x); }
__device__ inline double exp10(double x) { return ::exp10(x); }
__device__ inline double log(double x) { return ::log(x); }
__device__ inline double log2(double x) { return ::log2(x); }
__device__ inline double log10(double x) { return ::log10(x); }
__device__ inline double pow(double x, double y) { return ::pow(x, y); }
__device__ inline double sin(double x) { return ::sin(x); }
__device__ inline double cos(double x) { return ::cos(x); }
__device__ inline void sincos(double x, double *s, double *c) { ::sincos(x, s, c); }
__device__ inline double tan(double x) { return ::tan(x); }
__device__ inline double divide(double x, double y) { return x / y; }
__device__ inline double sqrt(double x) { return ::sqrt(x); }
__device__ inline double rsqrt(double x) { return ::rsqrt(x); }

// [float]
__device__ inline float exp(float x) { return expf(x); }
__device__ inline float exp10(float x) { return exp10f(x); }
__device__ inline float log(float x) { return logf(x); }
__device__ inline float log2(float x) { return log2f(x); }
__device__ inline float log10(float x) { return log10f(x); }
__device__ inline float pow(float x, float y) { return powf(x, y); }
__device__ inline float sin(float x) { return sinf(x); }
__device__ inline float cos(float x) { return cosf(x); }
__device__ inline void sincos(float x, float *s, float *c) { sincosf(x, s, c); }
__device__ inline float tan(float x) { return tanf(x); }
__device__ inline float divide(float x, float y) { return x / y; }
__device__ inline float sqrt(float x) { return sqrtf(x); }
__device__ inline float rsqrt(float x) { return rsqrtf(x); }

// [intrinsics]
__device__ inline float exp(float x) { return __expf(x); }
__device__ inline float exp10(float x) { return __exp10f(x); }
__device__ inline float log(float x) { return __logf(x); }
__device__ inline float log2(float x) { return __log2f(x); }
__device__ inline float log10(float x) { return __log10f(x); }
__device__ inline float pow(float x, float y) { return __powf(x, y); }
__device__ inline float sin(float x) { return __sinf(x); }
__device__ inline float cos(float x) { return __cosf(x); }
__device__ inline void sincos(float x, float *s, float *c) { __sincosf(x, s, c); }
__device__ inline float tan(float x) { return __tanf(x); }
__device__ inline float divide(float x, float y) { return __fdividef(x, y); }
__device__ inline float sqrt(float x) { asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
__device__ inline float rsqrt(float x) { asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }

// [narrow]
__device__ inline real exp(real x) { return exp(float(x)); }
__device__ inline real exp10(real x) { return exp10(float(x)); }
__device__ inline real log(real x) { return log(float(x)); }
__device__ inline real log2(real x) { return log2(float(x)); }
__device__ inline real log10(real x) { return log10(float(x)); }
__device__ inline real pow(real x, real y) { return pow(float(x), float(y)); }
__device__ inline real sin(real x) { return sin(float(x)); }
__device__ inline real cos(real x) { return cos(float(x)); }
__device__ inline void sincos(real x, real *s, real *c) { float u, v; sincos(float(x), &u, &v); *s = u; *c = v; }
__device__ inline real tan(real x) { return tan(float(x)); }
__device__ inline real divide(real x, real y) { return divide(float(x), float(y)); }
__device__ inline real sqrt(real x) { return sqrt(float(x)); }
__device__ inline real rsqrt(real x) { return rsqrt(float(x)); }

// [Ref]
struct $Ref {
$members  __host__ __device__ operator $Record() const {
    $Record copy_;
$loads    return copy_;
  }
$assignments};

// [assignments]
  __host__ __device__ const $Ref &operator=(const $Record &from_) const {
$stores    return *this;
  }
  __host__ __device__ const $Ref &operator=($Ref &from_) const {
    return *this = static_cast<$Record>(from_);
  }

// [Soa]
struct $View {
$members  template <class Index> __host__ __device__ $Ref operator[](Index i_) const {
    return {$items};
  }
};

// [Aosoa]
struct $View {
  $Tile *tiles;
  template <class Index> __host__ __device__ $Ref operator[](Index i) const {
    $Tile &tile = tiles[$quotient];
    const Index lane = $remainder;
    return {$items};
  }
};

