#pragma once

#include <map>
#include <vector>

#include "model/calendar.hpp"
#include "model/fold_in/side.hpp"
#include "model/saved_rows.hpp"
#include "model/sittings.hpp"
#include "model/strength.hpp"
#include "model/term.hpp"

namespace latentrec {

// A row as it was folded in from `count` interactions.
struct RowValues : Folded {
  int count = 0;
};

// score = mean + user bias + item bias + user vector · item vector, with time effects if it has a calendar
// or sittings.
class FactorTerm final : public TermOf<FactorTerm> {
 public:
  static constexpr const char* kName = "factors";

  float mean = 0;
  Side users;
  Side items;
  // For the rules that fit strengths and not ratings.
  Strength strength;
  Calendar calendar;
  // Each user's own time effects, laid out by Timeline. Empty without a calendar.
  std::vector<Vector> timeEffects;
  Sittings sittings;
  // A row with n interactions gets n / (n + this) of its cosine, because a vector that rests on few of them
  // points anywhere by chance.
  float similarityShrinkage = 5;
  // A user's vector x moves away from each item that they disliked, along the item's vector, as in Rocchio's
  // relevance feedback. With n entries in their history, it moves by dislikePush · ‖x‖ / (n +
  // dislikePseudoCount).
  float dislikePush = 0;
  float dislikePseudoCount = 0;
  // Folding in leaves out an entry whose weight is under this share of the largest in its row.
  float negligibleWeight = 0;
  // For a term in a blend: see factor_signals.hpp.
  float signalScale = 0;
  float signalGain = 0;
  // The trained values of each outgrown item: its factors, bias, scale, mean rating and count.
  SavedRows trainedItems;
  // Users as they fold in without the cold items. It only saves `update` time, and is not archived.
  std::map<int, RowValues> warmUsers;

  int factors() const { return items.factors(); }
  const Side& opposite(const Side& side) const { return &side == &users ? items : users; }

  // A solver by the rule of `side`, which is one of this term's.
  std::unique_ptr<FoldIn> foldIn(const Side& side) const;

  // The dated ratings of a history, less what a user with these factors and bias would give, and with the
  // weights that they count for. The users' rule must be ridge.
  Entries datedResiduals(const Vector& values, const Row& history) const;

  void archive(Archive& archive, const Dataset& data) override;
  std::unique_ptr<TermScorer> scorer() const override;
  bool dependsOnTime() const override { return calendar.isUsed() || sittings.isUsed(); }
  std::span<const char* const> signalNames() const override;
  int embeddingWidth() const override { return factors(); }
  float embedItem(int item, float* vector) const override;
  Vector itemSimilarities(int item, std::span<const int> candidates) const override;
  Vector userSimilarities(const Query& query, std::span<const int> candidates) const override;
  bool hasFitted(int user) const override { return users.counts[user] > 0; }
  void resize(const Shape& shape) override;
  void update(const Change& change, Transaction& transaction) override;
  void forget(int user) override;
  void keep(const Subset& subset) override;
};

}  // namespace latentrec
