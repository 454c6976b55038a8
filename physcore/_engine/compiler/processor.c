/* The two things that depend on the processor, and have no name in LLVM that holds for all. */

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

#ifdef __x86_64__
#include <cpuid.h>

#define HAS(word, bits) (((word) & (bits)) == (bits))

void spin_hint(void) { __asm__ volatile("pause"); }

/* And all else of x86-64-v3, and a system that saves the wide registers. */
EXPORT int has_avx2(void) {
    unsigned a, b, c, d;
    unsigned sse = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !HAS(c, sse | bit_AVX | bit_FMA | bit_F16C | bit_MOVBE | bit_OSXSAVE))
        return 0;
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return HAS(a, 6u)
        && __get_cpuid_count(7, 0, &a, &b, &c, &d) && HAS(b, bit_AVX2 | bit_BMI | bit_BMI2)
        && __get_cpuid(0x80000001, &a, &b, &c, &d) && HAS(c, bit_LZCNT);
}
#else
void spin_hint(void) { __asm__ volatile("yield"); }

EXPORT int has_avx2(void) { return 0; }
#endif
