#include "linalg/similarity.hpp"

#include <algorithm>
#include <cmath>

namespace latentrec {

Vector cosines(const float* query, const DenseMatrix& rows, std::span<const int> candidates,
               const float* origin, const float* metric) {
  // The product of a row with the query, and then its own square.
  const auto productsOf = [&, packets = rows.packets()](const float* row) {
    Packet products{};
    Packet squares{};
#pragma GCC unroll 2
    for (int packet = 0; packet < packets; ++packet) {
      const Packet centred = load(row, packet) - load(origin, packet);
      const Packet weighted = centred * load(metric, packet);
      products += weighted * (load(query, packet) - load(origin, packet));
      squares += weighted * centred;
    }
    return std::pair(total(products)[0], total(squares)[0]);
  };
  const float norm = std::sqrt(productsOf(query).second);
  Vector result;
  setZeros(result, candidates.size());
  for (size_t at = 0; at < candidates.size(); ++at) {
    const auto [product, square] = productsOf(rows[candidates[at]]);
    const float cosine = product / (norm * std::sqrt(square));
    result[at] = std::isfinite(cosine) ? std::clamp(cosine, -1.0F, 1.0F) : 0;
  }
  return result;
}

float normalize(float* vector, int packets, float length) {
  const float square = dot(vector, vector, packets);
  const float factor = square > 1e-30F ? length / std::sqrt(square) : 0;
  axpby(vector, factor, vector, 0, packets);
  return factor;
}

Vector closeness(float query, const Vector& values, std::span<const int> candidates) {
  float widest = 0;
  for (const float value : values) widest = std::max(widest, std::abs(value - query));
  Vector result(candidates.size());
  for (size_t at = 0; at < candidates.size() && widest > 0; ++at)
    result[at] = 1 - std::abs(values[candidates[at]] - query) / widest;
  return result;
}

}  // namespace latentrec
