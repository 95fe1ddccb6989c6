#pragma once

#include <fmt/format.h>

#include <initializer_list>
#include <string>

namespace repnet::test {

/// An AC3D object of one triangle. It reaches 1 m aft and 1 m up from a point in FlightGear's axes:
/// x aft, y right and z up.
struct AcObject {
  std::string name;
  double x = 0;
  double y = 0;
  double z = 0;
  std::string texture;
};

[[nodiscard]] inline std::string ac_model(std::initializer_list<AcObject> objects) {
  std::string text = fmt::format(
      "AC3Db\nMATERIAL m rgb 1 1 1 amb 1 1 1 emis 0 0 0 spec 0 0 0 shi 0 trans 0\n"
      "OBJECT world\nkids {}\n",
      objects.size());
  for (const auto& [name, x, y, z, texture] : objects) {
    text += fmt::format("OBJECT poly\nname \"{}\"\n", name);
    if (!texture.empty()) text += fmt::format("texture \"{}\"\n", texture);
    text += fmt::format(
        "numvert 3\n{0} {1} {2}\n{3} {1} {2}\n{0} {4} {2}\n"
        "numsurf 1\nSURF 0\nmat 0\nrefs 3\n0 0 0\n1 1 0\n2 0 1\nkids 0\n",
        x, z, 0 - y, x + 1, z + 1);
  }
  return text;
}

/// "<name>content</name>"
[[nodiscard]] inline std::string element(std::string_view name, std::string_view content) {
  return fmt::format("<{0}>{1}</{0}>", name, content);
}

[[nodiscard]] inline std::string property_list(std::string_view content,
                                               std::string_view include = "") {
  if (include.empty()) return element("PropertyList", content);
  return fmt::format("<PropertyList include='{}'>{}</PropertyList>", include, content);
}

[[nodiscard]] inline std::string sub_model(std::string_view path, const std::string& more = "") {
  return element("model", element("path", path) + more);
}

[[nodiscard]] inline std::string animation(std::string_view type,
                                           std::initializer_list<const char*> objects,
                                           const std::string& more = "") {
  std::string content = element("type", type);
  for (const char* object : objects) content += element("object-name", object);
  return element("animation", content + more);
}

}  // namespace repnet::test
