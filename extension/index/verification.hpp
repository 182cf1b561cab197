#pragma once

#include <deque>
#include <functional>

#include "extension/index/batch_queue.hpp"
#include "extension/index/top_k_link.hpp"

namespace pg_ged {

// C++ side. Takes a scan's candidates through screening, the executor's filter and the search. Those that match
// come out in the order in which they went in.
class Verification {
 public:
  struct Given {
    Candidate candidate;
    std::string_view graph;
  };
  // Gives the next candidate, whose graph must last until it is called again. False if there is none for now.
  using Source = std::function<bool(Given&)>;
  struct Result {
    Candidate candidate;
    Finding finding;  // it matches, or is farther
  };

  Verification(ScanKeys& keys, SearchStats& stats) : keys_(keys), stats_(stats), queue_(keys, stats) {}

  // Server side.
  void start(IndexScanDesc scan);
  void stop() { queue_.reset(); }

  // Nothing once all that the source has given is verified.
  std::optional<Result> next(const Source& source);

 private:
  struct Kept {
    Candidate candidate;
    std::string graph;
  };

  bool peek(const Source& source);
  bool post_batch(const Source& source);
  std::optional<Result> judge(const Candidate& candidate, const Finding& finding, std::string_view graph);

  ScanKeys& keys_;
  SearchStats& stats_;
  BatchQueue queue_;
  LinkedScan filter_;
  std::optional<Given> upcoming_;  // from the source
  bool is_source_dry_ = false;
  std::deque<Kept> to_search_;
  const Batch* collected_ = nullptr;
  int judged_ = 0;
};

}  // namespace pg_ged
