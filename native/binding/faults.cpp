#include "binding/faults.h"

#include "core/fault.h"

namespace ps::binding {

Napi::Error errorOf(Napi::Env env, std::exception_ptr exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const Napi::Error& error) {
    return error;
  } catch (const Fault& fault) {
    const auto error = Napi::Error::New(env, fault.what());
    error.Value().Set("fault", fault.code);
    for (const auto& [name, value] : fault.facts) error.Value().Set(name, value);
    return error;
  } catch (const std::bad_alloc&) {
    return errorOf(env, std::make_exception_ptr(NoMemory()));
  } catch (const std::exception& error) {
    return Napi::Error::New(env, error.what());
  }
}

}  // namespace ps::binding
