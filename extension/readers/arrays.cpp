#include "extension/readers/options.hpp"

using namespace pg_ged;

namespace {

// The elements of an array argument, one at a time, so that a huge array is refused without being taken apart.
class ArrayArgument {
 public:
  // Server side. A null array is empty, as array_agg gives NULL for no rows.
  ArrayArgument(FunctionCallInfo fcinfo, int argument, const char* name)
      : name_(name), is_given_(!PG_ARGISNULL(argument)) {
    if (!is_given_) return;
    ArrayType* array = PG_GETARG_ARRAYTYPE_P(argument);
    if (ARR_NDIM(array) > 1) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s must have one dimension", name));
    }
    size_ = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
    iterator_ = array_create_iterator(array, 0, nullptr);
  }

  // The rest is on the C++ side.
  bool is_given() const { return is_given_; }
  int size() const { return size_; }

  void expect_size_of(const ArrayArgument& other) const {
    if (size_ == other.size_) return;
    throw ged::Error(ged::ErrorKind::bad_argument, name_ + (" has " + std::to_string(size_)) + " elements, but " +
                                                       other.name_ + " has " + std::to_string(other.size_));
  }

  int64_t next_id() { return DatumGetInt64(next("An edge needs both its ends, and a node its id.")); }

  ged::Description next_label() {
    const Datum label = next("Use coalesce(label, '') for a missing label.");
    return {std::string(as_utf8(call_server([&] { return bytes_of(label); }))), {}};
  }

 private:
  Datum next(const char* hint) {
    Datum value = 0;
    bool is_null = false;
    call_server([&] { array_iterate(iterator_, &value, &is_null); });
    if (is_null) throw ged::Error(ged::ErrorKind::bad_argument, name_ + std::string(" has a NULL element"), hint);
    return value;
  }

  const char* name_;
  bool is_given_;
  int size_ = 0;
  ArrayIterator iterator_ = nullptr;
};

}  // namespace

SQL_FUNCTION(graph_from_arrays) {
  for (int argument = 0; argument < PG_NARGS(); ++argument) {
    if ((argument == 0 || argument >= 5) && PG_ARGISNULL(argument)) PG_RETURN_NULL();
  }
  ArrayArgument node_labels(fcinfo, 0, "node_labels");
  ArrayArgument sources(fcinfo, 1, "sources");
  ArrayArgument targets(fcinfo, 2, "targets");
  ArrayArgument edge_labels(fcinfo, 3, "edge_labels");
  ArrayArgument node_ids(fcinfo, 4, "node_ids");
  const ged::ReadOptions options{.drop_loops = option_of(fcinfo, 5), .merge_parallel = option_of(fcinfo, 7)};
  const ged::Declaration declaration{
      .directed = option_of(fcinfo, 6),
      .hint_on_ids = node_ids.is_given() ? "" : "Nodes are numbered from 0, unless node_ids gives their ids."};
  return guarded([&] {
    targets.expect_size_of(sources);
    if (edge_labels.is_given()) edge_labels.expect_size_of(sources);
    if (node_ids.is_given()) node_ids.expect_size_of(node_labels);
    ged::NamedBuilder builder(options, declaration);
    for (int node = 0; node < node_labels.size(); ++node) {
      builder.add_node(node_ids.is_given() ? node_ids.next_id() : int64_t{node}, node_labels.next_label());
    }
    for (int edge = 0; edge < sources.size(); ++edge) {
      builder.add_edge(sources.next_id(), targets.next_id(),
                       edge_labels.is_given() ? edge_labels.next_label() : ged::Description());
    }
    return graph_datum(ged::encode(builder.finish().graph));
  });
}
