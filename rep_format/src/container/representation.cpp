#include "repnet/representation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

/// Each stated size takes room in the first picture, and no budget turns on less than this.
constexpr std::uint64_t largest_unstated_bytes = 1 << 20;

}  // namespace

Root::Root(Blob json, Description description, std::vector<Signature> signatures)
    : json_{std::move(json)},
      description_{std::make_shared<const Description>(std::move(description))},
      signatures_{std::move(signatures)},
      checksum_{Checksum::of(json_.digest())} {}

Result<Root> Root::parse(Blob json, std::vector<Signature> signatures, const Limits& limits) {
  std::ranges::stable_sort(signatures, {}, &Signature::public_key);
  signatures.erase(std::ranges::unique(signatures, {}, &Signature::public_key).begin(),
                   signatures.end());
  if (signatures.size() > Signature::max_count) {
    return Error{.code = Errc::limit_exceeded,
                 .cause = fmt::format("it has {} signatures, and the format allows {}",
                                      signatures.size(), Signature::max_count),
                 .remedy = "sign an unsigned copy with only the keys that matter"};
  }
  REPNET_TRY(Description description, parse_description(as_text(json.bytes()), limits));
  return Root{std::move(json), std::move(description), std::move(signatures)};
}

std::uint64_t Root::total_bytes() const noexcept {
  std::uint64_t total = json_.size();
  for (const BlobEntry& entry : description_->blobs) total += entry.size;
  return total;
}

BlobIndex RepresentationBuilder::add(Bytes bytes, std::string_view media_type) {
  Blob blob{std::move(bytes)};
  const auto [entry, is_new] =
      known_.try_emplace(blob.digest(), static_cast<BlobIndex>(blobs_.size()));
  if (is_new) {
    table_.push_back({blob.digest(), blob.size(), std::string{media_type}});
    blobs_.push_back(std::move(blob));
  }
  return entry->second;
}

BlobIndex RepresentationBuilder::add_mesh(Bytes bytes, std::uint64_t decoded_bytes) {
  const BlobIndex index = add(std::move(bytes), media_type::mesh);
  if (decoded_bytes > largest_unstated_bytes) table_[at(index)].decoded_bytes = decoded_bytes;
  return index;
}

BlobIndex RepresentationBuilder::add_texture(Bytes bytes) {
  const Result<TextureHeader> header = read_texture_header(bytes);
  const BlobIndex index = add(std::move(bytes), media_type::texture);
  if (header && header->rgba_bytes() > largest_unstated_bytes) {
    table_[at(index)].width = header->width;
    table_[at(index)].height = header->height;
  }
  return index;
}

Result<Representation> RepresentationBuilder::build(Description description,
                                                    const Limits& limits) const {
  description.blobs = table_;
  REPNET_CHECK(validate(description, limits));
  REPNET_TRY(Root root, Root::parse(Blob{to_bytes(as_bytes(to_json(description)))}, {}, limits));
  return Representation{std::move(root), blobs_};
}

}  // namespace repnet
