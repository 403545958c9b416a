#include "model/fold_in/keep.hpp"

#include "linalg/gram.hpp"

namespace latentrec {
namespace {

void keepSide(Side& side, const Renumbering& rows, const Renumbering& attributes) {
  for (DenseMatrix* matrix : {&side.vectors, &side.implicitFactors}) rows.apply(*matrix);
  for (Vector* values : {&side.biases, &side.scales, &side.meanRatings}) rows.apply(*values);
  rows.apply(side.counts);
  rows.apply(side.isImported);
  if (auto* ridge = std::get_if<RidgeRule>(&side.rule)) {
    attributes.apply(ridge->attributeWeights);
    attributes.apply(ridge->coldStartWeights);
  }
  if (auto* rule = std::get_if<SpectralUserRule>(&side.rule)) attributes.apply(rule->attributeOffsets);
  if (auto* rule = std::get_if<SpectralItemRule>(&side.rule)) attributes.apply(rule->attributeCentres);
}

// The old sum over all items, less that over the published ones, would show the withheld ones.
void recomputeGram(FactorTerm& term) {
  std::visit(
      [&](auto& rule) {
        if constexpr (requires { rule.gram; }) {
          Eigen::MatrixXd gram;
          crossProducts(term.items.vectors, term.items.vectors, gram).finish();
          rule.gram = toDense(gram);
        }
      },
      term.users.rule);
}

}  // namespace

void keepFactors(FactorTerm& term, const Subset& subset) {
  keepSide(term.users, subset.users, subset.userAttributes);
  keepSide(term.items, subset.items, subset.itemAttributes);
  subset.items.apply(term.calendar.binBiases);
  subset.users.apply(term.timeEffects);
  term.trainedItems.keep(subset.items);
  term.warmUsers.clear();
  if (subset.minUsers > 1) recomputeGram(term);
}

}  // namespace latentrec
