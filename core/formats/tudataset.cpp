#include "core/formats/tudataset.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/formats/lines.hpp"
#include "core/formats/named_builder.hpp"
#include "core/graph/codec.hpp"

namespace ged {
namespace {

constexpr size_t kMostTuFileBytes = 128 << 20;

// A file whose lines each describe one node, edge or graph.
class TuTable {
 public:
  TuTable(const char* name, std::string_view text) : name_(name) {
    if (text.size() > kMostTuFileBytes) throw Error(ErrorKind::limit_exceeded, name_ + " is longer than 128 MB");
    for (Lines lines(text); lines.next();) {
      if (const std::string_view line = trimmed(lines.line()); !line.empty())
        rows_.push_back({line, lines.number()});
    }
  }

  size_t size() const { return rows_.size(); }
  int64_t line_of(size_t row) const { return rows_[row].line; }

  void expect_none_or(size_t count, const char* elements) const {
    if (size() == 0 || size() == count) return;
    throw Error(ErrorKind::bad_text, name_ + " has " + std::to_string(size()) + " lines, but there are " +
                                         std::to_string(count) + " " + elements);
  }

  [[noreturn]] void refuse(size_t row, const std::string& cause) const {
    throw Error(ErrorKind::bad_text, "line " + std::to_string(line_of(row)) + " of " + name_ + ", " +
                                         quote(rows_[row].text) + ", " + cause);
  }

  // Nothing if the file is empty.
  std::vector<Value> numbers(size_t row) const {
    std::vector<Value> numbers;
    if (size() == 0) return numbers;
    std::string_view rest = rows_[row].text;
    for (size_t comma = 0; comma != std::string_view::npos; rest.remove_prefix(comma + 1)) {
      comma = rest.find(',');
      const std::string_view field = trimmed(rest.substr(0, comma));
      std::optional<Value> number = lower_case(field.substr(0, 4)) == "nan" ? Value("NaN") : parse_number(field);
      if (!number) refuse(row, "is not numbers between commas");
      numbers.push_back(std::move(*number));
      check_property_count(numbers.size());
    }
    return numbers;
  }

  // So many numbers from 1 to `most`, each less 1.
  template <size_t Count>
  std::array<size_t, Count> places(size_t row, size_t most) const {
    const std::vector<Value> given = numbers(row);
    std::array<size_t, Count> places{};
    for (size_t i = 0; i < Count; ++i) {
      const int64_t* number = given.size() == Count ? std::get_if<int64_t>(&given[i]) : nullptr;
      if (number == nullptr || *number < 1 || static_cast<size_t>(*number) > most) {
        refuse(row, (Count == 1 ? "is not a number from 1 to " : "is not two numbers from 1 to ") +
                        std::to_string(most));
      }
      places.at(i) = *number - 1;
    }
    return places;
  }

 private:
  struct Row {
    std::string_view text;
    int64_t line;
  };

  std::string name_;
  std::vector<Row> rows_;
};

// A label of several numbers keeps its commas, and attributes are named a1, a2 and so on.
Description describe_tu_row(const TuTable& labels, const TuTable& attributes, size_t row) {
  std::string label;
  for (const Value& number : labels.numbers(row)) label.append(label.empty() ? "" : ",").append(text_of(number));
  Description description{label, {}};
  for (Value& number : attributes.numbers(row))
    description.attributes.emplace(std::string("a").append(std::to_string(description.attributes.size() + 1)),
                                   std::move(number));
  return description;
}

class TuDataset {
 public:
  explicit TuDataset(const TuFiles& files)
      : adjacency_("A", files.adjacency),
        indicator_("graph_indicator", files.graph_indicator),
        node_labels_("node_labels", files.node_labels),
        edge_labels_("edge_labels", files.edge_labels),
        graph_labels_("graph_labels", files.graph_labels),
        node_attributes_("node_attributes", files.node_attributes),
        edge_attributes_("edge_attributes", files.edge_attributes),
        graph_attributes_("graph_attributes", files.graph_attributes) {
    for (size_t node = 0; node < indicator_.size(); ++node) {
      const size_t graph = indicator_.places<1>(node, indicator_.size())[0];
      if (graph >= members_.size()) members_.resize(graph + 1);
      homes_.push_back({graph, std::ssize(members_[graph].nodes)});
      members_[graph].nodes.push_back(node);
    }
    for (size_t arc = 0; arc < adjacency_.size(); ++arc) {
      const auto [from, to] = adjacency_.places<2>(arc, homes_.size());
      if (homes_[from].graph != homes_[to].graph) adjacency_.refuse(arc, "joins two graphs");
      members_[homes_[from].graph].arcs.push_back({arc, homes_[from].place, homes_[to].place});
    }
    for (const TuTable* table : {&node_labels_, &node_attributes_}) table->expect_none_or(homes_.size(), "nodes");
    for (const TuTable* table : {&edge_labels_, &edge_attributes_})
      table->expect_none_or(adjacency_.size(), "edges");
    for (const TuTable* table : {&graph_labels_, &graph_attributes_})
      table->expect_none_or(members_.size(), "graphs");
    if (adjacency_.size() == 0 && !homes_.empty())
      throw Error(ErrorKind::bad_text, "A is empty, so no graph would have an edge");
  }

  void for_each_record(const TuOptions& options, const TakeRecord& take) const {
    for (size_t graph = 0; graph < members_.size(); ++graph) {
      poll();
      if (members_[graph].nodes.empty()) continue;
      std::string encoded;
      emit_record(indicator_.line_of(members_[graph].nodes[0]), take, [&](Record& record) {
        record.name = std::to_string(graph + 1);
        const Description whole = describe_tu_row(graph_labels_, graph_attributes_, graph);
        if (graph_labels_.size() > 0) record.properties["label"] = whole.label.value_or("");
        for (const auto& [name, value] : whole.attributes) record.properties[name] = text_of(value);
        encoded = encode(build(members_[graph], options));
        record.structure = encoded;
      });
    }
  }

 private:
  struct Home {
    size_t graph;
    int64_t place;
  };
  struct ListedArc {
    size_t row;
    int64_t from;
    int64_t to;
  };
  struct Members {
    std::vector<size_t> nodes;
    std::vector<ListedArc> arcs;
  };

  void check_both_ways(const Members& members) const {
    if (members.arcs.size() > 2 * size_t{kMaxEdges}) refuse_too_many(kMaxEdges, "edges");
    std::set<std::pair<int64_t, int64_t>> listed;
    for (const ListedArc& arc : members.arcs) {
      poll();
      listed.emplace(arc.from, arc.to);
    }
    for (const ListedArc& arc : members.arcs) {
      poll();
      if (!listed.contains({arc.to, arc.from}))
        adjacency_.refuse(arc.row, "is listed only one way. Pass directed => true or undirected => true");
    }
  }

  Graph build(const Members& members, const TuOptions& options) const {
    NamedBuilder builder({.undirected = options.undirected,
                          .drop_loops = options.drop_loops,
                          .merge_parallel = options.merge_parallel},
                         {.directed = options.directed});
    for (const size_t node : members.nodes)
      builder.add_node(homes_[node].place, describe_tu_row(node_labels_, node_attributes_, node));
    if (!options.directed && !options.undirected) check_both_ways(members);
    for (const ListedArc& arc : members.arcs)
      builder.add_edge(arc.from, arc.to, describe_tu_row(edge_labels_, edge_attributes_, arc.row));
    return builder.finish().graph;
  }

  TuTable adjacency_;
  TuTable indicator_;
  TuTable node_labels_;
  TuTable edge_labels_;
  TuTable graph_labels_;
  TuTable node_attributes_;
  TuTable edge_attributes_;
  TuTable graph_attributes_;
  std::vector<Home> homes_;       // by node
  std::vector<Members> members_;  // by graph
};

}  // namespace

void for_each_tu_record(const TuFiles& files, const TuOptions& options, const TakeRecord& take) {
  TuDataset(files).for_each_record(options, take);
}

}  // namespace ged
