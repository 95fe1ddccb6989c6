#include "io/link_key.hpp"

#include <fmt/format.h>
#include <openssl/hmac.h>

#include <algorithm>

#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"

namespace repnet::gateway {
namespace {

constexpr std::size_t least_bytes = 32;
constexpr std::size_t most_bytes = 16 << 20;

std::array<std::uint8_t, 32> derive(ByteView material, std::string_view purpose) {
  std::array<std::uint8_t, 32> derived{};
  HMAC(EVP_sha256(), material.data(), static_cast<int>(material.size()), as_bytes(purpose).data(),
       purpose.size(), derived.data(), nullptr);
  return derived;
}

bool is_plain_text(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); });
}

}  // namespace

Result<LinkKey> LinkKey::read(const std::filesystem::path& file) {
  REPNET_TRY(const Bytes content, read_file(file, most_bytes));
  const std::string text = decode_text(content);
  if (content.size() < least_bytes || trim(text).empty()) {
    return Error{
        Errc::invalid_argument, file,
        fmt::format("a key needs {} bytes or more, and this is shorter or blank", least_bytes),
        "make one with 'head -c 32 /dev/urandom > FILE', and copy it to each site"};
  }
  const ByteView material = is_plain_text(text) ? as_bytes(trim(text)) : ByteView{content};
  return LinkKey{derive(material, "repnet link key"),
                 to_hex(derive(material, "repnet link key name")).substr(0, 16)};
}

Result<LinkKeys> read_link_keys(const std::filesystem::path& file) {
  REPNET_TRY(const LinkKey current, LinkKey::read(file));
  const Result<LinkKey> next = LinkKey::read(std::filesystem::path{file} += ".next");
  if (!next && next.error().code != Errc::not_found) return next.error();
  return next && *next != current ? LinkKeys{current, *next} : LinkKeys{current};
}

}  // namespace repnet::gateway
