#include <array>
#include <atomic>
#include <cstring>
#include <xsimd/config/xsimd_cpuid.hpp>

#include "kernels/kernels.hpp"

namespace iboss {

extern const Kernels baseline_kernels, avx2_kernels, avx512_kernels;

namespace {

std::array<const Kernels*, 4> detect_levels() {
  std::array<const Kernels*, 4> levels{&baseline_kernels};
#ifdef IBOSS_X86
  const auto cpu = xsimd::available_architectures();
  if (cpu.fma3_avx2) levels[1] = &avx2_kernels;
  if (cpu.fma3_avx2 && cpu.avx512cd && cpu.avx512dq && cpu.avx512bw) levels[2] = &avx512_kernels;
#endif
  return levels;
}

const std::array<const Kernels*, 4> levels = detect_levels();
std::atomic<const Kernels*> current_kernels = levels[2]   ? levels[2]
                                              : levels[1] ? levels[1]
                                                          : levels[0];

}  // namespace

const Kernels& get_kernels() { return *current_kernels.load(std::memory_order_relaxed); }

template <>
const BoundsKernels<double>& get_bounds_kernels() {
  return get_kernels().float64_bounds;
}

template <>
const BoundsKernels<float>& get_bounds_kernels() {
  return get_kernels().float32_bounds;
}

const Kernels* const* get_available_kernels() { return levels.data(); }

bool set_kernels(const char* name) {
  for (const Kernels* level : levels) {
    if (level && std::strcmp(level->name, name) == 0) {
      current_kernels = level;
      return true;
    }
  }
  return false;
}

}  // namespace iboss
