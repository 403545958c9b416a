#include "linalg/equations.hpp"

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

void NormalEquations::reset(const Table& shared) {
  std::fill(matrix_[0], matrix_[matrix_.rows()], 0.0F);
  for (int row = 0; row < shared.rows(); ++row) std::copy_n(shared[row], shared.width(), matrix_[row]);
  std::fill(right_.begin(), right_.end(), 0.0F);
  std::fill(isFree_.begin(), isFree_.end(), 1);
}

void NormalEquations::add(const Table& rows, const int* indices, const float* weights, const float* targets,
                          int count) {
  const int width = rows.width();
  const int lanes = rows.lanes();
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
      eachLane(lanes, [&](int lane, int) { store(to, lane, root * load(from, lane)); });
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
  const int lanes = root_.lanes();
  const size_t stride = root_.stride();
  for (int row = 0; row < size_; ++row) {
    // Whole vectors are computed, and what falls on or left of the diagonal is cleared at the end.
    float* const result = root_[row];
    for (int lane = row / kLaneWidth; lane < lanes; lane += 4) {
      withFixedLanes<4>(lanes - lane, [&](auto count) {
        Lanes sums[decltype(count)::value];
        for (int at = 0; at < count; ++at) sums[at] = load(matrix_[row], lane + at);
#pragma GCC unroll 1
        for (const float* above = root_[0]; above != result; above += stride) {
          for (int at = 0; at < count; ++at) sums[at] -= above[row] * load(above, lane + at);
        }
        for (int at = 0; at < count; ++at) store(result, lane + at, sums[at]);
      });
    }
    const bool isDetermined =
        isFree_[row] != 0 && result[row] > kSmallestPivot * std::abs(matrix_[row][row]) + 1e-30F;
    const float inverse = inversePivots_[row] = isDetermined ? 1 / std::sqrt(result[row]) : 0;
    for (int lane = row / kLaneWidth; lane < lanes; ++lane) store(result, lane, inverse * load(result, lane));
    std::fill(result + row / kLaneWidth * kLaneWidth, result + row + 1, 0.0F);
  }
}

void NormalEquations::divide(float* vector) const {
  const auto tail = [&](int row) { return row / kLaneWidth * kLaneWidth; };
  for (int row = 0; row < size_; ++row) {
    vector[row] *= inversePivots_[row];
    addScaled(vector + tail(row), root_[row] + tail(row), -vector[row], lanesFor(size_ - tail(row)));
  }
  for (int row = size_ - 1; row >= 0; --row) {
    vector[row] -= dot(vector + tail(row), root_[row] + tail(row), lanesFor(size_ - tail(row)));
    vector[row] *= inversePivots_[row];
  }
}

void NormalEquations::solve(float* solution) {
  factor();
  std::copy(right_.begin(), right_.end(), solution);
  divide(solution);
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
void invert(Table& matrix) {
  const int size = matrix.rows();
  withLanes(matrix.lanes(), [&](auto lanes) {
    const size_t stride = kLaneWidth * lanes;
    float* const first = matrix[0];
    for (int pivot = 0; pivot < size; ++pivot) {
      float* __restrict const source = first + pivot * stride;
      const float inverse = source[pivot] > 0 ? 1 / source[pivot] : 0;
      source[pivot] = 1;
      eachLane(lanes, [&](int lane, int) { store(source, lane, inverse * load(source, lane)); });
#pragma GCC unroll 1
      for (int row = 0; row < size; ++row) {
        if (row == pivot) continue;
        float* __restrict const target = first + row * stride;
        const float factor = target[pivot];
        eachLane(lanes, [&](int lane, int) {
          store(target, lane, load(target, lane) - factor * load(source, lane));
        });
        target[pivot] = -factor * inverse;
      }
    }
  });
}

}  // namespace latentrec
