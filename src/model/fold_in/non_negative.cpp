#include "model/fold_in/non_negative.hpp"

namespace latentrec {
namespace {

class NonNegativeFoldIn final : public WholeRowFoldIn {
 public:
  using WholeRowFoldIn::WholeRowFoldIn;

 private:
  void solveEquations(const Row& row) override {
    for (float& target : targets_) target *= share;
    setEquations(row);
    equations_.solveNonNegative(result_.solution.data());
  }
};

}  // namespace

std::unique_ptr<FoldIn> NonNegativeRule::solver(const FactorTerm& term, const Side& own) const {
  return std::make_unique<NonNegativeFoldIn>(*this, term, own);
}

}  // namespace latentrec
