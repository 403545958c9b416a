#include "linalg/products.hpp"

#include <algorithm>

#include "data/parallel.hpp"

namespace latentrec {
namespace {

// Adds `count` terms to a few vectors of `out`, which stay in registers meanwhile.
template <class Count, class RowAt, class Weigh>
[[gnu::always_inline]] inline void addPanel(float* out, Count lanes, int count, RowAt rowAt, Weigh weigh) {
  Lanes sums[Count::value];
  for (int lane = 0; lane < lanes; ++lane) sums[lane] = load(out, lane);
#pragma GCC unroll 1
  for (int term = 0; term < count; ++term) {
    const float* row = rowAt(term);
    for (int lane = 0; lane < lanes; ++lane) sums[lane] += weigh(term, load(row, lane));
  }
  for (int lane = 0; lane < lanes; ++lane) store(out, lane, sums[lane]);
}

[[gnu::noinline]] void addPanel(float* out, int lanes, const float* rows, size_t stride, const int* indices,
                                const float* weights, int count) {
  const auto listed = [=](int term) { return rows + indices[term] * stride; };
  const auto weighted = [=](int term, Lanes value) { return weights[term] * value; };
  withFixedLanes(lanes, [&](auto fixed) {
    if (indices == nullptr) {
      addPanel(
          out, fixed, count, [=](int term) { return rows + term * stride; }, weighted);
    } else if (weights == nullptr) {
      addPanel(out, fixed, count, listed, [](int, Lanes value) { return value; });
    } else {
      addPanel(out, fixed, count, listed, weighted);
    }
  });
}

// Calls `visit(offset, lanes)` for panels of near-equal width that cover a row.
template <class Visit>
void eachPanel(int lanes, Visit visit) {
  for (int done = 0, left = (lanes + kPanelLanes - 1) / kPanelLanes; left > 0; --left) {
    const int size = (lanes - done + left - 1) / left;
    visit(done * kLaneWidth, size);
    done += size;
  }
}

// Four rows of `out`, by kLanes vectors.
template <int kLanes>
void addTile(float* out, size_t outStride, const float* left, size_t leftStride, const float* right,
             size_t rightStride, int count) {
  Lanes sums[kLaneWidth][kLanes] = {};
#pragma GCC unroll 1
  for (; count > 0; --count, left += leftStride, right += rightStride) {
    for (int row = 0; row < kLaneWidth; ++row) {
      for (int lane = 0; lane < kLanes; ++lane) sums[row][lane] += left[row] * load(right, lane);
    }
  }
  for (int row = 0; row < kLaneWidth; ++row, out += outStride) {
    for (int lane = 0; lane < kLanes; ++lane) store(out, lane, load(out, lane) + sums[row][lane]);
  }
}

}  // namespace

Table toTable(const Matrix& matrix) {
  Table table(static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()));
  for (int row = 0; row < table.rows(); ++row) {
    for (int column = 0; column < table.width(); ++column)
      table[row][column] = static_cast<float>(matrix(row, column));
  }
  return table;
}

void addRows(float* out, const Table& table, const int* indices, const float* weights, int count) {
  if (count == 0) return;
  eachPanel(table.lanes(), [&](int offset, int lanes) {
    addPanel(out + offset, lanes, table[0] + offset, table.stride(), indices, weights, count);
  });
}

void blendRows(Table& table, const int* indices, int count, float keep, const float* change) {
  const size_t stride = table.stride();
  eachPanel(table.lanes(), [&](int offset, int lanes) {
    withFixedLanes(lanes, [&](auto fixed) {
      float* const first = table[0] + offset;
      Lanes changes[decltype(fixed)::value];
      for (int lane = 0; lane < fixed; ++lane) changes[lane] = load(change + offset, lane);
#pragma GCC unroll 1
      for (int term = 0; term < count; ++term) {
        float* const row = first + indices[term] * stride;
        for (int lane = 0; lane < fixed; ++lane) store(row, lane, keep * load(row, lane) + changes[lane]);
      }
    });
  });
}

void dotRows(float* out, const Table& table, const int* indices, int count, const float* vector) {
  const int lanes = table.lanes();
  const size_t stride = table.stride();
  const float* const first = table[0];
  int spare[kLaneWidth];
#pragma GCC unroll 1
  for (; count > 0; count -= kLaneWidth, indices += kLaneWidth, out += kLaneWidth) {
    if (count < kLaneWidth) {
      for (int at = 0; at < kLaneWidth; ++at) spare[at] = indices[std::min(at, count - 1)];
      indices = spare;
    }
    const float* const rows[] = {first + indices[0] * stride, first + indices[1] * stride,
                                 first + indices[2] * stride, first + indices[3] * stride};
    store(out, 0, lanes > 0 ? dotFour(vector, rows, lanes) : splat(0));
  }
}

Vector meanRow(const Table& table, const std::vector<int>& counts) {
  // In batches, so that the sum of many rows keeps its precision.
  constexpr int kBatch = 256;
  Vector mean(padded(table.width() + 1));
  Vector sum(table.stride());
  float seen = 0;
  for (int first = 0; first < table.rows(); first += kBatch) {
    int used[kBatch];
    int count = 0;
    for (int row = first; row < std::min(first + kBatch, table.rows()); ++row) {
      if (counts[row] != 0) used[count++] = row;
    }
    if (count == 0) continue;
    std::fill(sum.begin(), sum.end(), 0.0F);
    addRows(sum.data(), table, used, nullptr, count);
    seen += static_cast<float>(count);
    blend(mean.data(), 1 - static_cast<float>(count) / seen, sum.data(), 1 / seen, table.lanes());
  }
  return mean;
}

Vector columnDots(const Table& a, const Table& b) {
  Vector sums(a.stride());
  for (int row = 0; row < a.rows(); ++row) {
    for (int lane = 0; lane < a.lanes(); ++lane) {
      store(sums.data(), lane, load(sums.data(), lane) + load(a[row], lane) * load(b[row], lane));
    }
  }
  sums.resize(a.width());
  return sums;
}

void addCrossProducts(Table& out, const Table& left, const Table& right, int begin, int end) {
  constexpr int kRowsInCache = 64;
  for (; begin < end; begin += kRowsInCache) {
    const int count = std::min(kRowsInCache, end - begin);
    for (int row = 0; row < left.stride(); row += kLaneWidth) {
      for (int column = &left == &right ? row : 0; column < right.stride(); column += 2 * kLaneWidth) {
        const auto add = column + kLaneWidth < right.stride() ? addTile<2> : addTile<1>;
        add(out[row] + column, out.stride(), left[begin] + row, left.stride(), right[begin] + column,
            right.stride(), count);
      }
    }
  }
}

Task multiply(const Sparse& matrix, const float* values, const Table& table, Table& out) {
  if (out.rows() != matrix.rows() || out.width() != table.width()) {
    out = Table();
    out = Table::unset(matrix.rows(), table.width());
  }
  // A table too large for the cache is taken a band of rows at a time, as long as the matrix's rows have
  // enough entries in each band to be worth another visit. Within a band, it is taken a panel of columns at a
  // time.
  constexpr double kBandBytes = 8 << 20;
  constexpr double kFewestPerVisit = 16;
  const size_t stride = table.stride();
  const double wanted = static_cast<double>(table.rows()) * table.stride() * sizeof(float) / kBandBytes;
  const int bands = 1 + static_cast<int>(std::min(wanted, static_cast<double>(matrix.size()) /
                                                              (matrix.rows() + 1) / kFewestPerVisit));
  // The same for every width: a wide table needs long ranges to reuse a panel, and a narrow one enough to
  // share out.
  const Ranges ranges(matrix, 80.0 / bands, table.stride());
  std::vector<uint32_t> firsts(matrix.starts.begin(), matrix.starts.end() - 1);
  std::vector<uint32_t> lasts(matrix.starts.begin() + 1, matrix.starts.end());
  const int* const indices = matrix.indices.data();
  for (int band = 1; band <= bands; ++band) {
    const auto limit = static_cast<int>(int64_t{table.rows()} * band / bands);
    co_await parallelFor(ranges, [&](int begin, int end) {
      if (band == 1) std::fill(out[begin], out[end], 0.0F);
      for (int row = begin; row < end && bands > 1; ++row) {
        if (band > 1) firsts[row] = lasts[row];
        lasts[row] =
            std::lower_bound(indices + firsts[row], indices + matrix.starts[row + 1], limit) - indices;
      }
      eachPanel(table.lanes(), [&](int offset, int lanes) {
        for (int row = begin; row < end; ++row) {
          const uint32_t first = firsts[row];
          if (first == lasts[row]) continue;
          addPanel(out[row] + offset, lanes, table[0] + offset, stride, indices + first,
                   values == nullptr ? nullptr : values + first, static_cast<int>(lasts[row] - first));
        }
      });
    });
  }
}

Task transform(Table& table, Table small) {
  Table resized = Table::unset(table.width() == small.width() ? 0 : table.rows(), small.width());
  Table& out = table.width() == small.width() ? table : resized;
  co_await parallelFor(Ranges(table.rows(), (table.stride() + 32) * (small.stride() + 32)),
                       [&](int begin, int end) {
                         constexpr int kRowsInCache = 16;
                         Table product(kRowsInCache, small.width());
                         for (; begin < end; begin += kRowsInCache) {
                           const int count = std::min(kRowsInCache, end - begin);
                           std::fill(product[0], product[count], 0.0F);
                           eachPanel(small.rows() == 0 ? 0 : small.lanes(), [&](int offset, int lanes) {
                             for (int row = 0; row < count; ++row) {
                               addPanel(product[row] + offset, lanes, small[0] + offset, small.stride(),
                                        nullptr, table[begin + row], small.rows());
                             }
                           });
                           std::copy(product[0], product[count], out[begin]);
                         }
                       });
  if (&out != &table) table = std::move(resized);
}

Task crossProducts(const Table& left, const Table& right, Matrix& out) {
  // Floats within a range and doubles across them. A batch at a time bounds the memory of the partial sums.
  constexpr int kBatch = 16;
  const Ranges ranges(left.rows(), std::min((left.stride() + 32) * (right.stride() + 32), 1 << 14));
  std::vector<Table> parts(kBatch);
  out.setZero(left.width(), right.width());
  for (int first = 0; first < ranges.size(); first += kBatch) {
    const int count = std::min(kBatch, ranges.size() - first);
    co_await parallelFor(count, [&](int part) {
      parts[part] = Table(left.stride(), right.width());
      addCrossProducts(parts[part], left, right, ranges.begin(first + part), ranges.end(first + part));
    });
    for (int part = 0; part < count; ++part) {
      for (int row = 0; row < left.width(); ++row) {
        for (int column = 0; column < right.width(); ++column) out(row, column) += parts[part][row][column];
      }
    }
  }
  if (&left != &right) co_return;
  for (int row = 0; row < left.width(); ++row) {
    for (int column = 0; column < row; ++column) out(row, column) = out(column, row);
  }
}

}  // namespace latentrec
