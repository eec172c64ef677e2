#include "table/grouping.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>

#include "base/buffer.hpp"
#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"

namespace iboss {
namespace {

constexpr std::uint64_t max_direct_code = 1 << 15;  // smaller codes index a table without hashing

// A hash table with open addressing, from 64-bit hashes to consecutive codes.
class CodeTable {
 public:
  // Returns the code with this hash for which is_match(code) holds, which may be a new one.
  template <class Matcher>
  std::int32_t find_or_insert(std::uint64_t hash, Matcher is_match) {
    std::size_t slot = hash >> shift_;
    for (; slots_[slot] >= 0; slot = (slot + 1) & (slots_.size() - 1)) {
      if (hashes_[slots_[slot]] == hash && is_match(slots_[slot])) return slots_[slot];
    }
    return insert(hash, slot);
  }

 private:
  std::int32_t insert(std::uint64_t hash, std::size_t slot) {
    require(hashes_.size() < std::numeric_limits<std::int32_t>::max(),
            "a column must have fewer than 2^31 distinct values");
    const auto code = slots_[slot] = std::int32_t(hashes_.size());
    hashes_.push_back(hash);
    // Each collision is a mispredicted branch, so a table that fits in the cache is nearly empty.
    if (hashes_.size() * (slots_.size() < 1 << 17 ? 16 : 2) > slots_.size()) grow_slots();
    return code;
  }

  void grow_slots() {
    slots_.assign(2 * slots_.size(), -1);
    --shift_;
    for (std::size_t code = 0; code < hashes_.size(); ++code) {
      std::size_t slot = hashes_[code] >> shift_;
      while (slots_[slot] >= 0) slot = (slot + 1) & (slots_.size() - 1);
      slots_[slot] = std::int32_t(code);
    }
  }

  int shift_ = 64 - 8;
  std::vector<std::int32_t> slots_ = std::vector<std::int32_t>(1 << 8, -1);
  std::vector<std::uint64_t> hashes_;
};

template <class Word>
std::uint64_t load_word(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

std::uint64_t hash_bytes(const char* bytes, std::size_t size) {
  std::uint64_t hash = 0;
  const auto add_word = [&](std::uint64_t word) {
    hash = (hash ^ (hash >> 32) ^ word) * 0x9e3779b97f4a7c15;
  };
  std::size_t index = 0;
  for (; index + 8 <= size; index += 8) add_word(load_word<std::uint64_t>(bytes + index));
  for (; index + 4 <= size; index += 4) add_word(load_word<std::uint32_t>(bytes + index));
  for (; index < size; ++index) add_word(load_word<std::uint8_t>(bytes + index));
  return mix_bits(hash);
}

// A counting sort of the rows by the code of their group.
template <class GroupGetter>
GroupBounds sort_rows(std::int64_t row_count, std::span<const std::int64_t> group_codes,
                      GroupGetter get_group, std::int64_t* offsets) {
  std::vector<std::int64_t> cursors(group_codes.size());
  for (std::int64_t row = 0; row < row_count; ++row) ++cursors[get_group(row)];
  // As unsigned numbers, the negative codes sort last.
  std::vector<std::pair<std::uint64_t, std::size_t>> order;
  for (std::size_t group = 0; group < cursors.size(); ++group) {
    if (cursors[group] > 0) order.emplace_back(group_codes[group], group);
  }
  std::ranges::sort(order);
  GroupBounds bounds{{}, {0}};
  std::int64_t end = 0;
  for (const auto& [code, group] : order) {
    end += std::exchange(cursors[group], end);
    if (std::int64_t(code) < 0) continue;
    bounds.codes.push_back(std::int64_t(code));
    bounds.starts.push_back(end);
  }
  for (std::int64_t row = 0; row < row_count; ++row) offsets[cursors[get_group(row)]++] = row;
  return bounds;
}

}  // namespace

std::vector<std::int64_t> factorize_items(const char* data, std::ptrdiff_t stride,
                                          std::size_t item_size, std::int64_t count,
                                          std::int32_t* codes) {
  CodeTable table;
  std::vector<std::int64_t> first_offsets;
  std::vector<char> distinct_items;  // compact, so that comparisons stay in the cache
  const auto encode_items = [&](auto compute_hash, auto are_equal) {
    for (std::int64_t offset = 0; offset < count; ++offset) {
      if (offset % 65536 == 0) check_interrupt();
      const char* item = data + offset * stride;
      const std::int32_t code = table.find_or_insert(compute_hash(item), [&](std::int32_t other) {
        return are_equal(item, distinct_items.data() + other * item_size);
      });
      codes[offset] = code;
      if (code < std::ssize(first_offsets)) continue;
      first_offsets.push_back(offset);
      distinct_items.insert(distinct_items.end(), item, item + item_size);
    }
  };
  // mix_bits is a bijection, so words with equal hashes are equal.
  const auto encode_words = [&]<class Word>(Word) {
    encode_items([](const char* item) { return mix_bits(load_word<Word>(item)); },
                 [](const char*, const char*) { return true; });
  };
  // clang-format off
  switch (item_size) {
    case 1: encode_words(std::uint8_t{}); break;
    case 2: encode_words(std::uint16_t{}); break;
    case 4: encode_words(std::uint32_t{}); break;
    case 8: encode_words(std::uint64_t{}); break;
    default:
      encode_items([=](const char* item) { return hash_bytes(item, item_size); },
                   [=](const char* a, const char* b) { return std::memcmp(a, b, item_size) == 0; });
  }
  // clang-format on
  return first_offsets;
}

std::span<const std::int64_t> RowGroups::find_offsets(std::int64_t code) const {
  const auto group = std::size_t(std::ranges::lower_bound(codes, code) - codes.begin());
  if (group == codes.size() || codes[group] != code) return {};
  return offsets.subspan(starts[group], starts[group + 1] - starts[group]);
}

GroupBounds group_rows(std::span<const std::int64_t> row_codes, std::int64_t* offsets) {
  const std::int64_t row_count = std::ssize(row_codes);
  std::uint64_t bound = 0;  // of code + 1
  for (const std::int64_t code : row_codes) bound |= std::uint64_t(code) + 1;
  if (bound < max_direct_code) {
    std::vector<std::int64_t> group_codes(bound + 1);
    std::iota(group_codes.begin(), group_codes.end(), -1);
    return sort_rows(
        row_count, group_codes, [=](std::int64_t row) { return row_codes[row] + 1; }, offsets);
  }
  Buffer<std::int32_t> buffer;
  std::int32_t* groups = buffer.reserve(row_codes.size());
  auto group_codes = factorize_items(reinterpret_cast<const char*>(row_codes.data()),
                                     sizeof(std::int64_t), sizeof(std::int64_t), row_count, groups);
  for (std::int64_t& code : group_codes) code = row_codes[code];
  return sort_rows(row_count, group_codes, [=](std::int64_t row) { return groups[row]; }, offsets);
}

}  // namespace iboss
