#pragma once

#include "extension/server/fence.hpp"

namespace pg_ged {

// C++ side, in a worker. If the body throws, the caller must abort the transaction.
template <class Body>
auto in_transaction(Body body) {
  MemoryContext outer = CurrentMemoryContext;
  call_server([] {
    SetCurrentStatementStartTimestamp();
    StartTransactionCommand();
    PushActiveSnapshot(GetTransactionSnapshot());
  });
  auto result = body();
  call_server([&] {
    PopActiveSnapshot();
    CommitTransactionCommand();
    MemoryContextSwitchTo(outer);
    pgstat_report_stat(false);
  });
  return result;
}

}  // namespace pg_ged
