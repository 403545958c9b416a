#include "linalg/kernels.hpp"

namespace latentrec {

[[gnu::noinline]] float sumOf(const float* values, int count) {
  Lanes sums{};
  eachFour(count, [&](int /*first*/, auto read) { sums += read(values, 0); });
  return total(sums)[0];
}

[[gnu::noinline]] float dot(const float* a, const float* b, int lanes) {
  return total(sumOfLanes(lanes, [&](int lane) { return load(a, lane) * load(b, lane); }))[0];
}

[[gnu::noinline]] void blend(float* y, float keep, const float* x, float step, int lanes) {
  eachLane(lanes, [&](int lane, int) { store(y, lane, keep * load(y, lane) + step * load(x, lane)); });
}

}  // namespace latentrec
