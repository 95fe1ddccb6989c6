#include "common/kit.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "repnet/files.hpp"
#include "repnet/mesh_codec.hpp"
#include "repnet/texture_codec.hpp"
#include "repnet/try.hpp"

namespace repnet::bench {
namespace {

Mesh sheet(std::uint32_t side, bool is_textured, std::mt19937& random) {
  std::uniform_real_distribution<float> height_m{0, 1};
  Primitive grid;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const glm::vec2 place = glm::vec2{i % side, i / side} / static_cast<float>(side - 1);
    grid.positions.emplace_back(4 * place.x, height_m(random), 8 * place.y);
    if (is_textured) grid.uvs.push_back(place);
    if (i % side == 0 || i < side) continue;
    grid.indices.insert(grid.indices.end(), {i, i - side, i - 1, i - 1, i - side, i - side - 1});
  }
  return {{{.texture = is_textured ? std::optional{0U} : std::nullopt}}, {grid}};
}

Bytes noise(std::size_t size, std::mt19937& random) {
  Bytes bytes(size);
  std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
  return bytes;
}

}  // namespace

Result<Representation> make_model(const ModelShape& shape) {
  std::mt19937 random{shape.number};
  const std::uint32_t side = shape.texture_side;
  Image image{side, side, noise(4 * side * side, random)};
  for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4) image.rgba[alpha] = 255;
  REPNET_TRY(Bytes texture, encode_texture(image, {.lossless = true}));
  const Mesh fine = sheet(std::max(shape.coarse_side + 1, 40U), true, random);
  const Mesh coarse = sheet(shape.coarse_side, false, random);

  RepresentationBuilder builder;
  State intact = State::named("intact");
  intact.levels = {{builder.add(encode_mesh(fine), media_type::mesh),
                    {builder.add(std::move(texture), media_type::texture)},
                    static_cast<std::uint32_t>(fine.triangle_count())},
                   {builder.add(encode_mesh(coarse), media_type::mesh),
                    {},
                    static_cast<std::uint32_t>(coarse.triangle_count()),
                    0.1F}};
  if (shape.ballast_bytes > 0)
    builder.add(noise(shape.ballast_bytes, random), "application/octet-stream");
  return builder.build({.name = std::to_string(shape.number),
                        .entity_types = {{1, 1, static_cast<std::uint16_t>(shape.number), 1}},
                        .bounds = fine.bounds(),
                        .states = {intact}});
}

double percentile(std::vector<double> values, std::size_t percent) {
  std::ranges::sort(values);
  return values[(values.size() - 1) * percent / 100];
}

double cpu_seconds(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

Result<NetworkOptions> enter_host(std::string_view lan, std::uint32_t host) {
  const std::string path = fmt::format("/run/netns/{}-{}", lan, host);
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return file_error(path, "open it", errno);
  const int failure = ::setns(file, CLONE_NEWNET) == 0 ? 0 : errno;
  ::close(file);
  if (failure != 0) return file_error(path, "enter it", failure);
  REPNET_TRY(const Address address, Address::of_interface("eth0"));
  return NetworkOptions{.interface_address = address};
}

int run(int argc, char** argv, std::string_view usage, Result<bool> (*body)(Arguments)) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (std::ssize(arguments) != std::ranges::count(usage, ' ')) {
    fmt::print(stderr, "usage: {}\n", usage);
    return 2;
  }
  const Result<bool> met = body(arguments);
  if (!met) fmt::print(stderr, "{}\n", met.error().message());
  return met && *met ? 0 : 1;
}

}  // namespace repnet::bench
