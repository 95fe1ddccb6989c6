#include "support/gltf_validator.hpp"

#include <sstream>

#include "support/process.hpp"

namespace repnet::test {
namespace {

constexpr std::string_view module_folder = "npm/node_modules/gltf-validator";

constexpr const char* validate_js = R"(
const [folder, file] = process.argv.slice(1);
require(folder).validateBytes(new Uint8Array(require('fs').readFileSync(file))).then(({issues}) => {
  console.log(issues.numErrors, issues.numWarnings);
  for (const issue of issues.messages.filter(one => one.severity <= 1)) {
    console.log(issue.code, issue.pointer ?? '', issue.message);
  }
}, failure => console.log(1, 0, `\n${failure}`));
)";

}  // namespace

bool has_gltf_validator() {
  return is_installed("node") && std::filesystem::exists(build_path(module_folder));
}

GltfVerdict validate_gltf(const std::filesystem::path& file) {
  const Outcome outcome = run({"node", "-e", validate_js, build_path(module_folder), file});
  GltfVerdict verdict;
  std::istringstream out{outcome.out};
  if (outcome.status != 0 || !(out >> verdict.errors >> verdict.warnings)) {
    return {.errors = 1, .messages = "the validator did not run: " + outcome.err};
  }
  std::getline(out >> std::ws, verdict.messages, '\0');
  return verdict;
}

}  // namespace repnet::test
