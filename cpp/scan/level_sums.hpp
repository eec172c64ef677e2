#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "base/archive.hpp"
#include "base/random.hpp"

namespace iboss {

// Sums for each pair of a cluster and a diagonal term that occurs in the data.
class LevelSums {
 public:
  struct Pair {
    std::uint64_t key;   // of the cluster
    std::int64_t level;  // the index among the diagonal terms
    double score, information;
  };

  const std::vector<Pair>& pairs() const { return pairs_; }

  void add_pair(const Pair& pair) {
    if (2 * pairs_.size() >= slots_.size()) rebuild_slots();
    std::int32_t& slot = find_slot(pair);
    if (slot < 0) {
      slot = std::int32_t(pairs_.size());
      return pairs_.push_back(pair);
    }
    pairs_[slot].score += pair.score;
    pairs_[slot].information += pair.information;
  }

  void drop_keys_above(std::uint64_t last_key) {
    if (std::erase_if(pairs_, [=](const Pair& pair) { return pair.key > last_key; }))
      rebuild_slots();
  }

  void serialize(Archive& archive) { archive(pairs_, slots_); }

 private:
  std::int32_t& find_slot(const Pair& pair) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = mix_bits(pair.key + std::uint64_t(pair.level)) & mask;
    while (slots_[slot] >= 0 &&
           (pairs_[slots_[slot]].key != pair.key || pairs_[slots_[slot]].level != pair.level))
      slot = (slot + 1) & mask;
    return slots_[slot];
  }

  void rebuild_slots() {
    slots_.assign(std::bit_ceil(3 * pairs_.size() + 16384), -1);
    for (std::size_t index = 0; index < pairs_.size(); ++index)
      find_slot(pairs_[index]) = std::int32_t(index);
  }

  std::vector<Pair> pairs_;
  std::vector<std::int32_t> slots_;  // open addressing: an index into pairs_, or -1
};

}  // namespace iboss
