#include "model/terms/neighbour_mean.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "model/fold_in/fold_in.hpp"
#include "model/terms/catalog.hpp"
#include "model/weights.hpp"

namespace latentrec {
namespace {

// Where `item` is in `row`, or -1.
int find(const Row& row, int item) {
  const int at = countBelow(row.touched(), item);
  return at < row.size && row.indices[at] == item ? at : -1;
}

class NeighbourMeanScorer final : public TermScorer {
 public:
  explicit NeighbourMeanScorer(const NeighbourMeanTerm& term)
      : term_(term), hasDifferences_(term.measure.kind == PairMeasure::Kind::difference) {
    setZeros(known_, 2 * term.biases.size());
  }

  void prepare(const Query& query) override {
    for (const int item : rated_) known_[2 * item] = known_[2 * item + 1] = 0;
    rated_.clear();
    all_ = {};
    const Row& history = query.history;
    for (int at = 0; at < history.size; ++at) {
      if (!history.isRated(at)) continue;
      const int item = history.indices[at];
      const float weight = known_[2 * item] = softened(history.weight(at), term_.heavyWeight);
      known_[2 * item + 1] = history.ratings[at] - term_.mean - (hasDifferences_ ? 0 : term_.biasOf(item));
      rated_.push_back(item);
      all_.weights += weight;
      all_.values += weight * residualOf(item);
    }
  }

  float score(int item) const override { return scoreFrom(item, all_, nearSums(item)); }
  float scoreUnknownItem() override { return term_.mean + biasFrom(all_); }

  // Exactly what the score would lose without each entry.
  Vector contributions(const Query& query, int item) override {
    const Row neighbours = term_.neighboursOf(item);
    const Sums near = nearSums(item);
    Vector result(query.history.size);
    for (int at = 0; at < query.history.size; ++at) {
      const int other = query.history.indices[at];
      const int place = find(neighbours, other);
      const Sums own = place < 0 ? Sums{} : partOf(neighbours, place);
      const float weight = known_[2 * other];
      result[at] = scoreFrom(item, all_, near) -
                   scoreFrom(item, {all_.weights - weight, all_.values - weight * residualOf(other)},
                             {near.weights - own.weights, near.values - own.values});
    }
    return result;
  }

 private:
  // Σ weight, and Σ weight · value.
  struct Sums {
    float weights;
    float values;
  };

  float residualOf(int item) const {
    return known_[2 * item + 1] - (hasDifferences_ ? term_.biasOf(item) : 0);
  }
  float biasFrom(Sums all) const { return all.values / (std::abs(all.weights) + term_.biasShrinkage); }

  Sums partOf(const Row& neighbours, int at) const {
    const float* const known = &known_[2 * neighbours.indices[at]];
    const float weight = neighbours.weight(at) * known[0];
    return {weight, weight * (known[1] + (neighbours.ratings != nullptr ? neighbours.ratings[at] : 0))};
  }

  Sums nearSums(int item) const {
    const Row neighbours = rated_.empty() ? Row{} : term_.neighboursOf(item);
    Sums sums{};
    for (int at = 0; at < neighbours.size; ++at) {
      const Sums part = partOf(neighbours, at);
      sums.weights += part.weights;
      sums.values += part.values;
    }
    return sums;
  }

  float scoreFrom(int item, Sums all, Sums near) const {
    const float biases = biasFrom(all) + term_.biasOf(item);
    const float expected = hasDifferences_ ? biases : biasFrom(all);
    return term_.mean +
           (biases + (near.values - near.weights * expected) / (std::abs(near.weights) + term_.damping));
  }

  const NeighbourMeanTerm& term_;
  const bool hasDifferences_;
  // For each item, the weight of the query's rating, and that rating less the mean. Without differences, less
  // the item's bias too.
  Vector known_;
  std::vector<int> rated_;
  Sums all_{};
};

void archivePairs(Archive& archive, const char* name, CsrMatrix& pairs, int items) {
  archive.sparse(name, pairs, items, items);
  archive.require(
      std::ranges::none_of(pairs.ratings, [](float difference) { return std::isnan(difference); }), name);
}

}  // namespace

LATENTREC_DEFINE_TERM(NeighbourMeanTerm)

float NeighbourMeanTerm::userBias(const Row& history, int skipped) const {
  float sum = 0;
  float weights = biasShrinkage;
  for (int at = 0; at < history.size; ++at) {
    if (!history.isRated(at) || history.indices[at] == skipped) continue;
    const float weight = softened(history.weight(at), heavyWeight);
    sum += weight * (history.ratings[at] - mean - biases[history.indices[at]]);
    weights += weight;
  }
  return sum / weights;
}

float NeighbourMeanTerm::valueOf(int item, float rating, float ownBias) const {
  return rating - mean - (measure.kind == PairMeasure::Kind::correlation ? biases[item] + ownBias : 0);
}

CsrMatrix NeighbourMeanTerm::rows(bool withTrained) const {
  CsrMatrix matrix;
  matrix.columns = table.columns;
  for (int item = 0; item < table.rows(); ++item)
    matrix.pushRow(withTrained ? neighboursOf(item) : added[item]);
  return matrix;
}

void NeighbourMeanTerm::archive(Archive& archive, const Dataset& data) {
  archive.number("mean", mean);
  archive.number("damping", damping);
  archive.number("biasShrinkage", biasShrinkage);
  archive.number("heavyWeight", heavyWeight);
  archive.number("measure", measure.kind);
  archive.number("shrinkage", measure.shrinkage);
  archive.number("neighbours", measure.neighbours);
  archive.require(
      damping > 0 && biasShrinkage > 0 && heavyWeight > 0 && measure.shrinkage >= 0 && measure.neighbours > 0,
      "damping");
  if (!archive.isLoading() && !archive.withUsers()) {
    // Without its users, what `update` learned of an item can only be kept as if training had learned it.
    Vector current = biases;
    for (int item = 0; item < data.items; ++item) current[item] = biasOf(item);
    CsrMatrix pairs = rows(true);
    archive.floats("biases", current, data.items);
    return archivePairs(archive, "table", pairs, data.items);
  }
  archive.floats("biases", biases, data.items);
  archivePairs(archive, "table", table, data.items);
  archive.floats("shifts", shifts, data.items);
  auto pairs = std::make_shared<CsrMatrix>();
  if (!archive.isLoading()) *pairs = rows(false);
  archivePairs(archive, "added", *pairs, data.items);
  if (archive.isLoading()) added = RowStore(std::move(pairs));
}

std::unique_ptr<TermScorer> NeighbourMeanTerm::scorer() const {
  return std::make_unique<NeighbourMeanScorer>(*this);
}

// The pair's weight, from either item's row. A count n of common users becomes n / (n + shrinkage).
Vector NeighbourMeanTerm::itemSimilarities(int item, std::span<const int> candidates) const {
  const auto weightOf = [&](int first, int second) {
    const Row row = neighboursOf(first);
    const int at = find(row, second);
    return at < 0 ? 0 : row.weight(at) / (row.ratings != nullptr ? row.weight(at) + measure.shrinkage : 1);
  };
  Vector result(candidates.size());
  for (size_t at = 0; at < candidates.size(); ++at)
    result[at] = std::max(weightOf(item, candidates[at]), weightOf(candidates[at], item));
  return result;
}

void NeighbourMeanTerm::resize(const Shape& shape) {
  biases.resize(shape.items);
  shifts.resize(shape.items);
  table.starts.resize(shape.items + 1, static_cast<uint32_t>(table.size()));
  table.columns = shape.items;
}

// Finds an item's row from the users that `update` gave it, and returns the shift of its bias.
float NeighbourMeanTerm::relearn(int item, const Dataset& data, ItemComparer& comparer,
                                 Entries& neighbours) const {
  // More would tell little, and would make one more row cost as much as all of those before it.
  constexpr size_t kEnoughUsers = 500;
  std::vector<Entries> users;
  float sum = 0;
  float weights = biasShrinkage;
  const Row rows = data.addedByItem[item];
  users.reserve(std::min<size_t>(rows.size, kEnoughUsers));
  for (int row = 0; row < rows.size && users.size() < kEnoughUsers; ++row) {
    const Row history = data.histories[rows.indices[row]];
    const int own = find(history, item);
    if ((row > 0 && rows.indices[row] == rows.indices[row - 1]) || own < 0 || !history.isRated(own)) continue;
    const float bias = userBias(history, item);
    const float weight = softened(history.weight(own), heavyWeight);
    sum += weight * (history.ratings[own] - mean - bias);
    weights += weight;
    Entries& values = users.emplace_back();
    for (int at = 0; at < history.size; ++at) {
      if (history.isRated(at))
        values.push(
            {history.indices[at], valueOf(history.indices[at], history.ratings[at], bias), 1, kAbsent});
    }
  }
  const float shift = users.empty() ? 0 : sum / weights - biases[item];
  for (const Entries& values : users) {
    const float own = values.ratings[find(values.view(), item)];
    comparer.add(item, own - (measure.kind == PairMeasure::Kind::correlation ? shift : 0), values.view());
  }
  comparer.take(item, neighbours);
  return shift;
}

void NeighbourMeanTerm::update(const Change& change, Transaction& transaction) {
  const Dataset& data = change.data;
  std::optional<ItemComparer> comparer;
  for (const int item : change.items) {
    Entries neighbours;
    float shift = 0;
    if (2 * mergeRepeats(data.addedByItem[item]).size() > static_cast<size_t>(data.itemCounts[item])) {
      if (!comparer) comparer.emplace(measure, data.items);
      shift = relearn(item, data, *comparer, neighbours);
    }
    transaction.onRollback([this, item, old = shifts[item]] { shifts[item] = old; });
    shifts[item] = shift;
    if (neighbours.size() > 0 || added[item].size > 0)
      added.replace(item, std::move(neighbours), transaction);
  }
}

void NeighbourMeanTerm::keep(const Subset& subset) {
  auto pairs = std::make_shared<CsrMatrix>(rows(false));
  for (CsrMatrix* matrix : {&table, pairs.get()}) {
    // The weight of a difference is its number of users, and a correlation always has enough.
    subset.keepPairs(*matrix, [&](uint32_t at) {
      const float users = matrix->view().weight(static_cast<int>(at));
      return matrix->ratings.empty() || users >= kLeastPairUsers ? kLeastPairUsers : static_cast<int>(users);
    });
  }
  added = RowStore(std::move(pairs));
  subset.items.apply(biases);
  subset.items.apply(shifts);
}

}  // namespace latentrec
