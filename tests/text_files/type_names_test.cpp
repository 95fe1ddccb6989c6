#include "repnet/type_names.hpp"

#include <rapidcheck.h>

#include "repnet/csv.hpp"
#include "support/expect.hpp"
#include "support/siso_xml.hpp"

namespace repnet::test {
namespace {

class SisoXml : public testing::TestWithParam<std::string_view> {
 protected:
  [[nodiscard]] std::string name(std::string_view type) const {
    return names.name_of(must(EntityType::parse(type)));
  }

  TypeNames names = must(TypeNames::parse(std::string{GetParam()}, "siso.xml"));
};

TEST_P(SisoXml, NamesATypeByItsDeepestRow) {
  EXPECT_EQ(name("1.1.222.1.0.0.0"), "Tank");
  EXPECT_EQ(name("1.1.222.1.2.0.0"), "B-72 Badger");
  EXPECT_EQ(name("1.1.222.1.2.1.0"), "B-72M");
  EXPECT_EQ(name("1.1.222.1.2.1.2"), "B-72M with plough");
  EXPECT_EQ(name("1.1.222.1.2.2.0"), "=Blaireau <léger>");
  EXPECT_EQ(name("1.1.222.1.2.19.0"), "B-72 Badger, Prototypes");
  EXPECT_EQ(name("3.1.222.1.32.0.0"), "Long rifle");
  EXPECT_EQ(names.nearest({1, 1, 222, 1}).country, "Ruritania");
}

TEST_P(SisoXml, SaysSoOfATypeThatIsNotListed) {
  EXPECT_EQ(name("1.1.222.1.2.4.0"), "B-72 Badger, unlisted variant");
  EXPECT_EQ(name("3.1.222.1.33.0.0"), "Infantry, unlisted variant");
  EXPECT_EQ(name("1.1.223.1.2.1.0"), "land platform, not listed");
  EXPECT_EQ(name("1.2.222.1.0.0.0"), "air platform, not listed");  // Only an aggregate is.

  EXPECT_EQ(names.doubt({1, 1, 222, 1, 2, 1}), "");
  EXPECT_TRUE(contains(names.doubt({1, 1, 222, 1, 2, 20}), "1.1.222.1.2.0.0 (B-72 Badger)"));
  EXPECT_TRUE(contains(names.doubt({1, 1, 222, 9}), "no land platform of country 222"));
}

INSTANTIATE_TEST_SUITE_P(Form, SisoXml, testing::Values(siso_xml, siso_xml_of_2009));

TEST(TypeNames, WithNoFileGiveTheKindAndTheDomain) {
  const TypeNames none = must(TypeNames::read({}));
  EXPECT_EQ(none.name_of({1, 2, 225, 1}), "air platform");
  EXPECT_EQ(none.name_of({2, 6, 225, 1}), "anti-ship munition");
  EXPECT_EQ(none.name_of({3, 0}), "life form");
  EXPECT_EQ(none.name_of({200, 200}), "unknown kind");
  EXPECT_EQ(none.doubt({200, 200}), "");
}

TEST(TypeNames, AnotherFileOrADamagedOneIsNamedWithItsLine) {
  EXPECT_TRUE(fails(TypeNames::parse("<html/>", "a.xml"), Errc::malformed, "no table of entity"));
  EXPECT_TRUE(fails(TypeNames::parse("<ebv>\n<cet>\n</ebv>", "a.xml"), Errc::malformed, "a.xml:3"));
  EXPECT_TRUE(
      fails(TypeNames::parse(R"(<ebv><cet uid="30"><entity kind="x"/></cet></ebv>)", "a.xml"),
            Errc::malformed, "valid kind"));
}

TEST(Csv, ACellIsReadBackAndIsNeverAFormula) {
  EXPECT_EQ(csv_cell("=1+1"), "'=1+1");
  EXPECT_EQ(csv_cell(" @a,\"b\""), R"("' @a,""b""")");
  EXPECT_TRUE(rc::check([] {
    const std::string text =
        *rc::gen::container<std::string>(rc::gen::element('a', '=', '-', ',', ';', '\n')) + "z";
    const std::vector<CsvRow> rows = parse_csv(csv_cell("z" + text) + "," + csv_cell(text), ',');
    RC_ASSERT(rows.size() == 1U && rows[0].cells.size() == 2U && rows[0].cell(0) == "z" + text);
  }));
}

}  // namespace
}  // namespace repnet::test
