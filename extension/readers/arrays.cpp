#include "extension/readers/json.hpp"
#include "extension/readers/options.hpp"

using namespace pg_ged;

namespace {

// The members of a JSON object. One that is null is missing.
class PropertyReader final : public ged::JsonEvents {
 public:
  void open(Container container) override {
    if (std::exchange(is_open_, true)) return value_.open(container);
    if (container != Container::object)
      throw ged::Error(ged::ErrorKind::bad_argument, "properties must be a JSON object, or NULL");
  }
  void close() override {
    if (!value_.is_inside()) return;
    value_.close();
    take_value();
  }
  void key(std::string_view name) override { value_.is_inside() ? value_.key(name) : void(name_ = name); }
  void scalar(std::optional<ged::Value> value) override {
    value_.scalar(std::move(value));
    take_value();
  }

  ged::Attributes finish() { return std::move(properties_); }

 private:
  void take_value() {
    std::optional<ged::Value> value = value_.is_inside() ? std::nullopt : value_.take();
    if (!value) return;
    bytes_ += ged::kBytesPerValue + std::ssize(name_) + ged::text_size_of(*value);
    if (bytes_ > ged::kMostAnnotationBytes) ged::refuse_too_many_attributes();
    properties_.emplace(name_, std::move(*value));
  }

  bool is_open_ = false;
  std::string name_;
  ged::ValueCollector value_;
  int64_t bytes_ = 0;
  ged::Attributes properties_;
};

// The elements of an array argument, one at a time, so that a huge array is refused without being taken apart.
class ArrayArgument {
 public:
  // Server side. A null array is empty, as array_agg gives NULL for no rows.
  ArrayArgument(FunctionCallInfo fcinfo, int argument, const char* name)
      : name_(name), is_given_(argument < PG_NARGS() && !PG_ARGISNULL(argument)) {
    if (!is_given_) return;
    ArrayType* array = PG_GETARG_ARRAYTYPE_P(argument);
    if (ARR_NDIM(array) > 1) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s must have one dimension", name));
    }
    size_ = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
    type_ = getBaseType(ARR_ELEMTYPE(array));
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

  ged::Value next_id() {
    const Datum id = next_given("An edge needs both its ends, and a node its id.");
    if (type_ == INT8OID) return DatumGetInt64(id);
    if (type_ == INT4OID || type_ == INT2OID)
      return int64_t{type_ == INT4OID ? DatumGetInt32(id) : DatumGetInt16(id)};
    if (type_ == TEXTOID || type_ == VARCHAROID) return text_in(id);
    if (type_ == UUIDOID)
      return std::string(call_server([&] { return DatumGetCString(DirectFunctionCall1(uuid_out, id)); }));
    throw ged::Error(ged::ErrorKind::bad_argument, name_ + std::string(" must hold integers, text or uuids"),
                     "Cast the keys to text.");
  }

  std::string next_label() { return text_in(next_given("Use coalesce(label, '') for a missing label.")); }

  ged::Attributes next_properties() {
    PropertyReader reader;
    if (const std::optional<Datum> properties = next())
      walk_jsonb(call_server([&] { return DatumGetJsonbP(*properties); }), reader);
    return reader.finish();
  }

 private:
  static std::string text_in(Datum text) {
    return std::string(as_utf8(call_server([&] { return bytes_of(text); })));
  }

  std::optional<Datum> next() {
    Datum value = 0;
    bool is_null = false;
    call_server([&] { array_iterate(iterator_, &value, &is_null); });
    return is_null ? std::nullopt : std::optional(value);
  }

  Datum next_given(const char* hint) {
    if (const std::optional<Datum> value = next()) return *value;
    throw ged::Error(ged::ErrorKind::bad_argument, name_ + std::string(" has a NULL element"), hint);
  }

  const char* name_;
  bool is_given_;
  int size_ = 0;
  Oid type_ = InvalidOid;
  ArrayIterator iterator_ = nullptr;
};

// What describes each node, or each edge. Either may be left out.
struct DescribingArrays {
  ArrayArgument labels;
  ArrayArgument properties;

  void expect_size_of(const ArrayArgument& other) const {
    if (labels.is_given()) labels.expect_size_of(other);
    if (properties.is_given()) properties.expect_size_of(other);
  }
  ged::Description next() {
    return {labels.is_given() ? labels.next_label() : "",
            properties.is_given() ? properties.next_properties() : ged::Attributes()};
  }
};

struct GraphArrays {
  ArrayArgument node_ids;
  ArrayArgument sources;
  ArrayArgument targets;
  DescribingArrays nodes;
  DescribingArrays edges;
};

// C++ side.
Datum graph_of_arrays(GraphArrays& given, const ged::ReadOptions& options, ged::Declaration declaration) {
  const bool has_ids = given.node_ids.is_given();
  const ArrayArgument& node_list = has_ids && !given.nodes.labels.is_given() ? given.node_ids : given.nodes.labels;
  given.targets.expect_size_of(given.sources);
  given.edges.expect_size_of(given.sources);
  if (has_ids) given.node_ids.expect_size_of(node_list);
  given.nodes.expect_size_of(node_list);
  if (!has_ids) declaration.hint_on_ids = "Nodes are numbered from 0, unless node_ids gives their ids.";
  ged::NamedBuilder builder(options, declaration);
  for (int node = 0; node < node_list.size(); ++node)
    builder.add_node(has_ids ? given.node_ids.next_id() : int64_t{node}, given.nodes.next());
  for (int edge = 0; edge < given.sources.size(); ++edge)
    builder.add_edge(given.sources.next_id(), given.targets.next_id(), given.edges.next());
  return graph_datum(ged::encode(builder.finish().graph));
}

}  // namespace

SQL_FUNCTION(graph_from_arrays) {
  for (int argument = 0; argument < PG_NARGS(); ++argument) {
    if ((argument == 0 || argument >= 5) && PG_ARGISNULL(argument)) PG_RETURN_NULL();
  }
  const ArrayArgument none(fcinfo, PG_NARGS(), "");
  GraphArrays given{{fcinfo, 4, "node_ids"},
                    {fcinfo, 1, "sources"},
                    {fcinfo, 2, "targets"},
                    {{fcinfo, 0, "node_labels"}, none},
                    {{fcinfo, 3, "edge_labels"}, none}};
  const ged::ReadOptions options{.drop_loops = option_of(fcinfo, 5), .merge_parallel = option_of(fcinfo, 7)};
  return guarded([&] { return graph_of_arrays(given, options, {.directed = option_of(fcinfo, 6)}); });
}

SQL_FUNCTION(graph_from_columns) {
  for (int argument = 0; argument < PG_NARGS(); ++argument) {
    if ((argument == 0 || argument >= 7) && PG_ARGISNULL(argument)) PG_RETURN_NULL();
  }
  GraphArrays given{{fcinfo, 0, "node_ids"},
                    {fcinfo, 1, "sources"},
                    {fcinfo, 2, "targets"},
                    {{fcinfo, 3, "node_labels"}, {fcinfo, 5, "node_properties"}},
                    {{fcinfo, 4, "edge_labels"}, {fcinfo, 6, "edge_properties"}}};
  const ged::Declaration declaration{
      .directed = PG_GETARG_BOOL(7), .multigraph = PG_GETARG_BOOL(8), .has_typed_ids = true};
  const ged::ReadOptions options{.drop_loops = PG_GETARG_BOOL(9), .merge_parallel = PG_GETARG_BOOL(10)};
  return guarded([&] { return graph_of_arrays(given, options, declaration); });
}
