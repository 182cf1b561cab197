#pragma once

namespace pg_ged {

// ged.max_candidates; 0 means that ordered index scans are lossless.
extern int max_candidates;

}  // namespace pg_ged
