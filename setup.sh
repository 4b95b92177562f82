#!/usr/bin/env bash
# Installs what is missing on Debian or Ubuntu, builds, and runs one job. Apart from the distribution's packages, all
# that it installs goes under .tools/.
set -euo pipefail

usage() {
  cat <<END
Usage: $0 tune [SWEEP [OPTION...]]   build into build/ and tune SWEEP (default: configs/triangles.ini)
       $0 test [CTEST_OPTION...]     build into build-sanitize/ with ASan and UBSan, and run the tests
       $0 lint                       run clang-format, clang-tidy, ruff and mypy
END
}

root=$(dirname "$(realpath "$0")")
venv=$root/.tools/venv
jobs=$(nproc)

# Each is PACKAGE, or PACKAGE:PROGRAM where having the program from elsewhere will do.
build_packages=(build-essential:c++ cmake:cmake pkg-config:pkg-config libglib2.0-dev libgsl-dev libiniparser-dev
  libjansson-dev libsqlite3-dev zlib1g-dev)
test_packages=(libopenmpi-dev:mpicc openmpi-bin:mpirun)
# A few tests need one of these, and skip without it. CI has them all.
[[ -z ${CI:-} ]] || test_packages+=(chromium:chromium fonts-dejavu-core git:git man-db:man zsh:zsh)
lint_packages=(clang-format:clang-format clang-tidy:clang-tidy)
test_wheels=(pytest numpy jsonschema)
lint_wheels=(ruff==0.17.8 mypy==2.5.0)
cuda_wheels=(nvidia-cuda-nvrtc==13.0.88 nvidia-cuda-runtime==13.0.96 nvidia-cuda-crt==13.0.88 nvidia-cuda-cccl==13.0.85)
oldest_cuda=12040 # the first with cuFuncGetParamInfo

say() { echo "setup: $*" >&2; }

install_packages() {
  local entry missing=() as_root=()
  for entry; do
    [[ $entry == *:* ]] && command -v "${entry#*:}" >/dev/null && continue
    [[ $(dpkg-query -Wf '${db:Status-Status}' "${entry%:*}" 2>/dev/null) == installed ]] || missing+=("${entry%:*}")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    say "no apt-get here; going on as if this system's own forms of these are installed: ${missing[*]}"
    return
  fi
  say "installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get -qq update >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >&2
}

# pip fetches nothing when it has them already.
install_wheels() {
  if [[ ! -x $venv/bin/pip ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv ca-certificates
    python3 -m venv "$venv"
  fi
  "$venv/bin/pip" install --quiet --disable-pip-version-check "$@" >&2
}

# Sets `cuda` to a folder with NVRTC and its headers: a toolkit that is new enough, or else NVIDIA's wheels.
find_cuda() {
  local version
  for cuda in "${WARPTUNE_CUDA:-}" "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda /usr "$root/.tools/nvidia/cu13"; do
    [[ $cuda && -f $cuda/include/nvrtc.h && -f $cuda/include/cuda.h ]] || continue
    version=$(sed -n 's/^#define CUDA_VERSION //p' "$cuda/include/cuda.h")
    ((version < oldest_cuda)) || return 0
  done
  say "no CUDA toolkit of 12.4 or later; installing NVRTC 13.0 and its headers under .tools/"
  install_wheels --upgrade --target "$root/.tools" "${cuda_wheels[@]}"
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  find_cuda
  [[ $cuda == /usr ]] || export WARPTUNE_CUDA=$cuda # over an older toolkit in CUDA_HOME
  cmake -S "$root" -B "$@" -DWARPTUNE_CUDA_INCLUDE="$cuda/include" --log-level=WARNING >&2
}

configure_tests() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  install_wheels "${test_wheels[@]}"
  configure "$root/build-sanitize" -DCMAKE_BUILD_TYPE=Debug -DWARPTUNE_SANITIZE=ON -DWARPTUNE_PYTEST="$venv/bin/pytest"
}

run_tune() {
  local sweep=${1:-$root/configs/triangles.ini} warptune=$root/build/warptune status=0 recorded
  install_packages "${build_packages[@]}"
  configure "$root/build"
  cmake --build "$root/build" --parallel "$jobs" --target warptune >&2
  "$warptune" tune "$sweep" "${@:2}" || status=$?
  ((status == 3)) || return "$status"

  say "there is no card to time on, so the sweep is only checked and compiled"
  "$warptune" check "$sweep" --compile --arch sm_90
  say "NOTHING WAS TIMED on this machine"
  recorded=$root/results/recorded/$(basename "$sweep" .ini)
  if [[ $sweep -ef $root/configs/$(basename "$sweep") && -d $recorded ]]; then
    say "what follows was recorded earlier on another machine: warptune report ${recorded#"$root"/}"
    "$warptune" report "$recorded"
  fi
}

run_test() {
  configure_tests
  cmake --build "$root/build-sanitize" --parallel "$jobs"
  ctest --test-dir "$root/build-sanitize" --parallel "$jobs" --output-on-failure --timeout 300 "$@"
}

# Prints the project's files of one kind, each ended by a zero byte. Resources are text for other compilers.
sources() { find tuner tests -name resources -prune -o -name "$1" -print0; }

run_lint() {
  install_packages "${lint_packages[@]}"
  configure_tests
  install_wheels "${lint_wheels[@]}"
  cd "$root"
  sources '*.[ch]' | xargs -0 clang-format --dry-run --Werror
  "$venv/bin/ruff" check .
  "$venv/bin/ruff" format --check .
  find tests/benchmarks -name '*.py' -print0 | xargs -0 "$venv/bin/mypy"
  # The count that it prints is of warnings in system headers, which it does not show.
  sources '*.c' | xargs -0 -P "$jobs" -n 4 clang-tidy --quiet -p build-sanitize 2>&1 | sed '/warnings\? generated\.$/d'
}

case ${1:-} in
tune | test | lint) "run_$1" "${@:2}" ;;
-h | --help) usage ;;
*)
  usage >&2
  exit 2
  ;;
esac
