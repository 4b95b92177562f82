#!/usr/bin/env bash
# Tunes the shipped questions with empty caches, and keeps each one's store, header and text report. Needs a card.
# Usage, from the project's folder: tests/benchmarks/record.sh WARPTUNE [FOLDER]
set -euo pipefail
warptune=$1
folder=${2:-results/recorded}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

for name in triangles triangles_inverse multiply overlap transcendental row_update reduction; do
  TIMEFORMAT="$name: %R s"
  time WARPTUNE_CACHE=$scratch/cache/$name CUDA_CACHE_PATH=$scratch/driver/$name \
    "$warptune" tune "configs/$name.ini" --out "$scratch/$name" >"$scratch/report.txt"
  mkdir -p "$folder/$name"
  cp "$scratch/$name"/{run.db,"$name"_tuned.*} "$scratch/report.txt" "$folder/$name"
done
