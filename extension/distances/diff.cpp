#include "core/diff/changes.hpp"
#include "extension/distances/pair_call.hpp"
#include "extension/type/node_link.hpp"

using namespace pg_ged;

namespace {

// Server side.
void add_change_row(const RowSink& rows, int step, std::string_view op, const ged::Change& change,
                    const ged::Diff& diff, double cost) {
  const auto name = [](const std::vector<std::string>& names, int node) {
    return node == ged::kNone ? std::nullopt : std::optional(text_of_label(names[node]));
  };
  const auto label = [](std::optional<std::string_view> text) {
    return text ? std::optional(text_of_label(*text)) : std::nullopt;
  };
  const ged::Edit& edit = change.edit;
  rows.add([&] {
    return Row<11>{Int32GetDatum(step),
                   varlena_of(op),
                   name(diff.old_names, edit.a_node),
                   name(diff.old_names, edit.a_node2),
                   name(diff.new_names, edit.b_node),
                   name(diff.new_names, edit.b_node2),
                   label(edit.old_label),
                   label(edit.new_label),
                   jsonb_of(change.old_attributes),
                   jsonb_of(change.new_attributes),
                   Float8GetDatum(cost)};
  });
}

}  // namespace

SQL_FUNCTION(ged_diff) {
  const RowSink rows(fcinfo);
  with_pair(fcinfo, graph_arguments(fcinfo, PG_GETARG_JSONB_P(2)), [&](const Pair& pair) {
    const ged::Diff diff = ged::diff_versions(pair.a, pair.b, pair.costs);
    call_server([&] {
      int step = 0;
      for (const ged::Change& change : diff.changes)
        add_change_row(rows, ++step, ged::name_of(change.edit.kind), change, diff,
                       pair.costs.to_distance(change.edit.cost));
      if (diff.of_graph.old_attributes != diff.of_graph.new_attributes)
        add_change_row(rows, ++step, "graph_sub", diff.of_graph, diff, 0);
    });
  });
  PG_RETURN_VOID();
}
