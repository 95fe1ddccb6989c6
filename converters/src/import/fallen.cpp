#include "import/fallen.hpp"

#include "repnet/composition.hpp"
#include "repnet/skin.hpp"

namespace repnet::convert {

SourceState fallen_state(const SourceState& intact, const std::optional<Rig>& rig) {
  SourceState fallen{State::named("destroyed"), intact.levels, {}, intact.additions};
  fallen.state.derived = fallen.state.fallen = true;
  const glm::mat4 motion = rig ? glm::mat4{1} : fallen_pose(intact.levels.front().bounds());
  const auto lay_down = [&](Mesh& mesh) {
    if (rig) pose_skin(mesh, rig->fallen);
    make_still(mesh, motion);
  };
  for (Mesh& mesh : fallen.levels) lay_down(mesh);
  for (auto& [index, mesh] : fallen.additions) lay_down(mesh);
  return fallen;
}

}  // namespace repnet::convert
