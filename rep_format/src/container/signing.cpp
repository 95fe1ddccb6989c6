#include "repnet/signing.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/x509.h>

#include <algorithm>
#include <memory>

#include "repnet/files.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace fs = std::filesystem;
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype([](EVP_PKEY* key) { EVP_PKEY_free(key); })>;
using Context =
    std::unique_ptr<EVP_MD_CTX, decltype([](EVP_MD_CTX* context) { EVP_MD_CTX_free(context); })>;

constexpr std::string_view private_label = "PRIVATE KEY";
constexpr std::string_view public_label = "PUBLIC KEY";
constexpr std::uint64_t max_key_file_bytes = 1 << 20;

// What comes before the 32 bytes of a key in DER (RFC 8410, sections 4 and 7).
constexpr auto public_prefix = std::to_array<std::uint8_t>(
    {0x30, 0x2a, 0x30, 0x05, 0x06, 0x03, 0x2b, 0x65, 0x70, 0x03, 0x21, 0x00});
constexpr auto private_prefix =
    std::to_array<std::uint8_t>({0x30, 0x2e, 0x02, 0x01, 0x00, 0x30, 0x05, 0x06, 0x03, 0x2b, 0x65,
                                 0x70, 0x04, 0x22, 0x04, 0x20});

Key key_from_seed(ByteView seed) {
  return Key{EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, seed.data(), seed.size())};
}

std::string to_pem(std::string_view label, ByteView prefix, ByteView key) {
  Bytes der = to_bytes(prefix);
  std::ranges::copy(key, std::back_inserter(der));
  Bytes base64(2 * der.size());
  base64.resize(EVP_EncodeBlock(base64.data(), der.data(), static_cast<int>(der.size())));
  return fmt::format("-----BEGIN {0}-----\n{1}\n-----END {0}-----\n", label, as_text(base64));
}

/// The DER of each block with this label. PEM is ASCII, so keeping only the visible characters
/// undoes byte-order marks, UTF-16, line endings and the indents of an e-mail alike.
Result<std::vector<Bytes>> read_pem(const fs::path& file, std::string_view label) {
  const auto squeezed = [](std::string text) {
    std::erase_if(text, [](unsigned char letter) { return letter <= ' ' || letter > '~'; });
    return text;
  };
  REPNET_TRY(const Bytes bytes, read_file(file, max_key_file_bytes));
  const std::string text = squeezed(std::string{as_text(bytes)});
  const std::string opening = squeezed(fmt::format("-----BEGIN {}-----", label));
  std::vector<Bytes> blocks;
  for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
    at += opening.size();
    const std::string base64 = text.substr(at, text.find('-', at) - at);
    Bytes& der = blocks.emplace_back(base64.size());
    const int size =
        EVP_DecodeBlock(der.data(), as_bytes(base64).data(), static_cast<int>(base64.size()));
    der.resize(std::max(size, 0));
  }
  return blocks;
}

Error not_ed25519(const fs::path& file) {
  return {Errc::unsupported, file, "it holds a key that is damaged or is not Ed25519",
          "get a fresh copy, or make a key with 'repnet keygen'"};
}

Result<std::vector<PublicKey>> read_public_keys(const fs::path& file) {
  REPNET_TRY(const std::vector<Bytes> blocks, read_pem(file, public_label));
  if (blocks.empty()) {
    return Error{Errc::malformed, file, "it holds no public key",
                 "give the .pub file that 'repnet keygen' wrote"};
  }
  std::vector<PublicKey> keys;
  for (const Bytes& der : blocks) {
    const std::uint8_t* next = der.data();
    const Key key{d2i_PUBKEY(nullptr, &next, std::ssize(der))};
    if (!key || EVP_PKEY_id(key.get()) != EVP_PKEY_ED25519) return not_ed25519(file);
    std::size_t size = sizeof(PublicKey);
    EVP_PKEY_get_raw_public_key(key.get(), keys.emplace_back().data(), &size);
  }
  return keys;
}

Result<std::vector<fs::path>> key_files_at(const fs::path& path) {
  std::error_code failure;
  if (!fs::is_directory(path, failure)) return std::vector{path};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator{path, failure}) {
    const fs::path extension = entry.path().extension();
    if (extension == ".pub" || extension == ".pem") files.push_back(entry.path());
  }
  if (failure) return file_error(path, "list it", failure.value());
  if (files.empty()) {
    return Error{Errc::not_found, path, "this folder holds no public key",
                 "copy each vendor's .pub file into it"};
  }
  std::ranges::sort(files);
  return files;
}

Error key_exists(const fs::path& file) {
  return {Errc::conflict, file, "it exists, and a key is never replaced", "choose another name"};
}

Result<> write_key(const fs::path& path, const std::string& pem, AtomicFile::Readers readers) {
  REPNET_TRY(AtomicFile file, AtomicFile::create(path, readers));
  REPNET_CHECK(file.append(as_bytes(pem)));
  REPNET_TRY(const bool was_absent, file.commit_if_absent());
  return was_absent ? Result<>{} : key_exists(path);
}

}  // namespace

std::string fingerprint(const PublicKey& key) {
  return to_hex(ByteView{key}.first(8));
}

bool is_valid(const Signature& signature, const Digest& description) {
  const Key key{EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, signature.public_key.data(),
                                            signature.public_key.size())};
  const Context context{EVP_MD_CTX_new()};
  return key && EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
         EVP_DigestVerify(context.get(), signature.value.data(), signature.value.size(),
                          description.bytes.data(), description.bytes.size()) == 1;
}

std::vector<PublicKey> signers_of(const Root& root) {
  std::vector<PublicKey> signers;
  for (const Signature& signature : root.signatures()) {
    if (is_valid(signature, root.json().digest())) signers.push_back(signature.public_key);
  }
  return signers;
}

Result<SigningKey> SigningKey::generate() {
  SigningKey key;
  if (RAND_priv_bytes(key.seed_.data(), static_cast<int>(key.seed_.size())) == 1) return key;
  return Error{.code = Errc::io,
               .cause = "the system gave no random numbers",
               .remedy = "check OpenSSL's configuration"};
}

Result<SigningKey> SigningKey::read(const fs::path& file) {
  REPNET_TRY(const std::vector<Bytes> blocks, read_pem(file, private_label));
  if (blocks.empty()) {
    return Error{Errc::malformed, file, "it holds no private key, or only an encrypted one",
                 "give the .key file that 'repnet keygen' wrote"};
  }
  const std::uint8_t* next = blocks.front().data();
  const Key key{d2i_AutoPrivateKey(nullptr, &next, std::ssize(blocks.front()))};
  if (!key || EVP_PKEY_id(key.get()) != EVP_PKEY_ED25519) return not_ed25519(file);
  SigningKey read;
  std::size_t size = read.seed_.size();
  EVP_PKEY_get_raw_private_key(key.get(), read.seed_.data(), &size);
  return read;
}

Result<> SigningKey::write(const fs::path& private_file, const fs::path& public_file) const {
  std::error_code absent;
  if (fs::exists(public_file, absent)) return key_exists(public_file);
  REPNET_CHECK(write_key(private_file, to_pem(private_label, private_prefix, seed_),
                         AtomicFile::Readers::owner));
  return write_key(public_file, to_pem(public_label, public_prefix, public_key()),
                   AtomicFile::Readers::anyone);
}

PublicKey SigningKey::public_key() const {
  PublicKey key{};
  std::size_t size = key.size();
  EVP_PKEY_get_raw_public_key(key_from_seed(seed_).get(), key.data(), &size);
  return key;
}

Result<Root> SigningKey::sign(const Root& root, const Limits& limits) const {
  Signature signature{public_key()};
  const Key key = key_from_seed(seed_);
  const Context context{EVP_MD_CTX_new()};
  const auto& message = root.json().digest().bytes;
  std::size_t size = signature.value.size();
  if (EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get()) != 1 ||
      EVP_DigestSign(context.get(), signature.value.data(), &size, message.data(),
                     message.size()) != 1) {
    return Error{.code = Errc::unsupported,
                 .cause = "OpenSSL would not sign with Ed25519",
                 .remedy = "check that its configuration allows the algorithm"};
  }
  // First, so that it replaces a bad signature in this key's name.
  std::vector<Signature> signatures{signature};
  std::ranges::copy(root.signatures(), std::back_inserter(signatures));
  return Root::parse(root.json(), std::move(signatures), limits);
}

Result<Trust> Trust::read(std::span<const fs::path> paths) {
  Trust trust;
  for (const fs::path& path : paths) {
    REPNET_TRY(const std::vector<fs::path> files, key_files_at(path));
    for (const fs::path& file : files) {
      REPNET_TRY(const std::vector<PublicKey> keys, read_public_keys(file));
      for (const PublicKey& key : keys) trust.add(key, file.stem());
    }
  }
  return trust;
}

bool Trust::accepts(std::span<const PublicKey> signers) const {
  return accepts_all() ||
         std::ranges::any_of(signers, [this](const auto& key) { return names_.contains(key); });
}

Result<> Trust::check(const Root& root) const {
  if (accepts_all()) return {};
  Error refusal{Errc::refused, to_string(root.checksum()), "it is not signed",
                "have its vendor sign it with 'repnet sign', with a key that --trust names"};
  for (const Signature& signature : root.signatures()) {
    if (!names_.contains(signature.public_key)) {
      refusal.cause = fmt::format("it is signed by key {}, which is not trusted",
                                  fingerprint(signature.public_key));
    } else if (is_valid(signature, root.json().digest())) {
      return {};
    } else {
      refusal.cause = fmt::format("the signature of '{}' does not fit it, so it was altered",
                                  name_of(signature.public_key));
    }
  }
  return refusal;
}

std::string Trust::name_of(const PublicKey& key) const {
  const auto found = names_.find(key);
  return found == names_.end() ? std::string{} : found->second;
}

}  // namespace repnet
