#include "import/settings.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "import/part_kinds.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "source/names.hpp"
#include "source/text_file.hpp"
#include "source/workspace.hpp"

namespace repnet::convert {
namespace {

template <class T>
using Choices = std::initializer_list<std::pair<std::string_view, T>>;

struct Document {
  std::string file;
  std::optional<Error> unknown_key;  ///< Reported first: it explains a missing one.
  std::optional<Error> bad_value;
};

/// Reads one table, and knows its keys by those that it was asked for. A fault is recorded in the
/// document and reading goes on, so that callers need no check after each key.
class Table {
 public:
  Table(const toml::table& table, Document& document) : table_{&table}, document_{&document} {}

  [[nodiscard]] std::string where(const toml::node* node = nullptr) const {
    const auto line = (node != nullptr ? node : table_)->source().begin.line;
    return fmt::format("{}:{}", document_->file, std::max(line, 1U));
  }

  [[nodiscard]] std::filesystem::path folder() const {
    return located(document_->file).parent_path();
  }

  const toml::node* find(std::string_view key) {
    known_.emplace_back(key);
    return table_->get(key);
  }

  void fail(std::string_view key, std::string cause, std::string remedy) {
    if (document_->bad_value) return;
    document_->bad_value = {Errc::invalid_argument, where(table_->get(key)), std::move(cause),
                            std::move(remedy)};
  }

  void require(std::string_view key, std::string_view example) {
    if (table_->contains(key)) return;
    fail(key, fmt::format("the key '{}' is missing", key), fmt::format("add {}", example));
  }

  /// A string, or a number as it would be typed in one.
  std::optional<std::string> text(std::string_view key) {
    const toml::node* node = find(key);
    return node == nullptr ? std::nullopt : as_text(key, *node);
  }

  /// A list, or a single item without its brackets.
  Words texts(std::string_view key) {
    const toml::node* node = find(key);
    if (node == nullptr) return {};
    if (!node->is_array()) return {as_text(key, *node).value_or("")};
    Words items;
    for (const toml::node& item : *node->as_array())
      items.push_back(as_text(key, item).value_or(""));
    return items;
  }

  template <class T>
  std::optional<T> checked(std::string_view key, Result<T> value) {
    if (value) return *std::move(value);
    fail(key, value.error().cause, value.error().remedy);
    return std::nullopt;
  }

  template <class T>
  std::optional<T> parsed(std::string_view key, Result<T> (*parse)(std::string_view)) {
    const std::optional<std::string> given = text(key);
    return given ? checked(key, parse(*given)) : std::nullopt;
  }

  template <class T>
  std::optional<T> number(std::string_view key, double min = -1e9, double max = 1e9) {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    const double value = node->value_or(std::nan(""));
    constexpr bool whole = std::is_integral_v<T>;
    if (value >= min && value <= max && (!whole || node->is_integer()))
      return static_cast<T>(value);
    return wrong(key, fmt::format("a {}number from {:g} to {:g}", whole ? "whole " : "", min, max));
  }

  std::optional<bool> flag(std::string_view key) {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    return node->is_boolean() ? node->value<bool>() : wrong(key, "true or false");
  }

  std::optional<glm::dvec3> triple(std::string_view key) {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    const toml::array* list = node->as_array();
    glm::dvec3 value{std::nan("")};
    for (int i = 0; list && list->size() == 3 && i < 3; ++i)
      value[i] = (*list)[i].value_or(value[i]);
    if (glm::length(value) < 1e12) return value;
    return wrong(key, "three numbers, as in [0, 1.5, 0.25]");
  }

  std::optional<glm::dvec3> direction(std::string_view key) {
    const std::optional<glm::dvec3> value = triple(key);
    if (value && !(glm::length(*value) > 0)) return wrong(key, "a direction that is not zero");
    return value;
  }

  /// Calls `read` on the table, or each of the tables, under `key`.
  template <class Read>
  void each(std::string_view key, Read read) {
    const toml::node* node = find(key);
    const auto read_one = [&](const toml::node& item) {
      if (!item.is_table()) {
        wrong(key, fmt::format("a table, headed [{}]", key));
        return;
      }
      Table table{*item.as_table(), *document_};
      read(table);
      table.finish();
    };
    if (node != nullptr && !node->is_array()) read_one(*node);
    if (node != nullptr && node->is_array()) std::ranges::for_each(*node->as_array(), read_one);
  }

  void finish() {
    for (const auto& [key, value] : *table_) {
      if (document_->unknown_key || std::ranges::count(known_, key.str()) > 0) continue;
      document_->unknown_key =
          Error{.file = fmt::format("{}:{}", document_->file, key.source().begin.line),
                .cause = fmt::format("unknown key '{}'", key.str()),
                .remedy = fmt::format("did you mean '{}'? The keys of this table are {}",
                                      nearest(key.str(), known_), fmt::join(known_, ", "))};
    }
  }

 private:
  std::nullopt_t wrong(std::string_view key, std::string_view wanted) {
    fail(key, fmt::format("the value of '{}' cannot be used", key), fmt::format("give {}", wanted));
    return std::nullopt;
  }

  std::optional<std::string> as_text(std::string_view key, const toml::node& node) {
    if (node.is_string()) return std::string{trim(node.as_string()->get())};
    if (node.is_integer()) return fmt::to_string(node.as_integer()->get());
    if (node.is_floating_point()) return fmt::format("{:#}", node.as_floating_point()->get());
    return wrong(key, "text in quotes");
  }

  const toml::table* table_;
  Document* document_;
  Words known_;
};

template <class T>
Result<T> choose(std::string_view text, Choices<T> choices) {
  Words names;
  for (const auto& [name, value] : choices) {
    if (name == to_lower(text)) return value;
    names.emplace_back(name);
  }
  return Error{.cause = fmt::format("'{}' is not known here", text),
               .remedy = fmt::format("give one of {}", fmt::join(names, ", "))};
}

Result<Condition> parse_condition(std::string_view text) {
  using namespace appearance;
  if (const std::optional<unsigned> bit = whole_number(text); bit && *bit < 32) {
    return Condition{1U << *bit, 1U << *bit};
  }
  return choose<Condition>(text, {{"slight_damage", {damage_mask, slight_damage}},
                                  {"moderate_damage", {damage_mask, moderate_damage}},
                                  {"destroyed", {damage_mask, destroyed}},
                                  {"mobility_kill", {mobility_kill, mobility_kill}},
                                  {"firepower_kill", {firepower_kill, firepower_kill}},
                                  {"smoking", {smoking, smoking}},
                                  {"flaming", {flaming, flaming}},
                                  {"running", {power_plant_on, power_plant_on}},
                                  {"frozen", {frozen, frozen}},
                                  {"deactivated", {deactivated, deactivated}}});
}

Result<Metric> parse_metric(std::string_view text) {
  return choose<Metric>(text, {{"azimuth", Metric::azimuth},
                               {"elevation", Metric::elevation},
                               {"rotation", Metric::rotation},
                               {"position", Metric::position},
                               {"extension", Metric::extension},
                               {"x", Metric::x},
                               {"y", Metric::y},
                               {"z", Metric::z}});
}

Result<Joint::Kind> parse_joint_kind(std::string_view text) {
  return choose<Joint::Kind>(text, {{"turn", Joint::Kind::turn}, {"slide", Joint::Kind::slide}});
}

std::optional<FileSetting> read_file_name(Table& table, std::string_view key) {
  const toml::node* node = table.find(key);
  if (node == nullptr) return std::nullopt;
  FileSetting file{.folder = table.folder(), .where = table.where(node)};
  if (!node->is_string()) table.fail(key, "a file's name must be text", "put it in quotes");
  // In double quotes, TOML takes the \t of "models\tank.flt" for a tab.
  constexpr std::string_view controls = "\b\t\n\f\r";
  for (const char c : node->value_or(std::string_view{})) {
    const std::size_t control = controls.find(c);
    file.name +=
        control == std::string_view::npos ? std::string{c} : std::string{'/', "btnfr"[control]};
  }
  return file;
}

std::string read_name(Table& table) {
  table.require("name", "a line such as name = \"turret\"");
  return table.text("name").value_or("");
}

void read_model(Table& table, Settings& settings) {
  table.require("file", "a line such as file = \"tank.flt\"");
  settings.model = read_file_name(table, "file").value_or(FileSetting{});
  PackOptions& options = settings.options;
  options.metres_per_unit = table.parsed("units", parse_units);
  options.up = table.parsed("up", parse_axis);
  options.forward = table.parsed("forward", parse_axis);
  options.exclude = table.texts("exclude");
  for (const std::string& kind : table.texts("accept")) {
    options.accept.push_back(table.checked("accept", parse_warning_kind(kind)).value_or(""));
  }
  options.no_siblings = !table.flag("siblings").value_or(true);
  settings.derive_states = table.flag("derive_states").value_or(true);
}

StateSetting read_state(Table& table) {
  StateSetting state{.name = read_name(table),
                     .where = table.where(),
                     .file = read_file_name(table, "file"),
                     .infrared = read_file_name(table, "infrared"),
                     .show = table.texts("show"),
                     .hide = table.texts("hide"),
                     .priority = table.number<std::int32_t>("priority", -1000, 1000),
                     .skip = table.flag("skip").value_or(false)};
  for (const std::string& name : table.texts("when")) {
    if (!state.when) state.when.emplace();
    state.when->push_back(table.checked("when", parse_condition(name)).value_or(Condition{}));
  }
  return state;
}

JointSetting read_joint(Table& table) {
  table.require("metric", "a line such as metric = \"azimuth\"");
  Joint joint = Joint::standard(table.parsed("metric", parse_metric).value_or(Metric::azimuth));
  const float unit = joint.kind == Joint::Kind::turn ? glm::radians(1.0F) : 1;
  joint.kind = table.parsed("kind", parse_joint_kind).value_or(joint.kind);
  const float motion_unit = joint.kind == Joint::Kind::turn ? glm::radians(1.0F) : 1;
  joint.scale = table.number<float>("scale").value_or(1) * motion_unit / unit;
  joint.rest = table.number<float>("rest").value_or(0) * unit;
  joint.idle_rate = table.number<float>("idle_rate").value_or(0) * unit;
  const std::optional<float> min = table.number<float>("min");
  const std::optional<float> max = table.number<float>("max", min.value_or(-1e9F));
  if (min) table.require("max", "max beside min");
  if (max) table.require("min", "min beside max");
  if (min && max) joint.limits = Range{*min * unit, *max * unit};
  return {joint, table.direction("axis")};
}

PartSetting read_part(Table& table) {
  PartSetting part{.name = read_name(table),
                   .where = table.where(),
                   .nodes = table.texts("nodes"),
                   .dis_class = table.parsed("class", parse_part_class),
                   .parent = table.text("parent"),
                   .pivot = table.triple("pivot"),
                   .fixed = table.flag("fixed").value_or(false)};
  if (part.nodes.empty()) part.nodes = {part.name};
  table.each("joint", [&](Table& joint) { part.joints.push_back(read_joint(joint)); });
  return part;
}

ChannelSetting read_channel(Table& table, const std::vector<ChannelSetting>& earlier) {
  Channel channel{.name = read_name(table), .unit = table.text("unit").value_or("")};
  channel.number = table.number<std::uint32_t>("number", 0, Channel::max_count - 1)
                       .value_or(earlier.empty() ? 0 : earlier.back().channel.number + 1);
  for (const ChannelSetting& other : earlier) {
    if (other.channel.number != channel.number) continue;
    table.fail("number", fmt::format("channel '{}' has this number too", other.channel.name),
               "give each channel a number of its own");
  }
  Range& range = channel.range;
  range.min = table.number<float>("min").value_or(0);
  range.max = table.number<float>("max", range.min).value_or(range.min + 1);
  channel.initial = table.number<float>("initial", range.min, range.max).value_or(range.min);
  return {channel, table.where(), table.text("part")};
}

MarkingSetting read_marking(Table& table) {
  table.require("position", "a line such as position = [1.8, 0, 1.2]");
  table.require("direction", "the way that it faces, as in direction = [1, 0, 0]");
  MarkingSetting setting{.where = table.where(),
                         .part = table.text("part"),
                         .position = table.triple("position").value_or(glm::dvec3{0}),
                         .direction = table.direction("direction").value_or(glm::dvec3{1}),
                         .up = table.direction("up")};
  Marking& marking = setting.marking;
  marking.height_m = table.number<float>("height_m", 0.001, 100).value_or(marking.height_m);
  marking.colour = table.triple("colour").value_or(marking.colour);
  if (glm::clamp(marking.colour, 0.0F, 1.0F) != marking.colour) {
    table.fail("colour", "the colour is out of range", "give red, green and blue from 0 to 1");
  }
  return setting;
}

/// States and parts are looked up by name, so a second of one name would be ignored.
template <class Setting>
void add_unique(Table& table, Setting setting, std::vector<Setting>& list) {
  if (std::ranges::count(list, setting.name, &Setting::name) > 0) {
    table.fail("name", fmt::format("'{}' is given twice", setting.name), "merge the two tables");
  }
  list.push_back(std::move(setting));
}

Settings read_root(Table& root) {
  Settings settings;
  settings.options.name = root.text("name").value_or("");
  settings.version = root.text("version").value_or("");
  settings.vendor = root.text("vendor").value_or("");
  settings.licence = root.text("licence").value_or("");
  Words types = root.texts("entity_type");
  if (types.size() > 1 && whole_number(types[0])) types = {fmt::to_string(fmt::join(types, "."))};
  for (const std::string& text : types) {
    const auto type = root.checked("entity_type", EntityType::parse(text));
    if (type) settings.options.entity_types.push_back(*type);
  }
  root.require("model", "a table [model] with a line such as file = \"tank.flt\"");
  root.each("model", [&](Table& table) { read_model(table, settings); });
  root.each("state", [&](Table& table) { add_unique(table, read_state(table), settings.states); });
  root.each("part", [&](Table& table) { add_unique(table, read_part(table), settings.parts); });
  root.each("channel", [&](Table& table) {
    settings.channels.push_back(read_channel(table, settings.channels));
  });
  root.each("marking", [&](Table& table) { settings.markings.push_back(read_marking(table)); });
  root.finish();
  return settings;
}

}  // namespace

Result<Settings> read_settings(const std::filesystem::path& file) {
  REPNET_TRY(const std::string text, read_text_file(file));
  toml::table table;
  try {
    table = toml::parse(text);
  } catch (const toml::parse_error& error) {
    return Error{
        .code = Errc::malformed,
        .file = fmt::format("{}:{}", file.string(), error.source().begin.line),
        .cause = fmt::format("this is not valid TOML ({})", error.description()),
        .remedy = "put text in straight quotes, and a path with backslashes in single ones"};
  }
  Document document{.file = file};
  Table root{table, document};
  Settings settings = read_root(root);
  if (document.unknown_key) return *document.unknown_key;
  if (document.bad_value) return *document.bad_value;
  return settings;
}

}  // namespace repnet::convert
