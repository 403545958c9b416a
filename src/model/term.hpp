#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "data/dataset.hpp"
#include "model/archive.hpp"
#include "model/query.hpp"
#include "model/subset.hpp"

namespace latentrec {

class TermSum;

// One term's scores for one query at a time. It serves many queries in turn, on one thread.
class TermScorer {
 public:
  virtual ~TermScorer() = default;

  // The rows of `query` must last until the next call.
  virtual void prepare(const Query& query) = 0;
  // Keeps the query, but for its time.
  virtual void moveTo(double /*time*/) {}

  virtual float score(int item) const = 0;
  virtual float scoreUnknownItem() { return 0; }

  // Writes a vector as wide as the term's `embeddingWidth` and returns an offset. For every item that is
  // not cold, score(item) ≤ offset + vector · item's embedding + item's bias.
  virtual float embedQuery(float* /*vector*/) const { return 0; }

  // How much each entry of the query's history adds to `score(item)`. Empty if none adds anything.
  virtual Vector contributions(const Query& /*query*/, int /*item*/) { return {}; }
};

// What has just changed in a model's data. Rows may have been added or taken back.
struct Change {
  const Dataset& data;
  // The one that the term is in. Its terms are updated last to first, so one may read those that follow it.
  const TermSum* sum;
  // The users whose rows or attributes changed, in order.
  std::vector<int> users;
  // The items whose `data.addedByItem` or description changed, in order, and how much each one's count did.
  std::vector<int> items;
  std::vector<int> gains;
  // Those of the items whose description changed, in order.
  std::vector<int> describedItems;
  // Whether a term may throw for rows that it cannot fit.
  bool mayRefuse = false;
};

// One part of a score. It holds every number that it needs, so that retuning training never changes the
// answers of a saved model. Derive from TermOf, and add a line to model/terms/catalog.hpp.
class Term {
 public:
  // Above zero.
  float weight = 1;
  // In a blend: a column for each signal, and a row for each occasion and length, as in blend_rule.hpp. The
  // term's scorer is then a SignalScorer. Elsewhere it has no columns.
  DenseMatrix signalWeights;

  virtual ~Term() = default;
  virtual const char* name() const = 0;
  virtual std::unique_ptr<Term> clone() const = 0;

  // Null for a term of another kind.
  template <class Kind>
  Kind* as() {
    return std::string_view(name()) == Kind::kName ? static_cast<Kind*>(this) : nullptr;
  }

  // Writes or reads the term. Reading throws unless every operation on the result is safe.
  virtual void archive(Archive& archive, const Dataset& data) = 0;

  virtual std::unique_ptr<TermScorer> scorer() const = 0;
  virtual bool dependsOnTime() const { return false; }
  // What `explain` calls each of the signals that the term gives in a blend. Several may share a name.
  virtual std::span<const char* const> signalNames() const { return {}; }

  // The item's side of the bound in `TermScorer::embedQuery`: writes its embedding, and returns its bias.
  // Unless the item is cold, `update` must not change either.
  virtual int embeddingWidth() const { return 0; }
  virtual float embedItem(int /*item*/, float* /*vector*/) const { return 0; }
  // False for a term that has no such bound, so that outside a blend a list has to score every item.
  virtual bool hasBound() const { return true; }

  // How like the first argument each of `candidates` is, from -1 to 1. Empty if the term cannot tell.
  virtual Vector itemSimilarities(int /*item*/, std::span<const int> /*candidates*/) const { return {}; }
  virtual Vector userSimilarities(const Query& /*query*/, std::span<const int> /*candidates*/) const {
    return {};
  }

  // Whether the term has learned from this user's interactions, which the model may not hold.
  virtual bool hasFitted(int /*user*/) const { return false; }

  // Makes room for new users and items, or gives it back, which must not allocate.
  virtual void resize(const Shape& shape) = 0;
  // Follows the data. It must work an item out afresh, from what training left, the item's description, its
  // added rows and their users' histories. Then rows that are taken back leave no trace, not even in the
  // rounding. Every change goes through `transaction`.
  virtual void update(const Change& change, Transaction& transaction) = 0;
  virtual void forget(int /*user*/) {}
  // Renumbers all that it holds, in a copy of the model that is to be published or compacted.
  virtual void keep(const Subset& subset) = 0;
};

// `Derived::kName` is the term's name in a saved model.
template <class Derived>
class TermOf : public Term {
 public:
  const char* name() const final { return Derived::kName; }
  std::unique_ptr<Term> clone() const final {
    return std::make_unique<Derived>(static_cast<const Derived&>(*this));
  }

 private:
  TermOf() = default;
  friend Derived;
};

}  // namespace latentrec
