cli11_dep = cpp.has_header('CLI/CLI.hpp') ? declare_dependency() : dependency('CLI11')

runlens_tool = executable(
  'runlens',
  'main.cpp',
  'console.cpp',
  'results.cpp',
  'config_commands.cpp',
  'trace_command.cpp',
  dependencies: [runlens_dep, cli11_dep],
  install: true,
)
