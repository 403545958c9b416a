#include "linalg/item_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "data/counting_sort.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace latentrec {
namespace {

constexpr float kLowest = -std::numeric_limits<float>::infinity();

// Vectors are scaled to at most this norm, so that a dot product fits 31 bits.
constexpr float kNorm = 32000;

// Items are sorted by norm into this many classes, 128 for each factor of two.
constexpr int kNormClasses = 2048;

// The product of each 32-bit element's two halves with the other's, summed.
inline IntPacket pairProducts(IntPacket a, IntPacket b) {
#ifdef __SSE2__
  return std::bit_cast<IntPacket>(_mm_madd_epi16(std::bit_cast<__m128i>(a), std::bit_cast<__m128i>(b)));
#else
  return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

// These two stay functions: V8 optimizes one only between calls, and an index is built in a single call.

[[gnu::noinline]] float normOf(const float* vector, int factors) {
  DoublePacket sums{};
  eachFour(factors, [&](int /*first*/, auto read) {
    const DoublePacket values = __builtin_convertvector(read(vector, 0), DoublePacket);
    sums += values * values;
  });
  return std::max(static_cast<float>(std::sqrt((sums[0] + sums[1]) + (sums[2] + sums[3]))), 1e-18F);
}

// Writes consecutive pairs of factors `spacing` values apart.
[[gnu::noinline]] void quantize(const float* vector, int factors, float norm, int16_t* out, int spacing) {
  // Adding this leaves a small value's nearest integer in the low bits.
  constexpr float kRounder = 0x1.8p23F;
  const float scale = kNorm / norm;
  eachFour(factors, [&](int first, auto read) {
    const Packet values = read(vector, 0) * scale;
    const IntPacket rounded = values * values < INT16_MAX * static_cast<float>(INT16_MAX)
                                  ? std::bit_cast<IntPacket>(values + kRounder)
                                  : IntPacket{};
    for (int place = 0; place < kPacketSize; place += 2, out += spacing) {
      if (first + place >= factors) return;
      out[0] = static_cast<int16_t>(rounded[place]);
      out[1] = static_cast<int16_t>(rounded[place + 1]);
    }
  });
}

}  // namespace

ItemIndex::ItemIndex(std::vector<int> items, int factors, Callback<float(int, float*)> embed)
    : factors_(factors),
      pairs_((factors_ + 1) / 2),
      // Rounding moves each vector by at most √factors / 2; the rest covers the floats.
      tolerance_((std::sqrt(static_cast<float>(factors_)) + 2) / kNorm),
      items_(std::move(items)) {
  Vector vector(factors_);
  // Longest first, to within a percent: a positive float's leading bits sort as it does.
  Vector norms(items_.size());
  std::vector<int> keys(items_.size());
  for (size_t at = 0; at < items_.size(); ++at) {
    embed(items_[at], vector.data());
    norms[at] = normOf(vector.data(), factors_);
    keys[at] = std::bit_cast<int>(norms[at]) >> 16 & INT16_MAX;
  }
  const int longest = keys.empty() ? 0 : *std::max_element(keys.begin(), keys.end());
  for (int& key : keys) key = std::min(longest - key, kNormClasses - 1);
  const std::vector<uint32_t> places = sortedPlaces(keys, kNormClasses);
  CountingSort::moveTo(places, std::vector(items_).data(), items_.data());
  CountingSort::moveTo(places, Vector(norms).data(), norms.data());

  panels_.resize((items_.size() + kPanelItems - 1) / kPanelItems, {0, kLowest});
  biases_.assign(panels_.size() * kPanelItems, kLowest);
  values_.resize(biases_.size() * 2 * pairs_, 0);
  for (size_t at = 0; at < items_.size(); ++at) {
    float& longestInPanel = panels_[at / kPanelItems].norm;
    longestInPanel = std::max(longestInPanel, norms[at]);
  }
  for (size_t at = 0; at < items_.size(); ++at) {
    Panel& panel = panels_[at / kPanelItems];
    biases_[at] = embed(items_[at], vector.data());
    biases_[at] += 1e-6F * std::abs(biases_[at]);
    panel.bias = std::max(panel.bias, biases_[at]);
    const size_t start = 2 * (at / kPanelItems * kPanelItems * pairs_ + at % kPanelItems);
    quantize(vector.data(), factors_, panel.norm, values_.data() + start, 2 * kPanelItems);
  }
}

float ItemIndex::quantizeQuery(const float* vector, std::vector<int16_t>& query) const {
  const float norm = normOf(vector, factors_);
  query.resize(2 * static_cast<size_t>(pairs_));
  quantize(vector, factors_, norm, query.data(), 2);
  return norm;
}

[[gnu::always_inline]] inline void ItemIndex::boundPanel(size_t panel, float reach,
                                                         const std::vector<int16_t>& query,
                                                         float* bounds) const {
  const int16_t* values = values_.data() + 2 * panel * kPanelItems * pairs_;
  IntPacket sums[kPanelPackets] = {};
#pragma GCC unroll 1
  for (const int16_t* pair = query.data(); pair != query.data() + query.size();
       pair += 2, values += 2 * kPanelItems) {
    int32_t both = 0;
    std::memcpy(&both, pair, sizeof both);
#pragma GCC unroll 8
    for (int packet = 0; packet < kPanelPackets; ++packet) {
      IntPacket items;
      std::memcpy(&items, values + 2 * kPacketSize * packet, sizeof items);
      sums[packet] += pairProducts(IntPacket{both, both, both, both}, items);
    }
  }
#pragma GCC unroll 8
  for (int packet = 0; packet < kPanelPackets; ++packet) {
    const Packet products = __builtin_convertvector(sums[packet], Packet) * (reach / (kNorm * kNorm));
    store(bounds, packet, products + reach * tolerance_ + load(&biases_[panel * kPanelItems], packet));
  }
}

void ItemIndex::search(const float* vector, Listener& listener, std::vector<int16_t>& query) const {
  const float norm = quantizeQuery(vector, query);
  float threshold = kLowest;
  for (size_t panel = 0; panel < panels_.size(); ++panel) {
    const float reach = norm * panels_[panel].norm;
    if (reach * (1 + tolerance_) + panels_[panel].bias < threshold) continue;
    float bounds[kPanelItems];
    boundPanel(panel, reach, query, bounds);
    IntPacket allBelow = ~IntPacket{};
    for (int packet = 0; packet < kPanelPackets; ++packet) allBelow &= load(bounds, packet) < threshold;
    if (!isAny(~allBelow)) continue;
    for (size_t at = panel * kPanelItems; at < std::min((panel + 1) * kPanelItems, items_.size()); ++at) {
      if (!(bounds[at % kPanelItems] < threshold)) threshold = listener.offer(items_[at]);
    }
  }
}

void ItemIndex::addBounds(const float* vector, float* bounds, std::vector<int16_t>& query) const {
  const float norm = quantizeQuery(vector, query);
  for (size_t panel = 0; panel < panels_.size(); ++panel) {
    float own[kPanelItems];
    boundPanel(panel, norm * panels_[panel].norm, query, own);
    const int* const items = items_.data() + panel * kPanelItems;
    const size_t count = std::min<size_t>(kPanelItems, items_.size() - panel * kPanelItems);
#pragma GCC unroll 4
    for (size_t at = 0; at < count; ++at) bounds[items[at]] += own[at];
  }
}

}  // namespace latentrec
