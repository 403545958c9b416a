#include "serve/batches.hpp"

#include <numeric>

#include "data/counting_sort.hpp"
#include "runtime/parallel.hpp"
#include "serve/predict.hpp"

namespace latentrec {
namespace {

template <class Element>
void append(std::vector<Element>& to, const std::vector<Element>& from) {
  to.insert(to.end(), from.begin(), from.end());
}

}  // namespace

Task recommendMany(const Model& model, const Queries& queries, const ListOptions& options, Lists& lists) {
  co_await recommendMany(
      model, queries.size(), [&](int position, VisitorRows& /*scratch*/) { return queries[position]; },
      options, lists);
}

Task recommendMany(const Model& model, int count, QuerySource queryAt, const ListOptions& options,
                   Lists& lists) {
  while (model.ranker.blend && model.blendIndex().coveredItems < model.data.items) co_await Pause{};
  const SearchPlan plan(model, options);
  const double width = model.ranker.embeddingWidth();
  const double costPerItem = plan.candidates.empty() ? width / 2 + 1 : width + 32;
  const Ranges ranges(count, costPerItem * model.data.items + 1000.0 * options.count);
  std::vector<Lists> parts(ranges.size());
  co_await parallelFor(ranges.size(), [&](int range) {
    Recommender recommender(model, options, plan);
    VisitorRows scratch;
    for (int position = ranges.begin(range); position < ranges.end(range); ++position)
      recommender.addList(queryAt(position, scratch), range == 0 ? lists : parts[range]);
  });
  for (const Lists& part : parts) {
    append(lists.sizes, part.sizes);
    append(lists.indices, part.indices);
    append(lists.scores, part.scores);
    append(lists.ratings, part.ratings);
  }
}

Task predictMany(const Model& model, Batch batch, Vector& ratings) {
  Rows& rows = batch.rows;
  const TermSum& terms = model.ratingTerms();
  const bool isTimed = terms.dependsOnTime();
  const Queries queries(model.data, {std::move(batch.users)}, kAbsent);
  std::vector<int> positions(rows.size());
  std::iota(positions.begin(), positions.end(), 0);
  CountingSort byUser;
  co_await byUser.count(rows.users, queries.size());
  co_await byUser.sort(positions);
  co_await byUser.sort(rows.indices);
  if (isTimed) co_await byUser.sort(rows.times);
  ratings.resize(rows.size());
  co_await parallelFor(
      Ranges(static_cast<int>(rows.size()), terms.embeddingWidth() + 64), [&](int begin, int end) {
        const Row sorted = rows.view();
        UserState state(terms);
        for (int user = runAt(byUser.starts, begin), at = begin; at < end; ++user) {
          state.prepare(queries[user]);
          for (const int last = std::min(static_cast<int>(byUser.starts[user + 1]), end); at < last; ++at) {
            if (isTimed) state.moveTo(sorted.time(at));
            ratings[positions[at]] = static_cast<float>(ratingOf(model, state, sorted.indices[at]));
          }
        }
      });
}

}  // namespace latentrec
