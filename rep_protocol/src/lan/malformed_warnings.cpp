#include "repnet/lan/malformed_warnings.hpp"

#include <fmt/format.h>

namespace repnet::lan {

std::optional<Error> MalformedWarnings::warning_for(const Endpoint& sender, std::string_view cause,
                                                    Time now) {
  constexpr std::size_t max_senders = 4096;
  if (warned_.contains(sender) || !rate_.admit(now)) return std::nullopt;
  if (warned_.size() >= max_senders) warned_.clear();
  warned_.insert(sender);
  return Error{
      Errc::malformed, to_string(sender), fmt::format("a PDU from here was dropped: {}", cause),
      "check the program that sent it; further ones are only counted, as dropped_malformed"};
}

}  // namespace repnet::lan
