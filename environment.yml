# A compiler and the libraries, for systems whose own are too old or cannot be installed.
# protozero is not here: Meson fetches it by its wrap in subprojects/.
name: runlens
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - meson >=1.0
  - ninja
  - cmake
  - pkg-config
  - git
  - python >=3.11,<3.14
  - libboost-devel >=1.81
  - range-v3
  - fmt <11
  - cli11
  - doctest
  - yaml
  - tomlplusplus
  - zlib
  - isa-l
  - zstd
  - libsqlite
  - re2
  - openssl
  - libcurl
