#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "repnet/entity_type.hpp"

namespace repnet {

/// "land platform", "anti-ship munition": what can be said of a type with no table.
[[nodiscard]] std::string kind_and_domain(const EntityType& type);

/// The names of entity types, from a site's own copy of the SISO-REF-010 XML, in its present form
/// or that of 2009. The text comes from that file, so print it with printable().
class TypeNames {
 public:
  /// What the table says of one type.
  struct Listing {
    EntityType type;
    std::string country;            ///< Empty for "other".
    std::vector<std::string> path;  ///< From its category down. The last is its name.
    bool is_deprecated = false;
  };

  /// An empty path gives no table.
  static Result<TypeNames> read(const std::filesystem::path& file);
  static Result<TypeNames> parse(std::string text, const std::string& file_name);

  [[nodiscard]] bool has_table() const noexcept { return !entities_.empty(); }

  /// "T-72M". For a type that is not listed, the name of the nearest above it, and a remark.
  [[nodiscard]] std::string name_of(const EntityType& type) const;
  /// "1.1.222.1.2.2.0 (T-72M)"
  [[nodiscard]] std::string label(const EntityType& type) const;
  /// The type or, if that is not listed, the nearest above it. At worst the path is empty.
  [[nodiscard]] Listing nearest(const EntityType& type) const;
  /// Why the type may be a mistake. Empty if it is listed and current, or there is no table.
  [[nodiscard]] std::string doubt(const EntityType& type) const;

  /// Visits every listed type. A range of numbers is given by its first.
  void for_each(const std::function<void(const Listing&)>& visit) const;

 private:
  class Reader;
  using Enumeration = std::map<unsigned, std::string>;

  /// A category, subcategory, specific or extra, or a range of them.
  struct Row {
    unsigned first = 0;
    unsigned last = 0;
    std::string name;
    std::string enumeration;  ///< If not empty, that one names its numbers.
    bool is_deprecated = false;
    std::vector<Row> children;
  };

  [[nodiscard]] const Enumeration* enumeration_of(const Row& row, std::uint16_t country) const;
  [[nodiscard]] Listing start_listing(const EntityType& type) const;
  void visit_rows(const std::vector<Row>& rows, const Listing& parent,
                  const std::function<void(const Listing&)>& visit) const;

  std::map<EntityType, std::vector<Row>> entities_;  ///< By kind, domain and country.
  std::map<std::string, Enumeration> enumerations_;
  Enumeration countries_;
};

}  // namespace repnet
