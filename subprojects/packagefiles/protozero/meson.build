project('protozero', version: '1.7.1', license: 'BSD-2-Clause', meson_version: '>=1.0.0')

headers = include_directories('include', is_system: true)
meson.override_dependency('protozero', declare_dependency(include_directories: headers))
