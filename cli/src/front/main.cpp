#include <array>

#include "front/commands.hpp"

namespace {

using repnet::cli::Command;

// Importers and OpenGL are in programs of their own, so that this one runs on a bare server.
Command in_converter(const char* name, const char* summary) {
  return {.name = name, .summary = summary, .program = "repnet-convert"};
}

Command in_viewer(const char* name, const char* summary) {
  return {.name = name, .summary = summary, .program = "repnet-view"};
}

}  // namespace

int main(int argc, char** argv) {
  using namespace repnet::cli;
  const std::array commands{
      demo_command(),
      in_converter("init", "Write a vehicle.toml for a model, to correct by hand"),
      in_converter("pack", "Pack a vehicle's model into a .rep file"),
      in_converter("convert", "Pack every model in a folder or an archive"),
      in_converter("export", "Write a .rep file as .glb, .osgb or .flt"),
      in_converter("mirror", "Keep a folder of models and a table for a closed image generator"),
      inspect_command(),
      types_command(),
      diff_command(),
      verify_command(),
      host_command(),
      announce_command(),
      watch_command(),
      doctor_command(),
      serve_command(),
      gateway_command(),
      push_command(),
      pull_command(),
      ls_command(),
      pin_command(),
      map_command(),
      rm_command(),
      gc_command(),
      save_command(),
      load_command(),
      keygen_command(),
      sign_command(),
      in_viewer("view", "Show an exercise, or one .rep file, in a window"),
      in_viewer("render", "Draw a .rep file to a picture, with no display"),
      in_viewer("listen", "Record a .rep file going by, to a WAV file"),
      in_converter("rcs", "Compute a .rep file's radar cross-section or sonar target strength"),
  };
  return run_program(commands, argc, argv);
}
