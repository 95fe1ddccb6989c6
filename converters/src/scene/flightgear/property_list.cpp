#include "scene/flightgear/property_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <pugixml.hpp>

#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "scene/flightgear/paths.hpp"
#include "source/names.hpp"

namespace repnet::convert::flightgear {
namespace {

namespace fs = std::filesystem;

// Several times what the largest aircraft need, and a fraction of a second's work.
constexpr std::size_t most_includes = 2'000;
constexpr std::size_t most_xml_bytes = 32U << 20;

/// Finds a property's children by name and index, and adds those that it lacks.
class ChildFinder {
 public:
  explicit ChildFinder(Property& parent) : parent_{&parent} {
    for (std::size_t i = 0; i < parent.children.size(); ++i) {
      positions_[{parent.children[i].name, parent.children[i].index}] = i;
    }
  }

  Property& operator()(const std::string& name, unsigned index) {
    const auto [entry, is_new] = positions_.try_emplace({name, index}, parent_->children.size());
    if (is_new) parent_->children.push_back({.name = name, .index = index});
    return parent_->children[entry->second];
  }

 private:
  Property* parent_;
  std::map<std::pair<std::string, unsigned>, std::size_t> positions_;
};

void lay_over(Property& target, const Property& overlay) {
  if (!overlay.value.empty()) target.value = overlay.value;
  ChildFinder child_of{target};
  for (const Property& child : overlay.children) lay_over(child_of(child.name, child.index), child);
}

/// The root, and each property from there down to one of interest.
using Lineage = std::vector<const Property*>;

/// Moves `at` along a path such as "../../params/light[1]".
bool follow_path(Lineage& at, std::string_view path) {
  if (path.starts_with('/')) at.resize(1);
  for (const std::string_view step : split(path, "/")) {
    if (step == ".") continue;
    if (step == "..") {
      if (at.size() == 1) return false;
      at.pop_back();
      continue;
    }
    const std::vector<std::string_view> pieces = split(step, "[]");
    if (pieces.empty()) return false;
    const unsigned index = pieces.size() > 1 ? whole_number(pieces[1]).value_or(0) : 0;
    const auto found = std::ranges::find_if(at.back()->children, [&](const Property& child) {
      return child.index == index && child.name == pieces[0];
    });
    if (found == at.back()->children.end()) return false;
    at.push_back(&*found);
  }
  return true;
}

void resolve_aliases(Property& property, Lineage& lineage) {
  constexpr int most_hops = 8;
  lineage.push_back(&property);
  if (!property.alias.empty()) {
    Lineage at = lineage;
    for (int hop = 0; hop < most_hops && !at.back()->alias.empty(); ++hop) {
      if (!follow_path(at, at.back()->alias)) break;
      if (at.back()->alias.empty()) property.value = at.back()->value;
    }
  }
  for (Property& child : property.children) resolve_aliases(child, lineage);
  lineage.pop_back();
}

class ListReader {
 public:
  ListReader(PropertyList& list, const Workspace& workspace)
      : list_{&list}, workspace_{&workspace} {}

  Result<> read(const fs::path& file, Property& target, std::size_t depth) {
    REPNET_TRY(const std::string text, workspace_->peek_text(file));
    bytes_ += text.size();
    if (!open_.empty() && (bytes_ > most_xml_bytes || list_->included.size() > most_includes)) {
      return Error{.code = Errc::limit_exceeded,
                   .file = open_.front(),
                   .cause = fmt::format("its includes multiply to more than {} files or {}",
                                        most_includes, format_bytes(most_xml_bytes)),
                   .remedy = "include each file fewer times"};
    }
    pugi::xml_document document;
    if (const pugi::xml_parse_result parsed = document.load_string(text.c_str()); !parsed) {
      const std::string_view before = std::string_view{text}.substr(0, parsed.offset);
      return Error{.code = Errc::malformed,
                   .file = file,
                   .cause = fmt::format("it is not well-formed XML at line {} ({})",
                                        std::ranges::count(before, '\n') + 1, parsed.description()),
                   .remedy = "mend it"};
    }
    const pugi::xml_node root = document.child("PropertyList");
    if (!root) {
      return Error{.code = Errc::unsupported,
                   .file = file,
                   .cause = "it is XML, but not one of FlightGear's property lists",
                   .remedy = "name the model file itself"};
    }
    open_.push_back(file);
    REPNET_CHECK(merge(root, target, depth).in(file));
    open_.pop_back();
    return {};
  }

 private:
  Result<> include(std::string_view name, Property& target, std::size_t depth) {
    const Result<fs::path> file = locate(name, open_.back().parent_path(), *workspace_);
    if (!file) {
      list_->missing.emplace_back(name, file.error().in(open_.back()));
      return {};
    }
    if (std::ranges::count(open_, *file) > 0) {
      return Error{.code = Errc::limit_exceeded,
                   .file = open_.back(),
                   .cause = fmt::format("its includes form a loop, through '{}'", name),
                   .remedy = "remove that include"};
    }
    list_->included.push_back(*file);
    return read(*file, target, depth + 1);
  }

  /// As in FlightGear, each file numbers its elements from 0, so they are laid over the included
  /// ones of the same number. The attribute `n` gives another.
  Result<> merge(const pugi::xml_node& element, Property& target, std::size_t depth) {
    REPNET_CHECK(workspace_->limits().check(&Limits::nesting, depth, "the depth of its elements"));
    if (const pugi::xml_attribute name = element.attribute("include")) {
      REPNET_CHECK(include(name.value(), target, depth));
    }
    const std::string_view value = trim(element.child_value());
    const std::string_view alias = element.attribute("alias").value();
    if (!value.empty() || !alias.empty()) {
      target.value = value;
      target.alias = alias;
    }
    ChildFinder child_of{target};
    std::map<std::string_view, unsigned> next_index;
    for (const pugi::xml_node& child : element.children()) {
      if (child.type() != pugi::node_element) continue;
      unsigned& next = next_index[child.name()];
      const unsigned index = child.attribute("n").as_uint(next);
      next = std::max(next, index + 1);
      REPNET_CHECK(merge(child, child_of(child.name(), index), depth + 1));
    }
    return {};
  }

  PropertyList* list_;
  const Workspace* workspace_;
  std::vector<fs::path> open_;
  std::size_t bytes_ = 0;
};

}  // namespace

const Property& Property::operator[](std::string_view child) const {
  static const Property none;
  const auto found = std::ranges::find(children, child, &Property::name);
  return found == children.end() ? none : *found;
}

std::vector<const Property*> Property::all(std::string_view child) const {
  std::vector<const Property*> found;
  for (const Property& each : children) {
    if (each.name == child) found.push_back(&each);
  }
  std::ranges::sort(found, {}, &Property::index);
  return found;
}

double Property::number(std::string_view child, double fallback) const {
  return to_number((*this)[child].value).value_or(fallback);
}

std::optional<double> to_number(std::string_view text) {
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const std::errc status = std::from_chars(text.begin(), text.end(), value).ec;
  return status == std::errc{} && std::isfinite(value) ? std::optional{value} : std::nullopt;
}

Result<PropertyList> read_property_list(const fs::path& file, const Workspace& workspace,
                                        const Property& overlay) {
  PropertyList list;
  REPNET_CHECK(ListReader(list, workspace).read(file, list.root, 0));
  lay_over(list.root, overlay);
  Lineage lineage;
  resolve_aliases(list.root, lineage);
  return list;
}

}  // namespace repnet::convert::flightgear
