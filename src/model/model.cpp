#include "model/model.hpp"

#include <string_view>

#include "model/terms/trend.hpp"

namespace latentrec {
namespace {

std::vector<int> warmItems(const Dataset& data, int begin, int end) {
  std::vector<int> items;
  for (int item = begin; item < end; ++item) {
    if (!data.isCold(item)) items.push_back(item);
  }
  return items;
}

}  // namespace

std::pair<const Term*, const BlendRule*> Model::findTrend() const {
  for (const TermSum* sum : {&ranker, &trend}) {
    for (const auto& term : sum->terms) {
      const TrendTerm* const found = term->as<TrendTerm>();
      if (found != nullptr && found->rates[kLatest] > 0) return {found, &*sum->blend};
    }
  }
  return {};
}

std::vector<TermSum*> Model::allSums() {
  if (rater) return {&ranker, &rater->own, &trend};
  return {&ranker, &trend};
}

std::vector<Term*> Model::allTerms() {
  std::vector<Term*> all;
  for (const TermSum* sum : allSums()) {
    for (const auto& term : sum->terms) all.push_back(term.get());
  }
  return all;
}

const ItemIndex* Model::index() const {
  if (!index_ && ranker.hasBound()) {
    index_.emplace(warmItems(data, 0, data.items), ranker.embeddingWidth(),
                   [this](int item, float* vector) { return ranker.embedItem(item, vector); });
  }
  return index_ ? &*index_ : nullptr;
}

const BlendIndex& Model::blendIndex() const {
  // A few milliseconds of work.
  constexpr int kValuesPerPart = 1 << 19;
  const int begin = blendIndex_.coveredItems;
  if (begin >= data.items) return blendIndex_;
  const int end = std::min(begin + kValuesPerPart / (ranker.embeddingWidth() + 1) + 1, data.items);
  const std::vector<int> items = warmItems(data, begin, end);
  // If memory runs out midway, the index starts again.
  BlendIndex grown = std::exchange(blendIndex_, {});
  grown.byTerm.resize(ranker.terms.size());
  for (size_t at = 0; at < ranker.terms.size() && !items.empty(); ++at) {
    const Term& term = *ranker.terms[at];
    if (term.embeddingWidth() == 0) continue;
    grown.byTerm[at].emplace_back(items, term.embeddingWidth(), [&](int item, float* vector) {
      term.embedItem(item, vector);
      return 0.0F;
    });
  }
  grown.coveredItems = end;
  return blendIndex_ = std::move(grown);
}

}  // namespace latentrec
