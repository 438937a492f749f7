# Separate compilation: `part_deps` become dependencies that also compile and link the bodies.

units = {
  'core': ['basics', 'configs'],
  'config': ['load'],
  'logging': ['logging'],
  'trace': ['analysis', 'collectives', 'discover', 'graph', 'hang', 'job', 'memory', 'readers', 'replay', 'store', 'text'],
  'metrics': ['metrics', 'profile', 'record', 'record_file', 'reports'],
}
separate_flag = '-DRUNLENS_SEPARATE_COMPILATION'
# Without this, g++ inlines no function of position-independent code into another.
unit_flags = [separate_flag, cpp.get_supported_arguments('-fno-semantic-interposition')]

part_sources = {}
foreach part, names : units
  sources = []
  foreach name : names
    sources += 'runlens/source' / part / name + '.cpp'
  endforeach
  part_sources += {part: sources}
endforeach

# The libraries that each part adds to those before it. None is installed.
part_libraries = {}
if builds_tool
  # Only the units that touch every event or point are worth full optimisation; the others compile
  # in two thirds of the time without it. The hot library is linked first, so that its copy of a
  # shared inline function is the one kept.
  hot_units = ['analysis', 'basics', 'collectives', 'discover', 'graph', 'hang', 'job', 'memory', 'metrics', 'readers', 'replay', 'store']
  hot = []
  cold = []
  foreach part, sources : part_sources
    foreach source : sources
      if import('fs').stem(source) in hot_units
        hot += source
      else
        cold += source
      endif
    endforeach
  endforeach
  lighter = get_option('optimization') in ['2', '3'] ? ['optimization=1'] : []
  # Optimised units stay apart, so that a change rebuilds only one of them. Unoptimised ones spend
  # their time on the headers that they share.
  joined = get_option('optimization') == '0' ? ['unity=on', 'unity_size=32'] : ['unity=off']
  libraries = []
  foreach name, sources : {'hot': hot, 'cold': cold}
    libraries += static_library(
      'runlens_' + name,
      sources,
      cpp_args: unit_flags,
      dependencies: inclusion_deps['all'],
      override_options: joined + (name == 'hot' ? [] : lighter),
    )
  endforeach
  part_libraries = {'core': libraries}
else
  foreach part, sources : part_sources
    if part in parts
      part_libraries += {
        part: static_library(
          'runlens_' + part,
          sources,
          cpp_args: unit_flags,
          dependencies: inclusion_deps[part],
          build_by_default: false,
        ),
      }
    endif
  endforeach
endif

part_deps = {}
foreach name, part : parts
  earlier = []
  foreach other : part['after']
    earlier += part_deps[other]
  endforeach
  part_deps += {
    name: declare_dependency(
      compile_args: separate_flag,
      link_with: part_libraries.get(name, []),
      dependencies: [earlier, inclusion_deps[name]],
    ),
  }
endforeach
