#include "linalg/kernels.hpp"

namespace latentrec {

[[gnu::noinline]] float sumOf(const float* values, int count) {
  Packet sums{};
  eachFour(count, [&](int /*first*/, auto read) { sums += read(values, 0); });
  return total(sums)[0];
}

[[gnu::noinline]] float dot(const float* a, const float* b, int packets) {
  return total(sumOfPackets(packets, [&](int packet) { return load(a, packet) * load(b, packet); }))[0];
}

[[gnu::noinline]] void axpby(float* y, float b, const float* x, float a, int packets) {
  eachPacket(packets, [&](int packet, int) { store(y, packet, b * load(y, packet) + a * load(x, packet)); });
}

}  // namespace latentrec
