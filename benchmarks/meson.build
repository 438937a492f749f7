subdir('simulator')

executable('time_config', 'time_config.cpp', dependencies: runlens_config_dep)
