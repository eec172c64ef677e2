#include "scan/sign_patterns.hpp"

#include <algorithm>
#include <iterator>

#include "base/huge_pages.hpp"

namespace iboss {
namespace {

constexpr std::size_t max_allocation_bytes = 32 << 20;

std::shared_ptr<std::byte> allocate_bytes(std::size_t count) {
  const auto buffer = std::make_shared<Buffer<std::byte>>();
  request_huge_pages(buffer->reserve(count), count);
  return {buffer, buffer->data()};
}

}  // namespace

SignPatternScan::Chunk::Chunk(int sign_word_count, std::shared_ptr<std::byte> memory)
    : word_count(sign_word_count),
      storage(std::move(memory)),
      row_indices(reinterpret_cast<std::int64_t*>(storage.get())),
      half_norms(reinterpret_cast<double*>(row_indices + stride)),
      losses(half_norms + stride),
      signs(reinterpret_cast<std::uint64_t*>(losses + stride)) {}

void SignPatternScan::Chunk::serialize(Archive& archive) {
  archive(word_count);
  if (!storage) *this = Chunk(word_count, allocate_bytes(count_bytes(word_count)));
  archive(size);
  std::fill_n(losses, stride, 0.0);
  for (int slot = 0; slot < size; ++slot) {
    archive(row_indices[slot], half_norms[slot]);
    for (std::ptrdiff_t word = 0; word < word_count; ++word) archive(signs[word * stride + slot]);
  }
}

// Allocations grow with the row count, so that large ones can use huge pages.
void SignPatternScan::add_chunk() {
  if (spare_chunks_.empty()) {
    const int word_count = (column_count() + signs_per_word - 1) / signs_per_word;
    const std::size_t chunk_bytes = Chunk::count_bytes(word_count);
    const std::size_t count = std::max<std::size_t>(
        std::min(chunks_.size() * chunks_.size(), max_allocation_bytes / chunk_bytes), 1);
    const auto memory = allocate_bytes(count * chunk_bytes);
    for (std::size_t index = count; index-- > 0;)
      spare_chunks_.emplace_back(
          word_count, std::shared_ptr<std::byte>(memory, memory.get() + index * chunk_bytes));
  }
  chunks_.push_back(std::move(spare_chunks_.back()));
  spare_chunks_.pop_back();
  std::fill_n(chunks_.back().losses, Chunk::stride, 0.0);
}

SignPatternScan::SignPatternScan(const Vector& minimum, const Vector& maximum) {
  require(minimum.size() > 0, "minimum must not be empty");
  require_size("maximum", maximum.size(), minimum.size());
  const Eigen::ArrayXd range = maximum - minimum;
  midpoints_ = (minimum + maximum) / 2;
  half_scales_ = (range > 0).select(2 / range.square(), 0);
}

std::unique_ptr<Scan> SignPatternScan::clone_empty() const {
  auto copy = std::make_unique<SignPatternScan>();
  copy->midpoints_ = midpoints_;
  copy->half_scales_ = half_scales_;
  return copy;
}

void SignPatternScan::update(Block& block) {
  const Tile x = block.tile();
  if (chunks_.empty() || chunks_.back().size + x.row_count > Chunk::capacity) add_chunk();
  Chunk& chunk = chunks_.back();
  const int start = chunk.size;
  get_kernels().compute_sign_patterns(x, midpoints_.data(), half_scales_.data(),
                                      &chunk.half_norms[start], &chunk.signs[start], Chunk::stride,
                                      block.get_next_read());
  for (int row = 0; row < block.row_count(); ++row)
    chunk.row_indices[start + row] = block.get_row_index(row);
  if (block.find_role_values(Role::weight) || block.frequency()) {
    const auto weights = Vector::Map(block.weight(), block.row_count());
    Vector::Map(chunk.half_norms + start, block.row_count()).array() *= weights.array();
    max_weight_ = std::max(max_weight_, weights.maxCoeff());
  }
  if (block.usable_count() == block.row_count() && !block.has_zero_weights()) {
    chunk.size += block.row_count();
    return;
  }
  for (int row = 0; row < block.row_count(); ++row) {
    if (block.weight()[row] > 0) chunk.copy_row(chunk.size++, chunk, start + row);
  }
}

void SignPatternScan::merge(Scan& other) {
  SignPatternScan& source = cast_for_merge(*this, other);
  std::ranges::move(source.chunks_, std::back_inserter(chunks_));
  source.chunks_.clear();
  max_weight_ = std::max(max_weight_, source.max_weight_);
}

std::vector<SignPatternScan::Chunk> SignPatternScan::release_chunks() {
  if (max_weight_ > 0) {
    for (Chunk& chunk : chunks_) Vector::Map(chunk.half_norms, chunk.size) /= max_weight_;
  }
  spare_chunks_.clear();
  return std::move(chunks_);
}

}  // namespace iboss
