#include "repnet/manifest.hpp"

#include <fmt/format.h>

#include <set>

#include "repnet/detail/json.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

using Json = nlohmann::json;

/// Followed by the public key in hex; the annotation's value is the signature in hex.
constexpr std::string_view signature_prefix = "repnet.signature.ed25519.";

Error malformed_manifest(std::string cause) {
  return {.code = Errc::malformed,
          .cause = std::move(cause),
          .remedy = "get a fresh copy from its publisher"};
}

Json to_descriptor(const BlobEntry& entry) {
  return {
      {"mediaType", entry.media_type}, {"digest", to_string(entry.digest)}, {"size", entry.size}};
}

Result<BlobEntry> parse_descriptor(const Json& descriptor) {
  const std::optional<Digest> digest = Digest::parse(text_member(descriptor, "digest"));
  const Json& size = member(descriptor, "size");
  if (!digest || !size.is_number_unsigned()) {
    return malformed_manifest("the manifest has an entry without a SHA-256 digest and a size");
  }
  return BlobEntry{*digest, size.get<std::uint64_t>(), text_member(descriptor, "mediaType")};
}

Result<std::vector<Signature>> parse_signatures(const Json& annotations) {
  std::vector<Signature> signatures;
  if (!annotations.is_object()) return signatures;
  for (const auto& annotation : annotations.items()) {
    const std::string_view name = annotation.key();
    if (!name.starts_with(signature_prefix)) continue;
    Signature& signature = signatures.emplace_back();
    if (!from_hex(name.substr(signature_prefix.size()), signature.public_key) ||
        !from_hex(text_member(annotations, name), signature.value)) {
      return malformed_manifest("the manifest has a signature that cannot be read");
    }
  }
  return signatures;
}

Result<> check_config_type(std::string_view type) {
  if (type == media_type::description) return {};
  const bool is_newer = type.starts_with("application/vnd.repnet.representation.v");
  return Error{
      .code = Errc::unsupported,
      .cause = fmt::format("it holds '{}', not '{}'", type, media_type::description),
      .remedy = is_newer ? "upgrade repnet" : "give a representation made by 'repnet pack'"};
}

}  // namespace

Result<Manifest> Manifest::parse(std::string_view text, const Limits& limits) {
  REPNET_CHECK(limits.check(&Limits::description_bytes, text.size(), "the manifest's size"));
  REPNET_TRY(const Json document, parse_json_object(text, "the manifest", limits));
  Manifest manifest;
  REPNET_TRY(manifest.description, parse_descriptor(member(document, "config")));
  REPNET_CHECK(check_config_type(manifest.description.media_type));
  const Json& layers = member(document, "layers");
  if (!layers.is_array()) return malformed_manifest("the manifest has no list of layers");
  REPNET_CHECK(limits.check(&Limits::blobs, layers.size(), "the number of blobs"));
  for (const Json& layer : layers) {
    REPNET_TRY(manifest.layers.emplace_back(), parse_descriptor(layer));
  }
  REPNET_TRY(manifest.signatures, parse_signatures(member(document, "annotations")));
  return manifest;
}

Result<Root> Manifest::open(Blob description_json, const Limits& limits) const {
  if (description_json.digest() != description.digest ||
      description_json.size() != description.size) {
    return malformed_manifest("the description is not the one that the manifest names");
  }
  REPNET_TRY(Root root, Root::parse(std::move(description_json), signatures, limits));
  std::set<std::pair<Digest, std::uint64_t>> listed;
  for (const BlobEntry& layer : layers) listed.emplace(layer.digest, layer.size);
  for (const BlobEntry& entry : root.description().blobs) {
    if (!listed.contains({entry.digest, entry.size})) {
      return malformed_manifest(
          fmt::format("the manifest leaves out blob {}", to_string(entry.digest)));
    }
  }
  return root;
}

std::string to_manifest_json(const Root& root) {
  const Description& description = root.description();
  Json manifest{
      {"schemaVersion", 2},
      {"mediaType", media_type::manifest},
      {"config", to_descriptor({root.json().digest(), root.json().size(),
                                std::string{media_type::description}})},
      {"annotations", {{"org.opencontainers.image.title", description.name}}},
  };
  for (const BlobEntry& entry : description.blobs)
    manifest["layers"].push_back(to_descriptor(entry));
  for (const Signature& signature : root.signatures()) {
    manifest["annotations"][std::string{signature_prefix} + to_hex(signature.public_key)] =
        to_hex(signature.value);
  }
  return manifest.dump();
}

}  // namespace repnet
