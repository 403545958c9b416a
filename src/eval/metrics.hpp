#pragma once

#include "model/model.hpp"

namespace latentrec {

struct Metrics {
  // Zero if `ratings` is.
  double rmse = 0;
  double mae = 0;
  // Means over `users`, or zero if there are none.
  double precision = 0;
  double recall = 0;
  double ndcg = 0;
  double map = 0;
  double hitRate = 0;
  double coverage = 0;
  int users = 0;
  int skippedUsers = 0;
  int ratings = 0;
};

// `testing` and `items` are as in `predictMany`. With a `listLength` of zero, only the errors are measured.
// `relevantFrom` is the lowest liked rating; if it is absent, the training mean.
Task evaluate(const Model& model, const Batch& testing, int items, int listLength, double relevantFrom,
              Metrics& metrics);

}  // namespace latentrec
