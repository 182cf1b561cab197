#include "core/cost/costs_json.hpp"

#include "core/tests/support.hpp"

namespace ged::test {
namespace {

TEST(CostsJson, IsWrittenAsItWasGiven) {
  const std::string text =
      R"({"edge_del":1.0,"edge_ins":0.1,"edge_labels":{"1":{"sub":{"2":3.0}},"2":{"sub":{"1":3.0}}},"edge_sub":0.0,)"
      R"("node_del":4.0,"node_ins":1.0,"node_labels":{"Cl":{"del":2.0,"sub":{"Br":0.3}}},"node_sub":2.5})";
  const CostModel costs = read_costs_json(text);
  EXPECT_EQ(costs.to_distance(costs.nodes().labels.at("Br").sub.at("Cl")), 0.3);
  EXPECT_EQ(write_costs_json(costs.given()), text);
  EXPECT_TRUE(read_costs_json("{}").is_uniform());
}

TEST(CostsJson, RefusesWhatIsOutOfPlace) {
  const std::pair<std::string, const char*> cases[] = {
      {std::string(1 << 20, '['), "the argument must be a JSON object"},
      {"1", "the argument must be a JSON object"},
      {R"({"node_sub": {}})", "node_sub must be a finite number"},
      {R"({"sub": 1})", R"(unknown key "sub")"},
      {R"({"edge_labels": 1})", "edge_labels must be a JSON object"},
      {R"({"edge_labels": {"1": {"sub": 1}}})", R"("sub" of label "1" must be a JSON object)"},
      {R"({"edge_labels": {"1": {"sub": {"2": {}}}}})", R"("sub" of label "1" must be a finite number)"},
      {R"({"edge_labels": {"1": {"ins": -1}}})", R"("ins" of label "1" is negative)"}};
  for (const auto& refusal : cases) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_argument, refusal.second, [&] { read_costs_json(refusal.first); }));
  }
  EXPECT_TRUE(fails_with(ErrorKind::bad_text, "overflow", [] { read_costs_json(R"({"node_sub": 1e400})"); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_text, "parse error", [] { read_costs_json(R"({"node_sub": 1)"); }));
  EXPECT_TRUE(fails_with(ErrorKind::limit_exceeded, "16 MB",
                         [] { read_costs_json(std::string(kMostCostsJsonBytes + 1, ' ')); }));
}

}  // namespace
}  // namespace ged::test
