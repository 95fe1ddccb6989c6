#include "repnet/detail/option_table.hpp"

#include <algorithm>

#include "repnet/lan/lan_mtu.hpp"
#include "repnet/registry.hpp"

namespace repnet {
namespace {

/// Leaves room for the checksum's class and the 63 of the channels.
constexpr std::uint32_t highest_part_class = 0xFFFFF800;

OptionTable joined(std::initializer_list<OptionTable> tables) {
  OptionTable all;
  for (const OptionTable& table : tables) all.insert(all.end(), table.begin(), table.end());
  return all;
}

Result<StandIns> parse_stand_ins(std::string_view text) {
  if (text == "any") return StandIns::any;
  if (text == "category") return StandIns::same_category;
  if (text == "none") return StandIns::none;
  return Error{.cause = "'" + std::string{text} + "' cannot be used",
               .remedy = "give any, category or none"};
}

Result<Duration> parse_smoothing(const std::string& text) {
  double seconds = 0;
  REPNET_CHECK(into(seconds, 0, 60)(text));
  return from_seconds(seconds);
}

}  // namespace

NamedOption limit_option(Limits& limits) {
  return {"limit", "NAME=VALUE", [&limits](const std::string& text) { return limits.set(text); },
          "Change a limit, such as blob_bytes=512Mi", /*is_repeatable=*/true};
}

NamedOption rate_option(std::uint64_t& bits_per_second) {
  return {"rate", "BITS", into_quantity(bits_per_second, 64'000),
          "How fast models are sent on the LAN, in bits a second (default: 20M)"};
}

NamedOption trust_option(std::vector<std::filesystem::path>& keys) {
  return {"trust", "KEYS", into(keys),
          "Accept only models signed by these public keys: a file, or a folder of them",
          /*is_repeatable=*/true};
}

OptionTable option_table(NetworkOptions& network) {
  const auto add_dis_to = [&network](const std::string& text) {
    if (!network.dis_to) return parsed(network.dis_to, Endpoint::parse)(text);
    return parsed(network.more_dis_to.emplace_back(), Endpoint::parse)(text);
  };
  return {
      {"interface", "ADDR", parsed(network.interface_address, Address::of_interface),
       "The one interface to use, by address or name (default: loopback)"},
      {"dis", "ADDR:PORT", parsed(network.dis, Endpoint::parse),
       "The exercise's DIS address (default: the interface's broadcast address, port 3000)"},
      {"dis-to", "ADDR:PORT", add_dis_to,
       "Send DIS here instead, on a unicast site; repeat it for each receiver",
       /*is_repeatable=*/true},
      {"transfer", "ADDR:PORT", parsed(network.transfer, Endpoint::parse),
       "Where models travel (default: 239.255.82.80:3001; broadcast on loopback)"},
      {"exercise", "N", into(network.exercise), "The DIS exercise (default: 1)"},
      {"dis-version", "N", into(network.dis_version, 5, 7), "The version to send (default: 7)"},
      {"ttl", "N", into(network.multicast_ttl), "Multicast hops (default: 1)"},
      {"mtu", "BYTES", into(network.mtu, std::uint32_t{lan::LanMtu::least_mtu}),
       "The largest IP packet to send (default: the interface's, or less if trial shows it)"},
      {"part-class", "N", into(network.numbering.class_base, 32, highest_part_class),
       "The first articulated part class that carries repnet's data (default: 14336)"},
      {"request-datum", "ID", into(network.numbering.request_datum),
       "The datum ID of requests (default: 0x52500001)"},
      {"tag-datum", "ID", into(network.numbering.tag_datum),
       "The datum ID of checksums in Data PDUs (default: 0x52500002)"},
  };
}

OptionTable option_table(RegistryOptions& upstream) {
  const auto set_url = [&upstream](const std::string& text) -> Result<> {
    if (!text.empty()) REPNET_CHECK(Registry::open({.url = text}));
    upstream.url = text;
    return {};
  };
  return {
      {"upstream", "URL", set_url,
       "Fetch what the LAN lacks from this server or registry: http://HOST:PORT/NAME"},
      {"upstream-token", "TOKEN", into(upstream.credentials), "A token, or USER:PASSWORD"},
      {"ca-file", "FILE", into(upstream.ca_file),
       "Check HTTPS servers against these CA certificates, not the system's"},
  };
}

OptionTable option_table(ClientOptions& client, Replay& replay) {
  const OptionTable own{
      {"cache", "DIR", into(client.cache),
       "Keep models here between runs (default: in memory only)"},
      {"cache-size", "BYTES", into_quantity(client.cache_bytes),
       "Keep the cache under this size, by removing unused models (default: 20Gi)"},
      {"memory", "BYTES", into_quantity(client.memory_bytes),
       "The memory that decoded meshes and textures may take (default: 2Gi)"},
      {"fetch-everything", "BOOL", into(client.fetch_everything),
       "Fetch every state, level and sound of each vehicle"},
      {"maps", "BOOL", into(client.senses.maps),
       "Fetch normal maps and the like, and not only colour (default: true)"},
      {"effects", "BOOL", into(client.senses.effects),
       "Fetch the textures of effects (default: true)"},
      {"sound", "BOOL", into(client.senses.sound), "Fetch recordings"},
      {"reflection", "BOOL", into(client.senses.reflection), "Fetch radar and sonar tables"},
      {"stand-ins", "WHICH", parsed(client.stand_ins, parse_stand_ins),
       "Which models may stand in for a type that has none: any (default), category or none"},
      {"smoothing", "SECONDS", parsed(client.smoothing, parse_smoothing),
       "Blend in each correction of dead reckoning over this time (default: 0)"},
      {"mipmaps", "BOOL", into(client.texture_form.mipmaps),
       "Give each image its mipmaps (default: true)"},
      {"block-compression", "BOOL", into(client.texture_form.block_compression),
       "Give images as BC1, BC3 or BC5, and not as RGBA"},
      {"images-by-range", "BOOL", into(client.images_by_range),
       "Decode a distant vehicle's images no larger than they can show"},
      {"force", "N", into(client.force),
       "Watch as this force, and see others as their alternative types: 1 friendly, 2 opposing, 3 "
       "neutral"},
      {"timeout", "SECONDS", into_seconds(client.timeout),
       "Remove a moving entity after this much silence (default: 12)"},
      {"stationary-timeout", "SECONDS", into_seconds(client.stationary_timeout),
       "Likewise for one that stands still, in DIS 7 (default: 144)"},
      {"replay", "FILE.pcap", into(replay.file),
       "Take the entities from this capture file, and their models from the LAN"},
      {"speed", "FACTOR", into_positive(replay.speed),
       "How much faster than life to replay (default: 1)"},
      {"record", "FILE.pcap", into(client.record), "Record the DIS traffic in this capture file"},
      {"use-dis", "BOOL", into(client.network.use_dis), "False if the program reports entities"},
      trust_option(client.trust),
      limit_option(client.limits),
  };
  return joined({own, option_table(client.upstream), option_table(client.network)});
}

OptionTable option_table(PublisherOptions& publisher) {
  const OptionTable own{
      {"heartbeat", "SECONDS", into_seconds(publisher.heartbeat),
       "The longest time between a vehicle's updates (default: 5)"},
      {"position-threshold", "METRES", into(publisher.position_threshold_m, 0, 1e9),
       "The dead-reckoning error that causes an update (default: 1)"},
      {"angle-threshold", "DEGREES", into(publisher.angle_threshold_deg, 0, 1e9),
       "The error in the hull's or a part's angle that causes an update (default: 3)"},
      {"tagging", "HOW", parsed(publisher.tagging, parse_tagging),
       "How updates carry the checksum: records (default), data-pdu or none"},
      {"site", "N", into(publisher.site),
       "The DIS site (default: drawn from the machine and its address)"},
      {"application", "N", into(publisher.application),
       "The DIS application (default: one that is free on this machine)"},
      {"use-dis", "BOOL", into(publisher.network.use_dis), "False if the program sends its own"},
      rate_option(publisher.bits_per_second),
      limit_option(publisher.limits),
  };
  OptionTable upstream = option_table(publisher.upstream);
  upstream.front().help = "Push the models to this server or registry too: http://HOST:PORT/NAME";
  return joined({own, upstream, option_table(publisher.network)});
}

const NamedOption* find_option(const OptionTable& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &NamedOption::name);
  return found == table.end() ? nullptr : &*found;
}

}  // namespace repnet
