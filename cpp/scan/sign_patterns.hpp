#pragma once

#include <memory>
#include <vector>

#include "base/matrix.hpp"
#include "scan/row_set.hpp"
#include "scan/scan.hpp"

namespace iboss {

// Stores half the squared norm and the signs of every row of positive weight, with columns scaled
// to [-1, 1] and each row by the square root of its weight over the largest weight.
// Unlike other scans, its state grows with the row count. It is chunked, so merging copies no rows.
class SignPatternScan final : public Scan {
 public:
  // Refers to a part of a shared allocation.
  struct Chunk {
    static constexpr int capacity = 4 * max_tile_rows;
    // Between the arrays of a chunk. The padding avoids cache set conflicts.
    static constexpr int stride = capacity + cache_line_bytes / sizeof(double);

    Chunk() = default;
    // `memory` has count_bytes(sign_word_count) bytes.
    Chunk(int sign_word_count, std::shared_ptr<std::byte> memory);
    static std::size_t count_bytes(int word_count) {
      return sizeof(double) * stride * (3 + word_count);
    }

    int size = 0, word_count = 0;
    std::shared_ptr<std::byte> storage;
    std::int64_t* row_indices = nullptr;
    double *half_norms = nullptr, *losses = nullptr;
    std::uint64_t* signs = nullptr;  // one array for each word

    SignPatterns view() const { return {size, word_count, signs, stride, half_norms, losses}; }
    void copy_row(int target_slot, const Chunk& other, int source_slot) {
      row_indices[target_slot] = other.row_indices[source_slot];
      half_norms[target_slot] = other.half_norms[source_slot];
      losses[target_slot] = other.losses[source_slot];
      for (std::ptrdiff_t word = 0; word < word_count; ++word)
        signs[word * stride + target_slot] = other.signs[word * stride + source_slot];
    }
    void remove_row(int slot) { copy_row(slot, *this, --size); }
    void serialize(Archive& archive);
  };

  SignPatternScan() = default;
  SignPatternScan(const Vector& minimum, const Vector& maximum);

  int column_count() const override { return int(midpoints_.size()); }
  std::unique_ptr<Scan> clone_empty() const override;
  void update(Block& block) override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override {
    archive(midpoints_, half_scales_, chunks_, max_weight_);
  }

  int varying_column_count() const { return int((half_scales_.array() > 0).count()); }
  std::vector<Chunk> release_chunks();

 private:
  void add_chunk();

  Vector midpoints_, half_scales_;
  std::vector<Chunk> chunks_;
  std::vector<Chunk> spare_chunks_;  // the rest of the last allocation, in reverse
  double max_weight_ = 0;
};

}  // namespace iboss
