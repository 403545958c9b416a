#pragma once

#include <Eigen/Core>

#include "train/blend/choices.hpp"

namespace latentrec {

// The weights of one occasion's signals, by softmax regression (McFadden's conditional logit) and Newton's
// method. Weights are laid out by length, and then by signal.
class Regression {
 public:
  // The weights start at `prior` and are pulled toward it. None may fall below its signal's `least`.
  Regression(Eigen::VectorXd prior, const Vector& least);

  Task fit(const std::vector<Choice>& choices);

  const Eigen::VectorXd& weights() const { return weights_; }
  // The total weight of the answers.
  double evidence() const { return evidence_; }

  // By the quadratic approximation at the fitted weights: how much the loss would rise without these signals,
  // and the best weights then.
  double lossWithout(int firstSignal, int count) const;
  void drop(int firstSignal, int count);

 private:
  Task expandAround(const std::vector<Choice>& choices, double& loss);
  Eigen::VectorXd minimum(const std::vector<bool>& isDropped) const;
  std::vector<bool> droppedWith(int firstSignal, int count) const;
  double approximateLoss(const Eigen::VectorXd& weights) const;

  int signals_;
  Eigen::VectorXd prior_;
  Vector least_;
  std::vector<bool> isDropped_;
  Eigen::MatrixXd penalty_;
  Eigen::VectorXd weights_;
  double evidence_ = 0;
  // The loss's derivatives at `centre_`.
  Eigen::VectorXd centre_;
  Eigen::VectorXd gradient_;
  Eigen::MatrixXd hessian_;
};

}  // namespace latentrec
