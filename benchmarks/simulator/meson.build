simulator_lib = static_library('simulator', 'simulator.cpp', dependencies: part_deps['trace'])
simulator_dep = declare_dependency(link_with: simulator_lib, include_directories: '..')

simulate_tool = executable('simulate', 'main.cpp', dependencies: [simulator_dep, part_deps['trace']])
