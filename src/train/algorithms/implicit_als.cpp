// Hu, Koren and Volinsky (2008), "Collaborative Filtering for Implicit Feedback Datasets", with each row
// solved by a few steps of conjugate gradients from where it was (Takács, Pilászy and Tikk, 2011).

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/parallel.hpp"
#include "linalg/svd.hpp"
#include "train/descent.hpp"
#include "train/strengths.hpp"

namespace latentrec {
namespace {

// Improves rows against the other side's vectors, whose Gram matrix is diagonal. That makes the part of the
// objective that covers every pair cost one product per factor, and gives a good preconditioner for nothing.
class RowImprover {
 public:
  RowImprover(const Table& other, const Vector& gram, const Rule& rule)
      : other_(other), gram_(gram), rule_(rule), work_(6, other.width()) {}

  // The ratings of `row` are confidences less one. Returns the row's weighted squared error beforehand.
  double improve(float* vector, const Row& row, int steps) {
    const int lanes = other_.lanes();
    float* const diagonal = work_[0];
    float* const inverse = work_[1];
    float* const residual = work_[2];
    float* const direction = work_[3];
    float* const image = work_[4];
    float* const scaled = work_[5];
    const auto multiply = [lanes](float* out, const float* a, const float* b) {
      for (int lane = 0; lane < lanes; ++lane) store(out, lane, load(a, lane) * load(b, lane));
    };
    products_.resize(padded(row.size));
    dotRows(products_.data(), other_, row.indices, row.size, vector);
    multiply(image, gram_.data(), vector);
    float error = dot(image, vector, lanes);
    float confidence = 0;
    for (int at = 0; at < row.size; ++at) {
      const float score = products_[at];
      products_[at] = 1 + row.ratings[at] * (1 - score);
      error += products_[at] * (1 - score) - score;
      confidence += row.ratings[at];
    }

    const float penalty = rule_.penalty[0] + rule_.penaltyPerEntry[0] * static_cast<float>(row.size);
    const float growth = 1 + confidence / static_cast<float>(other_.rows());
    for (int lane = 0; lane < lanes; ++lane) {
      store(diagonal, lane, load(gram_.data(), lane) + penalty);
      store(inverse, lane, 1 / (growth * load(gram_.data(), lane) + penalty + (1e-6F * gram_[0] + 1e-20F)));
      store(residual, lane, -load(diagonal, lane) * load(vector, lane));
    }
    addRows(residual, other_, row.indices, products_.data(), row.size);

    float previous = 1;
    for (int step = 0; step < steps; ++step) {
      multiply(scaled, inverse, residual);
      const float remaining = dot(scaled, residual, lanes);
      if (!(remaining > 1e-12F)) break;
      blend(direction, step == 0 ? 0 : remaining / previous, scaled, 1, lanes);
      previous = remaining;
      multiply(image, diagonal, direction);
      float curvature = dot(image, direction, lanes);
      dotRows(products_.data(), other_, row.indices, row.size, direction);
      for (int at = 0; at < row.size; ++at) {
        curvature += row.ratings[at] * products_[at] * products_[at];
        products_[at] *= row.ratings[at];
      }
      if (!(curvature > 0) || !std::isfinite(curvature)) break;
      addScaled(vector, direction, remaining / curvature, lanes);
      if (step + 1 == steps) break;
      addRows(image, other_, row.indices, products_.data(), row.size);
      addScaled(residual, image, -remaining / curvature, lanes);
    }
    return error;
  }

 private:
  const Table& other_;
  const Vector& gram_;
  const Rule& rule_;
  Table work_;
  Vector products_;
};

Task improveSide(Side& side, Side& other, const Sparse& rows, int steps, double& error) {
  // Turning both sides together changes no score and no penalty.
  Matrix rotation;
  co_await crossProducts(other.vectors, other.vectors, rotation);
  const Eigen::VectorXd squares = diagonalize(rotation);
  co_await transform(other.vectors, toTable(rotation));
  co_await transform(side.vectors, toTable(rotation));
  const int stride = side.vectors.stride();
  Vector gram(stride);
  for (int factor = 0; factor < side.factors(); ++factor)
    gram[factor] = static_cast<float>(std::max(squares[factor], 0.0));
  co_await parallelSum(Ranges(rows, (2 * steps + 1) * (stride + 8), 32 * steps * stride), error,
                       [&](int begin, int end) {
                         RowImprover improver(other.vectors, gram, side.rule);
                         double sum = 0;
                         for (int row = begin; row < end; ++row)
                           sum += improver.improve(side.vectors[row], rows[row], steps);
                         return sum;
                       });
}

}  // namespace

Task trainImplicitAls(Trainer& trainer) {
  Settings& settings = trainer.settings;
  const Sparse& interactions = trainer.interactions();
  const auto size = static_cast<double>(interactions.size());
  Scorer& scorer = trainer.addScorer(settings.integer("factors", 64), Rule::Kind::confidence);
  const int epochs = settings.integer("epochs", 15);

  // The defaults make the mean confidence the same whatever the weights and ratings are measured in.
  Settings unit;
  const float floor = std::min(static_cast<float>(scorer.link.low), 0.0F);
  useConfidence(scorer, unit, floor, 1, 1);
  Sparse byUser;
  double energy = 0;
  const auto meanStrength = [&] {
    return std::max(std::accumulate(byUser.ratings.begin(), byUser.ratings.end(), 0.0) / size, 1e-12);
  };
  co_await weigh(interactions, scorer.strength, byUser, energy);
  if (settings.is("confidence", "log")) {
    scorer.strength.epsilon = settings.number("epsilon", meanStrength() / 2);
    co_await weigh(interactions, scorer.strength, byUser, energy);
  }
  useConfidence(scorer, settings, floor, settings.exact("conf", 3) / meanStrength(), 1);
  for (float& strength : byUser.ratings) strength *= scorer.strength.alpha;
  Sparse byItem;
  co_await transpose(byUser, byItem);

  const double confidence = 1 + meanStrength();
  const double penalty = settings.exact("pen", 1) * confidence * noiseLevel(trainer);
  useConfidencePenalties(scorer, settings,
                         settings.is("penalize", "interactions")
                             ? penalty * (trainer.users() + trainer.items()) / (2 * size)
                             : penalty);

  co_await scatter(scorer.users.vectors, scorer.users.counts, 0,
                   0.1F / std::sqrt(static_cast<float>(scorer.factors())), trainer.random);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    const int steps = static_cast<int>(settings.exact("steps", 2));
    double error = 0;
    co_await improveSide(scorer.items, scorer.users, byItem, steps, error);
    // The last solve of the users is what visitors will be compared with.
    co_await improveSide(scorer.users, scorer.items, byUser, epoch == epochs ? 3 * steps : steps, error);
    co_await trainer.endEpoch(epoch, epochs, std::max(error, 0.0) / (confidence * size));
  }
}

}  // namespace latentrec
