#include "scene/flt_rewrite.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "source/flt_records.hpp"

namespace repnet::convert {
namespace {

/// For each record, the position of the record that it lies under, or 0.
std::vector<std::size_t> flt_parents(std::span<const FltRecord> records) {
  std::vector<std::size_t> parents;
  std::vector<std::size_t> open{0};
  std::size_t last_node = 0;
  for (const FltRecord& record : records) {
    if (record.opcode == FltOpcode::push_level) open.push_back(last_node);
    if (record.opcode == FltOpcode::pop_level && open.size() > 1) {
      last_node = open.back();
      open.pop_back();
    }
    if (record.is_node()) last_node = parents.size();
    parents.push_back(open.back());
  }
  return parents;
}

/// In metres. 0 unless it is a LOD with no ranges of its own.
double sole_significant_size(const FltRecord& record) {
  if (record.opcode != FltOpcode::lod || record.field<double>(16) != record.field<double>(24)) {
    return 0;
  }
  const auto size = record.field<double>(72);
  return size > 0 ? size : 0;
}

int relative_priority(const FltRecord& record) {
  if (record.opcode == FltOpcode::group) return record.field<std::int16_t>(12);
  if (record.opcode == FltOpcode::mesh) return record.field<std::int16_t>(20);
  const bool has_one = record.opcode == FltOpcode::object || record.opcode == FltOpcode::face;
  return has_one ? record.field<std::int16_t>(16) : 0;
}

/// A level is drawn from where the next finer one's detail falls below a pixel, to where its own
/// does (OGC CDB volume 6, clause 6.8).
std::string with_lod_ranges(const FltRecord& record, const std::set<double>& sibling_sizes,
                            double metres_per_unit) {
  constexpr double pixel_radians = 0.001;
  const auto own = sibling_sizes.find(sole_significant_size(record));
  const double finer = own == sibling_sizes.begin() ? 0 : *std::prev(own);
  Bytes ranges;
  for (const double size : {*own, finer}) {
    ByteWriter{ranges}.write(size / pixel_radians / metres_per_unit);
  }
  return std::string{as_text(record.bytes)}.replace(16, ranges.size(), as_text(ranges));
}

/// OSG does not pass on the name of a light point's appearance, which in CDB says what it is for.
void append_light_type(std::string& out, std::string_view type) {
  if (type.empty()) return;
  Bytes head;
  ByteWriter{head}.write(FltOpcode::comment);
  ByteWriter{head}.write(static_cast<std::uint16_t>(type.size() + 5));
  out.append(as_text(head)).append(type).push_back('\0');
}

void append_bare_records(std::string& out, FltOpcode opcode, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) out += {'\0', static_cast<char>(opcode), '\0', '\4'};
}

}  // namespace

std::string restate_flt(ByteView file, double metres_per_unit) {
  constexpr std::size_t most_layers = 8;
  const std::vector<FltRecord> records = split_flt(file);
  const std::vector<std::size_t> parents = flt_parents(records);
  std::map<std::size_t, std::set<double>> sizes;    // By parent.
  std::map<std::size_t, std::set<int>> priorities;  // By parent.
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (const double size = sole_significant_size(records[i]); size > 0) {
      sizes[parents[i]].insert(size);
    }
    if (records[i].is_node()) priorities[parents[i]].insert(relative_priority(records[i]));
  }

  std::string out;
  out.reserve(file.size());
  std::vector<std::size_t> layers(records.size());
  std::map<std::int32_t, std::string_view> light_types;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const FltRecord& record = records[i];
    if (record.is_node()) {
      // Its layer is its rank among its siblings, on top of its parent's.
      const std::set<int>& order = priorities[parents[i]];
      layers[i] = layers[parents[i]];
      for (auto below = order.begin();
           *below < relative_priority(record) && layers[i] < most_layers; ++below) {
        ++layers[i];
      }
    }
    const bool is_drawn = record.opcode == FltOpcode::face || record.opcode == FltOpcode::mesh;
    append_bare_records(out, FltOpcode::push_subface, is_drawn ? layers[i] : 0);
    if (sole_significant_size(record) > 0) {
      out += with_lod_ranges(record, sizes[parents[i]], metres_per_unit);
    } else {
      out += as_text(record.bytes);
    }
    append_bare_records(out, FltOpcode::pop_subface, is_drawn ? layers[i] : 0);

    if (record.opcode == FltOpcode::light_point_appearance && record.bytes.size() >= 268) {
      const std::string_view name = as_text(record.bytes).substr(8, 256);
      light_types[record.field<std::int32_t>(264)] = name.substr(0, name.find('\0'));
    }
    if (record.opcode == FltOpcode::indexed_light_point)
      append_light_type(out, light_types[record.field<std::int32_t>(12)]);
  }
  return out;
}

}  // namespace repnet::convert
