#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "common/type_names_option.hpp"
#include "convert/commands.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

template <class T, class Parse>
Setter appended(std::vector<T>& target, Parse parse) {
  return [&target, parse](const std::string& text) -> Result<> {
    REPNET_TRY(T value, parse(text));
    target.push_back(std::move(value));
    return {};
  };
}

Result<convert::StateFile> parse_state(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
    return Error{.cause = fmt::format("'{}' is not NAME=FILE", text),
                 .remedy = "give a state and its model, as in destroyed=wreck.flt"};
  }
  return convert::StateFile{text.substr(0, equals), text.substr(equals + 1)};
}

Result<std::vector<double>> parse_shares(const std::string& text) {
  std::vector<double> shares;
  std::istringstream items{text};
  for (std::string item; std::getline(items, item, ',');)
    REPNET_CHECK(into(shares, 0.0, 1.0)(item));
  const bool falls = std::ranges::adjacent_find(shares, std::less_equal{}) == shares.end();
  if (!shares.empty() && falls && shares.front() < 1 && shares.back() > 0) return shares;
  return Error{.cause = fmt::format("'{}' is not a falling list of shares", text),
               .remedy = "give numbers between 0 and 1, largest first, as in 0.1,0.02"};
}

Result<bool> parse_effort(const std::string& text) {
  if (text == "default" || text == "best") return text == "best";
  return Error{.cause = fmt::format("'{}' is not an effort", text),
               .remedy = "give default or best"};
}

Result<TextureQuality> parse_texture_quality(const std::string& text) {
  TextureQuality quality{.lossless = text == "lossless"};
  if (quality.lossless || into(quality.min_psnr_db, 10, 100)(text)) return quality;
  return Error{.cause = fmt::format("'{}' is not a texture quality", text),
               .remedy = "give decibels of PSNR from 10 to 100, or lossless"};
}

}  // namespace

void add_import_options(Command& command, convert::PackOptions& options) {
  command.option("--units", "UNIT", parsed(options.metres_per_unit, convert::parse_units),
                 "The model's unit: m, cm, mm, in, ft, ..., or the metres in one");
  command.option("--up", "AXIS", parsed(options.up, convert::parse_axis),
                 "The model's axis that points up: x, y, z, -x, -y or -z");
  command.option("--forward", "AXIS", parsed(options.forward, convert::parse_axis),
                 "The model's axis that points forward");
  command
      .option("--exclude", "PATTERN", into(options.exclude),
              "Leave out nodes of this name, with * and ?")
      .repeatable();
  command
      .option("--search", "FOLDER", into(options.search),
              "Also look for textures and references under this folder")
      .repeatable();
  command
      .option("--accept", "KIND", appended(options.accept, convert::parse_warning_kind),
              "Treat warnings of this kind, such as dropped_lines, as mere notes")
      .repeatable();
  command.flag("--no-siblings", options.no_siblings,
               "Do not take damage states from files beside it, such as NAME_destroyed.flt");
  command.limits(options.assemble.limits);
}

void add_packing_options(Command& command, convert::PackOptions& options) {
  convert::AssembleOptions& assemble = options.assemble;
  command.flag("--strict", options.strict, "Fail on any warning");
  add_type_names_option(command, options.type_names);
  command.option("--lods", "SHARES", parsed(assemble.level_shares, parse_shares),
                 "Each coarser level's triangles, as a fraction of the finest's: 0.1,0.02");
  command.flag("--keep-levels", options.keep_levels,
               "Keep the modeller's coarser levels, even where generated ones are far better");
  command.option("--effort", "default|best", parsed(assemble.best_effort, parse_effort),
                 "With 'best', packing is slower and coarse levels keep their outline better");
  command.option("--texture-quality", "DB|lossless",
                 parsed(assemble.texture_quality, parse_texture_quality),
                 fmt::format("The lowest PSNR that a compressed texture may have (default: {})",
                             assemble.texture_quality.min_psnr_db));
  command.option("--threads", "N", into(assemble.threads, 1, 1024),
                 "Threads to use (default: one for each core)");
}

void add_vehicle_options(Command& command, convert::PackOptions& options) {
  command.option("--name", "NAME", into(options.name), "The vehicle's name (default: the file's)");
  command
      .option("--entity-type", "TYPE", appended(options.entity_types, EntityType::parse),
              "Its DIS entity type, such as 1.1.222.1.2.1.0")
      .repeatable();
  command
      .option("--state", "NAME=FILE", appended(options.states, parse_state),
              "The model of a state: damaged, destroyed, burning, ..., or ir for an infrared skin")
      .repeatable();
}

}  // namespace repnet::cli
