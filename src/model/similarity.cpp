#include <algorithm>
#include <cmath>

#include "model/serving.hpp"

namespace latentrec {
namespace {

// A row with this many interactions gets half of its cosine, because few of them point anywhere by chance.
constexpr float kHalfTrust = 5;

// Cosines of `query` with the rows of `side`, each factor weighted by `metric`. Where there are no factors,
// closeness of bias stands in.
Lists nearest(const Side& side, Vector query, const Vector& metric, int itself, const Selection& selection,
              int leastCount) {
  const int lanes = side.vectors.lanes();
  const auto product = [&](const float* a, const float* b) {
    return total(sumOfLanes(
        lanes, [&](int lane) { return load(a, lane) * load(metric.data(), lane) * load(b, lane); }))[0];
  };
  // Without biases, every vector holds the mean rating, and only what is left tells them apart.
  const bool isCentred = side.rule.kind == Rule::Kind::ridge && !side.rule.isBiased;
  Vector centred(query.size());
  if (isCentred) addScaled(query.data(), side.rule.centre.data(), -1, lanes);
  const float norm = std::sqrt(product(query.data(), query.data()));
  const float bias = query[side.factors()];
  float widest = 0;
  for (int row = 0; row < side.rows() && lanes == 0; ++row)
    widest = std::max(widest, std::abs(side.biases[row] - bias));

  const std::vector<uint8_t> blocked = selection.blocked(side.rows());
  TopList top(selection.count);
  for (int row = 0; row < side.rows(); ++row) {
    if (row == itself || blocked[row] != 0 || side.counts[row] < leastCount) continue;
    if (lanes == 0) {
      top.offer(row, widest > 0 ? 1 - std::abs(side.biases[row] - bias) / widest : 0);
      continue;
    }
    const float* vector = side.vectors[row];
    if (isCentred) {
      for (int lane = 0; lane < lanes; ++lane)
        store(centred.data(), lane, load(vector, lane) - load(side.rule.centre.data(), lane));
      vector = centred.data();
    }
    const float cosine = product(query.data(), vector) / (norm * std::sqrt(product(vector, vector)));
    const auto count = static_cast<float>(side.counts[row]);
    top.offer(row,
              std::isfinite(cosine) ? std::clamp(cosine, -1.0F, 1.0F) * count / (count + kHalfTrust) : 0);
  }
  Lists lists;
  lists.add(top.take());
  return lists;
}

Vector evenMetric(int factors) {
  Vector metric(padded(factors + 1));
  std::fill_n(metric.begin(), factors, 1.0F);
  return metric;
}

}  // namespace

Lists similarItems(const Model& model, int item, const Selection& selection) {
  const Scorer& scorer = model.ranker();
  Vector query;
  scorer.items.read(item, query);
  // The default ranker keeps its singular values' shrinkage on the users' side; weak factors must still count
  // less.
  const bool isSpectral = scorer.users.rule.kind == Rule::Kind::spectral;
  return nearest(scorer.items, query, isSpectral ? scorer.users.rule.gain : evenMetric(scorer.factors()),
                 item, selection, 0);
}

Lists similarUsers(const Model& model, const Person& person, const Selection& selection) {
  Taste taste(model.ranker());
  taste.become(person, kAbsent);
  return nearest(model.ranker().users, taste.values(), evenMetric(model.ranker().factors()), person.user,
                 selection, 1);
}

}  // namespace latentrec
