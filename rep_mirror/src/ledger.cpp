#include "ledger.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

namespace repnet::mirror {

NLOHMANN_JSON_SERIALIZE_ENUM(Match::Kind, {{Match::Kind::stand_in, "stand_in"},
                                           {Match::Kind::exact, "exact"},
                                           {Match::Kind::named, "named"}})

namespace {

using nlohmann::json;

constexpr int ledger_version = 1;

/// These throw, as the JSON library does.
template <class Value>
Value parsed_from(const json& text) {
  const auto value = Value::parse(text.get<std::string>());
  if (!value) throw std::invalid_argument{"a name or a number is malformed"};
  return *value;
}

WrittenModel model_from(const json& entry) {
  WrittenModel model{entry.at("name")};
  for (const json& key : entry.at("signers")) {
    if (!from_hex(key.get<std::string>(), model.signers.emplace_back()))
      throw std::invalid_argument{"a key is malformed"};
  }
  for (const json& file : entry.at("files")) {
    const std::string name = file.at("name");
    if (name.find('/') != std::string::npos)
      throw std::invalid_argument{"a file is outside the folder"};
    model.files.push_back(
        {name, parsed_from<Digest>(file.at("digest")), file.at("size"), file.at("written_ns")});
  }
  if (model.files.empty()) throw std::invalid_argument{"a model has no file"};
  return model;
}

Ledger ledger_from(const json& document) {
  if (document.at("version") != ledger_version)
    throw std::invalid_argument{"it is of another version"};
  Ledger ledger{.is_change_unreported = document.at("is_change_unreported")};
  for (const json& entry : document.at("models"))
    ledger.models[{parsed_from<Checksum>(entry.at("checksum")), entry.at("format")}] =
        model_from(entry);
  for (const json& row : document.at("rows")) {
    ledger.rows[parsed_from<EntityType>(row.at("type"))] = {
        parsed_from<Checksum>(row.at("checksum")), row.at("kind")};
  }
  for (const json& table : document.at("tables"))
    ledger.tables[table.at("name")].insert(parsed_from<Digest>(table.at("digest")));
  return ledger;
}

}  // namespace

Result<Ledger> Ledger::parse(std::string_view text) {
  try {
    return ledger_from(json::parse(text));
  } catch (const std::exception& fault) {
    return Error{.code = Errc::malformed,
                 .cause = std::string{"it cannot be read ("} + fault.what() + ")",
                 .remedy = "remove it and the tables, and the mirror will make them again"};
  }
}

std::string Ledger::to_json() const {
  json document{{"version", ledger_version}, {"is_change_unreported", is_change_unreported}};
  for (const char* list : {"models", "rows", "tables"}) document[list] = json::array();
  for (const auto& [key, model] : models) {
    json entry{{"checksum", to_string(key.first)},
               {"format", key.second},
               {"name", model.name},
               {"signers", json::array()}};
    for (const PublicKey& signer : model.signers) entry["signers"].push_back(to_hex(signer));
    for (const WrittenFile& file : model.files) {
      entry["files"].push_back({{"name", file.name},
                                {"digest", to_string(file.digest)},
                                {"size", file.size},
                                {"written_ns", file.written_ns}});
    }
    document["models"].push_back(std::move(entry));
  }
  for (const auto& [type, match] : rows) {
    document["rows"].push_back(
        {{"type", to_string(type)}, {"checksum", to_string(match.checksum)}, {"kind", match.kind}});
  }
  for (const auto& [name, digests] : tables) {
    for (const Digest& digest : digests)
      document["tables"].push_back({{"name", name}, {"digest", to_string(digest)}});
  }
  return document.dump(1, ' ', false, json::error_handler_t::replace);
}

}  // namespace repnet::mirror
