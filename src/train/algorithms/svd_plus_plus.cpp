// Koren (2008), "Factorization Meets the Neighborhood", and with time terms, Koren (2009), "Collaborative
// Filtering with Temporal Dynamics".
//
// A user's vector is z = p + Σ x / √n + Σ y. Each rating gives p and the sum of the x the same step, so a
// user's ratings are visited together, z alone is stepped, and its change is shared out afterwards.

#include <cmath>
#include <numeric>
#include <optional>

#include "data/grouping.hpp"

#include "data/parallel.hpp"
#include "linalg/products.hpp"
#include "train/descent.hpp"
#include "train/newcomers.hpp"
#include "train/time_terms.hpp"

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
  const float heaviest = heaviestStep(trainer.ratings);
  co_await eachRow(trainer.rated(), [&](int user) {
    const Row row = trainer.rated()[user];
    std::vector<Group>& own = groups.emplace_back(lanesFor(row.size));
    for (int first = 0; first < row.size; first += kLaneWidth)
      own[first / kLaneWidth] =
          groupOf(0, row, first, std::min(row.size - first, kLaneWidth), offset, heaviest);
    trainer.random.shuffle(std::span(own));
  });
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
    blendRows(implicit, touched.indices, touched.size, keep, change);
  }

  Task serve(Scorer& scorer) const {
    scorer.items.footprints = implicit.withWidth(own.width() + 1);
    scorer.users.rule.attributes = attributes.withWidth(own.width() + 1);
    co_await parallelFor(Ranges(trainer_.interactions(), own.stride(), 4 * own.stride()),
                         [&](int begin, int end) {
                           for (int user = begin; user < end; ++user)
                             assemble(user, scorer.users.vectors[user]);
                         });
    if (!attributes.empty()) co_await fitNewcomer(scorer.users, trainer_.userAttributes());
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
      readPenalties(trainer.settings, trainer.ratings, {{0.012F, 0.012F, 0}, {14, 6, 3}});
  usePenalties(scorer, penalties, true);
  Descent descent(trainer, scorer, penalties, 40, 0.5);
  co_await startFactors(trainer, scorer);
  Users users(trainer, scorer);

  std::optional<TimeTerms> time;
  std::vector<std::vector<Group>> groups;
  if (trainer.settings.has("bins") && !rated.times.empty()) {
    co_await time.emplace(trainer, scorer).start();
  } else {
    co_await groupRatings(trainer, scorer.mean, groups);
  }

  std::vector<int> order(trainer.users());
  std::iota(order.begin(), order.end(), 0);
  const int lanes = users.own.lanes();
  Table vectors(2, scorer.factors());
  for (int epoch = 1; epoch <= descent.epochs(); ++epoch) {
    Step step = descent.stepIn(epoch);
    step.hastenUsers(kParts);
    trainer.random.shuffle(std::span(order));
    double squares = 0;
    int work = 0;
    for (const int user : order) {
      if (rated.count(user) == 0) continue;
      users.assemble(user, vectors[0]);
      vectors.assign(1, vectors[0]);
      squares +=
          time ? time->descend(user, vectors[1], step)
               : total(step.take(groups[user], vectors[1], &scorer.users.biases[user]).squaredErrors)[0];
      const float keep = std::pow(step.userKeeps.after[1], static_cast<float>(rated.count(user)));
      blend(vectors[1], 1 / kParts, vectors[0], -keep / kParts, lanes);
      users.shareOut(user, keep, vectors[1]);
      work += (trainer.interactions().count(user) + 8) * (lanes + 4);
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
                            5 * epoch > descent.epochs() ? noise : kAbsent);
    const float keep = std::exp(-rates.users * penalties.shrinkage.users * kImplicitShrinkage);
    users.implicit.scale(keep);
    co_await trainer.endEpoch(epoch, descent.epochs(), std::sqrt(noise), [&] { return users.serve(scorer); });
  }
}

}  // namespace latentrec
