#include "runtime/pool.hpp"

#include <pthread.h>
#include <semaphore.h>

#include <cstdint>

namespace latentrec {
namespace {

// Loops follow each other within microseconds, and waking a thread takes far longer than that.
constexpr int kSpinsBeforeSleep = 400000;

// A semaphore, because posting to one never blocks, where a condition variable needs a lock.
sem_t wake;
std::atomic<int> sleepers = 0;
std::atomic<Loop*> offered = nullptr;
std::atomic<unsigned> offers = 0;
// Threads that may be holding the pointer to the loop on offer.
std::atomic<int> visitors = 0;

const Loop* owner = nullptr;
int allowedHelpers = 0;
int startedHelpers = 0;
thread_local int ownIndex = 0;

void awaitOfferAfter(unsigned seen) {
  for (int spins = 0; offers == seen; ++spins) {
    if (spins < kSpinsBeforeSleep) continue;
    ++sleepers;
    if (offers == seen) sem_wait(&wake);
  }
}

}  // namespace

void Loop::useThreads(int count) {
  [[maybe_unused]] static const int initialized = sem_init(&wake, 0, 0);
  allowedHelpers = count - 1;
  for (pthread_t thread; startedHelpers < allowedHelpers; ++startedHelpers) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the argument is a number, not an address.
    if (pthread_create(&thread, nullptr, serve, reinterpret_cast<void*>(intptr_t{startedHelpers})) != 0)
      return;
    pthread_detach(thread);
  }
}

int Loop::threadCount() { return allowedHelpers + 1; }

int Loop::threadIndex() { return ownIndex; }

void* Loop::serve(void* number) {
  ownIndex = 1 + static_cast<int>(reinterpret_cast<intptr_t>(number));
  for (;;) {
    const unsigned seen = offers;
    ++visitors;
    Loop* loop = offered;
    if (loop != nullptr && ownIndex <= loop->helpers_) {
      while (loop->runPiece(false)) {
      }
    }
    --visitors;
    awaitOfferAfter(seen);
  }
}

Loop::Loop(int pieces, Callback<void(int)> body) : pieces_(pieces), helpers_(allowedHelpers), body_(body) {}

Loop::~Loop() {
  claimed_ = pieces_;
  while (!release()) {
  }
}

// The owner works from the first piece and the helpers from the last. Loop after loop, each then gets much
// the same rows, and finds them in its own cache.
bool Loop::runPiece(bool isOwner) {
  if (claimed_ >= pieces_) return false;
  if (claimed_.fetch_add(1) >= pieces_) return false;
  const int piece = isOwner ? runByOwner_++ : pieces_ - ++runByHelpers_;
  try {
    body_(piece);
  } catch (...) {
    if (!failed_.exchange(true)) error_ = std::current_exception();
    claimed_ = pieces_;
  }
  return true;
}

// Withdraws the offer, and returns whether every helper has left.
bool Loop::release() {
  if (owner != this) return true;
  offered = nullptr;
  if (visitors != 0) return false;
  owner = nullptr;
  return true;
}

bool Loop::advance() {
  if (owner == nullptr && helpers_ > 0 && claimed_ + 1 < pieces_) {
    owner = this;
    offered = this;
    ++offers;
    for (int asleep = sleepers.exchange(0); asleep > 0; --asleep) sem_post(&wake);
  }
  if (runPiece(true) && pieces_ > 1) return false;
  if (!release()) return false;
  if (error_) std::rethrow_exception(error_);
  return true;
}

}  // namespace latentrec
