#include "train/blend/item_vectors.hpp"

#include "linalg/similarity.hpp"
#include "linalg/svd.hpp"
#include "runtime/parallel.hpp"

namespace latentrec {

Task smoothOverNeighbours(const DenseMatrix& learned, const Sequences& sequences,
                          const NeighbourTerm& neighbours, SoftmaxTerm& term) {
  constexpr float kScale = 10;
  const int packets = learned.packets();
  const CsrMatrix& table = neighbours.table;
  DenseMatrix directions = DenseMatrix::unset(learned.rows(), learned.width());
  co_await parallelFor(Ranges(learned.rows(), 8 * learned.width()), [&](int begin, int end) {
    std::copy(learned[begin], learned[end], directions[begin]);
    for (int item = begin; item < end; ++item)
      normalize(directions[item], packets, sequences.totals[item] > 0 ? 1 : 0);
  });
  term.scale = kScale;
  term.vectors = DenseMatrix::unset(learned.rows(), learned.width());
  co_await parallelFor(
      Ranges(table.starts, 4 * learned.width(), 8 * learned.width()), [&](int begin, int end) {
        for (int item = begin; item < end; ++item) {
          const float* const weights = neighbours.together.data() + table.starts[item];
          float* const vector = term.vectors[item];
          term.vectors.clear(item);
          addRows(vector, directions, table[item].indices, weights, table.count(item));
          axpby(vector, 1 / (sumOf(weights, table.count(item)) + 1e-9F), directions[item], 1, packets);
          normalize(vector, packets);
        }
      });
}

Task placeByContent(const ContentTerm& content, const Sequences& sequences, SoftmaxTerm& term) {
  // An item counts for half toward its features' vectors with this many events. A description counts
  // as one event.
  constexpr float kPriorEvents = 3;
  const CsrMatrix& holders = content.itemsByFeature;
  const CsrMatrix& features = content.featuresByItem;
  Vector weights(holders.size());
  co_await eachRow(holders, [&](int feature) {
    const uint32_t begin = holders.starts[feature];
    const uint32_t end = holders.starts[feature + 1];
    float sum = SoftmaxTerm::kPriorHolders;
    for (uint32_t at = begin; at < end; ++at) {
      const float events = sequences.totals[holders.indices[at]];
      sum += weights[at] = holders.ratings[at] * events / (events + kPriorEvents);
    }
    for (uint32_t at = begin; at < end; ++at) weights[at] /= sum;
  });
  DenseMatrix byFeature;
  DenseMatrix byItem;
  co_await multiply(holders, weights.data(), term.vectors, byFeature);
  co_await multiply(features, features.ratings.data(), byFeature, byItem);
  co_await parallelFor(Ranges(byItem.rows(), 16 * byItem.width()), [&](int begin, int end) {
    for (int item = begin; item < end; ++item) {
      normalize(byItem[item], byItem.packets());
      axpby(term.vectors[item], sequences.totals[item], byItem[item], 1, byItem.packets());
      normalize(term.vectors[item], byItem.packets());
    }
  });
}

Task singularValuesOf(const SoftmaxTerm& term, Vector& values) {
  Eigen::MatrixXd gram;
  co_await crossProducts(term.vectors, term.vectors, gram);
  for (const double square : diagonalize(gram)) {
    if (square > 0) values.push_back(static_cast<float>(std::sqrt(square)));
  }
}

}  // namespace latentrec
