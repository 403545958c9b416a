// Hu, Koren and Volinsky (2008), "Collaborative Filtering for Implicit Feedback Datasets", with each row
// solved by a few steps of conjugate gradients from where it was (Takács, Pilászy and Tikk, 2011).

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/grouping.hpp"
#include "linalg/svd.hpp"
#include "runtime/parallel.hpp"
#include "train/factors/dislikes.hpp"
#include "train/preferences.hpp"
#include "train/sgd/descent.hpp"

namespace latentrec {
namespace {

// By default, a touched pair counts this much more than an untouched one, on average.
constexpr double kMeanConfidence = 3;

// Of conjugate gradients, for each row in each epoch.
constexpr int kSteps = 2;

// By default, a rating this many standard deviations below the mean adds no confidence.
constexpr double kFloorDeviations = 1.5;

// Improves rows against the other side's vectors, whose Gram matrix is diagonal. That makes the part of the
// objective that covers every pair cost one product per factor, and gives a good preconditioner for nothing.
class RowImprover {
 public:
  RowImprover(const DenseMatrix& other, const Vector& gram, const Penalty& penalty)
      : other_(other), gram_(gram), penalty_(penalty), work_(6, other.width()) {}

  // The ratings of `row` are confidences less one. Returns the row's weighted squared error beforehand.
  double improve(float* vector, const Row& row, int steps) {
    const int packets = other_.packets();
    float* const diagonal = work_[0];
    float* const inverse = work_[1];
    float* const residual = work_[2];
    float* const direction = work_[3];
    float* const image = work_[4];
    float* const scaled = work_[5];
    const auto multiply = [packets](float* out, const float* a, const float* b) {
      for (int packet = 0; packet < packets; ++packet) store(out, packet, load(a, packet) * load(b, packet));
    };
    products_.resize(padded(row.size));
    dotRows(products_.data(), other_, row.indices, row.size, vector);
    multiply(image, gram_.data(), vector);
    Packet errors{};
    Packet confidence{};
    eachFour(row.size, [&](int first, auto read) {
      const Packet scores = read(products_.data(), 0.5F);
      const Packet extra = read(row.ratings, 0);
      const Packet pull = 1 + extra * (1 - scores);
      store(&products_[first], 0, pull);
      // The Gram matrix counts every pair as untouched, with the error score². A touched pair has
      // confidence · (1 − score)² instead, and this is the difference. It is zero for the padding, at 0.5.
      errors += pull * (1 - scores) - scores;
      confidence += extra;
    });
    const float error = dot(image, vector, packets) + total(errors)[0];

    const float penalty = penalty_.of(0, row.size);
    const float growth = 1 + total(confidence)[0] / static_cast<float>(other_.rows());
    for (int packet = 0; packet < packets; ++packet) {
      store(diagonal, packet, load(gram_.data(), packet) + penalty);
      store(inverse, packet,
            1 / (growth * load(gram_.data(), packet) + penalty + (1e-6F * gram_[0] + 1e-20F)));
      store(residual, packet, -load(diagonal, packet) * load(vector, packet));
    }
    addRows(residual, other_, row.indices, products_.data(), row.size);

    float previous = 1;
    for (int step = 0; step < steps; ++step) {
      multiply(scaled, inverse, residual);
      const float remaining = dot(scaled, residual, packets);
      if (!(remaining > 1e-12F)) break;
      axpby(direction, step == 0 ? 0 : remaining / previous, scaled, 1, packets);
      previous = remaining;
      multiply(image, diagonal, direction);

      dotRows(products_.data(), other_, row.indices, row.size, direction);
      Packet curvatures{};
      eachFour(row.size, [&](int first, auto read) {
        const Packet pull = read(row.ratings, 0) * load(&products_[first]);
        curvatures += pull * load(&products_[first]);
        store(&products_[first], 0, pull);
      });
      const float curvature = dot(image, direction, packets) + total(curvatures)[0];
      if (!(curvature > 0) || !std::isfinite(curvature)) break;
      axpy(vector, direction, remaining / curvature, packets);
      if (step + 1 == steps) break;
      addRows(image, other_, row.indices, products_.data(), row.size);
      axpy(residual, image, -remaining / curvature, packets);
    }
    return error;
  }

 private:
  const DenseMatrix& other_;
  const Vector& gram_;
  const Penalty& penalty_;
  DenseMatrix work_;
  Vector products_;
};

Task improveSide(Side& side, Side& other, const CsrMatrix& rows, int steps, double& error) {
  // Turning both sides together changes no score and no penalty.
  Eigen::MatrixXd rotation;
  co_await crossProducts(other.vectors, other.vectors, rotation);
  const Eigen::VectorXd squares = diagonalize(rotation);
  co_await transform(other.vectors, toDense(rotation));
  co_await transform(side.vectors, toDense(rotation));
  const int stride = side.vectors.stride();
  Vector gram(stride);
  for (int factor = 0; factor < side.factors(); ++factor)
    gram[factor] = static_cast<float>(std::max(squares[factor], 0.0));
  co_await parallelSum(Ranges(rows.starts, (2 * steps + 1) * (stride + 8), 32 * steps * stride), error,
                       [&](int begin, int end) {
                         RowImprover improver(other.vectors, gram, side.ruleAs<ConfidenceRule>().penalty);
                         double sum = 0;
                         for (int row = begin; row < end; ++row)
                           sum += improver.improve(side.vectors[row], rows[row], steps);
                         return sum;
                       });
}

struct ImplicitAlsOptions {
  int factors;
  int epochs;
  Strength strength;
  Penalties penalties;
  double meanConfidence;
  Likes likes;
};

// The defaults make the mean confidence the same whatever the weights and ratings are measured in, so they
// depend on `confidences`, which gets the interactions with their confidences less one.
Task resolve(Trainer& trainer, ImplicitAlsOptions& resolved, CsrMatrix& confidences) {
  Options& options = trainer.options;
  const RatingStatistics& ratings = trainer.ratings;
  const RatingScale scale = readRatingScale(trainer);
  co_await resolved.likes.select(trainer, scale, true);
  const CsrMatrix& interactions = resolved.likes.matrix();
  const auto size = static_cast<double>(interactions.size());
  const auto meanStrength = [&] {
    return std::max(std::accumulate(confidences.ratings.begin(), confidences.ratings.end(), 0.0) / size,
                    1e-12);
  };
  resolved.factors = options.resolveInteger("factors", 64);
  resolved.epochs = options.resolveInteger("epochs", 15);

  // A poor rating still shows interest, but adds no confidence to that. A given alpha is meant per point of
  // rating.
  const bool isPlain = (options.isGiven("alpha") && !options.isGiven("ratingFloor")) || ratings.count == 0;
  const double floor =
      isPlain ? plainFloor(trainer.scale()) : ratings.mean - kFloorDeviations * ratings.spread;
  Strength& strength = resolved.strength =
      confidence(options.resolve("ratingFloor", floor, ratings.spread), 1, 0);
  double squares = 0;
  co_await weigh(interactions, strength, confidences, squares);
  if (options.is("confidence", "log")) {
    strength.epsilon = options.resolve("epsilon", meanStrength() / 2);
    co_await weigh(interactions, strength, confidences, squares);
  }
  strength.alpha = options.resolve("alpha", kMeanConfidence / meanStrength());
  for (float& value : confidences.ratings) value *= strength.alpha;
  const double mean = resolved.meanConfidence = 1 + meanStrength();

  // A factor that only memorizes one item has a singular value of √(that item's count). A penalty just under
  // that of a typical item leaves the factors that items share. In a dense table the first factor already
  // fits much of what was touched, so the others see a smaller effective confidence.
  const double density = std::min(size / trainer.users() / trainer.items(), 0.99);
  const double effective = mean * std::sqrt(1 - density) / (1 + density * (mean - 1));
  const double perRow = 0.75 * effective * std::sqrt(typicalItemCount(trainer));
  const double perInteraction = perRow * (trainer.users() + trainer.items()) / (2 * size);
  resolved.penalties =
      resolveConfidencePenalties(options, options.is("penalize", "interactions") ? perInteraction : perRow);
}

}  // namespace

Task trainImplicitAls(Trainer& trainer) {
  ImplicitAlsOptions options{};
  CsrMatrix byUser;
  CsrMatrix byItem;
  co_await resolve(trainer, options, byUser);
  co_await transpose(byUser, byItem);
  FactorTerm& term = addRankingFactors<ConfidenceRule>(trainer, options.factors);
  term.strength = options.strength;
  options.likes.applyTo(term);
  usePenalties(term, options.penalties, false);
  const int epochs = options.epochs;
  const double totalConfidence = options.meanConfidence * static_cast<double>(byUser.size());

  co_await scatter(term.users.vectors, term.users.counts, 0,
                   0.1F / std::sqrt(static_cast<float>(term.factors())), trainer.random);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    double error = 0;
    co_await improveSide(term.items, term.users, byItem, kSteps, error);
    // The last solve of the users is what visitors will be compared with.
    co_await improveSide(term.users, term.items, byUser, epoch == epochs ? 3 * kSteps : kSteps, error);
    co_await trainer.endEpoch(epoch, epochs, std::max(error, 0.0) / totalConfidence);
  }
}

}  // namespace latentrec
