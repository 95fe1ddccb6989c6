// Reads the XML of SISO-REF-010. Where its two forms differ, the present one comes first.

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>

#include "repnet/detail/read_number.hpp"
#include "repnet/path_text.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "repnet/type_names.hpp"
#include "type_fields.hpp"

namespace repnet {

class TypeNames::Reader {
 public:
  Reader(std::string text, std::string file_name)
      : text_{std::move(text)}, file_name_{std::move(file_name)} {}

  Result<TypeNames> read() && {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
      return fault(parsed.offset, fmt::format("it is not XML ({})", parsed.description()));
    }
    for (const pugi::xml_node table : document.document_element()) {
      const std::string key = either(table, "uid", "cname").value();
      if (local_name(table) == "enum") read_enumeration(table, names_.enumerations_[key]);
      if (local_name(table) == "cet" && (key == "30" || key == "es.type.cet"))
        REPNET_CHECK(read_entities(table));
    }
    if (!names_.has_table()) return fault(0, "it has no table of entity types");
    for (const char* key : {"29", "es.type.country"})
      names_.countries_.merge(Enumeration{names_.enumerations_[key]});
    return std::move(names_);
  }

 private:
  static constexpr unsigned max_byte = 255;

  static std::string_view local_name(pugi::xml_node node) {
    const std::string_view name = node.name();
    return name.substr(name.find(':') + 1);
  }

  static pugi::xml_attribute either(pugi::xml_node node, const char* name, const char* other) {
    return node.attribute(name).empty() ? node.attribute(other) : node.attribute(name);
  }

  static std::optional<unsigned> number(pugi::xml_attribute attribute, unsigned max) {
    unsigned value = 0;
    const bool is_number = read_only_number(trim(attribute.value()), value) && value <= max;
    return is_number ? std::optional{value} : std::nullopt;
  }

  /// Enumerations of all sorts are in the file, and only numbers that a type can have matter.
  static void read_enumeration(pugi::xml_node table, Enumeration& names) {
    for (const pugi::xml_node row : table) {
      const std::optional<unsigned> value = number(either(row, "value", "id"), UINT16_MAX);
      if (value && local_name(row) == "enumrow")
        names.emplace(*value, trim(row.attribute("description").value()));
    }
  }

  Result<> read_entities(pugi::xml_node table) {
    for (const pugi::xml_node entity : table) {
      if (local_name(entity) != "entity") continue;
      const auto kind = number(entity.attribute("kind"), max_byte);
      const auto domain = number(entity.attribute("domain"), max_byte);
      const auto country = number(entity.attribute("country"), UINT16_MAX);
      if (!kind || !domain || !country)
        return fault(entity.offset_debug(), "an entity lacks a valid kind, domain or country");
      const EntityType type{static_cast<std::uint8_t>(*kind), static_cast<std::uint8_t>(*domain),
                            static_cast<std::uint16_t>(*country)};
      read_rows(entity, type_fields, names_.entities_[type]);
    }
    return {};
  }

  /// A row whose number does not fit its field is passed over, since no entity can have that type.
  static void read_rows(pugi::xml_node parent, std::span<const TypeField> fields,
                        std::vector<Row>& rows) {
    if (fields.empty()) return;
    for (const pugi::xml_node node : parent) {
      const std::string_view element = local_name(node);
      if (element.substr(0, element.find('_')) != fields.front().name) continue;
      Row row{.name = std::string{trim(node.attribute("description").value())},
              .enumeration = node.attribute("xref").value(),
              .is_deprecated =
                  node.attribute("deprecated").as_bool() || node.attribute("retired").as_bool()};
      const auto low = number(node.attribute("value_min"), max_byte);
      const auto first = low ? low : number(either(node, "value", "id"), max_byte);
      if ((!first && !element.ends_with("_xref")) || row.name == "(deleted)") continue;
      row.first = first.value_or(0);
      row.last =
          number(either(node, "value_max", "id2"), max_byte).value_or(first.value_or(max_byte));
      read_rows(node, fields.subspan(1), row.children);
      rows.push_back(std::move(row));
    }
  }

  [[nodiscard]] Error fault(std::ptrdiff_t offset, std::string cause) const {
    const std::string_view before = std::string_view{text_}.substr(0, offset);
    return {Errc::malformed,
            offset > 0 ? fmt::format("{}:{}", file_name_, std::ranges::count(before, '\n') + 1)
                       : file_name_,
            std::move(cause), "give SISO-REF-010.xml as SISO publishes it, unzipped"};
  }

  std::string text_;
  std::string file_name_;
  TypeNames names_;
};

Result<TypeNames> TypeNames::read(const std::filesystem::path& file) {
  if (file.empty()) return TypeNames{};
  REPNET_TRY(std::string text, read_text_file(file));
  return parse(std::move(text), to_text(file));
}

Result<TypeNames> TypeNames::parse(std::string text, const std::string& file_name) {
  return Reader{std::move(text), file_name}.read();
}

}  // namespace repnet
