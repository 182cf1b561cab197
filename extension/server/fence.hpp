#pragma once

#include <type_traits>

#include "extension/server/headers.hpp"

// PostgreSQL raises errors with longjmp, which skips destructors, and cannot be unwound by an exception.
// So code is on one side of a fence or the other:
//
//   - Server side: may raise errors. It throws nothing, and has no local with a destructor.
//   - C++ side, inside guarded(): may throw. It reaches the server only through call_server(), and never
//     from a destructor: the abort that follows an error releases the server's resources.
namespace pg_ged {

// A server error on its way through C++ frames, with its SQLSTATE and all its fields.
struct ServerError {
  ErrorData* data;
};

// Inside a catch block: the exception as the server's error record. Raises nothing.
struct Failure {
  ErrorData* error = nullptr;
  bool is_from_server = false;
};
Failure describe_current_exception() noexcept;
[[noreturn]] void raise(const Failure& failure);

// Runs C++ code from the server side, and returns its failure, if any.
template <class Body>
Failure attempt(Body&& body) noexcept {
  try {
    body();
    return {};
  } catch (...) {
    return describe_current_exception();
  }
}

// Runs C++ code from the server side. An exception becomes an error once its frames are gone.
template <class Body>
auto guarded(Body&& body) {
  using Result = decltype(body());
  if constexpr (std::is_void_v<Result>) {
    if (const Failure failure = attempt(body); failure.error != nullptr) raise(failure);
  } else {
    static_assert(std::is_trivially_destructible_v<Result>);
    Result result{};
    guarded([&] { result = body(); });
    return result;
  }
}

ErrorData* catch_server_error(void (*body)(void*), void* argument) noexcept;

// Runs server-side code from C++. An error becomes a ServerError.
template <class Body>
auto call_server(Body body) {
  using Result = decltype(body());
  if constexpr (std::is_void_v<Result>) {
    ErrorData* error = catch_server_error([](void* closure) { (*static_cast<Body*>(closure))(); }, &body);
    if (error != nullptr) throw ServerError{error};
  } else {
    Result result{};
    call_server([&] { result = body(); });
    return result;
  }
}

// Server side. Makes a C++ object that lives until the memory context is reset, also after an error.
template <class Object, class... Arguments>
Object* make_in(MemoryContext context, const Arguments&... arguments) {
  auto* callback = static_cast<MemoryContextCallback*>(MemoryContextAlloc(context, sizeof(MemoryContextCallback)));
  auto* object = guarded([&] { return new Object(arguments...); });
  callback->func = [](void* owned) { delete static_cast<Object*>(owned); };
  callback->arg = object;
  MemoryContextRegisterResetCallback(context, callback);
  return object;
}

// Server side. What a place in a query keeps from one call to the next.
template <class Arguments>
Arguments& kept_at(FmgrInfo* call_site) {
  if (call_site->fn_extra == nullptr) call_site->fn_extra = make_in<Arguments>(call_site->fn_mcxt);
  return *static_cast<Arguments*>(call_site->fn_extra);
}

// Makes the core's long loops answer Ctrl-C, timeouts and recovery conflicts.
void install_interrupt_hook();

}  // namespace pg_ged

// Defines a SQL-callable function. Its body is on the server side.
#define SQL_FUNCTION(name)                  \
  extern "C" {                              \
  PGDLLEXPORT Datum name(PG_FUNCTION_ARGS); \
  PG_FUNCTION_INFO_V1(name);                \
  }                                         \
  Datum name([[maybe_unused]] PG_FUNCTION_ARGS)
