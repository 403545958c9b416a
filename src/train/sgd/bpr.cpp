// Rendle, Freudenthaler, Gantner and Schmidt-Thieme (2009), "BPR: Bayesian Personalized Ranking from Implicit
// Feedback".

#include <algorithm>
#include <cmath>
#include <numeric>

#include "train/factors/dislikes.hpp"
#include "train/preferences.hpp"
#include "train/sgd/descent.hpp"

namespace latentrec {
namespace {

// Untouched items are drawn from a sample that stays in cache, and that changes with every batch of groups.
constexpr int kBatch = 1024;

// 1 for each of four items that is not in the row. The binary searches run side by side, without branches.
Packet untouched(const Row& row, const int* items) {
  const int* found[] = {row.indices, row.indices, row.indices, row.indices};
  for (int size = row.size; size > 1; size -= size / 2) {
    for (int at = 0; at < kPacketSize; ++at)
      found[at] += (size / 2) & ((found[at][size / 2] - items[at] - 1) >> 31);
  }
  Packet result;
  for (int at = 0; at < kPacketSize; ++at) result[at] = static_cast<float>(*found[at] != items[at]);
  return result;
}

// Four triples of one user. A spare one has an `isDrawn` of zero, and points at a row of zeros.
struct Triples {
  float* user;
  float* liked[kPacketSize];
  float* other[kPacketSize];
  Packet isDrawn;
};

// Steps the user and the four pairs of items, each from the others' old values. Returns which pairs were in
// the wrong order.
Packet ascend(const Triples& given, const Rates& rates, const Decay& userDecay, const Decay& itemDecay,
              int packets) {
  const Packet margins =
      dotFour(given.user, given.liked, packets) - dotFour(given.user, given.other, packets);
  // A copy, which the stores below cannot change.
  const Triples triples = given;
  float* const user = triples.user;
  const Packet odds{std::exp(margins[0]), std::exp(margins[1]), std::exp(margins[2]), std::exp(margins[3])};
  const Packet steps = rates.items * triples.isDrawn / (1 + odds);
  const Packet each[] = {splat(steps[0]), splat(steps[1]), splat(steps[2]), splat(steps[3])};
  const Packet keepUser = splat(userDecay.after[static_cast<int>(total(triples.isDrawn)[0])]);
  const Packet keepItem = splat(itemDecay.after[1]);
  const Packet ratio = splat(rates.users / rates.items);
  for (int packet = 0; packet < packets; ++packet) {
    const Packet p = load(user, packet);
    Packet gradient = splat(-0.0F);
    for (int at = 0; at < kPacketSize; ++at) {
      const Packet liked = load(triples.liked[at], packet);
      const Packet other = load(triples.other[at], packet);
      store(triples.liked[at], packet, keepItem * liked + each[at] * p);
      store(triples.other[at], packet, keepItem * other - each[at] * p);
      gradient += each[at] * (liked - other);
    }
    store(user, packet, keepUser * p + ratio * gradient);
  }
  return margins > 0 ? splat(0) : triples.isDrawn;
}

// Each group is a user and the position of the first of up to four of their interactions. They are mixed
// within windows of randomly chosen users, whose vectors and histories then stay in cache.
Task shuffleGroups(Trainer& trainer, const CsrMatrix& interactions,
                   std::vector<std::pair<int, int>>& groups) {
  constexpr size_t kWindow = 256;
  std::vector<int> users(trainer.users());
  std::iota(users.begin(), users.end(), 0);
  trainer.random.shuffle(std::span(users));
  co_await inRanges(users.size(), kWindow, [&](size_t begin, size_t end) {
    const size_t start = groups.size();
    for (const int user : std::span(users).subspan(begin, end - begin)) {
      for (int first = 0; first < interactions.count(user); first += kPacketSize)
        groups.emplace_back(user, first);
    }
    trainer.random.shuffle(std::span(groups).subspan(start));
  });
}

// Where its gradient is zero, a vector is a weighted sum of those that it touched. A newcomer gets their
// plain mean, brought to the length of a trained vector.
Task matchLengths(FactorTerm& term) {
  for (Side* side : {&term.users, &term.items}) {
    double lengths = 0;
    for (int row = 0; row < side->rows(); ++row)
      lengths += std::sqrt(dot(side->vectors[row], side->vectors[row], side->vectors.packets()));
    side->ruleAs<AverageRule>().length = static_cast<float>(lengths / side->rows());
    co_await Pause{};
  }
}

struct BprOptions {
  int factors;
  int epochs;
  Rates learningRate;
  Rates regularization;
};

BprOptions resolve(Trainer& trainer) {
  Options& options = trainer.options;
  return {options.resolveInteger("factors", 64),
          options.resolveInteger("epochs", defaultEpochs(trainer, 100)),
          trainer.resolveLearningRate(0.04, 0.04, 0), options.resolveRates("regularization", 0.01, 0.01, 0)};
}

}  // namespace

Task trainBpr(Trainer& trainer) {
  const BprOptions options = resolve(trainer);
  const RatingScale scale = readRatingScale(trainer);
  Likes likes;
  co_await likes.select(trainer, scale, false);
  const CsrMatrix& interactions = likes.matrix();
  FactorTerm& term = addRankingFactors<AverageRule>(trainer, options.factors);
  term.strength.ofRatedWeight = term.strength.ofWeight = weightCurve(trainer);
  likes.applyTo(term);
  // A new item that hardly anyone has touched must not score as high as the popular ones.
  term.items.ruleAs<AverageRule>().halfLengthCount = 3;
  const float deviation = 0.1F / std::sqrt(static_cast<float>(term.factors()));
  co_await scatter(term.users.vectors, term.users.counts, 0, deviation, trainer.random);
  co_await scatter(term.items.vectors, term.items.counts, 0, deviation, trainer.random);
  std::vector<std::pair<int, int>> groups;
  co_await shuffleGroups(trainer, interactions, groups);
  DenseMatrix zeros(1, term.factors());
  std::vector<int> sample(kBatch);
  std::vector<Triples> batch(kBatch);
  for (int epoch = 1; epoch <= options.epochs; ++epoch) {
    const float share = 1 - static_cast<float>(epoch - 1) / static_cast<float>(options.epochs);
    const Rates rates{share * options.learningRate.users, share * options.learningRate.items, 0};
    const Decay userDecay(rates.users, options.regularization.users);
    const Decay itemDecay(rates.items, options.regularization.items);
    double drawn = 0;
    double wrong = 0;
    co_await inRanges(groups.size(), kBatch, [&](size_t begin, size_t end) {
      Random random(trainer.random.next());
      sample.resize(std::min<size_t>(kBatch, kPacketSize * (end - begin)));
      for (int& item : sample) item = static_cast<int>(random.below(trainer.items()));
      // Drawing apart from stepping lets the cache misses of many searches overlap.
      for (size_t at = begin; at < end; ++at) {
        const auto [user, first] = groups[at];
        const Row row = interactions[user];
        Triples& triples = batch[at - begin];
        triples.user = term.users.vectors[user];
        int others[kPacketSize];
        for (int& other : others) other = sample[random.below(sample.size())];
        triples.isDrawn =
            Packet{0, 1, 2, 3} < static_cast<float>(row.size - first) ? untouched(row, others) : splat(0);
        for (int place = 0; place < kPacketSize; ++place) {
          const bool isDrawn = triples.isDrawn[place] != 0;
          triples.liked[place] = isDrawn ? term.items.vectors[row.indices[first + place]] : zeros[0];
          triples.other[place] = isDrawn ? term.items.vectors[others[place]] : zeros[0];
        }
      }
      for (size_t at = 0; at < end - begin; ++at) {
        drawn += total(batch[at].isDrawn)[0];
        wrong += total(ascend(batch[at], rates, userDecay, itemDecay, term.items.vectors.packets()))[0];
      }
    });
    co_await trainer.endEpoch(epoch, options.epochs, wrong / std::max(drawn, 1.0),
                              [&] { return matchLengths(term); });
  }
}

}  // namespace latentrec
