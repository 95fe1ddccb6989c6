#include "repnet/error.hpp"

#include <new>
#include <system_error>

#include "repnet/detail/catching.hpp"
#include "repnet/text.hpp"

namespace repnet {

std::string_view to_string(Errc code) noexcept {
  switch (code) {
    case Errc::invalid_argument:
      return "invalid_argument";
    case Errc::not_found:
      return "not_found";
    case Errc::io:
      return "io";
    case Errc::malformed:
      return "malformed";
    case Errc::digest_mismatch:
      return "digest_mismatch";
    case Errc::unsupported:
      return "unsupported";
    case Errc::limit_exceeded:
      return "limit_exceeded";
    case Errc::conflict:
      return "conflict";
    case Errc::network:
      return "network";
    case Errc::refused:
      return "refused";
    case Errc::importer_failed:
      return "importer_failed";
  }
  return "unknown";
}

std::string Error::message() const {
  return printable((file.empty() ? "" : file + ": ") + cause +
                   (remedy.empty() ? "" : "; " + remedy));
}

Error Error::in(std::string culprit) const {
  Error blamed = *this;
  if (blamed.file.empty()) blamed.file = std::move(culprit);
  return blamed;
}

Error current_error() noexcept {
  try {
    try {
      throw;
    } catch (const std::bad_alloc&) {
      return {Errc::limit_exceeded, "", "there is not enough memory",
              "free some, or let this process have more"};
    } catch (const std::system_error& refusal) {
      return {Errc::io, "", refusal.what(), "check this process's limits on threads and memory"};
    } catch (const std::exception& failure) {
      return {Errc::io, "", failure.what(), "report this as a fault in repnet"};
    }
  } catch (...) {
    return {.code = Errc::io};
  }
}

}  // namespace repnet
