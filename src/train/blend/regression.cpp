#include "train/blend/regression.hpp"

#include <numeric>

#include "linalg/functions.hpp"
#include "linalg/products.hpp"
#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

// The penalty is ½ kPull |weights − prior|², plus ½ kSmoothness × the same of the differences between
// neighbouring lengths.
constexpr double kPull = 2;
constexpr double kSmoothness = 8;
// Newton's method stops when a step is expected to gain less log-likelihood than this.
constexpr double kLeastGain = 0.5;
// Most fits take three. Where repeats are far likelier than the defaults say, many steps are halved.
constexpr int kMostSteps = 40;
constexpr int kSweeps = 200;

// The loss of some choices and its derivatives. A choice's weights are a mix of two neighbouring lengths', so
// the Hessian has a block for each length, at twice its number, and between them one for each such pair.
struct Sums {
  double loss = 0;
  DenseMatrix gradients;
  std::vector<DenseMatrix> blocks;

  explicit Sums(int signals)
      : gradients(kLengths, signals), blocks(2 * kLengths - 1, DenseMatrix(signals, signals)) {}

  void add(std::span<const Choice> choices, const DenseMatrix& weights) {
    const int packets = weights.packets();
    DenseMatrix scaled(0, weights.width());
    DenseMatrix covariance(weights.stride(), weights.width());
    Vector mixed;
    Vector mean;
    Vector chances;
    std::vector<int> rows;
    for (const Choice& choice : choices) {
      const DenseMatrix& signals = choice.signals;
      const int count = signals.rows();
      const float shares[2] = {1 - choice.toNextRow, choice.toNextRow};
      mixed.assign(weights[choice.lengthRow], weights[choice.lengthRow + 1]);
      axpby(mixed.data(), shares[0], weights[choice.lengthRow + 1], shares[1], packets);
      rows.resize(count);
      std::iota(rows.begin(), rows.end(), 0);
      chances.resize(padded(count));
      dotRows(chances.data(), signals, rows.data(), count, mixed.data());
      const float total = toChances(choice.weights, chances);

      setZeros(mean, weights.stride());
      addRows(mean.data(), signals, nullptr, chances.data(), count);
      scaled.resize(std::max(count, scaled.rows()));
      for (int row = 0; row < count; ++row) {
        const float root = std::sqrt(total * chances[row]);
        for (int packet = 0; packet < packets; ++packet)
          store(scaled[row], packet, root * (load(signals[row], packet) - load(mean.data(), packet)));
      }
      std::fill(covariance[0], covariance[covariance.rows()], 0.0F);
      addCrossProducts(covariance, scaled, scaled, 0, count);

      for (int row = 0; row < count; ++row) chances[row] = total * chances[row] - choice.weights[row];
      setZeros(mean, weights.stride());
      addRows(mean.data(), signals, nullptr, chances.data(), count);
      for (int side = 0; side < 2; ++side)
        axpy(gradients[choice.lengthRow + side], mean.data(), shares[side], packets);
      for (int block = 0; block < 3; ++block) {
        axpy(blocks[2 * choice.lengthRow + block][0], covariance[0],
             shares[block / 2] * shares[(block + 1) / 2], weights.width() * packets);
      }
    }
  }

  // Turns scores into probabilities, adds the answers' loss, and returns their total weight.
  float toChances(const Vector& answers, Vector& scores) {
    const auto count = static_cast<int>(answers.size());
    const float highest = *std::max_element(scores.begin(), scores.begin() + count);
    float total = 0;
    for (int row = 0; row < count; ++row) {
      total += answers[row];
      loss -= answers[row] * (scores[row] - highest);
    }
    // Chances too small to matter are raised, since subnormal products are slow.
    for (int packet = 0; packet < packetsFor(count); ++packet)
      store(scores.data(), packet, expOf(greatest(load(scores.data(), packet) - highest, splat(-30))));
    const float sum = sumOf(scores.data(), count);
    loss += total * std::log(sum);
    axpby(scores.data(), 1 / sum, scores.data(), 0, packetsFor(count));
    return total;
  }
};

}  // namespace

Regression::Regression(Eigen::VectorXd prior, const Vector& least)
    : signals_(static_cast<int>(least.size())),
      prior_(std::move(prior)),
      least_(least),
      isDropped_(least.size()),
      penalty_(kPull * Eigen::MatrixXd::Identity(prior_.size(), prior_.size())),
      weights_(prior_) {
  for (Eigen::Index at = 0, next = signals_; next < prior_.size(); ++at, ++next) {
    penalty_(at, at) += kSmoothness;
    penalty_(next, next) += kSmoothness;
    penalty_(at, next) = penalty_(next, at) = -kSmoothness;
  }
}

// Sets the derivatives at the current weights, unless their loss is above `loss`, which is then kept too.
Task Regression::expandAround(const std::vector<Choice>& choices, double& loss) {
  DenseMatrix weights(kLengths, signals_);
  for (int at = 0; at < weights_.size(); ++at)
    weights[at / signals_][at % signals_] = static_cast<float>(weights_[at]);
  const Ranges ranges(static_cast<int>(choices.size()), 4e4);
  std::vector<Sums> parts(ranges.size(), Sums(signals_));
  co_await parallelFor(ranges.size(), [&](int range) {
    parts[range].add(std::span(choices).subspan(ranges.begin(range), ranges.end(range) - ranges.begin(range)),
                     weights);
  });

  const Eigen::VectorXd pull = penalty_.lazyProduct(weights_ - prior_);
  double found = pull.dot(weights_ - prior_) / 2;
  for (const Sums& part : parts) found += part.loss;
  if (!(found <= loss) && centre_.size() > 0) co_return;
  loss = found;
  centre_ = weights_;
  gradient_ = pull;
  hessian_ = penalty_;
  for (const Sums& part : parts) {
    for (int row = 0; row < weights_.size(); ++row) {
      gradient_[row] += part.gradients[row / signals_][row % signals_];
      for (int column = 0; column < weights_.size(); ++column) {
        if (std::abs(row / signals_ - column / signals_) > 1) continue;
        const auto [first, second] = std::minmax({row % signals_, column % signals_});
        hessian_(row, column) += part.blocks[row / signals_ + column / signals_][first][second];
      }
    }
  }
}

// Coordinate descent, which keeps to the bounds.
Eigen::VectorXd Regression::minimum(const std::vector<bool>& isDropped) const {
  Eigen::VectorXd weights = centre_;
  Eigen::VectorXd gradient = gradient_;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (int at = 0; at < weights.size(); ++at) {
      const double best =
          std::max<double>(weights[at] - gradient[at] / hessian_(at, at), least_[at % signals_]);
      const double step = (isDropped[at % signals_] ? 0 : best) - weights[at];
      if (step == 0) continue;
      weights[at] += step;
      gradient += step * hessian_.col(at);
    }
  }
  return weights;
}

double Regression::approximateLoss(const Eigen::VectorXd& weights) const {
  const Eigen::VectorXd step = weights - centre_;
  return step.dot(gradient_ + hessian_.lazyProduct(step) / 2);
}

Task Regression::fit(const std::vector<Choice>& choices) {
  for (const Choice& choice : choices) evidence_ += sumOf(choice.weights.data(), choice.signals.rows());
  double loss = INFINITY;
  for (int step = 0; step < kMostSteps; ++step) {
    co_await expandAround(choices, loss);
    // A step that made the loss worse is halved.
    weights_ = weights_ == centre_ ? minimum(isDropped_) : Eigen::VectorXd((weights_ + centre_) / 2);
    if (approximateLoss(weights_) > -kLeastGain) co_return;
  }
  weights_ = centre_;
}

std::vector<bool> Regression::droppedWith(int firstSignal, int count) const {
  std::vector<bool> isDropped = isDropped_;
  std::fill_n(isDropped.begin() + firstSignal, count, true);
  return isDropped;
}

double Regression::lossWithout(int firstSignal, int count) const {
  return approximateLoss(minimum(droppedWith(firstSignal, count))) - approximateLoss(weights_);
}

void Regression::drop(int firstSignal, int count) {
  isDropped_ = droppedWith(firstSignal, count);
  weights_ = minimum(isDropped_);
}

}  // namespace latentrec
