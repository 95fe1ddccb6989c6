#include "repnet/mirror/table.hpp"

#include <algorithm>
#include <random>

#include "repnet/csv.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::mirror {
namespace {

using namespace test;

const std::vector<TableRow> two_rows{{{1, 2, 225, 20, 4, 5, 6}, "ah_64_01.flt", "AH-64 \"D\"", {1}},
                                     {{3, 1}, "x_02.flt", "</x>", {2}, true}};

Result<Table> table_from(std::string_view text, std::string_view name = "t.xml.mustache") {
  const TempFolder folder;
  return Table::from_template(folder.write(name, text));
}

TEST(Template, GivesEachRowInItsOwnSyntaxWithItsOwnLineEndsAndEncoding) {
  const Table table = must(table_from(
      "\xE9 {{count}}\r\n{{#models}}\r\n{{number}} {{kind}}:{{domain}}:{{country}}:{{category}}:"
      "{{subcategory}}:{{specific}}:{{extra}} {{stem}} {{name}}{{#stand_in}} ~{{/stand_in}}"
      "{{^last}},{{/last}}\r\n{{/models}}\r\nend"));

  EXPECT_EQ(table.file, "t.xml");
  EXPECT_EQ(table.render(two_rows),
            "\xE9 2\r\n1 1:2:225:20:4:5:6 ah_64_01 AH_64_D,\r\n2 3:1:0:0:0:0:0 x_02 x ~\r\nend");
}

TEST(Template, ASlipIsAnErrorWithItsLine) {
  EXPECT_TRUE(fails(table_from("\n{{#models}}\n{{^last}}{{fille}}{{/last}}{{/models}}"),
                    Errc::malformed, "mustache:3: 'fille'"));
  EXPECT_TRUE(fails(table_from("{{file}}"), Errc::malformed, "within {{#models}}"));
  EXPECT_TRUE(fails(table_from("\n{{#models}}"), Errc::malformed, "mustache:2"));
  EXPECT_TRUE(
      fails(table_from("{{#models}}{{stand_in}}{{/models}}"), Errc::malformed, "{{#stand_in}}"));
  EXPECT_TRUE(fails(table_from(""), Errc::malformed, "lists no models"));
  EXPECT_TRUE(fails(table_from("{{>count}}"), Errc::malformed));
  EXPECT_TRUE(fails(table_from("x", "t.xml"), Errc::invalid_argument, ".mustache"));
  EXPECT_TRUE(fails(table_from(std::string(70'000, 'x')), Errc::limit_exceeded));
}

TEST(Template, AnyTextIsEitherRefusedOrRendered) {
  const std::array pieces{"{{",   "}}",          "{",           "}",        "#",  "/",
                          "^",    "=",           "!",           " ",        "\n", "models",
                          "name", "{{#models}}", "{{/models}}", "{{=< >=}}"};
  std::mt19937 random{1278};
  int rendered = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string text = "{{#models}}{{/models}}";
    for (std::size_t count = random() % 8; count > 0; --count)
      text += pieces.at(random() % pieces.size());
    const Result<Table> table = table_from(text);
    EXPECT_TRUE(table || fails(table, Errc::malformed)) << text;
    if (table && !table->render(two_rows).empty()) ++rendered;
  }
  EXPECT_GT(rendered, 50);
}

TEST(Tables, NoNameBreaksOutOfATemplateOrACellOrStartsAFormula) {
  const Table bare = must(table_from("{{#models}}{{{name}}}{{/models}}"));
  constexpr std::string_view letters = "=+-@,;\t\r\n\"'<>&\\{} a1\xC3\xA9\xFF";
  std::mt19937 random{1278};
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<TableRow> rows{{.file = "a.flt"}};
    for (std::size_t count = random() % 6; count > 0; --count)
      rows[0].name += letters[random() % letters.size()];

    const std::string name = bare.render(rows);
    ASSERT_TRUE(name == "model" ||
                (!name.empty() && name.find_first_not_of("a1_") == std::string::npos))
        << name;
    const std::string csv = Table::csv().render(rows);
    ASSERT_EQ(std::ranges::count(csv, '\n'), 2) << csv;
    ASSERT_EQ(parse_csv(csv, ',').at(1).cells.size(), 5) << csv;
    // Wherever a spreadsheet may start a cell, whichever separator it goes by.
    for (std::size_t at = csv.find("a.flt,") + 5; at != std::string::npos;
         at = csv.find_first_of(";\t", at + 1)) {
      const char first = csv[csv.find_first_not_of(' ', at + (csv[at + 1] == '"' ? 2 : 1))];
      ASSERT_EQ(std::string_view{"=+-@"}.find(first), std::string::npos) << csv;
    }
  }
}

}  // namespace
}  // namespace repnet::mirror
