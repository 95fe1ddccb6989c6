#include "end_to_end/watching.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "repnet/rep_file.hpp"

namespace repnet::test {

std::vector<Fields> events(const std::string& output, std::string_view name) {
  std::vector<Fields> found;
  std::istringstream lines{output};
  for (std::string line; std::getline(lines, line);) {
    const auto event = nlohmann::json::parse(line);
    if (event.at("event") != name) continue;
    Fields& fields = found.emplace_back();
    for (const auto& [key, value] : event.items()) {
      fields[key] = value.is_string() ? value.get<std::string>() : value.dump();
    }
  }
  return found;
}

std::uint64_t counter(const std::string& output, const std::string& name) {
  return std::stoull(events(output, "summary").at(0).at(name));
}

std::string save(const Representation& model, const std::filesystem::path& file) {
  must(write_rep(file, model));
  return file;
}

Arguments Loopback::repnet(const Arguments& arguments) const {
  Arguments whole = program("repnet", arguments);
  whole.insert(whole.end(),
               {"--dis", to_string(*network.dis), "--transfer", to_string(*network.transfer)});
  return whole;
}

}  // namespace repnet::test
