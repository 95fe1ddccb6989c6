#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "repnet/representation.hpp"

namespace repnet {

using PublicKey = decltype(Signature::public_key);

/// The first 16 hex digits of a key, by which people tell keys apart.
[[nodiscard]] std::string fingerprint(const PublicKey& key);

[[nodiscard]] bool is_valid(const Signature& signature, const Digest& description);

/// The keys whose signatures on `root` are valid.
[[nodiscard]] std::vector<PublicKey> signers_of(const Root& root);

/// A vendor's private Ed25519 key. Its files are PEM, as OpenSSL reads and writes them.
class SigningKey {
 public:
  static Result<SigningKey> generate();
  static Result<SigningKey> read(const std::filesystem::path& file);

  /// Never replaces a file. Only its owner may read the private one.
  Result<> write(const std::filesystem::path& private_file,
                 const std::filesystem::path& public_file) const;

  [[nodiscard]] PublicKey public_key() const;

  /// `root` with this key's signature beside the others. The checksum stays as it is.
  Result<Root> sign(const Root& root, const Limits& limits = {}) const;

 private:
  SigningKey() = default;
  std::array<std::uint8_t, 32> seed_{};
};

/// The vendors whose representations are accepted. With no keys, everyone's are.
class Trust {
 public:
  /// Each path is a file of one or more public keys, or a folder of such files named *.pub or
  /// *.pem. A path with no key is an error, so that a slip cannot switch the checks off.
  static Result<Trust> read(std::span<const std::filesystem::path> paths);

  void add(const PublicKey& key, std::string name) { names_.emplace(key, std::move(name)); }

  [[nodiscard]] bool accepts_all() const noexcept { return names_.empty(); }
  /// @param signers As signers_of() gives them.
  [[nodiscard]] bool accepts(std::span<const PublicKey> signers) const;
  /// Fails with Errc::refused, saying whether it is unsigned, altered or a stranger's.
  Result<> check(const Root& root) const;

  /// The stem of the file that the key came from. Empty for a key that is not trusted.
  [[nodiscard]] std::string name_of(const PublicKey& key) const;

 private:
  std::map<PublicKey, std::string> names_;
};

}  // namespace repnet
