// Integer codes for equal values, and the rows of each code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace iboss {

// Numbers the distinct byte strings among `count` items in order of first occurrence. Writes each
// item's number to `codes`, and returns the offset of each first occurrence.
std::vector<std::int64_t> factorize_items(const char* data, std::ptrdiff_t stride,
                                          std::size_t item_size, std::int64_t count,
                                          std::int32_t* codes);

// The rows of each stratum in one table.
struct RowGroups {
  std::span<const std::int64_t> codes;    // ascending
  std::span<const std::int64_t> starts;   // of each group in `offsets`, and then the last one's end
  std::span<const std::int64_t> offsets;  // ascending within a group

  // Empty if no row has this code.
  std::span<const std::int64_t> find_offsets(std::int64_t code) const;
};

struct GroupBounds {
  std::vector<std::int64_t> codes, starts;
};

// Writes the offsets of RowGroups, at most one for each row. A negative code is in no group.
GroupBounds group_rows(std::span<const std::int64_t> row_codes, std::int64_t* offsets);

}  // namespace iboss
