// Hu, Koren and Volinsky (2008), "Collaborative Filtering for Implicit Feedback Datasets", with each row
// solved by a few steps of conjugate gradients from where it was (Takács, Pilászy and Tikk, 2011).

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/grouping.hpp"
#include "data/parallel.hpp"
#include "linalg/svd.hpp"
#include "train/descent.hpp"
#include "train/strengths.hpp"

namespace latentrec {
namespace {

// By default, a touched pair counts this much more than an untouched one, on average.
constexpr double kMeanConfidence = 3;

constexpr int kSteps = 2;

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
    Lanes errors{};
    Lanes confidence{};
    eachFour(row.size, [&](int first, auto read) {
      const Lanes scores = read(products_.data(), 0.5F);
      const Lanes extra = read(row.ratings, 0);
      const Lanes pull = 1 + extra * (1 - scores);
      store(&products_[first], 0, pull);
      // What a touched pair adds to the error of every pair as untouched. It is zero at a score of 0.5.
      errors += pull * (1 - scores) - scores;
      confidence += extra;
    });
    const float error = dot(image, vector, lanes) + total(errors)[0];

    const float penalty = rule_.penalty[0] + rule_.penaltyPerEntry[0] * static_cast<float>(row.size);
    const float growth = 1 + total(confidence)[0] / static_cast<float>(other_.rows());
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

      dotRows(products_.data(), other_, row.indices, row.size, direction);
      Lanes curvatures{};
      eachFour(row.size, [&](int first, auto read) {
        const Lanes pull = read(row.ratings, 0) * load(&products_[first]);
        curvatures += pull * load(&products_[first]);
        store(&products_[first], 0, pull);
      });
      const float curvature = dot(image, direction, lanes) + total(curvatures)[0];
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
  const Summary& ratings = trainer.ratings;
  // A poor rating still shows interest, but adds no confidence to that. A given alpha is meant per point of
  // rating.
  const bool isPlain = settings.has("alpha") || ratings.count == 0;
  const float floor =
      settings.number("ratingFloor", isPlain ? plainFloor(scorer) : ratings.mean - 1.5 * ratings.spread);
  Settings unit;
  unit.all.push_back({"ratingFloor", floor, {}});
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
  useConfidence(scorer, settings, floor, kMeanConfidence / meanStrength(), 1);
  for (float& strength : byUser.ratings) strength *= scorer.strength.alpha;
  Sparse byItem;
  co_await transpose(byUser, byItem);

  const double confidence = 1 + meanStrength();
  // A factor that only memorizes one item has a singular value of √(that item's count). A penalty just under
  // that of a typical item leaves the factors that items share.
  // In a dense table the first factor already fits much of what was touched, and less is left to resist it.
  const double density = std::min(size / trainer.users() / trainer.items(), 0.99);
  const double resistance = confidence * std::sqrt(1 - density) / (1 + density * (confidence - 1));
  const double penalty = 0.75 * resistance * std::sqrt(typicalItemCount(trainer));
  useConfidencePenalties(scorer, settings,
                         settings.is("penalize", "interactions")
                             ? penalty * (trainer.users() + trainer.items()) / (2 * size)
                             : penalty);

  co_await scatter(scorer.users.vectors, scorer.users.counts, 0,
                   0.1F / std::sqrt(static_cast<float>(scorer.factors())), trainer.random);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    double error = 0;
    co_await improveSide(scorer.items, scorer.users, byItem, kSteps, error);
    // The last solve of the users is what visitors will be compared with.
    co_await improveSide(scorer.users, scorer.items, byUser, epoch == epochs ? 3 * kSteps : kSteps, error);
    co_await trainer.endEpoch(epoch, epochs, std::max(error, 0.0) / (confidence * size));
  }
}

}  // namespace latentrec
