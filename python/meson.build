python = import('python').find_installation(pure: false)
stable_abi = get_option('python.allow_limited_api') and python.language_version().version_compare('>=3.12')

nanobind_folder = run_command(python, '-c', 'import nanobind; print(nanobind.__path__[0])', check: true).stdout().strip()
nanobind_dep = declare_dependency(
  compile_args: [
    '-isystem' + nanobind_folder / 'include',
    '-isystem' + nanobind_folder / 'ext/robin_map/include',
  ],
  dependencies: python.dependency().as_system(),
)
nanobind = static_library(
  'nanobind',
  nanobind_folder / 'src/nb_combined.cpp',
  cpp_args: ['-w', '-fno-strict-aliasing', stable_abi ? '-DPy_LIMITED_API=0x030C0000' : []],
  dependencies: nanobind_dep,
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=1'],
)

tool_headers = include_directories('../examples/cli')
tables = static_library(
  'tables',
  'arrow_stream.cpp',
  'event_tables.cpp',
  include_directories: tool_headers,
  dependencies: runlens_dep,
)
boost_json = static_library('json_source', 'boost_json.cpp', dependencies: part_deps['core'], override_options: ['optimization=1'])

python.extension_module(
  '_native',
  'module.cpp',
  'config_class.cpp',
  '../examples/cli/alone.cpp',
  include_directories: tool_headers,
  dependencies: [runlens_dep, nanobind_dep],
  link_whole: tool_library,
  link_with: [tables, nanobind, boost_json],
  # Another module in the process may carry other versions of the same libraries.
  link_args: '-Wl,--exclude-libs,ALL',
  limited_api: stable_abi ? '3.12' : '',
  override_options: ['optimization=1'],
  subdir: 'runlens',
  install: true,
)

write_results = executable(
  'write_results',
  'write_results.cpp',
  include_directories: tool_headers,
  dependencies: runlens_dep,
  link_with: boost_json,
  override_options: ['optimization=0'],
)
custom_target(
  input: 'descriptions.json',
  output: 'results.py',
  command: [write_results, '@INPUT@'],
  capture: true,
  install: true,
  install_dir: python.get_install_dir() / 'runlens',
  install_tag: 'python-runtime',
)
install_subdir('runlens', install_dir: python.get_install_dir(), exclude_directories: '__pycache__', install_tag: 'python-runtime')
