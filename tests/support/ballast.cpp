#include "support/ballast.hpp"

#include <algorithm>
#include <random>

#include "support/expect.hpp"
#include "support/toy_tank.hpp"

namespace repnet::test {

Bytes random_bytes(std::size_t count, std::uint32_t seed) {
  std::minstd_rand random{seed};
  Bytes bytes(count);
  std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random() >> 11); });
  return bytes;
}

Representation ballasted_tank(std::initializer_list<Ballast> blobs, std::string_view type,
                              std::string name) {
  static const Representation tank = toy_tank();
  Description description = tank.description();
  RepresentationBuilder builder;
  for (std::size_t i = 0; i < tank.blobs.size(); ++i) {
    builder.add(to_bytes(tank.blobs[i].bytes()), description.blobs[i].media_type);
  }
  for (const Ballast& blob : blobs) {
    builder.add(random_bytes(blob.bytes, blob.seed), "application/octet-stream");
  }
  description.name = std::move(name);
  description.entity_types = {must(EntityType::parse(type))};
  return must(builder.build(description));
}

}  // namespace repnet::test
