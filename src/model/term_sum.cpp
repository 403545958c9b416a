#include "model/term_sum.hpp"

#include <algorithm>
#include <string>

#include "model/terms/catalog.hpp"

namespace latentrec {
namespace {

// An empty term of the kind that the archive holds at this point, or null if it holds none.
std::unique_ptr<Term> findTerm(Archive& archive) {
#define FACTORY(Class) make##Class,
  for (const auto make : {LATENTREC_TERMS(FACTORY)}) {
    if (auto term = make(); archive.hasGroup(term->name())) return term;
  }
  return nullptr;
}

}  // namespace

TermSum::TermSum(const TermSum& other) : blend(other.blend) {
  for (const auto& term : other.terms) terms.push_back(term->clone());
}

void TermSum::archive(Archive& archive, const Dataset& data) {
  if (archive.isLoading() && archive.hasGroup("blend")) blend.emplace();
  if (blend) blend->archive(archive);
  for (size_t position = 0;; ++position) {
    archive.require(position < 10, "terms");
    const Archive::Group numbered(archive, {static_cast<char>('0' + position)});
    if (auto found = archive.isLoading() ? findTerm(archive) : nullptr) terms.push_back(std::move(found));
    if (position == terms.size()) return;
    Term& term = *terms[position];
    const Archive::Group named(archive, term.name());
    archive.number("weight", term.weight);
    archive.require(term.weight > 0, "weight");
    const auto signals = static_cast<int>(term.signalNames().size());
    archive.matrix("signalWeights", term.signalWeights, kWeightRows, blend ? signals : 0);
    // A term that has signals and no bound has no score of its own.
    archive.require(
        blend ? term.signalWeights.width() > 0 && term.weight == 1 : signals == 0 || term.hasBound(),
        "signalWeights");
    term.archive(archive, data);
  }
}

bool TermSum::dependsOnTime() const {
  return std::any_of(terms.begin(), terms.end(), [](const auto& term) { return term->dependsOnTime(); });
}

bool TermSum::hasBound() const {
  return !blend && std::all_of(terms.begin(), terms.end(), [](const auto& term) { return term->hasBound(); });
}

int TermSum::embeddingWidth() const {
  int width = 0;
  for (const auto& term : terms) width += term->embeddingWidth();
  return width;
}

float TermSum::embedItem(int item, float* vector) const {
  float bias = 0;
  for (const auto& term : terms) {
    bias += term->weight * term->embedItem(item, vector);
    vector += term->embeddingWidth();
  }
  return bias;
}

}  // namespace latentrec
