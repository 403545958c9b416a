#include "model/terms/content.hpp"

#include <numeric>

#include "linalg/similarity.hpp"
#include "model/signal_scorer.hpp"
#include "model/term_sum.hpp"
#include "model/terms/catalog.hpp"

namespace latentrec {
namespace {

// dense += times × sparse.
void addRow(Vector& dense, const Row& sparse, float times) {
  for (int at = 0; at < sparse.size; ++at) dense[sparse.indices[at]] += times * sparse.ratings[at];
}

float dotRow(const Vector& dense, const Row& sparse) {
  float sum = 0;
  for (int at = 0; at < sparse.size; ++at) sum += dense[sparse.indices[at]] * sparse.ratings[at];
  return sum;
}

// The dot product of `item` with each of `others`.
Vector productsWith(const CsrMatrix& features, int item, std::span<const int> others) {
  Vector own(features.columns);
  addRow(own, features[item], 1);
  Vector result(others.size());
  for (size_t at = 0; at < others.size(); ++at)
    result[at] = std::min(dotRow(own, features[others[at]]), 1.0F);
  return result;
}

class ContentScorer final : public SignalScorer {
 public:
  explicit ContentScorer(const ContentTerm& term) : SignalScorer(term), term_(term) {}

  Signals signals(int item) const override {
    const float alike = dotRow(direction_, term_.featuresByItem[item]);
    return {alike, alike * term_.unfamiliarity[item]};
  }

  void addBounds(std::span<const ItemIndex> /*index*/, Vector& bounds) override {
    setZeros(alike_, bounds.size());
    for (int feature = 0; feature < term_.itemsByFeature.rows(); ++feature) {
      if (direction_[feature] != 0) addRow(alike_, term_.itemsByFeature[feature], direction_[feature]);
    }
    for (int item = 0; item < term_.featuresByItem.rows(); ++item)
      bounds[item] += alike_[item] * weightOf(item);
  }

  Vector contributions(const Query& query, int item) override {
    Vector result = productsWith(term_.featuresByItem, item, query.history.touched());
    for (size_t entry = 0; entry < result.size(); ++entry)
      result[entry] *= weightOf(item) * scale_ * profile_->liking[kRecent][entry];
    return result;
  }

 private:
  void read(const Query& query) override {
    const int features = term_.featuresByItem.columns;
    setZeros(direction_, padded(features));
    for (int entry = 0; entry < query.history.size; ++entry)
      addRow(direction_, term_.featuresByItem[query.history.indices[entry]],
             profile_->liking[kRecent][entry]);
    scale_ = normalize(direction_.data(), packetsFor(features), term_.scale);
  }

  float weightOf(int item) const {
    return weights_[ContentTerm::kAlike] +
           weights_[ContentTerm::kAlikeAndUnfamiliar] * term_.unfamiliarity[item];
  }

  const ContentTerm& term_;
  // The sum over the history, times `scale_`.
  Vector direction_;
  float scale_ = 0;
  Vector alike_;
};

// An entry for each attribute and each word that an item has, in order of feature and then of item. Its index
// stands for the feature, and its time is the item.
Entries holdings(const Dataset& data, int& describedItems) {
  Entries all;
  for (int item = 0; item < data.items; ++item) {
    const size_t before = all.size();
    for (const int attribute : data.attributesByItem[item].touched()) all.indices.push_back(-1 - attribute);
    for (const int word : data.wordsByItem[item].touched()) all.indices.push_back(word);
    all.times.resize(all.size(), item);
    if (all.size() > before) ++describedItems;
  }
  return byItem(all.view());
}

}  // namespace

LATENTREC_DEFINE_TERM(ContentTerm)

std::span<const char* const> ContentTerm::signalNames() const {
  static constexpr const char* kNames[kSignals] = {"similar description", "similar description"};
  return kNames;
}

void ContentTerm::describe(const Dataset& data) {
  int describedItems = 0;
  const Entries all = holdings(data, describedItems);
  itemsByFeature = featuresByItem = {};
  itemsByFeature.columns = data.items;
  std::vector<uint32_t>& starts = featuresByItem.starts;
  starts.resize(data.items + 1);
  Vector squares(data.items);
  for (size_t begin = 0, end = 0; begin < all.size(); begin = end) {
    while (end < all.size() && all.indices[end] == all.indices[begin]) ++end;
    if (end - begin < 2) continue;
    const float rarity = std::pow(
        std::log(static_cast<float>(describedItems + 1) / static_cast<float>(end - begin)), rarityExponent);
    for (size_t at = begin; at < end; ++at) {
      const auto item = static_cast<int>(all.times[at]);
      itemsByFeature.indices.push_back(item);
      itemsByFeature.ratings.push_back(rarity);
      squares[item] += rarity * rarity;
      ++starts[item];
    }
    itemsByFeature.starts.push_back(static_cast<uint32_t>(itemsByFeature.size()));
  }

  const auto priorSquare = static_cast<float>(
      lengthPrior * std::accumulate(squares.begin(), squares.end(), 0.0) / std::max(describedItems, 1));

  // Each item's row is filled from its end, which leaves `starts` at the beginnings.
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  featuresByItem.columns = itemsByFeature.rows();
  featuresByItem.resizeLike(itemsByFeature, itemsByFeature.size());
  for (int feature = itemsByFeature.rows() - 1; feature >= 0; --feature) {
    for (uint32_t at = itemsByFeature.starts[feature]; at < itemsByFeature.starts[feature + 1]; ++at) {
      const int item = itemsByFeature.indices[at];
      featuresByItem.set(--starts[item],
                         {feature, itemsByFeature.ratings[at] /= std::sqrt(squares[item] + priorSquare)});
    }
  }
  unfamiliarity.resize(data.items);
  for (int item = 0; item < data.items; ++item) unfamiliarity[item] = unfamiliarityAt(data.itemCounts[item]);
}

void ContentTerm::archive(Archive& archive, const Dataset& data) {
  archive.number("scale", scale);
  archive.number("priorUsers", priorUsers);
  archive.number("rarityExponent", rarityExponent);
  archive.number("lengthPrior", lengthPrior);
  archive.require(priorUsers > 0 && rarityExponent >= 0 && rarityExponent <= 2 && lengthPrior >= 0,
                  "constants");
  if (archive.isLoading()) describe(data);
}

std::unique_ptr<TermScorer> ContentTerm::scorer() const { return std::make_unique<ContentScorer>(*this); }

Vector ContentTerm::itemSimilarities(int item, std::span<const int> candidates) const {
  return featuresByItem.count(item) == 0 ? Vector() : productsWith(featuresByItem, item, candidates);
}

ContentTerm& addContentTerm(TermSum& blend) {
  auto& term = blend.add<ContentTerm>();
  term.scale = 5;
  term.priorUsers = 3;
  term.rarityExponent = 1.5F;
  term.lengthPrior = 0.5F;
  term.signalWeights = DenseMatrix(kWeightRows, ContentTerm::kSignals);
  for (int row = 0; row < kLengths * static_cast<int>(Occasion::noHistory); ++row)
    term.signalWeights.assign(row, ContentTerm::kDefaultWeights.data());
  return term;
}

void ContentTerm::resize(const Shape& shape) {
  featuresByItem.starts.resize(shape.items + 1, static_cast<uint32_t>(featuresByItem.size()));
  unfamiliarity.resize(shape.items, 1);
}

void ContentTerm::update(const Change& change, Transaction& transaction) {
  if (!change.describedItems.empty()) {
    const auto rebuilt = std::make_shared<ContentTerm>();
    rebuilt->priorUsers = priorUsers;
    rebuilt->rarityExponent = rarityExponent;
    rebuilt->lengthPrior = lengthPrior;
    rebuilt->describe(change.data);
    transaction.toggle([this, rebuilt] {
      std::swap(featuresByItem, rebuilt->featuresByItem);
      std::swap(itemsByFeature, rebuilt->itemsByFeature);
    });
  }
  for (const int item : change.items) {
    transaction.onRollback([this, item, old = unfamiliarity[item]] { unfamiliarity[item] = old; });
    unfamiliarity[item] = unfamiliarityAt(change.data.itemCounts[item]);
  }
}

}  // namespace latentrec
