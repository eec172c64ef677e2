#include "scan/uniform_sample.hpp"

#include <algorithm>

#include "base/matrix.hpp"

namespace iboss {
namespace {

// Added to the uniform variate of a row of zero weight.
constexpr double zero_weight_shift = 2;

RowIndices get_positive_weight_rows(std::vector<Entry> entries) {
  std::erase_if(entries, [](Entry entry) { return entry.score <= -zero_weight_shift; });
  return get_row_indices(entries);
}

}  // namespace

UniformSampleScan::UniformSampleScan(std::int64_t size, std::uint64_t seed, RowSet excluded,
                                     bool by_class)
    : size_(size),
      seed_(seed),
      excluded_(std::move(excluded)),
      by_class_(by_class),
      class_samples_{TopKBuffer(size, {}), TopKBuffer(by_class ? size : 0, {})} {}

std::unique_ptr<Scan> UniformSampleScan::clone_empty() const {
  return std::make_unique<UniformSampleScan>(size_, seed_, excluded_, by_class_);
}

void UniformSampleScan::update(Block& block) {
  double* uniforms = uniforms_.reserve(round_up(block.row_count(), row_group_size));
  block.generate_uniforms(seed_, uniforms);
  row_count_ += block.usable_count();
  if (block.has_zero_weights()) {
    for (int row = 0; row < block.row_count(); ++row) {
      if (block.weight()[row] > 0 || !block.is_usable(row)) continue;
      uniforms[row] += zero_weight_shift;
      --row_count_;
      nonzero_count_ -= by_class_ && block.response()[row] != 0;
    }
  }
  const auto try_insert = [&](TopKBuffer& sample, int row) {
    const Entry entry{-uniforms[row], block.get_row_index(row)};
    if (sample.passes_threshold(entry) && !excluded_.contains(entry.row)) sample.insert(entry);
  };
  const double cutoff =
      -std::min(class_samples_[0].threshold().score, class_samples_[1].threshold().score);
  for (const std::uint32_t row : block.find_rows_out_of_bounds(uniforms, cutoff, HUGE_VAL)) {
    try_insert(class_samples_[by_class_ && block.response()[row] != 0], row);
  }
  if (!by_class_) return;
  const auto response = Vector::Map(block.response(), block.row_count());
  nonzero_count_ += std::int64_t(response.cwiseSign().cwiseAbs().sum());
  if (block.usable_count() == block.row_count()) return;
  for (int row = 0; row < block.row_count(); ++row) {
    if (!block.is_usable(row)) nonzero_count_ -= response[row] != 0;
  }
}

void UniformSampleScan::merge(Scan& other) {
  UniformSampleScan& source = cast_for_merge(*this, other);
  for (int i : {0, 1}) class_samples_[i].merge(source.class_samples_[i]);
  nonzero_count_ += source.nonzero_count_;
  row_count_ += source.row_count_;
}

RowIndices UniformSampleScan::get_rows(bool include_zero_weights) const {
  TopKBuffer combined(size_, {});
  for (const TopKBuffer& sample : class_samples_) {
    for (const Entry& entry : sample.entries()) {
      if (combined.passes_threshold(entry)) combined.insert(entry);
    }
  }
  const auto& entries = combined.sort_top_entries();
  return include_zero_weights ? get_row_indices(entries) : get_positive_weight_rows(entries);
}

RowIndices UniformSampleScan::get_class_rows(bool nonzero) {
  return get_positive_weight_rows(class_samples_[nonzero].sort_top_entries());
}

}  // namespace iboss
