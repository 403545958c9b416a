// Rendle, Freudenthaler, Gantner and Schmidt-Thieme (2009), "BPR: Bayesian Personalized Ranking from Implicit
// Feedback".

#include <algorithm>
#include <cmath>

#include "train/descent.hpp"
#include "train/strengths.hpp"

namespace latentrec {
namespace {

struct Triple {
  int user;
  int liked;
  int other;
};

// Triples are drawn in batches, apart from the steps, so that neither waits for the other's cache misses.
constexpr int kBatch = 4096;

bool contains(const Row& row, int item) {
  const int* first = row.indices;
  for (int size = row.size; size > 1; size -= size / 2) first += first[size / 2] <= item ? size / 2 : 0;
  return *first == item;
}

// Returns the number of triples that were in the wrong order.
template <class Count>
[[gnu::noinline]] int ascend(std::span<const Triple> triples, Scorer& scorer, Rates rates, Rates keeps,
                             Count lanes) {
  const size_t stride = kLaneWidth * lanes;
  float* const users = scorer.users.vectors[0];
  float* const items = scorer.items.vectors[0];
  int wrong = 0;
#pragma GCC unroll 1
  for (const Triple triple : triples) {
    float* __restrict const user = users + triple.user * stride;
    float* __restrict const liked = items + triple.liked * stride;
    float* __restrict const other = items + triple.other * stride;
    const float margin = total(sumOfLanes(
        lanes, [&](int lane) { return load(user, lane) * (load(liked, lane) - load(other, lane)); }))[0];
    const float doubt = 1 / (1 + std::exp(margin));
    wrong += margin > 0 ? 0 : 1;
    eachLane(lanes, [&](int lane, int) {
      const Lanes p = load(user, lane);
      const Lanes qi = load(liked, lane);
      const Lanes qj = load(other, lane);
      store(user, lane, keeps.users * p + rates.users * doubt * (qi - qj));
      store(liked, lane, keeps.items * qi + rates.items * doubt * p);
      store(other, lane, keeps.items * qj - rates.items * doubt * p);
    });
  }
  return wrong;
}

}  // namespace

Task trainBpr(Trainer& trainer) {
  Settings& settings = trainer.settings;
  const Sparse& interactions = trainer.interactions();
  Scorer& scorer = trainer.addScorer(settings.integer("factors", 64), Rule::Kind::confidence);
  const int epochs = settings.integer("epochs", defaultEpochs(trainer, 100));
  const double support = static_cast<double>(interactions.size()) / (trainer.users() + trainer.items());
  const Rates initial = settings.rates("learningRate", 0.05, 0.05, 0);
  const double decay = std::min(0.1 / std::sqrt(support), 0.1);
  const Rates decays = settings.rates("regularization", decay, decay, 0);
  const auto deviation = static_cast<float>(settings.exact("init", 0.1) / std::sqrt(scorer.factors()));
  co_await scatter(scorer.users.vectors, scorer.users.counts, 0, deviation, trainer.random);
  co_await scatter(scorer.items.vectors, scorer.items.counts, 0, deviation, trainer.random);

  // A visitor is fitted by least squares, which for two classes points the same way as the logistic fit.
  scorer.strength.alpha = static_cast<float>(settings.exact("conf", 3));
  const auto penalty = static_cast<float>(settings.exact("pen", 1));
  usePenalties(scorer, {{}, {penalty * trainer.items(), penalty * trainer.users(), 0}}, false);

  std::vector<Triple> pairs;
  pairs.reserve(interactions.size());
  co_await eachRow(interactions, [&](int user) {
    for (const int item : interactions[user].touched()) {
      pairs.push_back({user, item, 0});
      std::swap(pairs.back(), pairs[trainer.random.below(pairs.size())]);
    }
  });
  std::vector<Triple> batch;
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    const auto share =
        static_cast<float>(1 - settings.exact("anneal", 0.9) * (epoch - 1) / std::max(epochs - 1, 1));
    const Rates rates{share * initial.users, share * initial.items, 0};
    const Rates keeps{std::max(1 - rates.users * decays.users, 0.0F),
                      std::max(1 - rates.items * decays.items, 0.0F), 0};
    double drawn = 0;
    double wrong = 0;
    for (size_t begin = 0; begin < pairs.size(); begin += kBatch) {
      batch.clear();
      for (size_t at = begin; at < std::min(begin + kBatch, pairs.size()); ++at) {
        const auto other = static_cast<int>(trainer.random.below(trainer.items()));
        if (!contains(interactions[pairs[at].user], other))
          batch.push_back({pairs[at].user, pairs[at].liked, other});
      }
      drawn += static_cast<double>(batch.size());
      wrong += ascend(batch, scorer, rates, keeps, scorer.items.vectors.lanes());
      co_await Pause{};
    }
    co_await trainer.endEpoch(epoch, epochs, wrong / std::max(drawn, 1.0));
  }
}

}  // namespace latentrec
