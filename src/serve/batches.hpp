#pragma once

#include "serve/queries.hpp"
#include "serve/recommend.hpp"

// Many lists or ratings at once, on every thread. The model must not change while one of these is under way.
namespace latentrec {

// One list for each query.
Task recommendMany(const Model& model, const Queries& queries, const ListOptions& options, Lists& lists);

// The same for `count` queries that `queryAt` makes as they are needed, on any thread. They may view
// `scratch`.
using QuerySource = Callback<Query(int position, VisitorRows& scratch)>;
Task recommendMany(const Model& model, int count, QuerySource queryAt, const ListOptions& options,
                   Lists& lists);

// One rating for each of the batch's rows, at its time, as in `predict`. Visitors have no history.
Task predictMany(const Model& model, Batch batch, Vector& ratings);

}  // namespace latentrec
