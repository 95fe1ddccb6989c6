#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "source/workspace.hpp"

namespace repnet::convert::flightgear {

/// An element of one of FlightGear's XML files, which all hold trees of named values.
struct Property {
  std::string name;
  unsigned index = 0;  ///< Among the children of its name.
  std::string value;
  std::string alias;  ///< The path of the property whose value it takes.
  std::vector<Property> children;

  /// The first child of this name, or an empty property.
  [[nodiscard]] const Property& operator[](std::string_view child) const;
  [[nodiscard]] bool has(std::string_view child) const { return !(*this)[child].name.empty(); }

  /// The children of this name, by their index.
  [[nodiscard]] std::vector<const Property*> all(std::string_view child) const;
  [[nodiscard]] double number(std::string_view child, double fallback = 0) const;
};

/// A finite number at the start of `text`; "true" is 1 and "false" is 0.
[[nodiscard]] std::optional<double> to_number(std::string_view text);

struct PropertyList {
  Property root;
  std::vector<std::filesystem::path> included;
  std::vector<std::pair<std::string, Error>> missing;  ///< The includes that were not found.
};

/// Reads a file with its includes, lays `overlay` over it, and resolves its aliases. The workspace
/// does not record the files. Fails with Errc::unsupported if it is some other kind of XML, and
/// with Errc::limit_exceeded if its includes form a loop or multiply.
Result<PropertyList> read_property_list(const std::filesystem::path& file,
                                        const Workspace& workspace, const Property& overlay = {});

}  // namespace repnet::convert::flightgear
