#include "model/fold_in/projection.hpp"

#include "model/terms/factors.hpp"

namespace latentrec {
namespace {

class ProjectionFoldIn final : public FoldIn {
 public:
  ProjectionFoldIn(const ProjectionRule& rule, const FactorTerm& term, const Side& own)
      : FoldIn(term, own), rule_(rule) {}

 private:
  void fit(const Row& row, const Row& /*attributes*/, int /*stored*/) override {
    term_.strength.apply(row, targets_.data());
    for (float& target : targets_) target *= share;
    project(row, rule_.gain);
    if (row.size == 0) result_.solution = rule_.centre;
  }

  void applyOperator(Vector& direction) const override { multiplyBy(rule_.gain, direction); }

  const ProjectionRule& rule_;
};

}  // namespace

void ProjectionRule::archive(Archive& archive, const RuleShape& shape) {
  archive.floats("gain", gain, shape.rowSize());
  archive.floats("centre", centre, shape.rowSize());
}

std::unique_ptr<FoldIn> ProjectionRule::solver(const FactorTerm& term, const Side& own) const {
  return std::make_unique<ProjectionFoldIn>(*this, term, own);
}

}  // namespace latentrec
