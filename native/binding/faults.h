#pragma once
#include <napi.h>

#include <exception>

namespace ps::binding {

// An Error with the exception's text. For a Fault, `fault` is its code, and each of its facts is a property.
Napi::Error errorOf(Napi::Env env, std::exception_ptr exception);

}  // namespace ps::binding
