#pragma once

#include <atomic>
#include <exception>

#include "runtime/callback.hpp"

namespace latentrec {

// One run of the parallel loop, shared with the pool's threads. Loops are made, advanced and destroyed
// on one thread. The pool helps one loop at a time; the owner of any other runs it alone until its turn.
class Loop {
 public:
  static void useThreads(int count);
  static int threadCount();
  static int threadIndex();

  Loop(int pieces, Callback<void(int)> body);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  // An abandoned loop drops the pieces not yet begun, and has to outlast those that are.
  ~Loop();

  // Runs one piece if any is left, and returns whether all have ended. Never waits. Throws what a piece
  // threw.
  bool advance();

 private:
  static void* serve(void* number);
  bool runPiece(bool isOwner);
  bool release();

  const int pieces_;
  const int helpers_;
  const Callback<void(int)> body_;
  std::atomic<int> claimed_ = 0;
  int runByOwner_ = 0;
  std::atomic<int> runByHelpers_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

}  // namespace latentrec
