#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace latentrec {

// SplitMix64. The standard library's distributions and shuffle differ between platforms; these do not.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
  }

  // In [0, count).
  uint32_t below(uint32_t count) { return static_cast<uint32_t>(((next() >> 32) * count) >> 32); }

  // In [0, 1).
  float uniform() { return static_cast<float>(static_cast<int32_t>(next() >> 40)) * 0x1p-24F; }

  // Mean 0 and variance 1, bell-shaped: the sum of four uniform draws.
  float bell() {
    const uint64_t bits = next();
    const uint64_t sum = (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);
    return static_cast<float>(static_cast<int32_t>(sum) - 2 * 0xFFFF) * (1.7320508F / 0x10000);
  }

  template <class Element>
  void shuffle(std::span<Element> elements) {
    for (auto size = static_cast<uint32_t>(elements.size()); size > 1; --size) {
      std::swap(elements[size - 1], elements[below(size)]);
    }
  }

 private:
  uint64_t state_;
};

}  // namespace latentrec
