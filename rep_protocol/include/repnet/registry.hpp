#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "repnet/log.hpp"
#include "repnet/registry_options.hpp"
#include "repnet/representation.hpp"

namespace repnet {

/// "xxh3-1f3c5a7896b4d2f0"
[[nodiscard]] std::string tag_of(Checksum checksum);
/// "dis-1.1.222.1.2.1.0"
[[nodiscard]] std::string tag_of(const EntityType& type);
[[nodiscard]] std::optional<Checksum> checksum_in_tag(std::string_view tag);
[[nodiscard]] std::optional<EntityType> type_in_tag(std::string_view tag);

// By the grammar of the OCI Distribution Specification, which leaves no room for "..".
[[nodiscard]] bool is_repository_name(std::string_view name) noexcept;
[[nodiscard]] bool is_tag(std::string_view tag) noexcept;

/// Fails if `reference` is a tag that names another checksum or type than the root's.
Result<> check_tag(std::string_view reference, const Root& root);

/// A root, with the exact bytes of the manifest that it came in.
struct WrappedRoot {
  Blob manifest;
  Root root;
};

/// A client of one repository of an OCI registry. It logs in as it is challenged to, follows
/// redirects, resumes what is cut off, waits while the registry is busy, and checks every digest.
/// Calls block, and are safe from any thread. Copies share their connections.
class Registry {
 public:
  static constexpr std::string_view default_name = "repnet";

  /// Told how many bytes of the blob or the representation are across.
  using Progress = std::function<void(std::uint64_t bytes)>;

  /// Sends nothing yet. The URL may end in ":TAG" or "@sha256:DIGEST".
  static Result<Registry> open(const RegistryOptions& options, const Limits& limits = {});

  /// "http://HOST:PORT/NAME", with no credentials in it.
  [[nodiscard]] std::string url() const;
  /// The URL's tag or digest, or else "latest".
  [[nodiscard]] const std::string& reference() const noexcept { return reference_; }
  /// This registry's repository of that name, unless the URL named one.
  [[nodiscard]] Registry or_named(std::string_view name) const;

  Result<WrappedRoot> get_root(const std::string& reference) const;
  Result<Blob> get_blob(const Digest& digest, std::uint64_t max_bytes,
                        const Progress& progress = {}) const;
  Result<std::vector<std::string>> tags() const;

  /// Sends the blobs that the registry lacks, and tags the whole with reference(), its checksum
  /// and each of its entity types. Returns the bytes of the blobs that had to be sent. A type's tag
  /// that the registry will not move is only a warning to `log`.
  Result<std::uint64_t> push(const Representation& representation, const Progress& progress = {},
                             const Log& log = discard_log) const;
  /// The same with one blob in memory at a time, and without the tag reference().
  Result<std::uint64_t> push_by_checksum(const StreamedRepresentation& representation,
                                         const Log& log = discard_log) const;

  /// Makes calls under way, and all later ones, fail within a second.
  void cancel() const noexcept;

 private:
  class Session;
  Registry() = default;

  [[nodiscard]] std::string path(std::string_view rest) const;
  Result<std::uint64_t> push_as(const std::string& reference,
                                const StreamedRepresentation& representation,
                                const Progress& progress, const Log& log) const;
  Result<> put_blob(const Blob& blob, const Progress& progress) const;
  Result<> put_manifest(const std::string& tag, const std::string& manifest) const;

  std::shared_ptr<Session> session_;
  std::string name_{default_name};
  bool is_named_ = false;
  std::string reference_ = "latest";
  Limits limits_;
};

}  // namespace repnet
