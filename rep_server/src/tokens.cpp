#include "tokens.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include "repnet/text.hpp"

namespace repnet::server {
namespace {

std::string from_base64(std::string_view text) {
  Bytes decoded(text.size());
  const int size =
      EVP_DecodeBlock(decoded.data(), as_bytes(text).data(), static_cast<int>(text.size()));
  decoded.resize(std::max(size, 0));
  while (!decoded.empty() && decoded.back() == 0) decoded.pop_back();  // The padding.
  return std::string{as_text(decoded)};
}

}  // namespace

Tokens::Tokens(const std::vector<std::string>& tokens,
               const std::map<std::string, std::string>& names, std::string_view kind) {
  int number = 0;
  for (const std::string& token : tokens) {
    ++number;
    if (token.empty()) continue;
    names_.emplace(Digest::of(as_bytes(token)), names.contains(token)
                                                    ? names.at(token)
                                                    : fmt::format("{} token {}", kind, number));
  }
}

const std::string* Tokens::find(std::string_view authorization) const {
  const std::size_t space = authorization.find(' ');
  const std::string scheme = to_lower(authorization.substr(0, space));
  const std::string_view given = trim(authorization.substr(space + 1));
  if (scheme != "basic") return scheme == "bearer" ? name_of(given) : nullptr;
  const std::string pair = from_base64(given);
  const std::string* name = name_of(pair);
  return name != nullptr ? name : name_of(pair.substr(pair.find(':') + 1));
}

const std::string* Tokens::name_of(std::string_view token) const {
  const auto found = names_.find(Digest::of(as_bytes(token)));
  return found == names_.end() ? nullptr : &found->second;
}

}  // namespace repnet::server
