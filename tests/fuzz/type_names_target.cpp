// Input: the XML of SISO-REF-010, in either form.

#include "fuzz/target.hpp"
#include "repnet/type_names.hpp"
#include "support/siso_xml.hpp"

namespace repnet::fuzz {
namespace {

bool run(ByteView input) {
  const Result<TypeNames> names = TypeNames::parse(std::string{as_text(input)}, "siso.xml");
  if (!accepted(names)) return false;
  std::size_t checked = 0;
  names->for_each([&](const TypeNames::Listing& listing) {
    require(!listing.path.empty() && listing.path.size() <= 4, "a listed type has a path");
    if (++checked > 1000) return;
    const EntityType found = names->nearest(listing.type).type;
    require(found.kind == listing.type.kind && found.country == listing.type.country,
            "the nearest type is of the same kind and country");
    require(names->label(listing.type).starts_with(to_string(listing.type)), "it has a label");
  });
  return true;
}

std::vector<Bytes> seeds() {
  return {to_bytes(as_bytes(test::siso_xml)), to_bytes(as_bytes(test::siso_xml_of_2009))};
}

const Registration registration{{"type_names", run, seeds}};

}  // namespace
}  // namespace repnet::fuzz
