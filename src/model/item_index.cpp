#include "model/item_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "data/sort.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace latentrec {
namespace {

using Integers = int32_t __attribute__((vector_size(16)));

constexpr float kLowest = -std::numeric_limits<float>::infinity();

// Vectors are scaled to at most this norm, so that a dot product fits 31 bits.
constexpr float kNorm = 32000;

// The product of each 32-bit element's two halves with the other's, summed.
inline Integers pairProducts(Integers a, Integers b) {
#ifdef __SSE2__
  return std::bit_cast<Integers>(_mm_madd_epi16(std::bit_cast<__m128i>(a), std::bit_cast<__m128i>(b)));
#else
  return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

float normOf(const float* vector, int factors) {
  double sum = 0;
  for (int factor = 0; factor < factors; ++factor)
    sum += static_cast<double>(vector[factor]) * vector[factor];
  return std::max(static_cast<float>(std::sqrt(sum)), 1e-18F);
}

// Writes consecutive pairs of factors `spacing` values apart.
void quantize(const float* vector, int factors, float norm, int16_t* out, int spacing) {
  const float scale = kNorm / norm;
  for (int factor = 0; factor < factors; ++factor) {
    const float value = std::rint(vector[factor] * scale);
    out[factor / 2 * spacing + factor % 2] = static_cast<int16_t>(std::abs(value) <= INT16_MAX ? value : 0);
  }
}

}  // namespace

ItemIndex::ItemIndex(const Scorer& scorer, std::vector<int> items)
    : factors_(scorer.factors()), pairs_((factors_ + 1) / 2), items_(std::move(items)) {
  const Side& side = scorer.items;
  const Table& bins = scorer.calendar.binBiases;
  // A positive float's bits sort as it does.
  std::vector<uint64_t> order;
  order.reserve(items_.size());
  for (const int item : items_)
    order.push_back(uint64_t{std::bit_cast<uint32_t>(normOf(side.vectors[item], factors_))} << 32 | item);
  sortAll(order, std::greater<>());

  panels_.resize((items_.size() + kPanelItems - 1) / kPanelItems, {0, kLowest});
  biases_.assign(panels_.size() * kPanelItems, kLowest);
  values_.resize(biases_.size() * 2 * pairs_, 0);
  for (size_t at = 0; at < order.size(); ++at) {
    const int item = items_[at] = static_cast<int>(order[at] & UINT32_MAX);
    Panel& panel = panels_[at / kPanelItems];
    if (at % kPanelItems == 0) panel.norm = std::bit_cast<float>(static_cast<uint32_t>(order[at] >> 32));
    biases_[at] =
        side.biases[item] + (bins.width() > 0 ? *std::max_element(bins[item], bins[item] + bins.width()) : 0);
    biases_[at] += 1e-6F * std::abs(biases_[at]);
    panel.bias = std::max(panel.bias, biases_[at]);
    const size_t start = 2 * (at / kPanelItems * kPanelItems * pairs_ + at % kPanelItems);
    quantize(side.vectors[item], factors_, panel.norm, values_.data() + start, 2 * kPanelItems);
  }
}

void ItemIndex::search(const float* vector, Listener& listener) const {
  const float norm = normOf(vector, factors_);
  std::vector<int16_t> query(2 * static_cast<size_t>(pairs_));
  quantize(vector, factors_, norm, query.data(), 2);
  // Rounding moves each vector by at most √factors / 2; the rest covers the floats.
  const float tolerance = (std::sqrt(static_cast<float>(factors_)) + 2) / kNorm;

  float threshold = kLowest;
  for (size_t panel = 0; panel < panels_.size(); ++panel) {
    const float reach = norm * panels_[panel].norm;
    if (reach * (1 + tolerance) + panels_[panel].bias < threshold) continue;
    const int16_t* values = values_.data() + 2 * panel * kPanelItems * pairs_;
    Integers sums[kPanelLanes] = {};
#pragma GCC unroll 1
    for (const int16_t* pair = query.data(); pair != query.data() + query.size();
         pair += 2, values += 2 * kPanelItems) {
      int32_t both = 0;
      std::memcpy(&both, pair, sizeof both);
      for (int lane = 0; lane < kPanelLanes; ++lane) {
        Integers items;
        std::memcpy(&items, values + 2 * kLaneWidth * lane, sizeof items);
        sums[lane] += pairProducts(Integers{both, both, both, both}, items);
      }
    }
    float bounds[kPanelItems];
    Integers allBelow = ~Integers{};
    for (int lane = 0; lane < kPanelLanes; ++lane) {
      const Lanes products = __builtin_convertvector(sums[lane], Lanes) * (reach / (kNorm * kNorm));
      const Lanes bound = products + reach * tolerance + load(&biases_[panel * kPanelItems], lane);
      allBelow &= bound < threshold;
      store(bounds, lane, bound);
    }
    if ((allBelow[0] & allBelow[1] & allBelow[2] & allBelow[3]) != 0) continue;
    for (size_t at = panel * kPanelItems; at < std::min((panel + 1) * kPanelItems, items_.size()); ++at) {
      if (!(bounds[at % kPanelItems] < threshold)) threshold = listener.offer(items_[at]);
    }
  }
}

}  // namespace latentrec
