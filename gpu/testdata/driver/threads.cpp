// Runs a grid on one core. A thread runs until it must wait, and a warp until it reaches a
// barrier, so a missing barrier shows in one order or the other.
#include "threads.h"

#include <cstring>
#include <sanitizer/asan_interface.h>

uint3 threadIdx, blockIdx, blockDim, gridDim;
alignas(32) float4 blockMemory[MOST_SHARED / sizeof(float4)];

// Saves this stack in *from, and resumes another. ucontext would take 20 times as long.
extern "C" void switchStack(void **from, void *to);
asm(R"(.text
switchStack:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi); mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  pop %rax; jmp *%rax)");

namespace {

enum State { READY, AT_WARP, AT_BARRIER, DONE };
constexpr int STACK_WORDS = 8192 + 8; // the 8 spread the stacks over the cache

struct Fiber {
  void *stack;
  State state;
} fibers[MOST_THREADS];
alignas(16) void *stacks[MOST_THREADS][STACK_WORDS];
void *scheduler;
uint64_t given[32], published[32];
Kernel kernel;
const uint64_t *arguments;

void wait(State state) {
  Fiber &me = fibers[threadIdx.x];
  me.state = state;
  switchStack(&me.stack, scheduler);
}

void threadMain() {
  kernel(arguments[0], arguments[1]);
  wait(DONE);
}

// Returns whether the warp stopped at a barrier.
bool runWarp(unsigned first, bool reversed) {
  for (;;) {
    int count[4] = {};
    for (unsigned i = 0; i < 32; i++) {
      Fiber &fiber = fibers[threadIdx.x = first + (reversed ? 31 - i : i)];
      if (fiber.state != DONE) switchStack(&scheduler, fiber.stack);
      count[fiber.state]++;
    }
    if (count[AT_WARP] == 0) return count[AT_BARRIER] > 0;
    if (count[AT_WARP] < 32) fault("only part of a warp reached a shuffle or a vote");
    memcpy(published, given, sizeof given);
  }
}

void runBlock(bool reversed) {
  const unsigned threads = blockDim.x;
  for (unsigned t = 0; t < threads; t++) {
    // As switchStack leaves one: six registers, and an address that is 16-byte aligned.
    stacks[t][STACK_WORDS - 2] = (void *)threadMain;
    fibers[t] = {&stacks[t][STACK_WORDS - 8], READY};
  }
  for (bool waiting = true; waiting;) {
    waiting = false;
    for (unsigned first = 0; first < threads; first += 32)
      waiting |= runWarp(reversed ? threads - 32 - first : first, reversed);
    if (waiting && std::any_of(fibers, fibers + threads, [](Fiber f) { return f.state == DONE; }))
      fault("only part of a block reached a barrier");
  }
}

} // namespace

void __syncthreads() { wait(AT_BARRIER); }

const uint64_t *exchange(unsigned mask, uint64_t mine) {
  if (mask != ~0u) fault("partial masks are not emulated");
  given[threadIdx.x % 32] = mine;
  wait(AT_WARP);
  return published;
}

void runGrid(Kernel k, const uint64_t args[2], unsigned blocks, unsigned threads,
             unsigned sharedBytes, bool reversed) {
  kernel = k, arguments = args, blockDim = {threads, 1, 1}, gridDim = {blocks, 1, 1};
  ASAN_POISON_MEMORY_REGION(blockMemory, sizeof blockMemory);
  ASAN_UNPOISON_MEMORY_REGION(blockMemory, sharedBytes);
  for (unsigned i = 0; i < blocks; i++) {
    blockIdx = {reversed ? blocks - 1 - i : i, 0, 0};
    memset(blockMemory, 0xff, sharedBytes); // NaN
    runBlock(reversed);
  }
}
