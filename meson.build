project(
  'runlens',
  'cpp',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'warning_level=3'],
)

cpp = meson.get_compiler('cpp')
add_project_arguments('-Wconversion', '-Wshadow', language: 'cpp')

# An option left at `auto` takes only what the system has. `enabled` falls back on subprojects/.
builds_tool = get_option('tool') and not meson.is_subproject()
wants_metrics = get_option('metrics')
wants_traces = get_option('traces')
needs_metrics = builds_tool or wants_metrics.enabled()
needs_traces = needs_metrics or wants_traces.enabled()
needs_logging = builds_tool or get_option('logging').enabled()

# Each part's own flags and libraries, for its Meson dependency and for what is installed.
parts = {}

# The Python module compiles Boost.JSON itself, so the headers are enough for it.
if get_option('python') and cpp.has_header('boost/unordered/unordered_flat_map.hpp')
  boost_dep = declare_dependency()
else
  boost_dep = dependency('boost', version: '>=1.81', modules: ['json'], include_type: 'system', required: false, allow_fallback: false)
endif
if not boost_dep.found()
  message('Boost.JSON 1.81 or later is not installed (see docs/building.md); downloading Boost')
  boost_dep = subproject('boost').get_variable('boost_json_dep')
endif
parts += {'core': {'after': [], 'flags': [], 'uses': [boost_dep, dependency('threads')]}}

yaml_dep = dependency('yaml-0.1', required: get_option('yaml'))
toml_dep = dependency('tomlplusplus', required: get_option('toml'), include_type: 'system')
config_flags = yaml_dep.found() ? ['-DRUNLENS_WITH_YAML'] : []
config_flags += get_option('toml').disabled() ? ['-DRUNLENS_WITHOUT_TOML'] : []
parts += {'config': {'after': ['core'], 'flags': config_flags, 'uses': [yaml_dep, toml_dep]}}

# Debian ships these with no pkg-config file, or with one that links a library we do not need.
header_only = {'range-v3': 'range/v3/version.hpp', 'fmt': 'fmt/core.h'}
protozero_dep = declare_dependency()
header_only_deps = []
if not cpp.check_header('protozero/version.hpp')
  protozero_dep = dependency('protozero', include_type: 'system', required: needs_logging or needs_traces)
  header_only_deps += protozero_dep
endif

if protozero_dep.found() and (needs_logging or not get_option('logging').disabled())
  parts += {'logging': {'after': ['config'], 'flags': [], 'uses': header_only_deps}}
endif

zlib_dep = dependency('zlib', required: needs_traces ? true : wants_traces)
has_traces = zlib_dep.found() and protozero_dep.found()
foreach name, header : header_only
  if has_traces and not cpp.check_header(header)
    header_only_deps += dependency(name, include_type: 'system', required: needs_traces)
    has_traces = header_only_deps[-1].found()
  endif
endforeach

if has_traces
  codec_deps = [zlib_dep]
  codec_flags = []
  foreach option, package : {'isal': 'libisal', 'zstd': 'libzstd', 'sqlite': 'sqlite3'}
    codec = dependency(package, required: get_option(option))
    codec_deps += codec
    codec_flags += codec.found() ? ['-DRUNLENS_WITH_' + option.to_upper()] : []
    summary(option, codec.found(), bool_yn: true, section: 'Optional libraries')
  endforeach
  parts += {'trace': {'after': ['core'], 'flags': codec_flags, 'uses': codec_deps + header_only_deps}}

  metrics_required = needs_metrics ? true : wants_metrics
  re2_dep = dependency('re2', required: metrics_required, include_type: 'system')
  if re2_dep.found()
    parts += {'metrics': {'after': ['config', 'trace'], 'flags': [], 'uses': [re2_dep]}}
    crypto_dep = dependency('libcrypto', required: builds_tool, include_type: 'system')
    if crypto_dep.found()
      parts += {'xlml': {'after': ['metrics'], 'flags': [], 'uses': [crypto_dep]}}
    endif
  endif

  # Only MPI's C interface is used.
  mpi_dep = dependency('ompi-c', required: get_option('mpi'), include_type: 'system')
  if mpi_dep.found()
    parts += {'mpi': {'after': ['trace'], 'flags': ['-DOMPI_SKIP_MPICXX'], 'uses': [mpi_dep]}}
  endif
endif

cuda_dep = dependency('cuda', version: '>=12', modules: ['cudart'], include_type: 'system', required: get_option('cuda'))
if cuda_dep.found()
  parts += {'cuda': {'after': ['config'], 'flags': [], 'uses': [cuda_dep]}}
endif

# libcurl itself is loaded on first use.
curl_dep = dependency('libcurl', version: '>=7.83', required: get_option('gcs'))
if curl_dep.found()
  parts += {'gcs': {'after': ['core'], 'flags': [], 'uses': [curl_dep.partial_dependency(compile_args: true), dependency('dl')]}}
endif

default_parts = []
foreach name : ['config', 'logging', 'trace', 'metrics', 'xlml']
  default_parts += name in parts ? [name] : []
endforeach
parts += {'all': {'after': default_parts, 'flags': [], 'uses': []}}

# Each part by plain inclusion.
inclusion_deps = {}
foreach name, part : parts
  earlier = []
  foreach other : part['after']
    earlier += inclusion_deps[other]
  endforeach
  inclusion_deps += {
    name: declare_dependency(
      include_directories: 'include',
      compile_args: part['flags'],
      dependencies: [earlier, part['uses']],
    ),
  }
endforeach

part_deps = inclusion_deps
if builds_tool or get_option('separate_compilation')
  subdir('include')
endif
foreach name, part_dep : part_deps
  meson.override_dependency(name == 'all' ? 'runlens' : 'runlens-' + name, part_dep)
endforeach
runlens_dep = part_deps['all']

summary({'yaml': yaml_dep.found(), 'toml': toml_dep.found()}, bool_yn: true, section: 'Optional libraries')
foreach name : ['logging', 'trace', 'metrics', 'xlml', 'cuda', 'gcs', 'mpi']
  summary('runlens-' + name, name in parts, bool_yn: true, section: 'Parts')
endforeach

if get_option('python')
  subdir('examples/cli')
  subdir('python')
  subdir_done()
endif
if not meson.is_subproject()
  subdir('packaging')
endif
if builds_tool
  # Tests and small examples take longer to optimise than to run.
  unoptimised = ['optimization=0']
  subdir('benchmarks')
  subdir('examples')
  if get_option('tests')
    subdir('tests')
  endif
endif
