#pragma once

namespace pg_ged {

// The planner hooks that give the natural forms of a query their best plans. No answer depends on them. They need
// no preloading: planning any call of a distance loads this library, through its support function, before they are
// due.
void install_screening_hook();
void install_top_k_hook();

}  // namespace pg_ged
