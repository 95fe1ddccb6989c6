# The example host's scenarios as TOML, for 'repnet host'.
repnet_library(scenario_files PUBLIC sim_host_example PRIVATE text_files)
repnet_optimise_lightly(scenario_files)
