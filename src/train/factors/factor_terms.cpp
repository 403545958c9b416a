#include "train/factors/factor_terms.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/gram.hpp"
#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

// The part of a rule that `Base` describes, or null.
template <class Base>
Base* partOf(FoldInRule& rule) {
  return std::visit(
      []<class Rule>(Rule& known) -> Base* {
        if constexpr (std::is_base_of_v<Base, Rule>) return &known;
        return nullptr;
      },
      rule);
}

void setCentre(Side& side) {
  // With biases, a ridge rule's centre is its prior mean, which is zero or is learned.
  if (const auto* ridge = partOf<RidgeRule>(side.rule); ridge != nullptr && ridge->isBiased) return;
  std::visit(
      [&](auto& rule) {
        if constexpr (requires { rule.centre; }) rule.centre = meanRow(side.vectors, side.counts);
      },
      side.rule);
}

}  // namespace

FactorTerm& addFactors(Trainer& trainer, TermSum& sum, DenseMatrix itemVectors, const FoldInRule& rule) {
  auto& term = sum.add<FactorTerm>();
  term.users.vectors = DenseMatrix(0, itemVectors.width());
  term.items.vectors = std::move(itemVectors);
  term.users.rule = term.items.rule = rule;
  term.negligibleWeight = kNegligibleWeight;
  term.resize(trainer.model.data);
  term.users.counts = trainer.interactions().counts();
  term.items.counts = trainer.itemCounts();
  return term;
}

FactorTerm& addRankingFactors(Trainer& trainer, DenseMatrix itemVectors, const FoldInRule& rule) {
  trainer.model.novelty.exponent = kNoveltyExponent;
  return addFactors(trainer, trainer.model.ranker, std::move(itemVectors), rule);
}

TermSum& addRater(Trainer& trainer) {
  Model& model = trainer.model;
  model.rater = Rater{trainer.scale()};
  if (!model.ranker.terms.empty()) return model.rater->own;
  model.novelty.penalty = model.logOddsUnit =
      static_cast<float>(kDeviationsPerLogOdds * trainer.ratings.spread);
  return model.ranker;
}

FactorTerm& addRatingFactors(Trainer& trainer, DenseMatrix itemVectors, const FoldInRule& rule) {
  FactorTerm& term = addFactors(trainer, addRater(trainer), std::move(itemVectors), rule);
  for (Side* side : {&term.users, &term.items}) {
    if (auto* ridge = partOf<RidgeRule>(side->rule)) ridge->heavyWeight = trainer.ratings.heavyWeight;
  }
  return term;
}

Task foldInAll(const FactorTerm& term, Side& side, const CsrMatrix& rows, const CsrMatrix* attributes) {
  const double width = padded(term.factors() + 1);
  const bool solvesEquations =
      partOf<RidgeRule>(side.rule) != nullptr || partOf<WholeRowRule>(side.rule) != nullptr;
  const double perEntry = solvesEquations ? width * (width / 2 + 8) : width;
  co_await parallelFor(
      Ranges(rows.starts, perEntry + 64, perEntry * width / 2 + 1000), [&](int begin, int end) {
        const auto foldIn = term.foldIn(side);
        for (int row = begin; row < end; ++row)
          side.write(row, foldIn->solve(rows[row],
                                        attributes != nullptr ? attributes->rowOrEmpty(row) : Row{}, row));
      });
}

std::vector<FactorTerm*> factorTermsOf(Model& model) {
  std::vector<FactorTerm*> found;
  for (Term* term : model.allTerms()) {
    if (auto* factors = term->as<FactorTerm>()) found.push_back(factors);
  }
  return found;
}

bool isWithin(const FactorTerm& term, double bound) {
  const auto isBounded = [bound](const Side& side) {
    return side.vectors.largestMagnitude() < bound &&
           std::ranges::all_of(side.biases, [](float bias) { return std::isfinite(bias); });
  };
  return isBounded(term.users) && isBounded(term.items);
}

Task completeRules(FactorTerm& term) {
  for (Side* side : {&term.users, &term.items}) {
    setCentre(*side);
    auto* const rule = partOf<WholeRowRule>(side->rule);
    if (rule == nullptr) continue;
    const DenseMatrix& other = term.opposite(*side).vectors;
    Eigen::MatrixXd gram;
    co_await crossProducts(other, other, gram);
    rule->gram = toDense(gram);
  }
}

void foldInUnseen(FactorTerm& term, const Dataset& data) {
  for (Side* side : {&term.users, &term.items}) {
    const RowStore& attributes = side == &term.users ? data.attributesByUser : data.attributesByItem;
    const auto foldIn = term.foldIn(*side);
    for (int row = 0; row < side->rows(); ++row) {
      if (side->counts[row] == 0) side->write(row, foldIn->solve({}, attributes[row]));
    }
  }
}

}  // namespace latentrec
