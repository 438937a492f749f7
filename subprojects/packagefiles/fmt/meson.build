project('fmt', version: '9.1.0', license: 'MIT', meson_version: '>=1.0.0')

headers = include_directories('include', is_system: true)
meson.override_dependency('fmt', declare_dependency(include_directories: headers))
