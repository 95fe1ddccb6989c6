#include "portable/changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace repnet::cli {
namespace {

constexpr std::array<std::string_view, 9> blob_fields{"mesh", "textures", "maps", "blob", "texture",
                                                      "mask", "clip",     "from", "to"};
constexpr std::array<std::string_view, 3> part_fields{"parent", "part", "parts"};

/// Replaces an index, or a list of them, by what it stands for.
void spell_out(Json& index, const std::vector<std::string>& names) {
  if (index.is_array()) {
    for (Json& each : index) spell_out(each, names);
  } else if (index.is_number_unsigned() && index.get<std::size_t>() < names.size()) {
    index = names[index.get<std::size_t>()];
  }
}

void spell_out_indices(Json& value, const std::vector<std::string>& blobs,
                       const std::vector<std::string>& parts) {
  if (!value.is_structured()) return;
  for (const auto& [key, member] : value.items()) {
    if (key == "when") continue;  // A condition's mask is no blob.
    if (std::ranges::count(blob_fields, key) > 0) spell_out(member, blobs);
    if (std::ranges::count(part_fields, key) > 0) spell_out(member, parts);
    spell_out_indices(member, blobs, parts);
  }
}

Json comparable_form(const Root& root) {
  std::vector<std::string> blobs;
  std::vector<std::string> parts;
  for (const BlobEntry& blob : root.description().blobs) blobs.push_back(to_string(blob.digest));
  for (const Part& part : root.description().parts) parts.push_back(part.name);
  Json json = Json::parse(as_text(root.json().bytes()));
  json.erase("blobs");
  spell_out_indices(json, blobs, parts);
  Json& keys = json["signed_by"] = Json::array();
  for (const Signature& signature : root.signatures()) keys.push_back(to_hex(signature.public_key));
  if (keys.empty()) json.erase("signed_by");
  return json;
}

const Json& member_of(const Json& object, const std::string& key) {
  static const Json absent;
  return object.contains(key) ? object[key] : absent;
}

bool is_item_list(const Json& value) {
  return value.is_null() || (value.is_array() && std::ranges::all_of(value, &Json::is_object));
}

/// A list's items as an object: by their names, or else by their positions.
Json by_name(const Json& list) {
  Json items = Json::object();
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < list.size(); ++i) {
    std::string name = std::to_string(i);
    for (const char* key : {"metric", "material", "name"}) {
      if (member_of(list[i], key).is_string()) name = list[i][key];
    }
    const int use = ++uses[name];
    items[use == 1 ? name : fmt::format("{}#{}", name, use)] = list[i];
  }
  return items;
}

/// Those of `before` in their order, and then the new ones.
std::vector<std::string> keys_of_both(const Json& before, const Json& after) {
  std::vector<std::string> keys;
  for (const auto& member : before.items()) keys.push_back(member.key());
  for (const auto& member : after.items()) {
    if (!before.contains(member.key())) keys.push_back(member.key());
  }
  return keys;
}

void compare_objects(const std::string& item, const Json& before, const Json& after,
                     std::vector<Change>& changes);

void compare_lists(const std::string& item, const std::string& field, const Json& before,
                   const Json& after, std::vector<Change>& changes) {
  std::string noun = field.ends_with('s') ? field.substr(0, field.size() - 1) : field;
  if (field == "switches") noun = "switch";
  if (field == "liveries") noun = "livery";
  std::ranges::replace(noun, '_', ' ');
  const Json old_items = by_name(before);
  const Json new_items = by_name(after);
  const std::size_t known = changes.size();
  for (const std::string& name : keys_of_both(old_items, new_items)) {
    const std::string inner = fmt::format("{}{}{} {}", item, item.empty() ? "" : ", ", noun, name);
    const Json& old_item = member_of(old_items, name);
    const Json& new_item = member_of(new_items, name);
    if (old_item.is_null() || new_item.is_null()) {
      changes.push_back({inner, "", old_item, new_item});
    } else {
      compare_objects(inner, old_item, new_item, changes);
    }
  }
  // The order of states and of joints has a meaning.
  const std::vector<std::string> old_order = keys_of_both(old_items, Json::object());
  const std::vector<std::string> new_order = keys_of_both(new_items, Json::object());
  if (changes.size() == known && old_order != new_order) {
    changes.push_back({item, "order of " + field, Json(old_order), Json(new_order)});
  }
}

void compare_objects(const std::string& item, const Json& before, const Json& after,
                     std::vector<Change>& changes) {
  for (const std::string& field : keys_of_both(before, after)) {
    const Json& old_value = member_of(before, field);
    const Json& new_value = member_of(after, field);
    if (old_value == new_value) continue;
    if (field != "when" && is_item_list(old_value) && is_item_list(new_value)) {
      compare_lists(item, field, old_value, new_value, changes);
    } else {
      changes.push_back({item, field, old_value, new_value});
    }
  }
}

}  // namespace

std::string_view Change::verb() const {
  if (before.is_null()) return "added";
  return after.is_null() ? "removed" : "changed";
}

std::vector<Change> changes_between(const Root& before, const Root& after) {
  std::vector<Change> changes;
  compare_objects("", comparable_form(before), comparable_form(after), changes);
  return changes;
}

}  // namespace repnet::cli
