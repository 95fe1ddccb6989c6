#include <rapidcheck.h>

#include "batch/plan.hpp"
#include "repnet/type_map.hpp"
#include "support/expect.hpp"

namespace repnet::convert {
namespace {

using test::fails;
using test::must;

std::string read(std::string_view text) {
  std::string rows;
  for (const MapRow& row : must(parse_type_map(text, "types.csv", names_a_source))) {
    rows += row.model + "=" + to_string(row.type) + " ";
  }
  return rows;
}

TEST(TypeMap, ReadsOneTableHoweverItIsLaidOut) {
  for (const std::string_view text : {
           "t72.flt,1.1.222.1.2.1.0\nuh1.ive,1.2.225.21.1.0.0",
           "file,type\nt72.flt,\"1,1,222,1,2,1,0\"\n\"uh1.ive\", \"1 2 225 21 1 0 0\"\n",
           "file,type\nt72.flt,1,1,222,1,2,1,0\nuh1.ive,1,2,225,21,1,0,0\n",
           "sep=;\nTyp;Datei\n1,1,222,1,2,1,0;t72.flt\n(1:2:225:21:1:0:0);uh1.ive\n",
           "Fleet list\nSaved,2026-01-05\n,,\nfile,type\n\nt72.flt,1-1-222-1-2-1-0\n,,\n"
           "Helicopters,,\nfile,type\nuh1.ive,=\"1.2.225.21.1.0.0\"\nspare.flt,\nTotal,3\n",
           "No\tName\tVehicle type\tDIS\tModel\n1\tT-72\ttank\t'1.1.222.1.2.1.0\tt72.flt\n"
           "2\t\"Huey,\n\"\"twin\"\"\"\thelo\t1.2.225.21.1.0.0\u00A0\tuh1.ive\n",
           "ID;Country;Kind;Domain;Cat;Sub-category;Specific;Extra;File\n"
           "7;222,0;1;1;1;2;1;0;t72.flt\n8;2.25E+02;1;2;21;1;;;uh1.ive\nTotal;447;2;3;22;3;1;0;2\n",
           "# old.flt,1.1.1.1.1.1.1\nt72.flt|1|1|222|1|2|1|0\nuh1.ive|1|2|225|21|1|0|0\n",
       }) {
    EXPECT_EQ(read(text), "t72.flt=1.1.222.1.2.1.0 uh1.ive=1.2.225.21.1.0.0 ") << text;
  }
}

TEST(TypeMap, FindsBareNamesByTheirHeading) {
  EXPECT_EQ(read("Name,Model,Type\nMain battle tank,t72,1.1.222.1.2.1.0"), "t72=1.1.222.1.2.1.0 ");
}

TEST(TypeMap, NamesTheLineOfAMistake) {
  const auto refuses = [](std::string_view text, std::string_view words) {
    return fails(parse_type_map(text, "types.csv", names_a_source), Errc::malformed, words);
  };
  EXPECT_TRUE(refuses("a,1.1.1.1.1.1.1\n\nb,1.1.222", "types.csv:3: '1.1.222' is not"));
  EXPECT_TRUE(refuses("a.flt,tank\nb.flt,1.1.1.1.1.1.1", "types.csv:1: 'tank' is not"));
  EXPECT_TRUE(refuses("a,1.1.1.999.1.1.1\nb,1.1.1.1.1.1.1", "types.csv:1:"));
  EXPECT_TRUE(refuses("a,1,1,1,1,1,1,1\nb,1,,1,1,1,1,1", "types.csv:2:"));
  EXPECT_TRUE(refuses("a,,1,1,1,1,1,1\nb,1,1,1,1,1,1,1", "types.csv:1:"));
  EXPECT_TRUE(refuses("a,1.1.1.1.1.1.1\n,1.1.1.1.1.1.2", "types.csv:2: an entity type has no"));
  EXPECT_TRUE(refuses("a,1.1.1.1.1.1.1\n\"b,1.1.1.1.1.1.2\nc", "types.csv:2: a quotation mark"));
  EXPECT_TRUE(refuses("a.flt,7,1,1,222,1,2,1,0", "more than one set of columns"));
  EXPECT_TRUE(refuses("file,type\n", "no row holds"));
  EXPECT_TRUE(fails(parse_type_map("PK\x03\x04", "types.xlsx", names_a_source), Errc::unsupported,
                    "as CSV"));
}

TEST(TypeMap, AnyTextGivesRowsOrAnErrorWithARemedy) {
  const auto piece = rc::gen::element<std::string>(",", ";", "\"", "\n", "'", "=", "1", "a.flt",
                                                   " ", "1.1.1.1.1.1.1", "1,1,1,1", "kind", "\xFF");
  EXPECT_TRUE(rc::check([&] {
    std::string text;
    for (const auto& one : *rc::gen::container<std::vector<std::string>>(piece)) text += one;
    const auto map = parse_type_map(text, "types.csv", names_a_source);
    const bool is_useful = map ? !map->empty() : !map.error().remedy.empty();
    RC_ASSERT(is_useful);
  }));
}

/// The source that a row of the map is given to, or else the kind of the warning.
std::string matched(const std::string& model) {
  std::vector<BatchJob> jobs;
  for (const char* source : {"tanks/T72.flt", "tanks/m1.flt", "old/m1.flt", "m1.obj",
                             "helicoptère/main.ac", "ships/ffg.tar.gz"}) {
    jobs.push_back({.source = source});
  }
  const std::vector<MapRow> map{{.line = 2, .model = model, .type = {.kind = 1}}};
  const auto warnings = apply_map(map, "types.csv", {}, jobs);
  const auto typed =
      std::ranges::find_if(jobs, [](const BatchJob& job) { return !job.types.empty(); });
  return typed == jobs.end() ? warnings.at(0).kind : typed->source.string();
}

TEST(TypeMap, RowsNameVehiclesAsPeopleDo) {
  EXPECT_EQ(matched("t72.FLT"), "tanks/T72.flt");
  EXPECT_EQ(matched("t72"), "tanks/T72.flt");
  EXPECT_EQ(matched("./tanks/m1"), "tanks/m1.flt");
  EXPECT_EQ(matched(R"(D:\Models\Old\M1.flt)"), "old/m1.flt");
  EXPECT_EQ(matched("m1"), "m1.obj");
  EXPECT_EQ(matched("Helicoptere"), "helicoptère/main.ac");
  EXPECT_EQ(matched("ffg"), "ships/ffg.tar.gz");
  EXPECT_EQ(matched("m1.flt"), "ambiguous_map_row");
  EXPECT_EQ(matched("tanks"), "ambiguous_map_row");
  EXPECT_EQ(matched("trucks/t72.flt"), "unused_map_row");
  EXPECT_EQ(matched("72.flt"), "unused_map_row");
}

}  // namespace
}  // namespace repnet::convert
