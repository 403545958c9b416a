#include "linalg/similarity.hpp"

#include <algorithm>
#include <cmath>

namespace latentrec {

Vector cosines(const float* query, const DenseMatrix& rows, std::span<const int> candidates,
               const float* origin, const float* metric) {
  const auto product = [&, packets = rows.packets()](const float* a, const float* b) {
    return total(sumOfPackets(packets, [&](int packet) {
      const Packet centre = load(origin, packet);
      return (load(a, packet) - centre) * load(metric, packet) * (load(b, packet) - centre);
    }))[0];
  };
  const float norm = std::sqrt(product(query, query));
  Vector result(candidates.size());
  for (size_t at = 0; at < candidates.size(); ++at) {
    const float* const row = rows[candidates[at]];
    const float cosine = product(query, row) / (norm * std::sqrt(product(row, row)));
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
