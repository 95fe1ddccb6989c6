#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <sstream>

#include <algorithm>

#include "import/import.hpp"
#include "import/part_kinds.hpp"
#include "repnet/text.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

std::string toml_string(std::string_view text) {
  std::ostringstream out;
  out << toml::toml_formatter{toml::value{to_utf8(text)},
                              toml::format_flags::allow_unicode_strings};
  return out.str();
}

std::string toml_list(const Words& items) {
  Words strings;
  std::ranges::transform(items, std::back_inserter(strings), toml_string);
  return fmt::format("[{}]", fmt::join(strings, ", "));
}

std::string toml_path(const fs::path& file, const fs::path& folder) {
  return toml_string(located(file).lexically_proximate(folder).string());
}

std::string heading(const Import& imported) {
  const PackReport& report = imported.report;
  std::string text =
      "# What repnet found in this model. Correct it, then: repnet pack vehicle.toml -o OUT.rep\n"
      "# Remove the \"#\" before a key to set it. docs/vehicle-toml.md describes every key.\n";
  for (const Warning& warning : report.warnings) {
    text += fmt::format("#\n# Warning: {}\n", warning.message());
  }
  Words types;
  for (const EntityType& type : report.entity_types) types.push_back(to_string(type));
  text += fmt::format("\nname = {}\n", toml_string(report.name));
  text += types.empty() ? "# entity_type = \"1.1.222.1.2.1.0\"  # An example; see SISO-REF-010.\n"
                        : fmt::format("entity_type = {}\n",
                                      types.size() == 1 ? toml_string(types[0]) : toml_list(types));
  return text + "# version = \"1.0\"\n# vendor = \"\"\n# licence = \"\"\n";
}

std::string model_table(const Import& imported, const PackOptions& options,
                        const fs::path& folder) {
  const Frame& frame = imported.frame;
  const glm::vec3 size = imported.vehicle.states.front().levels.front().bounds().size();
  const std::optional<std::string_view> unit = unit_name(frame.metres_per_unit);
  std::string text = fmt::format(
      "\n[model]\nfile = {}\n# These make it {:.2f} m long, {:.2f} m wide and {:.2f} m high.\n"
      "units = {}\nup = \"{}\"\nforward = \"{}\"\n",
      toml_path(imported.model, folder), size.z, size.x, size.y,
      unit ? toml_string(*unit) : fmt::to_string(frame.metres_per_unit), to_string(frame.up),
      to_string(frame.forward));
  const glm::dvec3 origin = glm::round(frame.point_in_file({0, 0, 0}) * 1e4) / 1e4 + 0.0;
  text += fmt::format("# origin = [{}, {}, {}]  # The point that the entity's location names.\n",
                      origin.x, origin.y, origin.z);
  text += options.exclude.empty() ? "# exclude = [\"sky*\", \"shadow\"]  # Nodes to leave out.\n"
                                  : fmt::format("exclude = {}\n", toml_list(options.exclude));
  if (!options.accept.empty()) text += fmt::format("accept = {}\n", toml_list(options.accept));
  if (options.no_siblings) text += "siblings = false\n";
  return text;
}

std::string state_tables(const Import& imported, const PackOptions& options,
                         const fs::path& folder) {
  std::vector<StateFile> files = options.states;
  if (!options.no_siblings)
    std::ranges::copy(state_siblings(imported.model), std::back_inserter(files));
  const auto file_line = [&](std::string_view key, const std::string& state) {
    const auto found = std::ranges::find(files, state, &StateFile::state);
    return found == files.end() ? ""
                                : fmt::format("{} = {}\n", key, toml_path(found->file, folder));
  };
  std::string text;
  for (const PackReport::StateSummary& state : imported.report.states) {
    if (state.derived) {
      text += fmt::format(
          "\n# The model has no {0} look, so a charred one is derived. To give one:\n"
          "# [[state]]\n# name = \"{0}\"\n# file = \"{0}{1}\"\n",
          state.name, imported.model.extension().string());
      continue;
    }
    text += fmt::format("\n[[state]]  # From {}; levels: {}.\nname = {}\n", printable(state.origin),
                        state.source_levels, toml_string(state.name));
    text += file_line("file", state.name);
    text += file_line("infrared", state.name == "intact" ? "ir" : state.name + "_ir");
  }
  return text;
}

std::string part_table(const Import& imported, std::size_t index) {
  const Part& part = imported.vehicle.description.parts[index];
  const Import::PartSource& source = imported.parts[index];
  const PartKind* kind = kind_of_class(part.dis_class);
  const Frame& frame = imported.frame;
  const glm::dvec3 pivot = frame.point_in_file(part.pivot);
  const glm::dvec3 tidy = glm::round(pivot * 1e4) / 1e4 + 0.0;
  // A table claims every node of its name, which would weld four wheels named "wheel" together.
  const std::string_view off = source.node_is_unique ? "" : "# ";
  std::string text =
      fmt::format("\n{}[[part]]  # Found by {}.\n", off, imported.report.parts[index].origin);
  text += fmt::format(
      "{0}name = {1}\n{0}nodes = {2}{3}\n", off, toml_string(part.name), toml_list({source.node}),
      source.node_is_unique ? "" : "  # Not unique: name a parent too, as in \"left/wheel\".");
  text += fmt::format("{}class = {}  # {}\n", off, part.dis_class,
                      kind != nullptr       ? kind->name
                      : part.dis_class == 0 ? "None: no DIS record moves it."
                                            : "As the file says.");
  if (part.parent) {
    text += fmt::format("# parent = {}\n",
                        toml_string(imported.vehicle.description.parts[at(*part.parent)].name));
  }
  return text + fmt::format("# pivot = [{}, {}, {}]{}\n", tidy.x, tidy.y, tidy.z,
                            source.pivot_is_guessed ? "  # Guessed from its shape: check it." : "");
}

constexpr std::string_view examples = R"(
# A part that was not found. Points are in the model file's own axes and units.
# [[part]]
# name = "hatch"
# nodes = ["cmdr_hatch*"]
# class = "hatch"
# pivot = [0.4, -0.2, 2.3]
# joint = [{ metric = "elevation", min = 0, max = 110 }]

# What follows the entity's appearance. The manual's page "appearance" has stations and people too.
# [[switch]]
# name = "thrown_track"
# when = "mobility_kill"

# [[livery]]
# name = "winter"
# when = { camouflage = "winter" }
# textures = { "hull.png" = "hull_winter.png" }

# [[light]]
# name = "headlamp"
# when = "head_lights"
# beam = true

# Where the entity's marking is painted.
# [[marking]]
# position = [1.8, 0, 1.2]
# direction = [1, 0, 0]
)";

}  // namespace

std::string describe_in_toml(const Import& imported, const PackOptions& options,
                             const fs::path& folder) {
  const fs::path base = located(folder / "_").parent_path();
  std::string text = heading(imported) + model_table(imported, options, base) +
                     state_tables(imported, options, base);
  for (std::size_t i = 0; i < imported.parts.size(); ++i) text += part_table(imported, i);
  return text.append(examples);
}

}  // namespace repnet::convert
