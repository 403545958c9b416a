#include "linalg/products.hpp"

#include <algorithm>

#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

// Adds `count` terms to a few vectors of `out`, which stay in registers meanwhile.
template <class Count, class RowAt, class Weigh>
[[gnu::always_inline]] inline void addPanel(float* out, Count packets, int count, RowAt rowAt, Weigh weigh) {
  Packet sums[Count::value];
  for (int packet = 0; packet < packets; ++packet) sums[packet] = load(out, packet);
#pragma GCC unroll 1
  for (int term = 0; term < count; ++term) {
    const float* row = rowAt(term);
    for (int packet = 0; packet < packets; ++packet) sums[packet] += weigh(term, load(row, packet));
  }
  for (int packet = 0; packet < packets; ++packet) store(out, packet, sums[packet]);
}

[[gnu::noinline]] void addPanel(float* out, int packets, const float* rows, size_t stride, const int* indices,
                                const float* weights, int count) {
  const auto listed = [=](int term) { return rows + indices[term] * stride; };
  const auto weighted = [=](int term, Packet value) { return weights[term] * value; };
  withFixedPackets(packets, [&](auto fixed) {
    if (indices == nullptr) {
      addPanel(
          out, fixed, count, [=](int term) { return rows + term * stride; }, weighted);
    } else if (weights == nullptr) {
      addPanel(out, fixed, count, listed, [](int, Packet value) { return value; });
    } else {
      addPanel(out, fixed, count, listed, weighted);
    }
  });
}

// Calls `visit(offset, packets)` for panels of near-equal width that cover a row.
template <class Visit>
void eachPanel(int packets, Visit visit) {
  for (int done = 0, left = (packets + kPanelPackets - 1) / kPanelPackets; left > 0; --left) {
    const int size = (packets - done + left - 1) / left;
    visit(done * kPacketSize, size);
    done += size;
  }
}

// Adds `count` terms to four rows of `out`, by kPackets vectors. A term is a row of `right` times a column of
// `left`, or a row of it if kIsTransposed.
template <int kPackets, bool kIsTransposed>
void addTile(float* out, size_t outStride, const float* left, size_t leftStride, const float* right,
             size_t rightStride, int count) {
  Packet sums[kPacketSize][kPackets] = {};
#pragma GCC unroll 1
  for (; count > 0; --count, left += kIsTransposed ? leftStride : 1, right += rightStride) {
    for (int row = 0; row < kPacketSize; ++row) {
      const float weight = left[kIsTransposed ? row : row * leftStride];
      for (int packet = 0; packet < kPackets; ++packet) sums[row][packet] += weight * load(right, packet);
    }
  }
  for (int row = 0; row < kPacketSize; ++row, out += outStride) {
    for (int packet = 0; packet < kPackets; ++packet)
      store(out, packet, load(out, packet) + sums[row][packet]);
  }
}

}  // namespace

void addRows(float* out, const DenseMatrix& table, const int* indices, const float* weights, int count) {
  if (count == 0) return;
  eachPanel(table.packets(), [&](int offset, int packets) {
    addPanel(out + offset, packets, table[0] + offset, table.stride(), indices, weights, count);
  });
}

void axpbyRows(DenseMatrix& table, const int* indices, int count, float keep, const float* change) {
  const size_t stride = table.stride();
  eachPanel(table.packets(), [&](int offset, int packets) {
    withFixedPackets(packets, [&](auto fixed) {
      float* const first = table[0] + offset;
      Packet changes[decltype(fixed)::value];
      for (int packet = 0; packet < fixed; ++packet) changes[packet] = load(change + offset, packet);
#pragma GCC unroll 1
      for (int term = 0; term < count; ++term) {
        float* const row = first + indices[term] * stride;
        for (int packet = 0; packet < fixed; ++packet)
          store(row, packet, keep * load(row, packet) + changes[packet]);
      }
    });
  });
}

void dotRows(float* out, const DenseMatrix& table, const int* indices, int count, const float* vector) {
  const int packets = table.packets();
  const size_t stride = table.stride();
  const float* const first = table[0];
  int spare[kPacketSize];
#pragma GCC unroll 1
  for (; count > 0; count -= kPacketSize, indices += kPacketSize, out += kPacketSize) {
    if (count < kPacketSize) {
      for (int at = 0; at < kPacketSize; ++at) spare[at] = indices[std::min(at, count - 1)];
      indices = spare;
    }
    const float* const rows[] = {first + indices[0] * stride, first + indices[1] * stride,
                                 first + indices[2] * stride, first + indices[3] * stride};
    store(out, 0, packets > 0 ? dotFour(vector, rows, packets) : splat(0));
  }
}

Vector meanRow(const DenseMatrix& table, const std::vector<int>& counts) {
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
    axpby(mean.data(), 1 - static_cast<float>(count) / seen, sum.data(), 1 / seen, table.packets());
  }
  return mean;
}

Vector columnDots(const DenseMatrix& a, const DenseMatrix& b) {
  Vector sums(a.stride());
  for (int row = 0; row < a.rows(); ++row) {
    for (int packet = 0; packet < a.packets(); ++packet) {
      store(sums.data(), packet, load(sums.data(), packet) + load(a[row], packet) * load(b[row], packet));
    }
  }
  sums.resize(a.width());
  return sums;
}

void addProducts(DenseMatrix& out, const DenseMatrix& left, int begin, int end, const DenseMatrix& right) {
  const int count = end - begin;
  const int tiled = right.empty() ? 0 : count - count % kPacketSize;
  for (int column = 0; column < right.stride(); column += 2 * kPacketSize) {
    const auto add = column + kPacketSize < right.stride() ? addTile<2, false> : addTile<1, false>;
    for (int row = 0; row < tiled; row += kPacketSize) {
      add(out[row] + column, out.stride(), left[begin + row], left.stride(), right[0] + column,
          right.stride(), right.rows());
    }
  }
  for (int row = tiled; row < count; ++row)
    addRows(out[row], right, nullptr, left[begin + row], right.rows());
}

void addCrossProducts(DenseMatrix& out, const DenseMatrix& left, const DenseMatrix& right, int begin,
                      int end) {
  constexpr int kRowsInCache = 64;
  for (; begin < end; begin += kRowsInCache) {
    const int count = std::min(kRowsInCache, end - begin);
    for (int row = 0; row < left.stride(); row += kPacketSize) {
      for (int column = &left == &right ? row : 0; column < right.stride(); column += 2 * kPacketSize) {
        const auto add = column + kPacketSize < right.stride() ? addTile<2, true> : addTile<1, true>;
        add(out[row] + column, out.stride(), left[begin] + row, left.stride(), right[begin] + column,
            right.stride(), count);
      }
    }
  }
}

Task multiply(const CsrMatrix& matrix, const float* values, const DenseMatrix& table, DenseMatrix& out) {
  if (out.rows() != matrix.rows() || out.width() != table.width()) {
    out = DenseMatrix();
    out = DenseMatrix::unset(matrix.rows(), table.width());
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
  const Ranges ranges(matrix.starts, 80.0 / bands, table.stride());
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
      eachPanel(table.packets(), [&](int offset, int packets) {
        for (int row = begin; row < end; ++row) {
          const uint32_t first = firsts[row];
          if (first == lasts[row]) continue;
          addPanel(out[row] + offset, packets, table[0] + offset, stride, indices + first,
                   values == nullptr ? nullptr : values + first, static_cast<int>(lasts[row] - first));
        }
      });
    });
  }
}

Task transform(DenseMatrix& table, DenseMatrix small) {
  DenseMatrix resized = DenseMatrix::unset(table.width() == small.width() ? 0 : table.rows(), small.width());
  DenseMatrix& out = table.width() == small.width() ? table : resized;
  co_await parallelFor(Ranges(table.rows(), (table.stride() + 32) * (small.stride() + 32)),
                       [&](int begin, int end) {
                         constexpr int kRowsInCache = 16;
                         DenseMatrix product(kRowsInCache, small.width());
                         for (; begin < end; begin += kRowsInCache) {
                           const int count = std::min(kRowsInCache, end - begin);
                           std::fill(product[0], product[count], 0.0F);
                           addProducts(product, table, begin, begin + count, small);
                           std::copy(product[0], product[count], out[begin]);
                         }
                       });
  if (&out != &table) table = std::move(resized);
}

}  // namespace latentrec
