#include "routes/labels.hpp"

#include <fmt/format.h>

#include "routes/listing.hpp"

namespace repnet::server::routes {

std::vector<EntityType> all_types_of(const CatalogueEntry& entry) {
  std::vector<EntityType> types = entry.entity_types;
  for (const EntityType& type : entry.mapped_types) {
    if (std::ranges::count(entry.entity_types, type) == 0) types.push_back(type);
  }
  return types;
}

Labels::Labels(const ServerContext& context)
    : context_{context}, trust_{context.models.trust()}, type_names_{context.type_names()} {}

const std::string& Labels::name_of(const EntityType& type) {
  const auto [known, is_new] = names_.try_emplace(type);
  if (is_new) known->second = type_names_->name_of(type);
  return known->second;
}

const std::vector<std::string>& Labels::tags_of(Checksum checksum) {
  if (!tags_) {
    tags_.emplace();
    const TagRegistry& registry = context_.models.tags();
    for (const std::string& repository : registry.repositories()) {
      for (const std::string& tag : registry.tags_in(repository)) {
        if (const auto push = registry.find(repository, tag))
          (*tags_)[push->checksum].push_back(fmt::format("{}:{}", repository, tag));
      }
    }
  }
  return (*tags_)[checksum];
}

std::string Labels::signers_of(const CatalogueEntry& entry) const {
  std::string text;
  for (const PublicKey& key : entry.signers) {
    const std::string name = trust_.name_of(key);
    text.append(text.empty() ? "" : " ").append(name.empty() ? "key " + fingerprint(key) : name);
  }
  return text.empty() ? "unsigned" : text;
}

std::string Labels::text_of(const EntityType& type) {
  return tag_of(type) + " " + searchable(name_of(type));
}

std::string Labels::text_of(const CatalogueEntry& entry) {
  std::string text = text_without_types(entry);
  for (const EntityType& type : all_types_of(entry)) text.append(text_of(type)).append(" ");
  return text;
}

std::string Labels::text_without_types(const CatalogueEntry& entry) {
  std::string text;
  const auto add = [&text](std::string_view more) { text.append(searchable(more)).append(" "); };
  for (const std::string* own : {&entry.name, &entry.version, &entry.vendor, &entry.licence})
    add(*own);
  add(tag_of(entry.checksum));
  add(to_string(entry.retention));
  add(signers_of(entry));
  for (const PublicKey& key : entry.signers) add(fingerprint(key));
  for (const std::string& tag : tags_of(entry.checksum)) add(tag);
  return text;
}

}  // namespace repnet::server::routes
