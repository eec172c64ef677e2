// The scans of a multinomial Model. With z = (1, x - center), and s and p restricted to the classes
// after the first, a row's score is kron(s, z) and its information kron(diag(p) - p p', z z').
#pragma once

#include <optional>

#include "scan/block_gram.hpp"
#include "scan/derivatives.hpp"
#include "scan/projector.hpp"

namespace iboss {

// Sums the loss, its negative gradient and optionally the Hessian. With a `basis`, the Hessian is
// that of the coefficients of basis * z, and it cannot be subsampled.
class MultinomialScan final : public Scan {
 public:
  MultinomialScan() = default;
  MultinomialScan(Model model, bool with_hessian, std::optional<Projector> basis,
                  std::optional<HessianSubsampling> subsampling);

  int column_count() const override { return model_.column_count(); }
  double row_cost() const override {
    return 2 * double(negative_gradient_.size()) + (hessian_ ? hessian_->row_cost() : 0);
  }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<MultinomialScan>(model_, hessian_.has_value(), basis_, subsampling_);
  }
  void update(Block& block) override;
  void finish() override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override {
    archive(model_, basis_, subsampling_, loss_, observation_count_, negative_gradient_, hessian_);
  }

  double loss() const { return loss_; }
  double observation_count() const { return observation_count_; }
  const Vector& negative_gradient() const { return negative_gradient_; }
  Matrix get_hessian() const { return hessian_.value().get_matrix(); }

 private:
  void add_hessian(const Block& block, const ClassColumns& columns);
  void add_subsampled_hessian(Block& block, const ClassColumns& columns);

  Model model_;
  std::optional<Projector> basis_;
  std::optional<HessianSubsampling> subsampling_;
  double loss_ = 0, observation_count_ = 0;
  Vector negative_gradient_;
  std::optional<BlockGram> hessian_;
  Buffer<double> workspace_;
};

// Sums the outer products of the scores of whitening * z, over (1 - leverage)^exponent. A row's
// leverage is its information weight times |whitening * z|^2. If `is_bounded`, the leverage in that
// divisor is at most 1/2, and leverage^2 times the row's information is added.
class MultinomialMeatScan final : public Scan {
 public:
  MultinomialMeatScan() = default;
  MultinomialMeatScan(Model model, Projector whitening, int exponent, bool is_bounded);

  int column_count() const override { return model_.column_count(); }
  double row_cost() const override { return meat_.row_cost(); }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<MultinomialMeatScan>(model_, whitening_, exponent_, is_bounded_);
  }
  void update(Block& block) override;
  void finish() override { meat_.flush(); }
  void merge(Scan& other) override;
  void serialize(Archive& archive) override {
    archive(model_, whitening_, exponent_, is_bounded_, max_leverage_, meat_);
  }

  double max_leverage() const { return max_leverage_; }
  Matrix get_meat() const { return meat_.get_matrix(); }

 private:
  Model model_;
  Projector whitening_;
  int exponent_ = 0;
  bool is_bounded_ = false;
  double max_leverage_ = 0;
  BlockGram meat_;
  Buffer<double> workspace_;
};

// Sums the weights of each class.
class ClassWeightScan final : public Scan {
 public:
  ClassWeightScan() = default;
  explicit ClassWeightScan(int class_count);

  int column_count() const override { return 0; }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<ClassWeightScan>(int(weights_.size()));
  }
  void update(Block& block) override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override { archive(weights_); }

  const Vector& weights() const { return weights_; }

 private:
  Vector weights_;
};

}  // namespace iboss
