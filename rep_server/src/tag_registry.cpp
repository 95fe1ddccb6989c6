#include "tag_registry.hpp"

namespace repnet::server {

void TagRegistry::add(const Push& push, const std::string& tag) {
  const std::lock_guard lock{mutex_};
  by_manifest_[push.manifest] = push;
  if (!tag.empty()) by_tag_[tag] = push;
}

void TagRegistry::replace(std::span<const Push> pushes, std::span<const PushLog::Tag> tags) {
  const std::lock_guard lock{mutex_};
  by_manifest_.clear();
  by_tag_.clear();
  for (const Push& push : pushes) by_manifest_[push.manifest] = push;
  for (const PushLog::Tag& tag : tags) by_tag_[tag.name] = tag.push;
}

std::optional<TagRegistry::Push> TagRegistry::find(const std::string& repository,
                                                   const std::string& reference) const {
  const auto look_up = [](const auto& table, const auto& key) {
    const auto found = table.find(key);
    return found == table.end() ? std::nullopt : std::optional{found->second};
  };
  const std::optional<Digest> digest = Digest::parse(reference);
  const std::lock_guard lock{mutex_};
  return digest ? look_up(by_manifest_, *digest) : look_up(by_tag_, repository + ":" + reference);
}

std::set<std::string> TagRegistry::tags_in(const std::string& repository) const {
  const std::string prefix = repository + ":";
  std::set<std::string> tags;
  const std::lock_guard lock{mutex_};
  for (const auto& [name, push] : by_tag_) {
    if (name.starts_with(prefix)) tags.insert(name.substr(prefix.size()));
  }
  return tags;
}

std::set<std::string> TagRegistry::repositories() const {
  std::set<std::string> names{std::string{Registry::default_name}};
  const std::lock_guard lock{mutex_};
  for (const auto& [name, push] : by_tag_) names.insert(name.substr(0, name.find(':')));
  return names;
}

}  // namespace repnet::server
