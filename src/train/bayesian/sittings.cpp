// The gains are a non-negative regression of each rating's residual on the sums of the user's other
// residuals.

#include "train/bayesian/sittings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/normal_equations.hpp"
#include "linalg/products.hpp"

namespace latentrec {
namespace {

constexpr int kSpans = Sittings::kSpans;
// About 97 days, which makes the shortest 4 seconds.
constexpr float kLongestSpan = 4000.0F * (1 << 21);
// The residuals near a time are averaged with this many zeros.
constexpr float kPseudoRatings = 5;
// Enough ratings for eight gains. From more, only some users are taken.
constexpr size_t kSampleSize = 100'000;
// The prior variance of a gain, and the most that they may come to together.
constexpr float kGainVariance = 0.25F;
constexpr float kLargestTotal = 2.5F;
// The squared error that the gains must remove, in units of one rating's. By chance they remove about 4.
constexpr double kLeastEvidence = 25;

class GainRegression {
 public:
  GainRegression(const FactorTerm& term, const Sittings& sittings)
      : term_(term), rule_(term.users.ruleAs<RidgeRule>()), sittings_(sittings), moments_(kSpans) {}

  void addUser(int user, const Row& ratings);
  // Empty without enough evidence.
  Vector solve();

 private:
  const FactorTerm& term_;
  const RidgeRule& rule_;
  const Sittings& sittings_;
  NormalEquations equations_{kSpans};
  ResidualSums sums_;
  // Σ weight · residual · features, Σ weight · residual², and how many residuals there are.
  Vector moments_;
  double squares_ = 0;
  double count_ = 0;
};

// A rating has drawn its user's bias toward itself, and so has pushed their other residuals the other way.
// That is taken back, as if the rating had been held out.
void GainRegression::addUser(int user, const Row& ratings) {
  Vector values;
  term_.users.read(user, values);
  const Entries dated = term_.datedResiduals(values, ratings);
  const Row row = dated.view();
  if (row.size < 2) return;
  sums_.reset(sittings_, row);
  Vector weights(row.size);
  for (int at = 0; at < row.size; ++at) weights[at] = row.weight(at);
  const float biasPrecision = sumOf(weights.data(), row.size) + rule_.penalty.perRow[term_.factors()];
  DenseMatrix features(row.size, kSpans);
  Vector targets(row.size);
  for (int at = 0; at < row.size; ++at) {
    const float own = targets[at] = weights[at] * row.ratings[at];
    const float pull = own / std::max(biasPrecision - weights[at], 1e-3F * biasPrecision);
    const ResidualSums::Sums sums = sums_.at(row.times[at]);
    for (int span = 0; span < kSpans; ++span) {
      const float others = std::max(sums[span + kSpans] - weights[at], 0.0F);
      features[at][span] = (sums[span] - own + others * pull) / (others + sittings_.shrinkage);
    }
    squares_ += own * row.ratings[at];
  }
  count_ += row.size;
  std::vector<int> positions(row.size);
  std::iota(positions.begin(), positions.end(), 0);
  equations_.add(features, positions.data(), weights.data(), targets.data(), row.size);
  addRows(moments_.data(), features, nullptr, targets.data(), row.size);
}

Vector GainRegression::solve() {
  const double variance = squares_ / std::max(count_, 1.0);
  for (int span = 0; span < kSpans; ++span) equations_.addPenalty(span, rule_.noise / kGainVariance, 0);
  Vector gains(kSpans);
  equations_.solveNonNegative(gains.data());
  const float removed = dot(gains.data(), moments_.data(), packetsFor(kSpans));
  if (!(removed > kLeastEvidence * variance)) return {};
  // A fit shrinks the residuals of its own ratings by about their variance over that of the noise.
  const float unshrink = std::max(static_cast<float>(rule_.noise / variance), 1.0F);
  const float scale = std::min(unshrink, kLargestTotal / sumOf(gains.data(), kSpans));
  for (float& gain : gains) gain *= scale;
  return gains;
}

}  // namespace

Task fitSittings(FactorTerm& term, const CsrMatrix& rated, float typicalWeight) {
  if (rated.times.empty()) co_return;
  Sittings sittings{kLongestSpan, kPseudoRatings * typicalWeight};
  GainRegression regression(term, sittings);
  // A user is taken while the sample is no more than its share of the ratings so far.
  uint64_t taken = 0;
  for (int user = 0; user < rated.rows(); ++user) {
    if (taken * rated.size() > uint64_t{rated.starts[user]} * kSampleSize) continue;
    regression.addUser(user, rated[user]);
    taken += rated.count(user);
    co_await Pause{};
  }
  sittings.gains = regression.solve();
  term.sittings = sittings.isUsed() ? sittings : Sittings();
}

}  // namespace latentrec
