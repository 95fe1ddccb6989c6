#include "repnet/check.hpp"

#include <openssl/evp.h>

#include <cstdio>

#include "repnet/files.hpp"
#include "repnet/model.hpp"
#include "repnet/try.hpp"

namespace repnet {

Result<Digest> digest_of_file(const std::filesystem::path& file) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream{std::fopen(file.c_str(), "rbe"),
                                                               std::fclose};
  if (!stream) return file_error(file, "read it", errno);
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr);
  Bytes piece(64 << 10);
  while (std::feof(stream.get()) == 0) {
    const std::size_t size = std::fread(piece.data(), 1, piece.size(), stream.get());
    if (std::ferror(stream.get()) != 0) return file_error(file, "read it", errno);
    EVP_DigestUpdate(hash.get(), piece.data(), size);
  }
  Digest digest;
  EVP_DigestFinal_ex(hash.get(), digest.bytes.data(), nullptr);
  return digest;
}

Result<> check_drawable(const Representation& representation, const Limits& limits) {
  for (const State& state : representation.description().states) {
    for (const auto* levels : {&state.levels, &state.infrared_levels}) {
      for (const Level& level : *levels) REPNET_CHECK(decode_level(representation, level, limits));
    }
  }
  return {};
}

}  // namespace repnet
