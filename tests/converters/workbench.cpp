#include "converters/workbench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "repnet/rep_file.hpp"
#include "repnet/texture_codec.hpp"

namespace repnet::test {

namespace fs = std::filesystem;

const State& Packed::state(std::string_view name) const {
  return description().states[must(description().find_state(name))];
}

const Part& Packed::part(std::string_view name) const {
  const auto found = std::ranges::find(description().parts, name, &Part::name);
  if (found != description().parts.end()) return *found;
  throw std::runtime_error{fmt::format("no part '{}' among: {}", name, parts())};
}

Model Packed::finest(std::string_view state_name) const {
  return must(decode_level(vehicle, state(state_name).levels.front()));
}

Bounds Packed::bounds_of(std::string_view part_name) const {
  const auto index = static_cast<PartIndex>(&part(part_name) - description().parts.data());
  Mesh mesh = *finest().mesh;
  std::erase_if(mesh.primitives, [&](const Primitive& piece) { return piece.part != index; });
  return mesh.bounds();
}

std::string Packed::states() const {
  std::string text;
  for (const State& each : description().states) {
    if (!each.derived) text += fmt::format(" {}={}", each.name, each.levels.front().triangles);
  }
  return text.erase(0, 1);
}

std::string Packed::parts() const {
  std::string text;
  for (const Part& each : description().parts) {
    const std::string parent = each.parent ? description().parts[at(*each.parent)].name + "/" : "";
    text += fmt::format(" {}{}={}", parent, each.name, each.dis_class);
  }
  return text.erase(0, 1);
}

std::string Packed::warnings() const {
  std::string text;
  for (const convert::Warning& warning : report.warnings) {
    text += fmt::format("{}: {}\n", warning.kind, warning.message());
  }
  return text;
}

Workbench::Workbench() {
  options.worker = build_path("bin/repnet-convert");
  options.assemble.level_shares = {0.5};  // Coarser levels have tests of their own.
}

fs::path Workbench::write(const std::string& name, std::string_view content) const {
  return folder.write("in/" + name, content);
}

Result<convert::PackReport> Workbench::attempt(const fs::path& source) const {
  fs::remove(output);
  Result<convert::PackReport> report = convert::pack(folder / "in" / source, output, options);
  EXPECT_EQ(fs::exists(output), static_cast<bool>(report)) << source;
  return report;
}

Packed Workbench::pack(const fs::path& source) const {
  convert::PackReport report = must(attempt(source));
  return {std::move(report), must(read_rep(output))};
}

Outcome Workbench::command(const fs::path& source, Arguments flags) const {
  fs::remove(output);
  flags.insert(flags.begin(), {"pack", folder / "in" / source, "-o", output});
  Outcome outcome = run(program("repnet-convert", flags));
  EXPECT_EQ(fs::exists(output), outcome.status == 0) << outcome.err;
  return outcome;
}

testing::AssertionResult near(const glm::vec3& actual, const glm::vec3& wanted, float tolerance) {
  if (glm::distance(actual, wanted) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << fmt::format("({}, {}, {}) is not ({}, {}, {})", actual.x, actual.y, actual.z, wanted.x,
                        wanted.y, wanted.z);
}

std::string obj_box(std::string_view name, const glm::vec3& min, const glm::vec3& max) {
  std::string text = fmt::format("o {}\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n", name);
  for (int corner = 0; corner < 8; ++corner) {
    const auto on = [&](int axis) { return (corner >> axis & 1) != 0 ? max[axis] : min[axis]; };
    text += fmt::format("v {} {} {}\n", on(0), on(1), on(2));
  }
  for (const std::string_view side : {"8657", "4312", "8734", "5621", "6842", "7513"}) {
    text += fmt::format("f -{}/-4 -{}/-3 -{}/-2 -{}/-1\n", side[0], side[1], side[2], side[3]);
  }
  return text;
}

std::string plain_png(std::uint8_t red) {
  return std::string{as_text(must(encode_png({1, 1, {red, 0, 0, 255}})))};
}

std::vector<std::pair<std::string, std::string>> as_people_save(std::string_view text) {
  std::string crlf;
  for (const char letter : text) crlf += letter == '\n' ? "\r\n" : std::string{letter};
  std::string mac{text};
  std::ranges::replace(mac, '\n', '\r');
  std::string latin1;
  for (std::size_t i = 0; i < crlf.size(); ++i) {
    latin1 += crlf[i] == '\xC3' ? static_cast<char>(crlf[++i] | 0x40) : crlf[i];
  }
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char letter : latin1) {
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  return {{"byte-order mark and CRLF", "\xEF\xBB\xBF" + crlf},
          {"CR", mac},
          {"Windows-1252", latin1},
          {"UTF-16LE", little},
          {"UTF-16BE", big}};
}

}  // namespace repnet::test
