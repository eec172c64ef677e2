#pragma once

#include <cstdint>
#include <vector>

#include "scan/level_sums.hpp"
#include "scan/model.hpp"
#include "scan/scan.hpp"

namespace iboss {

// The roles whose values identify a cluster.
enum class Clustering { first, second, intersection };

// Sums score * z, for z = (1, x - center), in each cluster that has a row of positive weight.
//
// A cluster's key is a 64-bit hash. The scan covers the keys from first_key to last_key(), and
// lowers last_key() whenever it has more than max_count clusters, so that memory is bounded and
// another pass can cover the remaining keys.
class ClusterScan final : public Scan {
 public:
  ClusterScan() = default;
  // It also sums information * z, for as long as there are at most max_detailed_count clusters.
  // With the `layout` of a table with sparse columns, z is replaced by the corner terms of
  // bordered_matrix.hpp, and the diagonal terms go to level_sums().
  ClusterScan(Model model, Clustering clustering, std::uint64_t first_key, std::int64_t max_count,
              std::int64_t max_detailed_count, std::optional<ColumnLayout> layout = {});

  int column_count() const override { return model_.column_count(); }
  double row_cost() const override { return 4 * column_count() + 20; }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<ClusterScan>(model_, clustering_, first_key_, max_count_,
                                         max_detailed_count_, layout_);
  }
  void update(Block& block) override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override {
    archive(model_, clustering_, first_key_, last_key_, max_count_, max_detailed_count_, keys_,
            slots_, sizes_, scores_, information_, squared_score_sum_, layout_, level_sums_);
  }

  std::int64_t cluster_count() const { return std::ssize(keys_); }
  const std::vector<std::uint64_t>& keys() const { return keys_; }
  const LevelSums& level_sums() const { return level_sums_; }
  std::uint64_t last_key() const { return last_key_; }
  bool is_detailed() const { return max_detailed_count_ > 0; }
  // Over all rows, whatever their keys.
  double squared_score_sum() const { return squared_score_sum_; }
  // The sum of the information weights of each cluster.
  Vector get_sizes() const { return Vector::Map(sizes_.data(), cluster_count()); }
  // (1 + column_count) x (end - begin), for the clusters with these indices.
  Matrix get_score_sums(std::int64_t begin, std::int64_t end) const;
  // (1 + column_count) x cluster_count. Requires is_detailed().
  Matrix get_information_sums() const;
  // Multiplies each cluster's score sum by a square matrix.
  void transform_score_sums(const Matrix& matrix, int thread_count);

 private:
  // One padded column per cluster, in pages so that growth copies nothing.
  struct Sums {
    static constexpr int page_size = 256;
    std::vector<Matrix> pages;

    auto get_column(std::int64_t index) { return pages[index / page_size].col(index % page_size); }
    void resize(std::int64_t count, int term_count);
    Matrix copy_columns(std::int64_t begin, std::int64_t end, int term_count) const;
    void serialize(Archive& archive) { archive(pages); }
  };

  int term_count() const {
    return layout_ ? int(layout_->corner_terms.size()) : column_count() + 1;
  }
  std::int32_t& find_slot(std::uint64_t key);
  std::int32_t find_or_insert(std::uint64_t key);
  void find_indices(Block& block, const double* labels, const double* second_labels,
                    std::int32_t* indices);
  void rebuild_slots();
  void resize_sums();
  void drop_information();
  void drop_keys_above(std::uint64_t last_key);
  void enforce_max_count();
  void add_rows(const Block& block, const std::int32_t* indices, const double* values, Sums& sums);
  void add_levels(const Block& block, const std::int32_t* indices, const double* score,
                  const double* information);

  Model model_;
  Clustering clustering_ = Clustering::first;
  std::uint64_t first_key_ = 0, last_key_ = UINT64_MAX;
  std::int64_t max_count_ = 0, max_detailed_count_ = 0;
  std::vector<std::uint64_t> keys_;
  std::vector<std::int32_t> slots_;  // open addressing: an index into keys_, or -1
  std::vector<double> sizes_;
  Sums scores_, information_;
  std::optional<ColumnLayout> layout_;
  LevelSums level_sums_;
  double squared_score_sum_ = 0;
  Vector discarded_;  // the target of rows that belong to no covered cluster
};

}  // namespace iboss
