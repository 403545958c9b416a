// Koren (2008), "Factorization Meets the Neighborhood", and with time terms, Koren (2009), "Collaborative
// Filtering with Temporal Dynamics".
//
// A user's vector is z = p + Σ x / √n + Σ y. Each rating gives p and the sum of the x the same step, so a
// user's ratings are visited together, z alone is stepped, and its change is shared out afterwards.

#include <cmath>
#include <numeric>
#include <optional>

#include "linalg/parallel.hpp"
#include "linalg/products.hpp"
#include "train/descent.hpp"
#include "train/schedule.hpp"
#include "train/time_terms.hpp"

namespace latentrec {
namespace {

// The parts of z that step in full with each rating: p and the sum of the x.
constexpr float kParts = 2;

// An attribute steps as if no more users than this had it; else it would follow only the last few visited.
constexpr float kMostHolders = 10;

template <class Count>
[[gnu::noinline]] double descendRow(std::span<const Sample> samples, float* __restrict user, float& userBias,
                                    Side& items, const Step step, Count lanes) {
  const size_t stride = kLaneWidth * lanes;
  float* const vectors = items.vectors[0];
  float* const biases = items.biases.data();
  float bias = userBias;
  Lanes squares{};
#pragma GCC unroll 1
  for (const Sample sample : samples) {
    const Lanes error = step.take(user, bias, vectors + sample.item * stride, biases[sample.item],
                                  sample.target, sample.weight, lanes);
    squares += error * error;
  }
  userBias = bias;
  return squares[0];
}

template <class Count>
[[gnu::noinline]] void blendRows(Table& table, std::span<const int> rows, float keep,
                                 const float* __restrict change, Count lanes) {
  float* const first = table[0];
#pragma GCC unroll 1
  for (const int row : rows) {
    float* __restrict const values = first + static_cast<size_t>(row) * kLaneWidth * lanes;
    eachLane(lanes,
             [&](int lane, int) { store(values, lane, keep * load(values, lane) + load(change, lane)); });
  }
}

class Users {
 public:
  // p, x and y.
  Table own;
  Table implicit;
  Table attributes;

  Users(const Trainer& trainer, const Scorer& scorer)
      : own(scorer.users.vectors),
        implicit(trainer.items(), scorer.factors()),
        attributes(trainer.userAttributes().columns, scorer.factors()),
        trainer_(trainer) {
    countColumns(trainer.userAttributes(), holders_).finish();
  }

  void assemble(int user, float* vector) const {
    const Row touched = trainer_.interactions()[user];
    const Row held = trainer_.userAttributes().rowOrEmpty(user);
    std::fill_n(vector, own.stride(), 0.0F);
    addRows(vector, implicit, touched.indices, nullptr, touched.size);
    blend(vector, 1 / std::sqrt(static_cast<float>(std::max(touched.size, 1))), own[user], 1, own.lanes());
    addRows(vector, attributes, held.indices, nullptr, held.size);
  }

  // Each part decays to `keep` and gains `change`, which is overwritten.
  void shareOut(int user, float keep, float* change) {
    const int lanes = own.lanes();
    const Row touched = trainer_.interactions()[user];
    blend(own[user], keep, change, 1, lanes);
    for (const int attribute : trainer_.userAttributes().rowOrEmpty(user).touched()) {
      const float share = std::min(1.0F, kMostHolders / static_cast<float>(holders_[attribute])) / 2;
      blend(attributes[attribute], 1 - share * (1 - keep), change, share, lanes);
    }
    blend(change, 0, change, 1 / std::sqrt(static_cast<float>(touched.size)), lanes);
    withLanes(lanes, [&](auto count) { blendRows(implicit, touched.touched(), keep, change, count); });
  }

  Task serve(Scorer& scorer) const {
    scorer.items.footprints = implicit.withWidth(own.width() + 1);
    scorer.users.rule.attributes = attributes.withWidth(own.width() + 1);
    co_await parallelFor(Ranges(trainer_.interactions(), own.stride(), 4 * own.stride()),
                         [&](int begin, int end) {
                           for (int user = begin; user < end; ++user)
                             assemble(user, scorer.users.vectors[user]);
                         });
  }

 private:
  const Trainer& trainer_;
  std::vector<int> holders_;
};

}  // namespace

Task trainSvdPlusPlus(Trainer& trainer) {
  const Sparse& rated = trainer.rated();
  Scorer& scorer = trainer.addScorer(trainer.settings.integer("factors", 32), Rule::Kind::ridge);
  scorer.mean = static_cast<float>(trainer.ratings.mean);
  const Penalties penalties =
      readPenalties(trainer.settings, trainer.ratings, {{0.02F, 0.02F, 0}, {30, 10, 3}});
  usePenalties(scorer, penalties, true);
  const Descent descent(trainer, scorer, penalties, 40, 0.5);
  co_await startFactors(trainer, scorer);
  Users users(trainer, scorer);

  // Each user's ratings, shuffled, at the positions that they have in `rated`. `user` holds the rating's day.
  std::vector<Sample> samples;
  samples.reserve(rated.size());
  co_await eachRow(rated, [&](int user) {
    const Row row = rated[user];
    for (int at = 0; at < row.size; ++at) {
      samples.push_back({dayOf(row.time(at)), row.indices[at], row.ratings[at] - scorer.mean,
                         stepWeight(row.weight(at), trainer.ratings)});
    }
    trainer.random.shuffle(std::span(samples).last(row.size));
  });
  std::optional<TimeTerms> time;
  if (trainer.settings.has("bins") && !rated.times.empty()) co_await time.emplace(trainer, scorer).start();

  std::vector<int> order(trainer.users());
  std::iota(order.begin(), order.end(), 0);
  const int lanes = users.own.lanes();
  Table vectors(2, scorer.factors());
  for (int epoch = 1; epoch <= descent.epochs(); ++epoch) {
    Step step = descent.stepIn(epoch);
    step.rates[2] *= kParts;
    trainer.random.shuffle(std::span(order));
    double squares = 0;
    int work = 0;
    for (const int user : order) {
      const auto own = std::span(samples).subspan(rated.starts[user], rated.count(user));
      if (own.empty()) continue;
      users.assemble(user, vectors[0]);
      vectors.assign(1, vectors[0]);
      if (time) {
        squares += time->descend(user, own, vectors[1], step);
      } else {
        withLanes(lanes, [&](auto count) {
          squares += descendRow(own, vectors[1], scorer.users.biases[user], scorer.items, step, count);
        });
      }
      const float keep = std::pow(step.keeps[2], static_cast<float>(own.size()));
      blend(vectors[1], 1 / kParts, vectors[0], -keep / kParts, lanes);
      users.shareOut(user, keep, vectors[1]);
      if ((work += (trainer.interactions().count(user) + 8) * (lanes + 4)) < 1 << 18) continue;
      work = 0;
      co_await Pause{};
    }
    co_await descent.shrink(epoch, users.own);
    if (time) time->shrink(descent.ratesIn(epoch));
    const float keep = std::exp(-descent.ratesIn(epoch).users * penalties.shrinkage.users *
                                static_cast<float>(trainer.settings.exact("xs", 1)));
    for (int item = 0; item < trainer.items(); ++item)
      blend(users.implicit[item], keep, users.implicit[item], 0, lanes);
    co_await trainer.endEpoch(epoch, descent.epochs(), std::sqrt(squares / static_cast<double>(rated.size())),
                              [&] { return users.serve(scorer); });
  }
}

}  // namespace latentrec
