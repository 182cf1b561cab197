#include "core/formats/json.hpp"
#include "core/graph/builder.hpp"
#include "core/graph/codec.hpp"
#include "core/tests/support.hpp"

namespace ged::test {
namespace {

using namespace std::string_literals;

TEST(Codec, WritesFormatVersion1) {
  const Graph graph = parse_json(R"({"nodes": ["O", "C", "C"], "edges": [[2, 1, "ar"], [0, 1, "1"]]})");
  // Labels 1, 0, 0; then (label, high, low) = (0, 1, 0) and (1, 2, 1), from the lowest bit up.
  EXPECT_EQ(encode(graph), "\1\0\3\2\2\1C\1O\2\0011\2ar\x11\x0d"s);
}

TEST(Codec, RoundTripsThroughBytesAndJson) {
  Random random(1);
  Graph decoded;
  for (int i = 0; i < 300; ++i) {
    const Graph graph = i % 30 == 0 ? random_graph(random, {kMaxNodes >> (i / 30), 20 << (9 - i / 30), 900, 700})
                                    : small_graph(random, 12);
    decode(encode(graph), decoded);
    ASSERT_TRUE(std::is_eq(compare(graph, decoded)));
    ASSERT_TRUE(std::is_eq(compare(graph, decode_untrusted(encode(graph)))));
    ASSERT_TRUE(std::is_eq(compare(graph, parse_json(format_json(graph, i % 2 == 0)))));
  }
}

TEST(Codec, AcceptsDamagedBytesOnlyAsAnotherGraphsEncoding) {
  Random random(2);
  int refused = 0;
  for (int i = 0; i < 5000; ++i) {
    std::string bytes = encode(small_graph(random, 9));
    bytes[random.below(count_of(bytes))] = static_cast<char>(random.below(i % 2 == 0 ? 256 : 4));
    if (i % 5 == 0) bytes.resize(random.below(count_of(bytes) + 3));
    try {
      ASSERT_EQ(encode(decode_untrusted(bytes)), bytes);
    } catch (const Error& error) {
      ASSERT_EQ(error.kind(), ErrorKind::bad_binary);
      ++refused;
    }
  }
  EXPECT_GT(refused, 2500);
}

TEST(Json, NormalisesEdges) {
  EXPECT_EQ(
      format_json(parse_json(R"({"edges": [[2, 0], [1, 0, "x"], [0, 2, ""]], "nodes": ["é", "\"", ""]})"), true),
      R"({"nodes": ["\u00e9", "\"", ""], "edges": [[0, 1, "x"], [0, 2, ""]]})");
}

TEST(Json, NamesTheCauseOfEachRefusal) {
  const std::pair<std::string, std::string> cases[] = {
      {R"({"edges": []})", "\"nodes\" is missing"},
      {R"({"nodes": [], "nodes": []})", "given twice"},
      {R"({"nodes": [], "direction": true})", "unknown key \"direction\""},
      {R"({"nodes": [6]})", "a string as the label of node 0"},
      {R"({"nodes": [["a"]]})", "found an array"},
      {R"({"nodes": ["\u0000"]})", "NUL"},
      {R"({"nodes": ["a"], "edges": [[0, 1]]})", "does not exist"},
      {R"({"nodes": ["a"], "edges": [[0, -1]]})", "does not exist"},
      {R"({"nodes": ["a"], "edges": [[0, 4294967296]]})", "does not exist"},
      {R"({"nodes": ["a", "b"], "edges": [[0, 1.5]]})", "a node number in edge 0"},
      {R"({"nodes": ["a", "b"], "edges": [[0]]})", "the end of the edge"},
      {R"({"nodes": ["a", "b"], "edges": [[0, 1, "x", "y"]]})", "the end of edge 0"},
      {R"({"nodes": ["a"]} x)", "parse error"},
      {"{\"nodes\": [\"\xff\"]}", "UTF-8"},
  };
  for (const auto& refusal : cases) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_text, refusal.second, [&] { parse_json(refusal.first); }))
        << refusal.first;
  }
}

TEST(Builder, HoldsToTheLimits) {
  GraphBuilder builder(false, Parallels::distinct);
  EXPECT_TRUE(fails_with(ErrorKind::limit_exceeded, "255 bytes", [&] { builder.add_node(std::string(256, 'x')); }));
  for (int node = 0; node < kMaxNodes; ++node) builder.add_node(std::string(255, 'x'));
  EXPECT_TRUE(fails_with(ErrorKind::limit_exceeded, "4096 nodes", [&] { builder.add_node(""); }));
  for (int edge = 0; edge < kMaxEdges; ++edge) builder.add_edge(edge % 128, 128 + edge / 128, "");
  builder.add_edge(0, 128, "");
  EXPECT_TRUE(fails_with(ErrorKind::limit_exceeded, "262144 edges", [&] { builder.add_edge(0, 1, ""); }));
  EXPECT_EQ(decode_size(encode(builder.finish()).substr(0, kSizePrefixBytes)).edges, kMaxEdges);
}

TEST(Builder, LimitsParallelEdges) {
  GraphBuilder builder;
  for (int edge = 0; edge < kMaxParallelEdges; ++edge) builder.add_edge(edge % 2, 1 - edge % 2, "");
  EXPECT_TRUE(fails_with(ErrorKind::limit_exceeded, "1024 parallel edges", [&] { builder.add_edge(0, 1, "x"); }));
}

}  // namespace
}  // namespace ged::test
