// Item-based nearest neighbours (Sarwar et al., 2001; Koren, 2010).

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/terms/neighbours.hpp"
#include "model/terms/trend.hpp"
#include "train/blend/rule.hpp"
#include "train/factors/factor_terms.hpp"
#include "train/neighbours/nearest.hpp"
#include "train/preferences.hpp"

namespace latentrec {
namespace {

Task trainOnRatings(Trainer& trainer) {
  constexpr int kNeighbours = 200;
  // Koren's.
  constexpr float kShrinkage = 100;
  // A smaller table has fewer common users to a pair, and so smaller weights, and its damping falls with
  // them.
  constexpr double kDamping = 0.03;
  constexpr double kManyRatings = 50'000;
  // As in baseline.
  constexpr float kPseudoRatings = 5;
  const double damping = kDamping * std::min(static_cast<double>(trainer.ratings.count) / kManyRatings, 1.0);
  const int neighbours = trainer.options.resolveInteger("neighbours", kNeighbours);
  co_await fitNeighbourMean(trainer, {PairMeasure::Kind::correlation, kShrinkage, neighbours},
                            static_cast<float>(damping), kPseudoRatings);
}

// The interactions that are not dislikes, with their strengths for ratings.
Task findLikes(const CsrMatrix& interactions, const Strength& strength, CsrMatrix& likes) {
  CsrMatrix all;
  double energy = 0;
  co_await weigh(interactions, strength, all, energy);
  if (std::ranges::all_of(all.ratings, [](float value) { return value > 0; })) {
    likes = std::move(all);
  } else {
    co_await keepEntries(
        all, [](float value) { return value > 0; }, likes);
  }
}

// Calls `visit(count, item, value)` for each entry, where `count` is the size of its user's row.
template <class Visit>
Task eachValue(CsrMatrix& likes, Visit visit) {
  co_await eachRow(likes, [&](int user) {
    const auto count = static_cast<float>(likes.count(user));
    for (uint32_t at = likes.starts[user]; at < likes.starts[user + 1]; ++at)
      visit(count, likes.indices[at], likes.ratings[at]);
  });
}

// Makes the dot product of two items' columns their cosine. A busy user says less of each pair, and an item
// with few users is not like any other for certain.
Task scaleForCosines(CsrMatrix& likes) {
  constexpr float kPseudoSquare = 1;
  Vector squares(likes.columns, kPseudoSquare);
  co_await eachValue(likes, [&](float count, int item, float& value) {
    value /= std::sqrt(std::sqrt(count));
    squares[item] += value * value;
  });
  co_await eachValue(likes,
                     [&](float /*count*/, int item, float& value) { value /= std::sqrt(squares[item]); });
}

// Okapi BM25, with items as documents and users as words.
Task scaleForBm25(CsrMatrix& likes) {
  constexpr float kSaturation = 1.2F;
  constexpr float kLengthShare = 0.75F;
  Vector lengths(likes.columns);
  co_await eachValue(likes, [&](float /*count*/, int item, float value) { lengths[item] += value; });
  const auto items = static_cast<float>(likes.columns);
  const auto meanLength = static_cast<float>(std::accumulate(lengths.begin(), lengths.end(), 0.0) / items);
  co_await eachValue(likes, [&](float count, int item, float& value) {
    const float rarity = std::log1p((items - count + 0.5F) / (count + 0.5F));
    const float length = 1 - kLengthShare + kLengthShare * lengths[item] / meanLength;
    value *= rarity * (kSaturation + 1) / (value + kSaturation * length);
  });
}

// Gives a term of a blend one signal, whatever the query.
void useSignal(Term& term, int signal, float weight) {
  term.signalWeights = DenseMatrix(kWeightRows, static_cast<int>(term.signalNames().size()));
  for (int row = 0; row < kWeightRows; ++row) term.signalWeights[row][signal] = weight;
}

// Popularity orders the items that are no entry's neighbour.
Task addTieBreak(TermSum& blend, CsrMatrix& likes) {
  auto& term = blend.add<TrendTerm>();
  useSignal(term, TrendTerm::kPopular, 3e-3F);
  term.rates = Vector(kHorizons);
  term.leastSum = term.priorEvents = term.meanSquare = 1;
  for (Vector& sums : term.sums) sums.assign(likes.columns, 0);
  co_await eachValue(likes,
                     [&](float /*count*/, int item, float value) { term.sums[kWhole][item] += value; });
  term.refresh();
}

Task trainRanker(Trainer& trainer) {
  constexpr int kNeighbours = 50;
  const int neighbours = trainer.options.resolveInteger("neighbours", kNeighbours);
  TermSum& blend = trainer.model.ranker;
  double dislikes = 0;
  blend.blend = blendRule(preferences(trainer, dislikes));
  trainer.model.novelty.exponent = kNoveltyExponent;
  auto& term = blend.add<NeighbourTerm>();
  useSignal(term, NeighbourTerm::kWithWhole, 100);

  CsrMatrix likes;
  co_await findLikes(trainer.interactions(), blend.blend->strength, likes);
  co_await addTieBreak(blend, likes);
  if (trainer.options.is("similarity", "bm25")) {
    co_await scaleForBm25(likes);
  } else {
    co_await scaleForCosines(likes);
  }
  co_await compareItems(trainer, likes, {PairMeasure::Kind::product, 0, neighbours}, term.table);

  term.measure = trainer.options.is("similarity", "bm25") ? NeighbourTerm::Measure::other
                                                          : NeighbourTerm::Measure::cosine;
  term.together = std::exchange(term.table.weights, {});
  term.after.resize(term.together.size());
  for (const float users : std::exchange(term.table.ratings, {}))
    term.missingUsers.push_back(kLeastPairUsers - static_cast<int>(std::min<float>(users, kLeastPairUsers)));
  // No similarity is then above 1, so the term's logarithm is nearly a straight line.
  term.gain = 1 / std::accumulate(term.together.begin(), term.together.end(), 1.0F,
                                  [](float a, float b) { return std::max(a, b); });
  co_await trainer.endEpoch(1, 1, 0);
}

}  // namespace

Task trainItemKnn(Trainer& trainer) {
  const bool onlyRanks =
      trainer.options.is("similarity", "cosine") || trainer.options.is("similarity", "bm25");
  return onlyRanks || trainer.ratings.count == 0 ? trainRanker(trainer) : trainOnRatings(trainer);
}

}  // namespace latentrec
