#include "train/blend/sampled_softmax.hpp"

#include <numeric>

#include "linalg/functions.hpp"
#include "linalg/products.hpp"
#include "linalg/similarity.hpp"
#include "runtime/parallel.hpp"
#include "train/blend/item_sampler.hpp"

namespace latentrec {
namespace {

// An event's context is Σ distance^−kContextDecay × vector, over kWindow events on each side.
constexpr int kWindow = 10;
constexpr float kContextDecay = 0.7F;
// logit = kInverseTemperature × the cosine of the context and the item + ½ log(the item's count + 1).
constexpr float kInverseTemperature = 8;
constexpr float kLearningRate = 0.6F;
constexpr float kStartingNorm = 0.3F;
// Sequences are cut into chunks, and a batch of chunks shares its negatives. A step finds the gradients of
// several batches at once, and then applies them in order.
constexpr uint32_t kChunkEvents = 32;
constexpr int kBatchEvents = 128;
constexpr int kNegatives = 32;
// Longer steps are shared more evenly among threads, and in a large catalogue their batches seldom overlap.
int batchesPerStep(int items) { return items < 8000 ? 8 : 16; }
// An epoch has at most this many events for each item. More teach its few factors little, so then recent
// ones are favoured.
constexpr size_t kEventsPerItem = 32;
constexpr float kMostAgeRate = 3;

struct Chunk {
  uint32_t begin;
  uint32_t size;
};

// Negatives are drawn in proportion to the root of an item's count, which is also its prior in the logit.
struct Prior {
  ItemSampler sampler;
  Vector logits;
  // A negative's logit is lowered by the logarithm of how often it is expected in a batch, which leaves this.
  float negativeLogit;

  explicit Prior(const std::vector<int>& counts)
      : sampler(counts, 1), negativeLogit(static_cast<float>(std::log(sampler.total() / kNegatives))) {
    for (const int count : counts) logits.push_back(std::log(static_cast<float>(count + 1)) / 2);
  }
};

// The gradients of one batch. Rows are its events, followed by its negatives.
class Batch {
 public:
  std::span<const Chunk> chunks;
  uint64_t seed = 0;
  std::array<int, kBatchEvents + kNegatives> items{};
  int rowCount = 0;
  DenseMatrix gradients;
  // The squared norm of each row.
  std::array<float, kBatchEvents + kNegatives> energies{};
  double loss = 0;

  explicit Batch(int width) : gradients(kBatchEvents + kNegatives, width) {}

  void findGradients(const Sequences& sequences, const Prior& prior, const DenseMatrix& vectors) {
    const int events = gather(sequences, prior);
    const int width = vectors.width();
    const int packets = vectors.packets();
    DenseMatrix rows = DenseMatrix::unset(events, width);
    DenseMatrix negatives = DenseMatrix::unset(kNegatives, width);
    for (int row = 0; row < events + kNegatives; ++row) {
      float* const to = row < events ? rows[row] : negatives[row - events];
      const float* const from = vectors[items[row]];
      eachPacketUnrolled(
          packets, [&](int packet) __attribute__((always_inline)) { store(to, packet, load(from, packet)); });
    }
    DenseMatrix negativesByFactor = DenseMatrix::unset(width, kNegatives);
    float negativeScales[kNegatives];
    for (int row = 0; row < kNegatives; ++row) {
      negativeScales[row] = normalize(negatives[row], packets);
      for (int factor = 0; factor < width; ++factor) negativesByFactor[factor][row] = negatives[row][factor];
    }

    DenseMatrix contexts(events, width);
    DenseMatrix contextGradients(events, width);
    DenseMatrix pushes(events, kNegatives);
    addWindows(rows, contexts);
    addProducts(pushes, contexts, 0, events, negativesByFactor);
    std::array<float, kBatchEvents> chances{};
    chances.fill(1);
    for (int row = 0; row < events; ++row) {
      chances[row] =
          startGradients(row, events, prior, rows[row], contexts[row], pushes[row], contextGradients[row]);
    }
    addProducts(contextGradients, pushes, 0, events, negatives);
    addWindows(contextGradients, gradients);
    loss = 0;
    for (int packet = 0; packet < packetsFor(events); ++packet)
      loss -= total(logOf(load(chances.data(), packet)))[0];

    DenseMatrix negativeGradients(kNegatives, width);
    addCrossProducts(negativeGradients, pushes, contexts, 0, events);
    for (int row = 0; row < kNegatives; ++row) {
      const float* const gradient = negativeGradients[row];
      const float* const direction = negatives[row];
      const float along = dot(gradient, direction, packets);
      float* const to = gradients[events + row];
      for (int packet = 0; packet < packets; ++packet)
        store(to, packet, negativeScales[row] * (load(gradient, packet) - along * load(direction, packet)));
    }
    for (int row = 0; row < events + kNegatives; ++row)
      energies[row] = dot(gradients[row], gradients[row], packets);
  }

 private:
  // Sets `items`, and returns how many are events. Events with one time are put in a new order each epoch.
  int gather(const Sequences& sequences, const Prior& prior) {
    Random random(seed);
    int events = 0;
    for (const Chunk& chunk : chunks) {
      for (uint32_t at = 0; at < chunk.size; ++at) {
        const Sequences::Event& event = sequences.events[chunk.begin + at];
        items[events] = event.item;
        const uint32_t tied = std::min<uint32_t>(event.tiedBefore, at);
        if (tied > 0) std::swap(items[events], items[events - random.below(tied + 1)]);
        ++events;
      }
    }
    rowCount = events + kNegatives;
    for (int negative = 0; negative < kNegatives; ++negative)
      items[events + negative] = prior.sampler.draw(negative, kNegatives, random);
    return events;
  }

  // Adds to each event's row of `to` the weighted rows of `from` around it. The weights are symmetric, so the
  // same sum carries gradients back.
  void addWindows(const DenseMatrix& from, DenseMatrix& to) const {
    static const auto kWeights = [] {
      std::array<float, 2 * kWindow + 1> weights{};
      for (int distance = 1; distance <= kWindow; ++distance)
        weights[kWindow - distance] = weights[kWindow + distance] =
            std::pow(static_cast<float>(distance), -kContextDecay);
      return weights;
    }();
    int numbers[kBatchEvents];
    std::iota(numbers, numbers + kBatchEvents, 0);
    int begin = 0;
    for (const Chunk& chunk : chunks) {
      const int end = begin + static_cast<int>(chunk.size);
      for (int row = begin; row < end; ++row) {
        const int first = std::max(row - kWindow, begin);
        addRows(to[row], from, numbers + first, &kWeights[kWindow + first - row],
                std::min(row + kWindow + 1, end) - first);
      }
      begin = end;
    }
  }

  // Takes the products of an event's context with the negatives' directions in `pushes`, and leaves there how
  // much of each direction the context's gradient has. Writes the rest of that gradient, and the target's
  // own. Returns the target's probability.
  float startGradients(int row, int events, const Prior& prior, const float* target, const float* context,
                       float* pushes, float* contextGradient) {
    const int packets = gradients.packets();
    Packet contextSquares = splat(1e-12F);
    Packet targetSquares = contextSquares;
    Packet products{};
    eachPacketUnrolled(
        packets, [&](int packet) __attribute__((always_inline)) {
          contextSquares += load(context, packet) * load(context, packet);
          targetSquares += load(target, packet) * load(target, packet);
          products += load(context, packet) * load(target, packet);
        });
    const float contextScale = 1 / std::sqrt(total(contextSquares)[0]);
    const float targetScale = 1 / std::sqrt(total(targetSquares)[0]);
    const float cosine = total(products)[0] * contextScale * targetScale;

    const float offset = prior.negativeLogit - prior.logits[items[row]] - kInverseTemperature * cosine;
    Packet odds[packetsFor(kNegatives)];
    Packet sums{};
    Packet weightedCosines{};
    for (int packet = 0; packet < packetsFor(kNegatives); ++packet) {
      IntPacket negatives;
      std::memcpy(&negatives, &items[events + kPacketSize * packet], sizeof negatives);
      const Packet cosines = contextScale * load(pushes, packet);
      odds[packet] = negatives != items[row] ? expOf(kInverseTemperature * cosines + offset) : Packet{};
      sums += odds[packet];
      weightedCosines += odds[packet] * cosines;
    }
    const float chance = 1 / (1 + total(sums)[0]);
    for (int packet = 0; packet < packetsFor(kNegatives); ++packet)
      store(pushes, packet, chance * contextScale * odds[packet]);

    // Through a vector's normalization, a gradient is scaled and loses its part along the vector.
    const float error = chance - 1;
    const float across = error * contextScale * targetScale;
    const float alongTarget = error * cosine * targetScale * targetScale;
    const float alongContext =
        (error * cosine + chance * total(weightedCosines)[0]) * contextScale * contextScale;
    float* const targetGradient = gradients[row];
    eachPacketUnrolled(
        packets, [&](int packet) __attribute__((always_inline)) {
          const Packet ofContext = load(context, packet);
          const Packet ofTarget = load(target, packet);
          store(targetGradient, packet, across * ofContext - alongTarget * ofTarget);
          store(contextGradient, packet, across * ofTarget - alongContext * ofContext);
        });
    return chance;
  }
};

// Cuts each sequence of two or more events into near-equal chunks, and draws an epoch's worth in random
// order.
Task drawChunks(const Sequences& sequences, Random& random, std::vector<Chunk>& chunks) {
  co_await inRanges(sequences.starts.size() - 1, [&](size_t first, size_t last) {
    for (size_t user = first; user < last; ++user) {
      uint32_t begin = sequences.starts[user];
      const uint32_t end = sequences.starts[user + 1];
      for (uint32_t left = (end - begin + kChunkEvents - 1) / kChunkEvents; end - begin > 1; --left) {
        chunks.push_back({begin, (end - begin) / left});
        begin += chunks.back().size;
      }
    }
  });
  const size_t mostEvents = kEventsPerItem * std::max(sequences.items(), 1000);
  // Where not all are needed, a chunk is kept with a chance of exp(−rate · age), which leaves about enough.
  const float surplus = static_cast<float>(sequences.events.size()) / static_cast<float>(mostEvents) - 1;
  const float rate = std::clamp(surplus, 0.0F, kMostAgeRate) / EventLog::kAges;
  size_t drawn = 0;
  for (size_t events = 0, at = 0; at < chunks.size() && events < mostEvents; ++at) {
    if (at % kEntriesPerPause == 0) co_await Pause{};
    std::swap(chunks[at], chunks[at + random.below(static_cast<uint32_t>(chunks.size() - at))]);
    if (rate > 0 && random.uniform() > std::exp(-rate * static_cast<float>(sequences.ages[chunks[at].begin])))
      continue;
    events += chunks[at].size;
    chunks[drawn++] = chunks[at];
  }
  chunks.resize(drawn);
}

}  // namespace

Task SampledSoftmax::start() {
  energies_.assign(vectors_.rows(), 1);
  const float deviation = kStartingNorm / std::sqrt(static_cast<float>(vectors_.width()));
  co_await inRanges(vectors_.rows(), 1 + kEntriesPerPause / vectors_.width(), [&](size_t begin, size_t end) {
    for (auto item = static_cast<int>(begin); item < static_cast<int>(end); ++item)
      std::generate_n(vectors_[item], vectors_.width(), [&] { return deviation * random_.bell(); });
  });
}

Task SampledSoftmax::runEpoch(const Sequences& sequences) {
  std::vector<Chunk> chunks;
  co_await drawChunks(sequences, random_, chunks);
  std::vector<int> counts(sequences.items());
  co_await inRanges(chunks.size(), kEntriesPerPause / kChunkEvents, [&](size_t begin, size_t end) {
    for (const Chunk& chunk : std::span(chunks).subspan(begin, end - begin)) {
      for (uint32_t at = 0; at < chunk.size; ++at) ++counts[sequences.events[chunk.begin + at].item];
    }
  });
  const Prior prior(counts);
  std::vector<Batch> batches(batchesPerStep(sequences.items()), Batch(vectors_.width()));
  double losses = 0;
  double events = 0;
  for (size_t next = 0; next < chunks.size();) {
    int count = 0;
    for (; count < std::ssize(batches) && next < chunks.size(); ++count) {
      const size_t first = next;
      uint32_t size = 0;
      while (next < chunks.size() && size + chunks[next].size <= kBatchEvents) size += chunks[next++].size;
      events += size;
      batches[count].chunks = std::span(chunks).subspan(first, next - first);
      batches[count].seed = random_.next();
    }
    co_await parallelFor(count, [&](int batch) { batches[batch].findGradients(sequences, prior, vectors_); });

    // Each item's gradients are applied in order by one thread, so the number of threads changes nothing.
    // Items that share a cache line of energies go to the same one.
    const auto parts = static_cast<uint32_t>(std::bit_floor(static_cast<unsigned>(threadCount())));
    co_await parallelFor(static_cast<int>(parts), [&](int part) {
      const int packets = vectors_.packets();
      for (const Batch& batch : std::span(batches).first(count)) {
        int rows[kBatchEvents + kNegatives];
        int own = 0;
        for (int row = 0; row < batch.rowCount; ++row) {
          rows[own] = row;
          own += static_cast<int>(batch.items[row] / 16 & (parts - 1)) == part ? 1 : 0;
        }
        for (const int row : std::span(rows, own)) {
          const int item = batch.items[row];
          energies_[item] += batch.energies[row];
          axpy(vectors_[item], batch.gradients[row], -kLearningRate / std::sqrt(energies_[item]), packets);
        }
      }
    });
    for (const Batch& batch : std::span(batches).first(count)) losses += batch.loss;
  }
  loss_ = losses / std::max(events, 1.0);
}

}  // namespace latentrec
