/* What depends on the processor or the system, and has no name in LLVM that holds for all. */

#ifdef _WIN32
#define EXPORT __declspec(dllexport)

__declspec(dllimport) int QueryPerformanceCounter(long long *);
__declspec(dllimport) int QueryPerformanceFrequency(long long *);

double read_clock(void) {
    long long ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks / (double)rate;
}
#else
#include <time.h>

#define EXPORT __attribute__((visibility("default")))

double read_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
#endif

#ifdef __x86_64__
#include <cpuid.h>

#define HAS(word, bits) (((word) & (bits)) == (bits))

void spin_hint(void) { __asm__ volatile("pause"); }

/* 1 for x86-64-v3 and 2 for v4, if the system also saves their wide registers. Otherwise 0. */
EXPORT int vector_level(void) {
    unsigned a, b, c, d, saved;
    unsigned sse = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT;
    unsigned avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !HAS(c, sse | bit_AVX | bit_FMA | bit_F16C | bit_MOVBE | bit_OSXSAVE))
        return 0;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!HAS(saved, 0x6u) || !__get_cpuid(0x80000001, &a, &b, &c, &d) || !HAS(c, bit_LZCNT))
        return 0;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !HAS(b, bit_AVX2 | bit_BMI | bit_BMI2))
        return 0;
    return 1 + (HAS(saved, 0xe0u) && HAS(b, avx512));
}
#else
void spin_hint(void) { __asm__ volatile("yield"); }

EXPORT int vector_level(void) { return 0; }
#endif
