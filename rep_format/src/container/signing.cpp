#include "repnet/signing.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <memory>

#include "repnet/detail/option_name.hpp"
#include "repnet/files.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace fs = std::filesystem;
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype([](EVP_PKEY* key) { EVP_PKEY_free(key); })>;
using Context =
    std::unique_ptr<EVP_MD_CTX, decltype([](EVP_MD_CTX* context) { EVP_MD_CTX_free(context); })>;

using Bio = std::unique_ptr<BIO, decltype([](BIO* bio) { BIO_free(bio); })>;

constexpr std::string_view private_label = "PRIVATE KEY";
constexpr std::string_view public_label = "PUBLIC KEY";
constexpr std::uint64_t max_key_file_bytes = 1 << 20;

Key key_from_seed(ByteView seed) {
  return Key{EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, seed.data(), seed.size())};
}

std::string text_of(const Bio& memory) {
  char* text = nullptr;
  const long size = BIO_get_mem_data(memory.get(), &text);
  return {text, static_cast<std::size_t>(size)};
}

/// The DER of each block with this label, which is empty if the block is damaged.
Result<std::vector<Bytes>> read_pem(const fs::path& file, std::string_view label) {
  REPNET_TRY(const Bytes bytes, read_file(file, max_key_file_bytes));
  // PEM is ASCII, so a key saved as UTF-16 or indented in an e-mail needs no decoding: all that is
  // not visible goes, and the lines that OpenSSL looks for are put back.
  std::string text{as_text(bytes)};
  std::erase_if(text, [](unsigned char letter) { return letter <= ' ' || letter > '~'; });
  for (const std::string_view boundary : {"BEGIN", "END"}) {
    const std::string line = fmt::format("-----{} {}-----", boundary, label);
    boost::replace_all(text, boost::erase_all_copy(line, " "), "\n" + line + "\n");
  }
  const Bio input{BIO_new_mem_buf(text.data(), static_cast<int>(text.size()))};
  std::vector<Bytes> blocks;
  while (true) {
    unsigned char* der = nullptr;
    long size = 0;
    const bool is_read = PEM_bytes_read_bio(&der, &size, nullptr, std::string{label}.c_str(),
                                            input.get(), nullptr, nullptr) == 1;
    const bool is_at_end = !is_read && ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
    ERR_clear_error();
    if (!is_at_end) blocks.emplace_back(der, der + size);
    OPENSSL_free(der);
    if (!is_read) return blocks;
  }
}

Error not_ed25519(const fs::path& file) {
  return {Errc::unsupported, to_text(file), "it holds a key that is damaged or is not Ed25519",
          "get a fresh copy, or make a key with 'repnet keygen'"};
}

Result<std::vector<PublicKey>> read_public_keys(const fs::path& file) {
  REPNET_TRY(const std::vector<Bytes> blocks, read_pem(file, public_label));
  if (blocks.empty()) {
    return Error{Errc::malformed, to_text(file), "it holds no public key",
                 "give the .pub file that 'repnet keygen' wrote"};
  }
  std::vector<PublicKey> keys;
  for (const Bytes& der : blocks) {
    const std::uint8_t* next = der.data();
    const Key key{d2i_PUBKEY(nullptr, &next, static_cast<long>(der.size()))};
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
  if (failure) return file_error(path, "list it", failure.default_error_condition().value());
  if (files.empty()) {
    return Error{Errc::not_found, to_text(path), "this folder holds no public key",
                 "copy each vendor's .pub file into it"};
  }
  std::ranges::sort(files);
  return files;
}

Error key_exists(const fs::path& file) {
  return {Errc::conflict, to_text(file), "it exists, and a key is never replaced",
          "choose another name"};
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
    return Error{Errc::malformed, to_text(file),
                 "it holds no private key, or only an encrypted one",
                 "give the .key file that 'repnet keygen' wrote"};
  }
  const std::uint8_t* next = blocks.front().data();
  const Key key{d2i_AutoPrivateKey(nullptr, &next, static_cast<long>(blocks.front().size()))};
  if (!key || EVP_PKEY_id(key.get()) != EVP_PKEY_ED25519) return not_ed25519(file);
  SigningKey read;
  std::size_t size = read.seed_.size();
  EVP_PKEY_get_raw_private_key(key.get(), read.seed_.data(), &size);
  return read;
}

Result<> SigningKey::write(const fs::path& private_file, const fs::path& public_file) const {
  std::error_code absent;
  if (fs::exists(public_file, absent)) return key_exists(public_file);
  const Key key = key_from_seed(seed_);
  const Bio private_pem{BIO_new(BIO_s_mem())};
  const Bio public_pem{BIO_new(BIO_s_mem())};
  PEM_write_bio_PrivateKey(private_pem.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  PEM_write_bio_PUBKEY(public_pem.get(), key.get());
  REPNET_CHECK(write_key(private_file, text_of(private_pem), AtomicFile::Readers::owner));
  return write_key(public_file, text_of(public_pem), AtomicFile::Readers::anyone);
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
      for (const PublicKey& key : keys) trust.add(key, to_text(file.stem()));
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
                "have its vendor sign it with 'repnet sign', with a key that " +
                    option_name("trust") + " names"};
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
