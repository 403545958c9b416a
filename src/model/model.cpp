#include "model/model.hpp"

namespace latentrec {

std::vector<Term*> Model::allTerms() {
  std::vector<Term*> all;
  for (const auto& term : ranker.terms) all.push_back(term.get());
  if (!rater) return all;
  for (const auto& term : rater->own.terms) all.push_back(term.get());
  return all;
}

const ItemIndex* Model::index() const {
  if (!index_ && ranker.hasBound()) {
    std::vector<int> items;
    for (int item = 0; item < data.items; ++item) {
      if (!data.isCold(item)) items.push_back(item);
    }
    index_.emplace(std::move(items), ranker.embeddingWidth(),
                   [this](int item, float* vector) { return ranker.embedItem(item, vector); });
  }
  return index_ ? &*index_ : nullptr;
}

}  // namespace latentrec
