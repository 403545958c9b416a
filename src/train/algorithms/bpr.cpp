// Rendle, Freudenthaler, Gantner and Schmidt-Thieme (2009), "BPR: Bayesian Personalized Ranking from Implicit
// Feedback".

#include <algorithm>
#include <cmath>
#include <numeric>

#include "train/descent.hpp"
#include "train/strengths.hpp"

namespace latentrec {
namespace {

// Untouched items are drawn from a sample that stays in cache, and that changes with every batch of groups.
constexpr int kBatch = 1024;

// 1 for each of four items that is not in the row. The binary searches run side by side, without branches.
Lanes untouched(const Row& row, const int* items) {
  const int* found[] = {row.indices, row.indices, row.indices, row.indices};
  for (int size = row.size; size > 1; size -= size / 2) {
    for (int at = 0; at < kLaneWidth; ++at)
      found[at] += (size / 2) & ((found[at][size / 2] - items[at] - 1) >> 31);
  }
  Lanes result;
  for (int at = 0; at < kLaneWidth; ++at) result[at] = static_cast<float>(*found[at] != items[at]);
  return result;
}

// Four triples of one user. A spare one has an `isDrawn` of zero, and points at a row of zeros.
struct Triples {
  float* user;
  float* liked[kLaneWidth];
  float* other[kLaneWidth];
  Lanes isDrawn;
};

// One copy serves both uses, which keeps the download small.
[[gnu::noinline]] Lanes scores(const float* user, const float* const* items, int lanes) {
  return dotFour(user, items, lanes);
}

// Steps the user and the four pairs of items, each from the others' old values. Returns which pairs were in
// the wrong order.
Lanes ascend(const Triples& given, const Rates& rates, const Keeps& userKeeps, const Keeps& itemKeeps,
             int lanes) {
  const Lanes margins = scores(given.user, given.liked, lanes) - scores(given.user, given.other, lanes);
  // A copy, which the stores below cannot change.
  const Triples triples = given;
  float* const user = triples.user;
  const Lanes odds{std::exp(margins[0]), std::exp(margins[1]), std::exp(margins[2]), std::exp(margins[3])};
  const Lanes steps = rates.items * triples.isDrawn / (1 + odds);
  const Lanes each[] = {splat(steps[0]), splat(steps[1]), splat(steps[2]), splat(steps[3])};
  const Lanes keepUser = splat(userKeeps.after[static_cast<int>(total(triples.isDrawn)[0])]);
  const Lanes keepItem = splat(itemKeeps.after[1]);
  const Lanes ratio = splat(rates.users / rates.items);
  for (int lane = 0; lane < lanes; ++lane) {
    const Lanes p = load(user, lane);
    Lanes gradient = splat(-0.0F);
    for (int at = 0; at < kLaneWidth; ++at) {
      const Lanes liked = load(triples.liked[at], lane);
      const Lanes other = load(triples.other[at], lane);
      store(triples.liked[at], lane, keepItem * liked + each[at] * p);
      store(triples.other[at], lane, keepItem * other - each[at] * p);
      gradient += each[at] * (liked - other);
    }
    store(user, lane, keepUser * p + ratio * gradient);
  }
  return margins > 0 ? splat(0) : triples.isDrawn;
}

// Each group is a user and the position of the first of up to four of their interactions. They are mixed
// within windows of randomly chosen users, whose vectors and histories then stay in cache.
Task shuffleGroups(Trainer& trainer, std::vector<std::pair<int, int>>& groups) {
  constexpr size_t kWindow = 256;
  std::vector<int> users(trainer.users());
  std::iota(users.begin(), users.end(), 0);
  trainer.random.shuffle(std::span(users));
  co_await inRanges(users.size(), kWindow, [&](size_t begin, size_t end) {
    const size_t start = groups.size();
    for (const int user : std::span(users).subspan(begin, end - begin)) {
      for (int first = 0; first < trainer.interactions().count(user); first += kLaneWidth)
        groups.emplace_back(user, first);
    }
    trainer.random.shuffle(std::span(groups).subspan(start));
  });
}

// Where its gradient is zero, a vector is a weighted sum of those that it touched. A newcomer gets their
// plain mean, brought to the length of a trained vector.
Task matchLengths(Scorer& scorer) {
  for (Side* side : {&scorer.users, &scorer.items}) {
    double lengths = 0;
    for (int row = 0; row < side->rows(); ++row)
      lengths += std::sqrt(dot(side->vectors[row], side->vectors[row], side->vectors.lanes()));
    side->rule.length = static_cast<float>(lengths / side->rows());
    co_await Pause{};
  }
}

}  // namespace

Task trainBpr(Trainer& trainer) {
  Settings& settings = trainer.settings;
  const Sparse& interactions = trainer.interactions();
  Scorer& scorer = trainer.addScorer(settings.integer("factors", 64), Rule::Kind::average);
  const int epochs = settings.integer("epochs", defaultEpochs(trainer, 100));
  const Rates initial = settings.rates("learningRate", 0.04, 0.04, 0);
  const Rates decays = settings.rates("regularization", 0.01, 0.01, 0);
  const float deviation = 0.1F / std::sqrt(static_cast<float>(scorer.factors()));
  co_await scatter(scorer.users.vectors, scorer.users.counts, 0, deviation, trainer.random);
  co_await scatter(scorer.items.vectors, scorer.items.counts, 0, deviation, trainer.random);
  std::vector<std::pair<int, int>> groups;
  co_await shuffleGroups(trainer, groups);
  Table zeros(1, scorer.factors());
  std::vector<int> sample(kBatch);
  std::vector<Triples> batch(kBatch);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    const float share = 1 - static_cast<float>(epoch - 1) / static_cast<float>(epochs);
    const Rates rates{share * initial.users, share * initial.items, 0};
    const Keeps userKeeps(rates.users, decays.users);
    const Keeps itemKeeps(rates.items, decays.items);
    double drawn = 0;
    double wrong = 0;
    co_await inRanges(groups.size(), kBatch, [&](size_t begin, size_t end) {
      Random random(trainer.random.next());
      sample.resize(std::min<size_t>(kBatch, kLaneWidth * (end - begin)));
      for (int& item : sample) item = static_cast<int>(random.below(trainer.items()));
      // Drawing apart from stepping lets the cache misses of many searches overlap.
      for (size_t at = begin; at < end; ++at) {
        const auto [user, first] = groups[at];
        const Row row = interactions[user];
        Triples& triples = batch[at - begin];
        triples.user = scorer.users.vectors[user];
        int others[kLaneWidth];
        for (int& other : others) other = sample[random.below(sample.size())];
        triples.isDrawn =
            Lanes{0, 1, 2, 3} < static_cast<float>(row.size - first) ? untouched(row, others) : splat(0);
        for (int place = 0; place < kLaneWidth; ++place) {
          const bool isDrawn = triples.isDrawn[place] != 0;
          triples.liked[place] = isDrawn ? scorer.items.vectors[row.indices[first + place]] : zeros[0];
          triples.other[place] = isDrawn ? scorer.items.vectors[others[place]] : zeros[0];
        }
      }
      for (size_t at = 0; at < end - begin; ++at) {
        drawn += total(batch[at].isDrawn)[0];
        wrong += total(ascend(batch[at], rates, userKeeps, itemKeeps, scorer.items.vectors.lanes()))[0];
      }
    });
    co_await trainer.endEpoch(epoch, epochs, wrong / std::max(drawn, 1.0),
                              [&] { return matchLengths(scorer); });
  }
}

}  // namespace latentrec
