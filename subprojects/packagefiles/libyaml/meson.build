project('libyaml', 'c', version: '0.2.5', license: 'MIT', meson_version: '>=1.0.0', default_options: ['warning_level=0'])

sources = []
foreach name : 'api dumper emitter loader parser reader scanner writer'.split()
  sources += 'src' / name + '.c'
endforeach
version = ['-DYAML_VERSION_MAJOR=0', '-DYAML_VERSION_MINOR=2', '-DYAML_VERSION_PATCH=5', '-DYAML_VERSION_STRING="0.2.5"']
headers = include_directories('include', is_system: true)
yaml = static_library('yaml', sources, c_args: version, include_directories: headers)
meson.override_dependency('yaml-0.1', declare_dependency(include_directories: headers, link_with: yaml))
