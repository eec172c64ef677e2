#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace iboss {

// Asks for huge pages in a new allocation, where page faults would cost more than filling it.
inline void request_huge_pages([[maybe_unused]] void* data,
                               [[maybe_unused]] std::size_t byte_count) {
#ifdef MADV_HUGEPAGE
  constexpr std::uintptr_t page_bytes = 1 << 21;
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  const std::uintptr_t begin = (address + page_bytes - 1) / page_bytes * page_bytes,
                       end = (address + byte_count) / page_bytes * page_bytes;
  if (begin < end) madvise(reinterpret_cast<void*>(begin), end - begin, MADV_HUGEPAGE);
#endif
}

}  // namespace iboss
