#pragma once

#include "repnet/convert/pack.hpp"
#include "repnet/model.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"

namespace repnet::test {

/// A .rep file, read back, and what pack() said of it.
struct Packed {
  convert::PackReport report;
  Representation vehicle;

  [[nodiscard]] const Description& description() const { return vehicle.description(); }
  [[nodiscard]] const State& state(std::string_view name) const;
  [[nodiscard]] const Part& part(std::string_view name) const;
  [[nodiscard]] Model finest(std::string_view state_name = "intact") const;

  /// Of the first state's triangles that the part moves.
  [[nodiscard]] Bounds bounds_of(std::string_view part_name) const;

  /// Each state's triangles: "intact=36 destroyed=12". Those that repnet derived are left out.
  [[nodiscard]] std::string states() const;

  /// Each part's class and parent: "turret=4096 turret/gun=4416".
  [[nodiscard]] std::string parts() const;

  /// "kind: message", one a line.
  [[nodiscard]] std::string warnings() const;
};

/// Packs with repnet-convert. Sources go under in/, so that there is an outside to refuse.
class Workbench : public testing::Test {
 protected:
  Workbench();

  std::filesystem::path write(const std::string& name, std::string_view content) const;

  /// A path that is not absolute is taken from in/. A failure must leave no output.
  Result<convert::PackReport> attempt(const std::filesystem::path& source) const;
  [[nodiscard]] Packed pack(const std::filesystem::path& source) const;

  /// Runs "repnet-convert pack SOURCE -o OUTPUT FLAGS...".
  [[nodiscard]] Outcome command(const std::filesystem::path& source, Arguments flags = {}) const;

  TempFolder folder;
  std::filesystem::path output = folder / "out.rep";
  convert::PackOptions options;
};

[[nodiscard]] testing::AssertionResult near(const glm::vec3& actual, const glm::vec3& wanted,
                                            float tolerance = 0.005F);

/// Twelve textured triangles as an OBJ object. Its indices are relative, so boxes can be joined.
[[nodiscard]] std::string obj_box(std::string_view name, const glm::vec3& min,
                                  const glm::vec3& max);

/// A PNG file of one colour.
[[nodiscard]] std::string plain_png(std::uint8_t red);

/// How Windows and old Macs save `text`, which is UTF-8 of Latin-1 letters: each with its name.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> as_people_save(
    std::string_view text);

}  // namespace repnet::test
