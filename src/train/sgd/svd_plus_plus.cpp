// Koren (2008), "Factorization Meets the Neighborhood", and with time terms, Koren (2009), "Collaborative
// Filtering with Temporal Dynamics".
//
// A user's vector is z = p + Σ x / √n + Σ y. Each rating gives p and the sum of the x the same step, so a
// user's ratings are visited together, z alone is stepped, and its change is shared out afterwards.

#include <cmath>
#include <numeric>
#include <optional>

#include "data/grouping.hpp"
#include "linalg/products.hpp"
#include "runtime/parallel.hpp"
#include "train/factors/cold_start.hpp"
#include "train/sgd/descent.hpp"
#include "train/sgd/time_effects.hpp"

namespace latentrec {
namespace {

// The parts of z that step in full with each rating: p and the sum of the x.
constexpr float kParts = 2;

// An attribute steps as if no more users than this had it; else it would follow only the last few visited.
constexpr float kMostHolders = 10;

// The x are shared by many users, so they need only this share of the pull that p gets.
constexpr float kImplicitShrinkage = 0.3F;

// In ratings times vectors.
constexpr int kWorkPerPause = 1 << 18;

// Each user's ratings in shuffled groups. A group's `user` is 0, the row of the one vector that is stepped.
Task groupRatings(Trainer& trainer, float offset, std::vector<std::vector<Group>>& groups) {
  const float heavyWeight = trainer.ratings.heavyWeight;
  co_await eachRow(trainer.rated(), [&](int user) {
    const Row row = trainer.rated()[user];
    std::vector<Group>& own = groups.emplace_back(packetsFor(row.size));
    for (int first = 0; first < row.size; first += kPacketSize)
      own[first / kPacketSize] =
          groupOf(0, row, first, std::min(row.size - first, kPacketSize), offset, heavyWeight);
    trainer.random.shuffle(std::span(own));
  });
}

class Users {
 public:
  // p, x and y.
  DenseMatrix own;
  DenseMatrix implicit;
  DenseMatrix attributes;

  Users(const Trainer& trainer, const FactorTerm& term)
      : own(term.users.vectors),
        implicit(trainer.items(), term.factors()),
        attributes(trainer.userAttributes().columns, term.factors()),
        trainer_(trainer) {
    countColumns(trainer.userAttributes(), holders_).finish();
  }

  void assemble(int user, float* vector) const {
    const Row touched = trainer_.interactions()[user];
    const Row held = trainer_.userAttributes().rowOrEmpty(user);
    std::fill_n(vector, own.stride(), 0.0F);
    addRows(vector, implicit, touched.indices, nullptr, touched.size);
    axpby(vector, 1 / std::sqrt(static_cast<float>(std::max(touched.size, 1))), own[user], 1, own.packets());
    addRows(vector, attributes, held.indices, nullptr, held.size);
  }

  // Each part decays to `keep` and gains `change`, which is overwritten.
  void shareOut(int user, float keep, float* change) {
    const int packets = own.packets();
    const Row touched = trainer_.interactions()[user];
    axpby(own[user], keep, change, 1, packets);
    for (const int attribute : trainer_.userAttributes().rowOrEmpty(user).touched()) {
      const float share = std::min(1.0F, kMostHolders / static_cast<float>(holders_[attribute])) / 2;
      axpby(attributes[attribute], 1 - share * (1 - keep), change, share, packets);
    }
    axpby(change, 0, change, 1 / std::sqrt(static_cast<float>(touched.size)), packets);
    axpbyRows(implicit, touched.indices, touched.size, keep, change);
  }

  Task serve(FactorTerm& term) const {
    term.items.implicitFactors = implicit.withWidth(own.width() + 1);
    term.users.ruleAs<RidgeRule>().attributeWeights = attributes.withWidth(own.width() + 1);
    co_await parallelFor(Ranges(trainer_.interactions().starts, own.stride(), 4 * own.stride()),
                         [&](int begin, int end) {
                           for (int user = begin; user < end; ++user)
                             assemble(user, term.users.vectors[user]);
                         });
    if (!attributes.empty()) co_await fitColdStart(term.users, trainer_.userAttributes());
  }

 private:
  const Trainer& trainer_;
  std::vector<int> holders_;
};

struct SvdPlusPlusOptions {
  int factors;
  DescentOptions descent;
};

SvdPlusPlusOptions resolve(Trainer& trainer) {
  constexpr Penalties kDefaults{{0.012F, 0.012F, 0}, {14, 6, 3}};
  const Penalties penalties = resolvePenalties(trainer.options, trainer.ratings, kDefaults);
  return {trainer.options.resolveInteger("factors", 32),
          DescentOptions::resolve(trainer, penalties, true, 0.5)};
}

Task train(Trainer& trainer, bool hasTimeEffects) {
  const SvdPlusPlusOptions options = resolve(trainer);
  const Penalties& penalties = options.descent.penalties;
  const int epochs = options.descent.epochs;
  const CsrMatrix& rated = trainer.rated();
  FactorTerm& term = addRatingFactors(trainer, options.factors);
  term.mean = static_cast<float>(trainer.ratings.mean);
  usePenalties(term, penalties, true);
  Descent descent(term, options.descent);
  co_await startFactors(trainer, term);
  Users users(trainer, term);

  std::optional<TimeEffects> time;
  std::vector<std::vector<Group>> groups;
  if (hasTimeEffects) {
    co_await time.emplace(trainer, term).start();
  } else {
    co_await groupRatings(trainer, term.mean, groups);
  }

  std::vector<int> order(trainer.users());
  std::iota(order.begin(), order.end(), 0);
  const int packets = users.own.packets();
  DenseMatrix vectors(2, term.factors());
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    Step step = descent.stepIn(epoch);
    step.scaleUserRate(kParts);
    trainer.random.shuffle(std::span(order));
    double squares = 0;
    int work = 0;
    for (const int user : order) {
      if (rated.count(user) == 0) continue;
      users.assemble(user, vectors[0]);
      vectors.assign(1, vectors[0]);
      squares += time ? time->descend(user, vectors[1], step)
                      : total(step.take(groups[user], vectors[1], &term.users.biases[user]).squaredErrors)[0];
      const float keep = std::pow(step.userDecay.after[1], static_cast<float>(rated.count(user)));
      axpby(vectors[1], 1 / kParts, vectors[0], -keep / kParts, packets);
      users.shareOut(user, keep, vectors[1]);
      work += (trainer.interactions().count(user) + 8) * (packets + 4);
      if (work < kWorkPerPause) continue;
      work = 0;
      co_await Pause{};
    }
    co_await descent.endSteps(epoch, users.own);
    const double noise = squares / static_cast<double>(rated.size());
    const Rates rates = descent.ratesIn(epoch);
    // The first epochs say more about how far training has got than about the data.
    if (time)
      co_await time->shrink({kParts * rates.users, rates.items, rates.biases},
                            5 * epoch > epochs ? noise : kAbsent);
    const float keep = std::exp(-rates.users * penalties.shrinkage.users * kImplicitShrinkage);
    users.implicit.scale(keep);
    co_await trainer.endEpoch(epoch, epochs, std::sqrt(noise), [&] { return users.serve(term); });
  }
}

}  // namespace

Task trainSvdPlusPlus(Trainer& trainer) { return train(trainer, false); }
Task trainTimeSvdPlusPlus(Trainer& trainer) { return train(trainer, !trainer.rated().times.empty()); }

}  // namespace latentrec
