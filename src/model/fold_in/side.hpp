#pragma once

#include <vector>

#include "model/fold_in/rules.hpp"

namespace latentrec {

// The users, or the items, of a factor term, and the rule by which a new one is folded in.
struct Side {
  DenseMatrix vectors;
  Vector biases;
  // Interactions per row. An imported row starts at one.
  std::vector<int> counts;
  // 1 for a row that was trained elsewhere, on interactions that the model does not have. It is never
  // refitted.
  std::vector<int> isImported;
  // For the other side's fold-in, and otherwise zero or of width zero: the y of SVD++, which the ridge rule
  // uses; the scales of the spectral rules; and the mean ratings of the filled rule.
  DenseMatrix implicitFactors;
  Vector scales;
  Vector meanRatings;
  FoldInRule rule;

  int rows() const { return vectors.rows(); }
  int factors() const { return vectors.width(); }
  void resize(int rows);

  template <class Rule>
  Rule& ruleAs() {
    return std::get<Rule>(rule);
  }
  template <class Rule>
  const Rule& ruleAs() const {
    return std::get<Rule>(rule);
  }

  // Copies between a row and a vector of the factors followed by the bias.
  void read(int row, Vector& values) const;
  void write(int row, const Vector& values);
  void write(int row, const Folded& folded);
  void clear(int row);

  // A row's values are archived only if `withRows`. `shape.factors` may be Archive::kAnySize.
  void archive(Archive& archive, int rows, RuleShape shape, bool withRows);
};

}  // namespace latentrec
