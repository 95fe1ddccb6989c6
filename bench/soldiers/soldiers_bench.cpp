// What the joint matrices of a thousand walking soldiers cost a 60 Hz frame loop.

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "common/kit.hpp"
#include "repnet/client.hpp"
#include "repnet/publisher.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/skin.hpp"
#include "repnet/try.hpp"

namespace repnet::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::uint16_t soldier_count = 1000;
constexpr Duration frame = 16'667us;
constexpr int frame_count = 600;
constexpr double target_share = 0.1;

bool is_ready(const Entity& soldier) {
  if (!soldier.drawable) return false;
  const Posture* walk = nearest_posture(soldier.drawable->description().postures, "walk");
  return walk != nullptr && soldier.assets->animations.contains(walk->clip);
}

Result<bool> meets_target(Arguments arguments) {
  const std::string& file = arguments[0];
  REPNET_TRY(const NetworkOptions network, NetworkOptions::private_loopback());
  REPNET_TRY(Client client, Client::open({.network = network, .fetch_everything = true}));
  REPNET_TRY(Publisher publisher, Publisher::open({.network = network, .heartbeat = 1s}));
  REPNET_TRY(const Representation model, read_rep(file));
  const Description& description = model.description();
  const Checksum checksum = publisher.publish(model);

  // Each has its own, as a renderer that uploads them together would.
  std::vector<std::vector<glm::mat4>> matrices(soldier_count);
  std::vector<double> shares;
  for (int i = 0; i < 10 * frame_count && std::ssize(shares) < frame_count; ++i) {
    std::this_thread::sleep_for(frame);
    for (int number = i % 60; number < soldier_count; number += 60) {
      REPNET_CHECK(publisher.update({.id = publisher.id(static_cast<std::uint16_t>(number + 1)),
                                     .type = description.conditions_type(),
                                     .checksum = checksum,
                                     .motion = {.velocity = {1 + number / 1000.0, 0, 0}}}));
    }
    client.poll();
    const std::span<const Entity> soldiers = client.entities();
    if (std::ranges::count_if(soldiers, is_ready) < soldier_count) continue;

    const Time now = Clock::now();
    for (std::size_t j = 0; j < soldiers.size(); ++j)
      soldiers[j].pose_bones_at(now, soldiers[j].drawable->description(), matrices[j]);
    shares.push_back(to_seconds(Clock::now() - now) / to_seconds(frame));
  }
  if (shares.empty() || matrices.front() == matrices.back())
    return Error{.file = file,
                 .cause = "its soldiers never walked",
                 .remedy = "give a life form that has a clip for that"};
  fmt::print(
      "{}: {} soldiers of {} bones take {:.1f}% of a frame at the median, {:.1f}% at the 99th "
      "percentile\n",
      description.name, soldier_count, description.bones, 100 * percentile(shares, 50),
      100 * percentile(shares, 99));
  return percentile(shares, 99) < target_share;
}

}  // namespace
}  // namespace repnet::bench

int main(int argc, char** argv) {
  return repnet::bench::run(argc, argv, "soldiers_bench SOLDIER.rep", repnet::bench::meets_target);
}
