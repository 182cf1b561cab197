#pragma once

#include "extension/server/fence.hpp"

namespace pg_ged {

// Server side, in a worker, which logs in as a superuser and then runs triggers that any role wrote. While this is
// set, as in a SECURITY DEFINER function, SET SESSION AUTHORIZATION and SET ROLE are refused.
inline void lock_role(bool is_locked) {
  SetUserIdAndSecContext(GetUserId(), is_locked ? SECURITY_LOCAL_USERID_CHANGE : 0);
}

// C++ side, in a worker. If the body throws, the caller must abort the transaction. The role stays locked through
// the commit, which runs deferred triggers and held cursors.
template <class Body>
auto in_transaction(Body body) {
  MemoryContext outer = CurrentMemoryContext;
  call_server([] {
    SetCurrentStatementStartTimestamp();
    StartTransactionCommand();
    lock_role(true);
    PushActiveSnapshot(GetTransactionSnapshot());
  });
  auto result = body();
  call_server([&] {
    PopActiveSnapshot();
    CommitTransactionCommand();
    lock_role(false);
    MemoryContextSwitchTo(outer);
    pgstat_report_stat(false);
  });
  return result;
}

}  // namespace pg_ged
