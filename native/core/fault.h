// Why work stopped, as data. app/runtime/faults.ts lists the same codes with their facts.
#pragma once
#include <map>
#include <stdexcept>
#include <string>

namespace ps {

struct Fault : std::runtime_error {
  using Facts = std::map<std::string, double>;
  Fault(const char* code, const std::string& text, Facts facts = {}) : runtime_error(text), code(code), facts(std::move(facts)) {}

  const char* code;
  Facts facts;
};

// The file is of the codec's format, but breaks its rules.
struct Damaged : Fault {
  explicit Damaged(const std::string& cause) : Fault("damaged", cause) {}
};

// The file may be valid, but uses something that we do not read.
struct Unsupported : Fault {
  explicit Unsupported(const std::string& cause) : Fault("unsupported", cause) {}
};

// The size is past the limits of a plane, or empty.
struct TooLarge : Fault {
  TooLarge(double width, double height) : Fault("too-large", "its size is past the limits", {{"width", width}, {"height", height}}) {}
};

// Negative, as Node.js gives it.
struct SystemFault : Fault {
  explicit SystemFault(int number) : Fault("system", "a system call failed", {{"errno", -number}}) {}
};

// On the host. `bytes` is what was asked for, or 0 if that is unknown. A std::bad_alloc becomes this too.
struct NoMemory : Fault {
  explicit NoMemory(double bytes = 0) : Fault("no-memory", "there is not enough memory", {{"bytes", bytes}}) {}
};

// The work may still succeed on the CPU, or on the GPU later.
struct DeviceFull : Fault {
  explicit DeviceFull(double bytes = 0) : Fault("device-full", "the GPU is out of memory", {{"bytes", bytes}}) {}
};

// There is no GPU to use, or it no longer works.
struct DeviceFailed : Fault {
  explicit DeviceFailed(const std::string& cause) : Fault("device-failed", cause) {}
};

struct Cancelled : Fault {
  Cancelled() : Fault("cancelled", "the work was cancelled") {}
};

}  // namespace ps
