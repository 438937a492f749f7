simulator_lib = static_library('simulator', 'simulator.cpp', dependencies: header_only_deps, include_directories: '../../include')
simulator_dep = declare_dependency(link_with: simulator_lib, include_directories: '..')

simulate_tool = executable('simulate', 'main.cpp', dependencies: [simulator_dep, part_deps['trace']])
