#include <algorithm>

#include "field_switches.hpp"
#include "repnet/scene/export.hpp"
#include "repnet/text.hpp"

namespace repnet::scene {
namespace {

constexpr std::string_view choose_a_look = "choose one look with --appearance";
constexpr std::string_view export_a_glb = "export a .glb to keep them";

class OmissionList {
 public:
  OmissionList(const Description& description, const Selection& selection)
      : description_{description}, selection_{selection} {}

  void add_for_glb() {
    const bool is_unchosen = !selection_.appearance;
    add(is_unchosen && !selection_.state && description_.states.size() > 1,
        "every state but the first", "choose one with --state, or export an .osgb or a .flt");
    add(is_unchosen && (!description_.switches.empty() || !description_.lights.empty()),
        "its switches and lights, since glTF cannot turn them off",
        "choose one look with --appearance, or export an .osgb or a .flt");
  }

  void add_for_graph(bool is_flt) {
    const bool has_looks = !description_.switches.empty() || !description_.liveries.empty() ||
                           !description_.lights.empty();
    if (has_looks && !selection_.appearance && !follows_fields(description_, selection_)) {
      add(true, "the switches, liveries and lights that are off at rest",
          fits_switches(description_)
              ? "give only one of --state and --level, or choose one look with --appearance"
              : "they are too many or too intricate to write as switches, so choose one look with "
                "--appearance");
    }
    const auto is_bright = [](const Light& light) {
      return !light.is_covert && (light.is_beam || light.intensity_cd > Light{}.intensity_cd);
    };
    add(std::ranges::any_of(description_.lights, is_bright),
        "the beams and the full brightness of its lights, which are plain light points",
        "a .glb with --appearance has those that are on");
    add(!selection_.appearance && !description_.postures.empty(), "its postures", choose_a_look);
    add(!description_.part_clips().empty(), "the clips that move its parts", export_a_glb);
    add(!description_.stations.empty(), "its stations", export_a_glb);
    const auto has_maps = [](const Level* level) { return !level->maps.empty(); };
    add(is_flt && std::ranges::any_of(description_.all_levels(), has_maps),
        "all its maps but the colour textures", export_a_glb);
  }

  void add_for_all() {
    const auto add_other = [&](bool has, const char* what) {
      if (has) list.other.emplace_back(what);
    };
    const auto moves_by_itself = [](const Part& part) {
      return part.scroll != glm::vec2{0} || std::ranges::any_of(part.joints, [](const Joint& one) {
               return !one.goals.empty() || one.per_metre != 0 || one.idle_rate != 0;
             });
    };
    const auto has_skin = [](const State& state) { return !state.infrared_levels.empty(); };
    add_other(std::ranges::any_of(description_.parts, moves_by_itself),
              "the rules by which parts move by themselves");
    add_other(std::ranges::any_of(description_.lights, &Light::is_covert), "covert lights");
    add_other(std::ranges::any_of(description_.states, has_skin), "infrared skins");
    add_other(!description_.zones.empty(), "heat zones");
    add_other(!description_.channels.empty(), "channels");
    add_other(!description_.sounds.empty(), "sounds");
    add_other(!description_.effects.empty(), "effects");
    add_other(!description_.markings.empty(), "marking places");
    add_other(!description_.reflection_tables.empty(), "reflection tables");
  }

  Omissions list;

 private:
  void add(bool is_lost, std::string_view what, std::string_view remedy) {
    if (is_lost) list.visible.push_back({std::string{what}, std::string{remedy}});
  }

  const Description& description_;
  const Selection& selection_;
};

}  // namespace

Omissions omissions_of(const Description& description, const std::filesystem::path& path,
                       const Selection& selection) {
  const std::string format = to_lower(path.extension().string());
  OmissionList omissions{description, selection};
  if (format == ".glb") {
    omissions.add_for_glb();
  } else {
    omissions.add_for_graph(format == ".flt");
  }
  omissions.add_for_all();
  return omissions.list;
}

}  // namespace repnet::scene
