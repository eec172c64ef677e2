#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "base/archive.hpp"

namespace iboss {

using RowIndices = std::vector<std::int64_t>;

// A fixed-capacity hash set of row indices, with open addressing.
class RowSet {
 public:
  RowSet() = default;
  explicit RowSet(std::size_t capacity)
      : slots_(capacity ? std::bit_ceil(4 * capacity) : 0, empty_slot) {}
  explicit RowSet(std::span<const std::int64_t> rows) : RowSet(rows.size()) {
    for (const std::int64_t row : rows) insert(row);
  }

  bool contains(std::int64_t row) const { return !slots_.empty() && slots_[find_slot(row)] == row; }
  void insert(std::int64_t row) { slots_[find_slot(row)] = row; }

  void serialize(Archive& archive) { archive(slots_); }

 private:
  static constexpr std::int64_t empty_slot = -1;

  std::size_t find_slot(std::int64_t row) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = (std::uint64_t(row) * 0x9e3779b97f4a7c15 >> 24) & mask;
    while (slots_[slot] != row && slots_[slot] != empty_slot) slot = (slot + 1) & mask;
    return slot;
  }

  RowIndices slots_;
};

}  // namespace iboss
