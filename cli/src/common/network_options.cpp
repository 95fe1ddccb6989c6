#include "common/network_options.hpp"

#include <fmt/core.h>

#include <charconv>

#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::cli {
namespace {

Setter into_byte(std::uint8_t& target, std::uint32_t min, std::uint32_t max) {
  return [&target, min, max](const std::string& text) -> Result<> {
    std::uint32_t value = 0;
    REPNET_CHECK(into(value, min, max)(text));
    target = static_cast<std::uint8_t>(value);
    return {};
  };
}

Result<std::uint32_t> parse_datum_id(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  const std::string_view digits = text.substr(is_hex ? 2 : 0);
  std::uint32_t id = 0;
  const auto [end, status] = std::from_chars(digits.begin(), digits.end(), id, is_hex ? 16 : 10);
  if (status == std::errc{} && end == digits.end()) return id;
  return Error{.cause = fmt::format("'{}' is not a datum ID", text),
               .remedy = "give a number, such as 0x52500001"};
}

}  // namespace

void add_network_options(Command& command, NetworkOptions& network,
                         std::optional<std::uint8_t>* exercise_given) {
  const std::size_t first = command.options.size();
  const auto set_exercise = [&network, exercise_given](const std::string& text) -> Result<> {
    REPNET_CHECK(into_byte(network.exercise, 0, 255)(text));
    if (exercise_given != nullptr) *exercise_given = network.exercise;
    return {};
  };
  command.option("--interface", "ADDR", parsed(network.interface_address, Address::of_interface),
                 "The one interface to use, by address or name (default: loopback)");
  command.option("--dis", "ADDR:PORT", parsed(network.dis, Endpoint::parse),
                 "Where DIS is (default: the interface's broadcast address, port 3000)");
  command.option("--dis-to", "ADDR:PORT", parsed(network.dis_to, Endpoint::parse),
                 "Send DIS here instead, on a unicast site");
  command.option("--transfer", "ADDR:PORT", parsed(network.transfer, Endpoint::parse),
                 "Where models travel (default: 239.255.82.80:3001; broadcast on loopback)");
  command.option("--exercise", "N", set_exercise, "The DIS exercise (default: 1)");
  command.option("--dis-version", "N", into_byte(network.dis_version, 5, 7),
                 "The version to send (default: 7)");
  command.option("--ttl", "N", into_byte(network.multicast_ttl, 0, 255),
                 "Multicast hops (default: 1)");
  command.option("--part-class", "N", into(network.numbering.class_base, 32, 0x7FFF0000),
                 "The first part class that repnet takes (default: 14336)");
  command.option("--request-datum", "ID", parsed(network.numbering.request_datum, parse_datum_id),
                 "The datum ID of requests (default: 0x52500001)");
  command.option("--tag-datum", "ID", parsed(network.numbering.tag_datum, parse_datum_id),
                 "The datum ID of checksums in Data PDUs (default: 0x52500002)");
  for (auto added = std::next(command.options.begin(), static_cast<long>(first));
       added != command.options.end(); ++added) {
    added->group = "Network";
  }
}

void add_rate_option(Command& command, std::uint64_t& bits_per_second) {
  command.option("--rate", "BITS", into_quantity(bits_per_second, 64'000),
                 "The pace of transfers, in bits a second (default: 20M)");
}

Setter into_seconds(Duration& target) {
  return [&target](const std::string& text) -> Result<> {
    double seconds = 0;
    REPNET_CHECK(into(seconds, 0.001, 1e8)(text));
    target = from_seconds(seconds);
    return {};
  };
}

Setter into_quantity(std::uint64_t& target, std::uint64_t min) {
  return [&target, min](const std::string& text) -> Result<> {
    REPNET_TRY(target, parse_quantity(text));
    if (target >= min) return {};
    return Error{.cause = fmt::format("'{}' is too small", text),
                 .remedy = fmt::format("give {} or more", min)};
  };
}

std::string describe(const NetworkOptions& network) {
  return fmt::format("exercise {}, DIS {}, transfers {}", network.exercise, to_string(*network.dis),
                     to_string(*network.transfer));
}

}  // namespace repnet::cli
