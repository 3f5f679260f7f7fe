// The few vector operations that Swift's SIMD types lack, or compile one lane at a time.
// They need no particular processor: clang lowers each to whatever the module that imports them is built for.
#pragma once
#pragma clang diagnostic ignored "-Wpsabi"
#include <stdbool.h>

typedef float lanes_f32 __attribute__((ext_vector_type(8)));
typedef int lanes_i32 __attribute__((ext_vector_type(8)));
typedef unsigned lanes_u32 __attribute__((ext_vector_type(8)));
typedef unsigned short lanes_u16 __attribute__((ext_vector_type(16)));
typedef unsigned lanes_wide __attribute__((ext_vector_type(16)));
typedef unsigned char lanes_u8 __attribute__((ext_vector_type(8)));

#define LANES static inline __attribute__((always_inline))

LANES lanes_f32 lanes_min(lanes_f32 a, lanes_f32 b) { return a < b ? a : b; }
LANES lanes_f32 lanes_max(lanes_f32 a, lanes_f32 b) { return a > b ? a : b; }
LANES lanes_f32 lanes_counting_from(float first) { return (lanes_f32){0, 1, 2, 3, 4, 5, 6, 7} + first; }
LANES lanes_f32 lanes_abs(lanes_f32 a) { return __builtin_elementwise_abs(a); }
LANES lanes_f32 lanes_sqrt(lanes_f32 a) {
#if __has_builtin(__builtin_elementwise_sqrt)
  return __builtin_elementwise_sqrt(a);
#elif defined(__AVX__) // Swift 6.0's clang has only each processor's own instruction.
  return __builtin_ia32_sqrtps256(a);
#elif defined(__x86_64__)
  return __builtin_shufflevector(__builtin_ia32_sqrtps(a.lo), __builtin_ia32_sqrtps(a.hi), 0, 1, 2, 3, 4, 5, 6, 7);
#else
  for (int lane = 0; lane < 8; lane++) a[lane] = __builtin_sqrtf(a[lane]);
  return a;
#endif
}
LANES lanes_u32 lanes_truncate(lanes_f32 a) { return (lanes_u32) __builtin_convertvector(a, lanes_i32); }
LANES lanes_f32 lanes_float(lanes_u32 a) { return __builtin_convertvector((lanes_i32)a, lanes_f32); }
LANES lanes_u32 lanes_where_less(lanes_f32 a, lanes_f32 b, lanes_u32 yes, lanes_u32 no) { return a < b ? yes : no; }
LANES lanes_u32 lanes_less(lanes_f32 a, lanes_f32 b) { return (lanes_u32)(a < b); }
LANES lanes_f32 lanes_choose(lanes_u32 mask, lanes_f32 yes, lanes_f32 no) { return (lanes_i32)mask < 0 ? yes : no; }
LANES bool lanes_any(lanes_u32 a) { return __builtin_reduce_or(a) != 0; }
LANES lanes_u8 lanes_narrow(lanes_u32 a) { return __builtin_convertvector(a, lanes_u8); }
LANES lanes_u32 lanes_widen(lanes_u8 a) { return __builtin_convertvector(a, lanes_u32); }
LANES void lanes_prefetch(const void *address) { __builtin_prefetch(address, 0, 3); }
LANES lanes_u32 lanes_up(lanes_u32 a, unsigned bits) { return a << bits; }
LANES lanes_u32 lanes_down(lanes_u32 a, unsigned bits) { return a >> bits; }

// The left, top, right and bottom of a box `margin` beyond two points, cut to 0...size and rounded to whole pixels.
typedef float point_f32 __attribute__((ext_vector_type(2)));
typedef float box_f32 __attribute__((ext_vector_type(4)));
typedef int box_i32 __attribute__((ext_vector_type(4)));
typedef short box_i16 __attribute__((ext_vector_type(4)));
LANES box_i16 box_around(point_f32 a, point_f32 b, point_f32 margin, point_f32 size) {
  box_f32 box = __builtin_shufflevector((a < b ? a : b) - margin, (a > b ? a : b) + margin, 0, 1, 2, 3) + 0.5f;
  box_f32 limit = size.xyxy;
  box = box > 0 ? box : 0;
  return __builtin_convertvector(__builtin_convertvector(box < limit ? box : limit, box_i32), box_i16);
}

// The sums of neighbouring lanes: those of a, and then those of b.
LANES lanes_u32 lanes_add_pairs(lanes_u32 a, lanes_u32 b) {
  return __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14) +
         __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15);
}
// For eight pixels, the cell whose centre lies left of each, counted from the first pixel's.
LANES lanes_u32 lanes_spread(lanes_u32 cells, long cell_size) {
  if (cell_size == 2) return __builtin_shufflevector(cells, cells, 0, 1, 1, 2, 2, 3, 3, 4);
  if (cell_size == 4) return __builtin_shufflevector(cells, cells, 0, 0, 1, 1, 1, 1, 2, 2);
  if (cell_size == 8) return __builtin_shufflevector(cells, cells, 0, 0, 0, 0, 1, 1, 1, 1);
  return cells.s0;
}

// These treat each 32-bit lane as four bytes.
typedef unsigned char lanes_bytes __attribute__((ext_vector_type(32)));
LANES lanes_u32 bytes_add_clamped(lanes_u32 a, lanes_u32 b) {
  return (lanes_u32)__builtin_elementwise_add_sat((lanes_bytes)a, (lanes_bytes)b);
}
LANES lanes_u32 bytes_subtract_clamped(lanes_u32 a, lanes_u32 b) {
  return (lanes_u32)__builtin_elementwise_sub_sat((lanes_bytes)a, (lanes_bytes)b);
}

// These treat each 32-bit lane as two 16-bit ones.
LANES lanes_u32 halves_up8(lanes_u32 a) { return (lanes_u32)((lanes_u16)a << 8); }
LANES lanes_u32 halves_down8(lanes_u32 a) { return (lanes_u32)((lanes_u16)a >> 8); }
LANES lanes_u32 halves_down(lanes_u32 a, unsigned short bits) { return (lanes_u32)((lanes_u16)a >> bits); }
LANES lanes_u32 halves_swap(lanes_u32 a) { return a << 16 | a >> 16; }
// The low half of each lane, in both.
LANES lanes_u32 halves_repeat(lanes_u32 a) {
  return (lanes_u32)__builtin_shufflevector((lanes_u16)a, (lanes_u16)a, 0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14);
}
LANES lanes_u32 halves_min(lanes_u32 a, lanes_u32 b) {
  return (lanes_u32)__builtin_elementwise_min((lanes_u16)a, (lanes_u16)b);
}
LANES lanes_u32 halves_max(lanes_u32 a, lanes_u32 b) {
  return (lanes_u32)__builtin_elementwise_max((lanes_u16)a, (lanes_u16)b);
}
LANES lanes_u32 halves_add_clamped(lanes_u32 a, lanes_u32 b) {
  return (lanes_u32)__builtin_elementwise_add_sat((lanes_u16)a, (lanes_u16)b);
}
LANES lanes_u32 halves_subtract_clamped(lanes_u32 a, lanes_u32 b) {
  return (lanes_u32)__builtin_elementwise_sub_sat((lanes_u16)a, (lanes_u16)b);
}
#if defined(__aarch64__)
// Runs Arm's own instructions on each half of two vectors. Swift 6.0 crashes on choosing them itself.
#define ON_BOTH_HALVES(instructions, a, b) ({                                                      \
  __typeof__(a.lo) low, high, spare;                                                              \
  __asm__(instructions : "=&w"(low), "=&w"(spare) : "w"(a.lo), "w"(b.lo));                        \
  __asm__(instructions : "=&w"(high), "=&w"(spare) : "w"(a.hi), "w"(b.hi));                       \
  __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7); })
#endif

// a * b / 65536
LANES lanes_u32 halves_scale(lanes_u32 a, lanes_u32 b) {
#if defined(__AVX2__)
  // Left to itself, the optimiser widens a factor outside the loop and then needs four instructions for one.
  typedef short halves __attribute__((vector_size(32)));
  return (lanes_u32)__builtin_ia32_pmulhuw256((halves)a, (halves)b);
#elif defined(__aarch64__)
  return ON_BOTH_HALVES("umull %0.4s, %2.4h, %3.4h\n umull2 %1.4s, %2.8h, %3.8h\n uzp2 %0.8h, %0.8h, %1.8h", a, b);
#else
  lanes_wide product =
      __builtin_convertvector((lanes_u16)a, lanes_wide) * __builtin_convertvector((lanes_u16)b, lanes_wide);
  return (lanes_u32) __builtin_convertvector(product >> 16, lanes_u16);
#endif
}

// a * b / 32768, signed and rounded
LANES lanes_u32 halves_scale_rounded(lanes_u32 a, lanes_u32 b) {
  typedef short halves __attribute__((vector_size(32)));
#if defined(__AVX2__)
  return (lanes_u32)__builtin_ia32_pmulhrsw256((halves)a, (halves)b);
#elif defined(__aarch64__)
  return ON_BOTH_HALVES("sqrdmulh %0.8h, %2.8h, %3.8h", a, b);
#else
  typedef int wide __attribute__((vector_size(64)));
  wide product = __builtin_convertvector((halves)a, wide) * __builtin_convertvector((halves)b, wide);
  return (lanes_u32) __builtin_convertvector((product + 0x4000) >> 15, halves);
#endif
}
LANES lanes_u32 halves_add(lanes_u32 a, lanes_u32 b) { return (lanes_u32)((lanes_u16)a + (lanes_u16)b); }
LANES lanes_u32 halves_subtract(lanes_u32 a, lanes_u32 b) { return (lanes_u32)((lanes_u16)a - (lanes_u16)b); }

// For each of eight cells of two words, the word that lies `word` (0 to 3) on from its start. Asked for all four, the
// optimiser loads each pair of cells once.
typedef unsigned cell_pair __attribute__((ext_vector_type(4), aligned(4)));
LANES lanes_u32 cells_two_pairs(const unsigned *cells, unsigned long first, unsigned long second) {
  return __builtin_shufflevector(*(const cell_pair *)(cells + 2 * first), *(const cell_pair *)(cells + 2 * second), 0, 1, 2, 3, 4, 5, 6, 7);
}
LANES lanes_u32 cells_zip(lanes_u32 a, lanes_u32 b, int is_high) {
  return is_high ? __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15) : __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
}
LANES lanes_u32 cells_gather(const unsigned *cells, lanes_u32 at, int word) {
  lanes_u32 a = cells_zip(cells_two_pairs(cells, at.s0, at.s4), cells_two_pairs(cells, at.s1, at.s5), word & 2);
  lanes_u32 b = cells_zip(cells_two_pairs(cells, at.s2, at.s6), cells_two_pairs(cells, at.s3, at.s7), word & 2);
  return word & 1 ? __builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15) : __builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13);
}
// The words of the first four cells in turn, and of the last four.
LANES lanes_u32 cells_first(lanes_u32 even, lanes_u32 odd) { return __builtin_shufflevector(even, odd, 0, 8, 1, 9, 2, 10, 3, 11); }
LANES lanes_u32 cells_last(lanes_u32 even, lanes_u32 odd) { return __builtin_shufflevector(even, odd, 4, 12, 5, 13, 6, 14, 7, 15); }
// A value of each of the first four cells, or the last four, for both of its words.
LANES lanes_u32 cells_each(lanes_u32 values, bool is_last) {
  return is_last ? __builtin_shufflevector(values, values, 4, 4, 5, 5, 6, 6, 7, 7) : __builtin_shufflevector(values, values, 0, 0, 1, 1, 2, 2, 3, 3);
}
// Four cells with each colour channel taken from the cell's alpha, which turns light into ink and back.
LANES lanes_u32 cells_negative(lanes_u32 cells) {
  lanes_u16 halves = (lanes_u16)cells;
  lanes_u16 alphas = __builtin_shufflevector(halves, halves, 3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15);
  return halves_subtract_clamped((lanes_u32)alphas, cells & (lanes_u32){~0u, 0xFFFF, ~0u, 0xFFFF, ~0u, 0xFFFF, ~0u, 0xFFFF});
}
// Adds a signed change to each half, and keeps it within 0...most.
LANES lanes_u32 cells_change(lanes_u32 cells, lanes_u32 change, short most) {
  typedef short halves __attribute__((ext_vector_type(16)));
  halves sum = __builtin_elementwise_add_sat((halves)cells, (halves)change);
  return (lanes_u32)__builtin_elementwise_min(__builtin_elementwise_max(sum, (halves)0), (halves)most);
}
LANES bool cells_are_in_a_row(lanes_u32 at) {
  lanes_u32 apart = at - at.s0 - (lanes_u32){0, 1, 2, 3, 4, 5, 6, 7};
#if defined(__AVX__)
  typedef long long words __attribute__((vector_size(32)));
  return __builtin_ia32_ptestz256((words)apart, (words)apart);
#else
  return !lanes_any(apart);
#endif
}
// For each word of four cells, that cell's number.
LANES lanes_f32 cells_counting_from(float first) { return (lanes_f32){0, 0, 1, 1, 2, 2, 3, 3} + first; }

// Whether this processor and its operating system run x86-64-v3 code: AVX2 and its companions.
bool lanes_processor_has_avx2(void);
