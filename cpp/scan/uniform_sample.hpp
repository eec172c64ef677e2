#pragma once

#include <array>

#include "scan/row_set.hpp"
#include "scan/scan.hpp"
#include "scan/top_k_buffer.hpp"

namespace iboss {

// A uniform sample without replacement: the `size` rows with the smallest uniform variates. With
// by_class, it keeps one sample of the rows with a zero response and one of the others. Rows of
// positive weight are equally likely, and rows of zero weight come after them all.
class UniformSampleScan final : public Scan {
 public:
  UniformSampleScan() = default;
  UniformSampleScan(std::int64_t size, std::uint64_t seed, RowSet excluded, bool by_class);

  int column_count() const override { return 0; }
  AccessMode access_mode() const override {
    return by_class_ ? AccessMode::tiled : AccessMode::in_place_growing;
  }
  std::unique_ptr<Scan> clone_empty() const override;
  void update(Block& block) override;
  void merge(Scan& other) override;
  void append_candidate_rows(RowIndices& rows) const override {
    for (const TopKBuffer& sample : class_samples_) sample.append_rows(rows);
  }
  void serialize(Archive& archive) override {
    archive(size_, seed_, excluded_, by_class_, class_samples_[0], class_samples_[1],
            nonzero_count_, row_count_);
  }

  // In random order, so every prefix is also a uniform sample.
  RowIndices get_rows(bool include_zero_weights = false) const;
  RowIndices get_class_rows(bool nonzero);
  // The number of usable rows of positive weight, including excluded ones.
  std::int64_t row_count() const { return row_count_; }
  // The number of those with a nonzero response, if by_class.
  std::int64_t nonzero_count() const { return nonzero_count_; }

 private:
  std::int64_t size_ = 0;
  std::uint64_t seed_ = 0;
  RowSet excluded_;
  bool by_class_ = false;
  std::array<TopKBuffer, 2> class_samples_;
  std::int64_t nonzero_count_ = 0, row_count_ = 0;
  Buffer<double> uniforms_;
};

}  // namespace iboss
