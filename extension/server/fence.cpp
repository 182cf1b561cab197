#include "extension/server/fence.hpp"

#include "core/error.hpp"
#include "core/interrupt.hpp"

namespace pg_ged {
namespace {

int sqlstate_of(ged::ErrorKind kind) {
  switch (kind) {
    case ged::ErrorKind::bad_text:
      return ERRCODE_INVALID_TEXT_REPRESENTATION;
    case ged::ErrorKind::bad_binary:
      return ERRCODE_INVALID_BINARY_REPRESENTATION;
    case ged::ErrorKind::bad_argument:
      return ERRCODE_INVALID_PARAMETER_VALUE;
    case ged::ErrorKind::limit_exceeded:
      return ERRCODE_PROGRAM_LIMIT_EXCEEDED;
    case ged::ErrorKind::unsupported:
      return ERRCODE_FEATURE_NOT_SUPPORTED;
    case ged::ErrorKind::corrupted:
      return ERRCODE_DATA_CORRUPTED;
  }
  return ERRCODE_INTERNAL_ERROR;
}

// Static storage, because an allocation could itself raise an error inside the catch block.
Failure describe(int sqlstate, const char* message, const char* hint) {
  static ErrorData error;
  static char message_copy[1024];
  static char hint_copy[512];
  strlcpy(message_copy, message, sizeof message_copy);
  strlcpy(hint_copy, hint, sizeof hint_copy);
  error = {};
  error.elevel = ERROR;
  error.filename = __FILE__;
  error.lineno = __LINE__;
  error.sqlerrcode = sqlstate;
  error.message = message_copy;
  error.hint = *hint != '\0' ? hint_copy : nullptr;
  return {&error, false};
}

}  // namespace

Failure describe_current_exception() noexcept {
  try {
    throw;
  } catch (const ServerError& error) {
    return {error.data, true};
  } catch (const ged::Error& error) {
    return describe(sqlstate_of(error.kind()), error.what(), error.hint().c_str());
  } catch (const std::bad_alloc&) {
    return describe(ERRCODE_OUT_OF_MEMORY, "out of memory", "");
  } catch (const std::exception& error) {
    return describe(ERRCODE_INTERNAL_ERROR, error.what(), "");
  } catch (...) {
    return describe(ERRCODE_INTERNAL_ERROR, "unknown C++ exception", "");
  }
}

void raise(const Failure& failure) {
  if (failure.is_from_server) ReThrowError(failure.error);
  ThrowErrorData(failure.error);
  pg_unreachable();
}

ErrorData* catch_server_error(void (*body)(void*), void* argument) noexcept {
  MemoryContext context = CurrentMemoryContext;
  ErrorData* volatile error = nullptr;
  PG_TRY();
  body(argument);
  PG_CATCH();
  MemoryContextSwitchTo(context);
  error = CopyErrorData();
  FlushErrorState();
  PG_END_TRY();
  return error;
}

void install_interrupt_hook() {
  ged::interrupt_hook = {&InterruptPending, [] { call_server([] { CHECK_FOR_INTERRUPTS(); }); }};
}

}  // namespace pg_ged
