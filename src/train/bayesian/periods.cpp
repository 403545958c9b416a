#include "train/bayesian/periods.hpp"

#include <algorithm>
#include <numeric>

#include "data/grouping.hpp"
#include "linalg/normal_equations.hpp"
#include "linalg/products.hpp"
#include "train/bayesian/precision.hpp"

namespace latentrec {

Task Periods::start(const CsrMatrix& rated, const Standardized& data, int most) {
  int first = -(kNoDay + 1);
  int last = kNoDay;
  periods_.resize(rated.times.size());
  co_await inRanges(periods_.size(), [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) {
      const int day = periods_[at] = dayOf(rated.times[at]);
      if (day != kNoDay) first = std::min(first, day);
      last = std::max(last, day);
    }
  });
  if (last <= first || most < 2) co_return;
  calendar_.firstDay = first;
  calendar_.lastDay = last;
  calendar_.binBiases = DenseMatrix(rated.columns, std::min(most, last - first + 1));
  std::vector<int> users(calendar_.binBiases.width());
  std::vector<int> lastUsers(users.size(), -1);
  co_await eachRow(rated, [&](int user) {
    for (int& period : std::span(periods_).subspan(rated.starts[user], rated.count(user))) {
      period = period == kNoDay ? -1 : calendar_.binOf(period);
      if (period >= 0 && std::exchange(lastUsers[period], user) != user) ++users[period];
    }
  });
  // The factors of a period with fewer users would be those people's own tastes, and would be published.
  constexpr int kFewestUsers = 5;
  co_await inRanges(periods_.size(), [&](size_t begin, size_t end) {
    for (int& period : std::span(periods_).subspan(begin, end - begin)) {
      if (period >= 0 && users[period] < kFewestUsers) period = -1;
    }
  });
  ratings_ = data.byUser.ratings;
}

// What the normal equations of the periods are made of, with a row for each period.
struct Periods::Sums {
  // By item: Σ weight, and Σ weight · residual.
  DenseMatrix weights;
  DenseMatrix residuals;
  // By factor, with s the variance of the item's: Σ weight · s, and Σ weight · s · the user's factor. Without
  // them a period would lean on factors that were themselves fitted to its ratings.
  DenseMatrix variances;
  DenseMatrix overlaps;
};

Task Periods::solve(const DenseMatrix& itemFactors, const Sums& sums, float noisePrecision) {
  const int factors = itemFactors.width();
  std::vector<int> items(itemFactors.rows());
  std::iota(items.begin(), items.end(), 0);
  NormalEquations equations(factors + 1);
  Vector solution(padded(factors + 1));
  Vector products(padded(itemFactors.rows()));
  PrecisionEstimate ofFactors{factorPrecision_};
  PrecisionEstimate ofBiases{biasPrecision_};
  for (int period = 0; period < sums.weights.rows(); ++period) {
    equations.reset({});
    equations.add(itemFactors, items.data(), sums.weights[period], sums.residuals[period],
                  itemFactors.rows());
    for (int factor = 0; factor < factors; ++factor)
      equations.addPenalty(factor, factorPrecision_ / noisePrecision + sums.variances[period][factor],
                           -sums.overlaps[period][factor]);
    equations.addPenalty(factors, biasPrecision_ / noisePrecision, 0);
    equations.solve(solution.data());
    for (int unknown = 0; unknown <= factors; ++unknown) {
      Vector unit(solution.size());
      unit[unknown] = 1;
      equations.applyInverse(unit.data());
      (unknown < factors ? ofFactors : ofBiases).add(solution[unknown], unit[unknown] / noisePrecision);
    }
    dotRows(products.data(), itemFactors, items.data(), itemFactors.rows(), solution.data());
    for (const int item : items) calendar_.binBiases[item][period] = products[item] + solution[factors];
    co_await Pause{};
  }
  factorPrecision_ = ofFactors.revised();
  biasPrecision_ = ofBiases.revised();
}

Task Periods::update(const DenseMatrix& users, const Posterior& items, float noisePrecision,
                     Standardized& data) {
  CsrMatrix& byUser = data.byUser;
  const int factors = items.means.width() - 1;
  const DenseMatrix itemFactors = items.means.withWidth(factors);
  const Row all = byUser.view();
  DenseMatrix variances(items.means.rows(), factors);
  DenseMatrix covariance(factors + 1, factors + 1);
  co_await eachRow(data.byItem, [&](int item) {
    items.readCovariance(item, covariance);
    for (int factor = 0; factor < factors; ++factor) variances[item][factor] = covariance[factor][factor];
  });
  const int count = calendar_.binBiases.width();
  Sums sums{{count, items.means.rows()}, {count, items.means.rows()}, {count, factors}, {count, factors}};
  co_await eachRow(byUser, [&](int user) {
    for (auto at = static_cast<int>(byUser.starts[user]); at < static_cast<int>(byUser.starts[user + 1]);
         ++at) {
      if (periods_[at] < 0) continue;
      const int item = all.indices[at];
      const float fitted = users[user][factors] + items.means[item][factors] +
                           dot(users[user], itemFactors[item], itemFactors.packets());
      sums.weights[periods_[at]][item] += all.weight(at);
      sums.residuals[periods_[at]][item] += ratings_[at] - all.weight(at) * fitted;
      for (int packet = 0; packet < variances.packets(); ++packet) {
        const Packet variance = all.weight(at) * load(variances[item], packet);
        store(sums.variances[periods_[at]], packet, load(sums.variances[periods_[at]], packet) + variance);
        store(sums.overlaps[periods_[at]], packet,
              load(sums.overlaps[periods_[at]], packet) + variance * load(users[user], packet));
      }
    }
  });
  co_await solve(itemFactors, sums, noisePrecision);

  data.energy = 0;
  co_await inRanges(byUser.size(), [&](size_t begin, size_t end) {
    for (auto at = static_cast<int>(begin); at < static_cast<int>(end); ++at) {
      const float effect = periods_[at] < 0 ? 0 : calendar_.binBiases[all.indices[at]][periods_[at]];
      const float rating = byUser.ratings[at] = ratings_[at] - all.weight(at) * effect;
      data.energy += rating * rating / std::max(all.weight(at), 1e-30F);
    }
  });
  co_await transpose(byUser, data.byItem = CsrMatrix());
}

Calendar Periods::calendar(float spread) const {
  Calendar served = calendar_;
  served.binBiases.scale(spread);
  return served;
}

}  // namespace latentrec
