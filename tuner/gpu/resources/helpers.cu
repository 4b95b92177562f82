// The kernels that fill, check and time users' kernels. They are also plain C, so that tests can run them on the host.
// Blocks are whole warps.
#include "gpu/resources/numbers.cuh"

#ifdef __CUDACC__
#define HELPER extern "C" __global__ void
#endif

#define THREAD ((Word)blockIdx.x * blockDim.x + threadIdx.x)
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared here
#define GRID_STRIDE(i, count) for (Word i = THREAD; i < (count); i += (Word)gridDim.x * blockDim.x)

// One atomic for each warp. Every thread must call these.
__device__ static inline void add_up(Word *total, Word value) {
  for (int step = 16; step; step /= 2) value += __shfl_down_sync(~0U, value, step);
  if (threadIdx.x % 32 == 0 && value) atomicAdd(total, value);
}

__device__ static inline void keep_most(Word *most, Word value) {
  for (int step = 16; step; step /= 2) {
    const Word other = __shfl_down_sync(~0U, value, step);
    if (other > value) value = other;
  }
  if (threadIdx.x % 32 == 0 && value) atomicMax(most, value);
}

// Keeps the earlier of two positions, as Tally.first holds them.
__device__ static inline Word earlier(Word first, Word position) { return ~position > first ? ~position : first; }

__device__ static inline Word fill_bits(const FillTask *task, Place place, int lane) {
  const Scalar scalar = task->view.scalar;
  const Word index = place.row * task->view.columns + place.column;
  const Word random = draw(task->seed, place, lane);
  switch (task->kind) {
  case FILL_POISON:
    return poison_bits(scalar, task->poison);
  case FILL_CONSTANT:
    return encode(scalar, task->a);
  case FILL_UNIFORM:
  case FILL_INTEGERS: {
    // Rounding must not reach b: kernels turn such values into indexes.
    const double value = task->a + (task->b - task->a) * fraction(random);
    const Word bits = encode(scalar, task->kind == FILL_INTEGERS ? floor(value) : value);
    if (!is_real(scalar) || task->a >= task->b || decode(scalar, bits) < task->b) return bits;
    const double rounded = decode(scalar, bits);
    return rounded > 0 ? bits - 1 : rounded < 0 ? bits + 1 : encode(scalar, task->a);
  }
  case FILL_NORMAL: { // Box and Muller
    const float radius = sqrtf(-2 * logf((float)(1 - fraction(random))));
    return encode(scalar, task->a + task->b * radius * cospif((float)(2 * fraction(mix(random)))));
  }
  case FILL_IOTA:
    return convert(scalar, SCALAR_UINT64, index);
  case FILL_PERMUTATION:
    return convert(scalar, SCALAR_UINT64, shuffle(task->seed + lane, index, task->view.rows * task->view.columns));
  default:
    return convert(scalar, task->source.scalar, load(&task->source, address_of(&task->source, place), lane));
  }
}

HELPER wt_fill(const FillTask task) {
  Word changed = 0;
  Word first = 0;
  GRID_STRIDE(m, task.view.rows * task.view.columns) {
    const Place place = place_at(&task.view, m);
    const Word element = address_of(&task.view, place);
#pragma unroll 1
    for (int lane = 0; lane < task.view.lanes; lane++) {
      const Word held = task.tally ? load(&task.view, element, lane) : 0;
      const Word bits = fill_bits(&task, place, lane);
      if (!task.tally) {
        store(&task.view, element, lane, bits);
      } else if (held != bits) {
        changed++;
        first = earlier(first, (place.row * task.view.columns + place.column) * task.view.lanes + lane);
      }
    }
  }
  if (!task.tally) return;
  add_up(&((Tally *)task.tally)->faults, changed);
  keep_most(&((Tally *)task.tally)->first, first);
}

// The relative error of one position, or -1 when it is wrong whatever the tolerance.
__device__ static inline double judge(const CompareTask *task, Word got_bits, Word want_bits) {
  const Scalar got_scalar = task->got.scalar;
  const Scalar want_scalar = task->want.scalar;
  const int got_unwritten = is_poison(got_scalar, task->got_poison, got_bits);
  if (got_unwritten && is_poison(want_scalar, task->want_poison, want_bits)) return 0;
  if (got_scalar == want_scalar && got_bits == want_bits) return 0;
  if (!is_real(got_scalar) && !is_real(want_scalar))
    return widen(got_scalar, got_bits) == widen(want_scalar, want_bits) ? 0 : -1;
  if (is_poison(want_scalar, task->want_poison, want_bits)) return -1;

  const double got = decode(got_scalar, got_bits);
  const double want = decode(want_scalar, want_bits);
  if (got == want || (isnan(got) && isnan(want) && !got_unwritten)) return 0;
  if (!isfinite(got) || !isfinite(want) || !is_real(got_scalar)) return -1;
  const double error = fabs(got - want) / (fabs(want) + task->scale);
  return isfinite(error) ? error : -1;
}

// Where the two differ in shape, as padded buffers do, it compares the part that they share.
HELPER wt_compare(const CompareTask task) {
  Tally *const tally = (Tally *)task.tally;
  Word faults = 0, inexact = 0, first = 0, written = 0, skipped = 0, checksum = 0;
  double worst = 0, signature = 0;
  GRID_STRIDE(m, task.want.rows * task.want.columns) {
    const Place place = place_at(&task.want, m);
    const int shared = place.row < task.got.rows && place.column < task.got.columns;
    const Word want_element = address_of(&task.want, place);
    const Word got_element = address_of(&task.got, place);
#pragma unroll 1
    for (int lane = 0; lane < task.want.lanes; lane++) {
      const Word want = load(&task.want, want_element, lane);
      const Word got = shared ? load(&task.got, got_element, lane) : poison_bits(task.got.scalar, task.got_poison);
      const Word position = (place.row * task.want.columns + place.column) * task.want.lanes + lane;
      const int unwritten = is_poison(task.got.scalar, task.got_poison, got);
      const double error = judge(&task, got, want);
      checksum += want * (2 * position + 1);
      written += !unwritten;
      skipped += unwritten && is_poison(task.want.scalar, task.want_poison, want);
      worst = fmax(worst, error);
      if (error < 0 || error > task.tolerance) {
        faults += error < 0;
        inexact += error > 0;
        first = earlier(first, position);
      }
      if (!task.describe) continue;
      const double value = decode(task.got.scalar, got);
      signature += (0.5 + fraction(mix(position))) * (isfinite(value) && !unwritten ? value : 1);
      if (position != task.position) continue;
      tally->got = value;
      tally->want = decode(task.want.scalar, want);
      tally->got_unwritten = unwritten;
      tally->want_unwritten = is_poison(task.want.scalar, task.want_poison, want);
    }
  }
  add_up(&tally->faults, faults);
  add_up(&tally->inexact, inexact);
  add_up(&tally->written, written);
  add_up(&tally->skipped, skipped);
  add_up(&tally->checksum, checksum);
  keep_most(&tally->first, first);
  keep_most(&tally->error, (Word)__double_as_longlong(worst));
  if (!task.describe) return;
  for (int step = 16; step; step /= 2) signature += __shfl_down_sync(~0U, signature, step);
  if (threadIdx.x % 32 == 0) atomicAdd(&tally->signature, signature);
}

HELPER wt_survey(const SurveyTask task) {
  double drawn = -1, least = -1;
  Word lowest_ticket = ~0ULL;
  // In logical order, so that the draw is the same in every layout.
  GRID_STRIDE(index, task.view.rows * task.view.columns) {
    const Place place = {index / task.view.columns, index % task.view.columns};
#pragma unroll 1
    for (int lane = 0; lane < task.view.lanes; lane++) {
      const Word bits = load(&task.view, address_of(&task.view, place), lane);
      const double magnitude = fabs(decode(task.view.scalar, bits));
      const Word ticket = magnitude == 0 ? ~0ULL : draw(1, place, lane);
      if (is_poison(task.view.scalar, task.poison, bits) || !isfinite(magnitude)) continue;
      if (least <= 0 || (magnitude > 0 && magnitude < least)) least = magnitude;
      if (ticket > lowest_ticket) continue;
      lowest_ticket = ticket;
      drawn = magnitude;
    }
  }
  ((double *)task.magnitudes)[THREAD] = drawn;
  ((double *)task.magnitudes)[THREAD + (Word)gridDim.x * blockDim.x] = least;
}

// Positions count through the zone after the buffer, then the one before it.
HELPER wt_guard(const GuardTask task) {
  Word changed = 0;
  Word first = 0;
  GRID_STRIDE(i, 2 * task.bytes) {
    if (*(const unsigned char *)(i < task.bytes ? task.after + i : task.before + i - task.bytes) == GUARD_BYTE) continue;
    changed++;
    first = earlier(first, i);
  }
  add_up(&((Tally *)task.tally)->faults, changed);
  keep_most(&((Tally *)task.tally)->first, first);
}

// Empties the L2 cache by reading zeros. Writing would leave dirty lines, which the next kernel would pay to write back.
HELPER wt_flush(const FlushTask task) {
  unsigned any = 0;
  GRID_STRIDE(i, task.bytes / sizeof(uint4)) {
    const uint4 words = ((const uint4 *)task.address)[i];
    any |= words.x | words.y | words.z | words.w;
  }
  if (any) *(unsigned *)task.address = 0;
}

#ifdef __CUDACC__
// Leaves huge numbers in a multiprocessor's shared memory, for a kernel that reads what it never wrote.
HELPER wt_litter(const LitterTask task) {
  extern __shared__ volatile unsigned words[];
  for (unsigned i = threadIdx.x; i < task.words; i += blockDim.x) words[i] = task.pattern;
}
#endif

HELPER wt_hold(const HoldTask task) {
  const long long start = clock64();
  while (*(const volatile unsigned *)task.flag != task.release && (Word)(clock64() - start) < task.limit_cycles) {
  }
}

HELPER wt_empty(const int unused) { (void)unused; }
