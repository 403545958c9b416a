#include "linalg/normal_equations.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/products.hpp"

namespace latentrec {
namespace {

constexpr int kBatchRows = 64;

// Below this share of its diagonal, a pivot is rounding error.
constexpr float kSmallestPivot = 2e-6F;

}  // namespace

NormalEquations::NormalEquations(int size)
    : size_(size),
      matrix_(padded(size), size),
      root_(size, size),
      batch_(kBatchRows, size),
      right_(padded(size)),
      inversePivots_(size),
      isFree_(size) {}

void NormalEquations::reset(const DenseMatrix& shared) {
  std::fill(matrix_[0], matrix_[matrix_.rows()], 0.0F);
  for (int row = 0; row < shared.rows(); ++row) std::copy_n(shared[row], shared.width(), matrix_[row]);
  std::fill(right_.begin(), right_.end(), 0.0F);
  std::fill(isFree_.begin(), isFree_.end(), 1);
}

void NormalEquations::add(const DenseMatrix& rows, const int* indices, const float* weights,
                          const float* targets, int count) {
  const int width = rows.width();
  const int packets = rows.packets();
  addRows(right_.data(), rows, indices, targets, count);
  int gathered = 0;
  if (width == 0 && size_ == 1) {
    // A bias alone has nothing to gather.
    right_[0] += sumOf(targets, count);
    matrix_[0][0] += sumOf(weights, count);
    return;
  }
  for (int term = 0; term < count; ++term) {
    if (size_ > width) right_[width] += targets[term];
    if (weights[term] > 0) {
      const float root = std::sqrt(weights[term]);
      const float* from = rows[indices[term]];
      float* to = batch_[gathered++];
      eachPacket(packets, [&](int packet, int) { store(to, packet, root * load(from, packet)); });
      if (size_ > width) to[width] = root;
    }
    if (gathered == kBatchRows || term + 1 == count)
      addCrossProducts(matrix_, batch_, batch_, 0, std::exchange(gathered, 0));
  }
}

void NormalEquations::addPenalty(int unknown, float weight, float target) {
  matrix_[unknown][unknown] += weight;
  right_[unknown] += target;
}

void NormalEquations::factor() {
  const int packets = root_.packets();
  const size_t stride = root_.stride();
  for (int row = 0; row < size_; ++row) {
    // Whole vectors are computed, and what falls on or left of the diagonal is cleared at the end.
    float* const result = root_[row];
    for (int packet = row / kPacketSize; packet < packets; packet += 4) {
      withFixedPackets<4>(packets - packet, [&](auto count) {
        Packet sums[decltype(count)::value];
        for (int at = 0; at < count; ++at) sums[at] = load(matrix_[row], packet + at);
#pragma GCC unroll 1
        for (const float* above = root_[0]; above != result; above += stride) {
          for (int at = 0; at < count; ++at) sums[at] -= above[row] * load(above, packet + at);
        }
        for (int at = 0; at < count; ++at) store(result, packet + at, sums[at]);
      });
    }
    const bool isDetermined =
        isFree_[row] != 0 && result[row] > kSmallestPivot * std::abs(matrix_[row][row]) + 1e-30F;
    const float inverse = inversePivots_[row] = isDetermined ? 1 / std::sqrt(result[row]) : 0;
    for (int packet = row / kPacketSize; packet < packets; ++packet)
      store(result, packet, inverse * load(result, packet));
    std::fill(result + row / kPacketSize * kPacketSize, result + row + 1, 0.0F);
  }
}

void NormalEquations::applyInverse(float* vector) const {
  const auto tail = [&](int row) { return row / kPacketSize * kPacketSize; };
  for (int row = 0; row < size_; ++row) {
    vector[row] *= inversePivots_[row];
    axpy(vector + tail(row), root_[row] + tail(row), -vector[row], packetsFor(size_ - tail(row)));
  }
  for (int row = size_ - 1; row >= 0; --row) {
    vector[row] -= dot(vector + tail(row), root_[row] + tail(row), packetsFor(size_ - tail(row)));
    vector[row] *= inversePivots_[row];
  }
}

void NormalEquations::solve(float* solution) {
  factor();
  std::copy(right_.begin(), right_.end(), solution);
  applyInverse(solution);
}

// Block principal pivoting (Júdice and Pires, 1994): swap every unknown that is on the wrong side, and only
// the last of them once that stops helping, which cannot cycle in exact arithmetic.
void NormalEquations::solveNonNegative(float* solution) {
  constexpr int kMostRounds = 60;
  constexpr int kPatience = 3;
  std::vector<int> wrong;
  size_t fewest = size_ + 1;
  for (int round = 0, stalled = 0; round < kMostRounds; ++round) {
    for (const int unknown : wrong) isFree_[unknown] ^= 1;
    solve(solution);
    wrong.clear();
    for (int row = 0; row < size_; ++row) {
      float gain = right_[row];
      for (int column = 0; column < size_ && isFree_[row] == 0; ++column) {
        gain -= matrix_[std::min(row, column)][std::max(row, column)] * solution[column];
      }
      if (isFree_[row] != 0 ? solution[row] < 0 : gain > 1e-5F * std::abs(right_[row])) wrong.push_back(row);
    }
    if (wrong.empty()) return;
    stalled = wrong.size() < fewest ? 0 : stalled + 1;
    fewest = std::min(fewest, wrong.size());
    if (stalled > kPatience) wrong.erase(wrong.begin(), wrong.end() - 1);
  }
  for (int row = 0; row < size_; ++row) solution[row] = std::max(solution[row], 0.0F);
}

// Gauss-Jordan, which needs no pivoting on such a matrix and touches only whole rows.
void invert(DenseMatrix& matrix) {
  const int size = matrix.rows();
  withPackets(matrix.packets(), [&](auto packets) {
    const size_t stride = kPacketSize * packets;
    float* const first = matrix[0];
    for (int pivot = 0; pivot < size; ++pivot) {
      float* __restrict const source = first + pivot * stride;
      const float inverse = source[pivot] > 0 ? 1 / source[pivot] : 0;
      source[pivot] = 1;
      eachPacket(packets, [&](int packet, int) { store(source, packet, inverse * load(source, packet)); });
#pragma GCC unroll 1
      for (int row = 0; row < size; ++row) {
        if (row == pivot) continue;
        float* __restrict const target = first + row * stride;
        const float factor = target[pivot];
        eachPacket(packets, [&](int packet, int) {
          store(target, packet, load(target, packet) - factor * load(source, packet));
        });
        target[pivot] = -factor * inverse;
      }
    }
  });
}

}  // namespace latentrec
