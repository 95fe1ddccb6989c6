#include "options.hpp"

#include <fmt/core.h>

#include <charconv>
#include <functional>
#include <map>

#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet::c {
namespace {

using Setter = std::function<Result<>(std::string_view)>;
using Setters = std::map<std::string_view, Setter>;

Error unusable(std::string_view text, std::string_view wanted) {
  return {.cause = fmt::format("'{}' cannot be used", text),
          .remedy = fmt::format("give {}", wanted)};
}

template <class Whole>
Result<Whole> parse_whole(std::string_view text) {
  const bool is_hex = text.starts_with("0x");
  Whole value{};
  const auto [end, status] =
      std::from_chars(text.begin() + (is_hex ? 2 : 0), text.end(), value, is_hex ? 16 : 10);
  if (status == std::errc{} && end == text.end()) return value;
  return unusable(text, fmt::format("a whole number up to {}", +std::numeric_limits<Whole>::max()));
}

Result<double> parse_positive(std::string_view text) {
  double value = 0;
  const bool is_number = std::from_chars(text.begin(), text.end(), value).ptr == text.end();
  if (is_number && value > 0 && value < 1e9) return value;
  return unusable(text, "a positive number");
}

Result<Duration> parse_seconds(std::string_view text) {
  REPNET_TRY(const double seconds, parse_positive(text));
  return from_seconds(seconds);
}

Result<bool> parse_flag(std::string_view text) {
  if (text == "true" || text == "false") return text == "true";
  return unusable(text, "true or false");
}

Result<std::string> parse_text(std::string_view text) {
  return std::string{text};
}

template <class Target, class Parse>
Setter into(Target& target, Parse parse) {
  return [&target, parse](std::string_view text) -> Result<> {
    REPNET_TRY(target, parse(text));
    return {};
  };
}

Result<> apply(const char* const* assignments, Setters setters, NetworkOptions& network,
               Limits& limits) {
  setters.insert({
      {"interface", into(network.interface_address, Address::of_interface)},
      {"dis", into(network.dis, Endpoint::parse)},
      {"dis-to", into(network.dis_to, Endpoint::parse)},
      {"transfer", into(network.transfer, Endpoint::parse)},
      {"use-dis", into(network.use_dis, parse_flag)},
      {"exercise", into(network.exercise, parse_whole<std::uint8_t>)},
      {"dis-version", into(network.dis_version, parse_whole<std::uint8_t>)},
      {"ttl", into(network.multicast_ttl, parse_whole<std::uint8_t>)},
      {"part-class", into(network.numbering.class_base, parse_whole<std::uint32_t>)},
      {"request-datum", into(network.numbering.request_datum, parse_whole<std::uint32_t>)},
      {"tag-datum", into(network.numbering.tag_datum, parse_whole<std::uint32_t>)},
      {"limit", [&limits](std::string_view text) { return limits.set(text); }},
  });
  for (; assignments != nullptr && *assignments != nullptr; ++assignments) {
    const std::string_view text = *assignments;
    const std::size_t equals = text.find('=');
    const auto setter = setters.find(trim(text.substr(0, equals)));
    if (equals == std::string_view::npos || setter == setters.end()) {
      std::string names;
      for (const auto& [name, set] : setters) names.append(" ").append(name);
      return unusable(text, "NAME=VALUE, with one of these names:" + names);
    }
    REPNET_CHECK(setter->second(trim(text.substr(equals + 1))).in(std::string{setter->first}));
  }
  return {};
}

}  // namespace

Result<ClientOptions> client_options(const char* const* assignments) {
  ClientOptions options;
  Replay replay;
  const Setters setters{
      {"cache", into(options.cache, parse_text)},
      {"cache-size", into(options.cache_bytes, parse_quantity)},
      {"memory", into(options.memory_bytes, parse_quantity)},
      {"fetch-everything", into(options.fetch_everything, parse_flag)},
      {"timeout", into(options.timeout, parse_seconds)},
      {"replay", into(replay.file, parse_text)},
      {"speed", into(replay.speed, parse_positive)},
      {"upstream", into(options.upstream.url, parse_text)},
      {"upstream-token", into(options.upstream.credentials, parse_text)},
      {"ca-file", into(options.upstream.ca_file, parse_text)},
      {"trust",
       [&options](std::string_view text) {
         return into(options.trust.emplace_back(), parse_text)(text);
       }},
      {"record", into(options.record, parse_text)},
  };
  REPNET_CHECK(apply(assignments, setters, options.network, options.limits));
  if (!replay.file.empty()) options.replay = replay;
  return options;
}

Result<PublisherOptions> publisher_options(const char* const* assignments) {
  PublisherOptions options;
  const Setters setters{
      {"site", into(options.site, parse_whole<std::uint16_t>)},
      {"application", into(options.application, parse_whole<std::uint16_t>)},
      {"rate", into(options.bits_per_second, parse_quantity)},
      {"tagging", into(options.tagging, parse_tagging)},
      {"heartbeat", into(options.heartbeat, parse_seconds)},
      {"position-threshold", into(options.position_threshold_m, parse_positive)},
      {"angle-threshold", into(options.angle_threshold_deg, parse_positive)},
  };
  REPNET_CHECK(apply(assignments, setters, options.network, options.limits));
  return options;
}

}  // namespace repnet::c
